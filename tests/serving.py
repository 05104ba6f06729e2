"""The real `relatedness serve`, on a free loopback port."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.request import ProxyHandler, build_opener


class Server(NamedTuple):
    url: str
    process: subprocess.Popen
    log: Path


@contextmanager
def served(store, *options):
    """The base URL, with no final slash, of a server that is ready."""
    with running(store, *options) as server:
        yield server.url


@contextmanager
def running(store, *options, program=("-m", "relatedness", "serve")):
    """The same with its process and log. It must stop cleanly."""
    command = [sys.executable, *program, "--port", "0", "--store", store]
    with TemporaryDirectory() as folder, (log := Path(folder, "log")).open("wb") as output:
        with subprocess.Popen([*command, *map(str, options)], stderr=output) as process:
            try:
                while not (url := re.search(r"(http://\S+)\n", log.read_text())):
                    assert process.poll() is None, log.read_text()
                    time.sleep(0.02)
                build_opener(ProxyHandler({})).open(url[1] + "/health", timeout=120).close()
                yield Server(url[1], process, log)
            finally:
                process.terminate()
        assert process.returncode == 0 and "Traceback" not in log.read_text(), log.read_text()
