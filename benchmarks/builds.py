"""Whole builds through the command, after the download."""

import subprocess
import sys
import tempfile
import time

import psutil

from benchmarks.harness import data_folder, table
from benchmarks.stores import opened, sources_of
from relatedness import Relatedness


def measured(*arguments):
    """Seconds, and the peak in GB of the memory that all of the command's processes hold."""
    start, peak = time.perf_counter(), 0
    command = psutil.Popen(
        [sys.executable, "-m", "relatedness", *arguments], stdout=subprocess.PIPE
    )
    while command.poll() is None:
        try:
            family = [command, *command.children(recursive=True)]
            peak = max(peak, sum(process.memory_info().rss for process in family))
        except psutil.NoSuchProcess:
            pass
        time.sleep(0.05)
    assert command.returncode == 0
    return time.perf_counter() - start, peak / 1e9


if __name__ == "__main__":
    data = data_folder()
    opened(data, "starter")  # downloads, and compiles the kernels
    rows = []
    for name in ("starter", "wikispeedia"):
        with tempfile.TemporaryDirectory() as store:
            seconds, memory = measured("build", *sources_of(data, name), "--store", store)
            info = Relatedness.open(store).info()
            sizes = [community["articles"] for community in info["communities"]]
            query, _ = measured("score", "java", "island", "--context", "volcano", "--store", store)
            largest = f"{max(sizes) / info['articles']:.1%}"
            size = info["bytes"] / 1e9
            rows.append([name, info["words"], seconds, memory, size, len(sizes), largest, query])
    header = ["corpus", "words", "seconds", "peak GB", "disk GB", "communities", "largest"]
    table("Builds", [*header, "cold query, s"], rows)
