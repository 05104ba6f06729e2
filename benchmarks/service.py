"""The service on loopback: throughput, a large batch, and load across two reloads."""

import json
import random
import re
import shutil
import subprocess
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urlsplit

import numpy as np
import psutil

import relatedness
from benchmarks.harness import data_folder, table, timed
from benchmarks.stores import opened
from relatedness.config import load_config
from tests.serving import running

CONNECTIONS = 64
PATHS = 300_000  # more than a run asks for, so no pair comes twice
ROUNDS = 3

WITH_EMPTY_ROUTE = """
import sys
from relatedness.config import load_config
from relatedness.service import server
from relatedness.service.app import create_app

def make_app(current, hosts):
    app = create_app(current, hosts)
    app.add_url_rule("/empty", "empty", lambda: "")
    return app

server.create_app = make_app
quick_paths = server._quick_paths  # the empty route gets the same short cut as a score
server._quick_paths = lambda r: quick_paths(r) | {"/empty"}
server.serve(load_config(port=0, store=sys.argv[4]))
"""
NEXT_LINE = """
local file
function init(arguments) file = io.open(arguments[1]) end
function request()
  local path = file:read()
  if not path then file:seek("set"); path = file:read() end
  return wrk.format("GET", path)
end
"""


def measure(r, round_seconds=5, load_seconds=120):
    """One worker, so that wrk has a core of its own on a machine with two."""
    chance = random.Random(0)
    frequent = np.argsort(-r.store.statistics.term_counts)[100:10_100].tolist()
    words = [r.store.spelling(term) for term in frequent]
    texts = r.store.indexes.texts_in_bulk(r.store.partition.members[::5].astype(np.int64))
    paragraphs = [" ".join(text.split()[:100]) for text in texts if len(text.split()) >= 60]

    def pairs(count):
        cells = chance.sample(range(len(words) ** 2), count)
        return [[words[at] for at in divmod(cell, len(words))] for cell in cells]

    def paths(count, contexts=("",)):
        extras = [text and "&" + urlencode({"context": text}) for text in contexts]
        return [
            "/v1/score?" + urlencode({"a": a, "b": b}) + chance.choice(extras)
            for a, b in pairs(count)
        ]

    with TemporaryDirectory() as name:
        folder = Path(name)
        store = shutil.copytree(r.store.root, folder / "store")
        with running(store, program=["-c", WITH_EMPTY_ROUTE]) as server:

            def load(listed, seconds):
                return start_wrk(server.url, folder, listed, seconds)

            loads = {
                "an empty route": lambda: ["/empty"],
                "`GET /v1/score`": lambda: paths(PATHS),
                "with a paragraph as context": lambda: paths(PATHS // 6, paragraphs),
            }
            throughput(load, loads, round_seconds)
            batch(server.url, r, pairs(10_000))
            reloads(server, store, load(paths(PATHS), load_seconds), load_seconds, paragraphs)


def throughput(load, loads, seconds):
    rates = {name: [] for name in loads}
    for _ in range(ROUNDS):  # in turns, so that a busy moment does not fall on one alone
        for name, listed in loads.items():
            rate, _, failed = outcome(load(listed(), seconds))
            assert not failed, f"{failed} requests failed: {name}"
            rates[name].append(rate)
    empty = median(rates["an empty route"])
    rows = [
        [name, f"{median(own):,.0f}", f"{median(own) / empty:.0%}", target]
        for (name, own), target in zip(rates.items(), ["", "70%", "35%"], strict=True)
    ]
    table("One worker", ["Request", "Replies a second", "Of the empty route", "Target"], rows)


def batch(url, r, pairs):
    body = json.dumps({"pairs": pairs}).encode()
    called, scores = timed(lambda: r.score_pairs(pairs), 5)
    posted, reply = timed(lambda: ask(url, "/v1/score", body), 5)
    np.testing.assert_allclose(np.array(json.loads(reply)["results"], float), scores)
    header = ["Python, ms", "HTTP, ms", "Ratio", "Target"]
    table("10,000 pairs", header, [[called * 1000, posted * 1000, posted / called, "2 or less"]])


def reloads(server, store, wrk, seconds, paragraphs):
    start, rows = time.monotonic(), []
    (worker,) = psutil.Process(server.process.pid).children()
    source = store.parent / "new.jsonl"
    articles = [{"title": f"New {row}", "text": text} for row, text in enumerate(paragraphs[:100])]
    source.write_text("".join(json.dumps(article) + "\n" for article in articles))

    def record(moment, share):
        time.sleep(max(1, start + share * seconds - time.monotonic()))
        build_id = json.loads(ask(server.url, "/health"))["build_id"]
        memory, maps = worker.memory_info(), worker.memory_maps()
        mapped = sum(Path(one.path).is_relative_to(store) for one in maps)
        own = (memory.rss - memory.shared) >> 20
        rows.append([moment, build_id, own, worker.num_fds(), mapped])

    with wrk:
        record("before", 0.25)
        relatedness.update(source, store, config=load_config(workers=1))
        record("after the update", 0.55)
        relatedness.rollback(store)
        record("after the rollback", 0.75)
        record("at the end", 0.95)
        assert wrk.poll() is None, "The load ended before the reloads did."
        _, requests, failed = outcome(wrk)
    assert rows[0][1] == rows[2][1] != rows[1][1], "The service did not follow the store."
    title = f"{seconds} s at {CONNECTIONS} connections: {failed} of {requests:,} requests failed"
    table(title, ["Moment", "Build", "Private memory, MB", "Open files", "Mapped files"], rows)


def start_wrk(url, folder, paths, seconds):
    (folder / "paths").write_text("\n".join(paths))
    (folder / "next.lua").write_text(NEXT_LINE)
    command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout", "10s"]
    command += ["-s", folder / "next.lua", url, "--", folder / "paths"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def outcome(wrk):
    """Replies a second, replies, and failures of any kind."""
    report = wrk.communicate()[0]
    rate = float(re.search(r"Requests/sec:\s+([\d.]+)", report)[1])
    errors = " ".join(re.findall(r"(?:Socket errors|Non-2xx or 3xx responses):(.*)", report))
    failed = sum(map(int, re.findall(r"\d+", errors)))
    return rate, int(re.search(r"(\d+) requests in", report)[1]), failed


def ask(url, path, body=None):
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        headers = {"Content-Type": "application/json"}
        connection.request("POST" if body else "GET", path, body, headers)
        response = connection.getresponse()
        assert response.status == 200, response.read()
        return response.read()


if __name__ == "__main__":
    if not shutil.which("wrk"):
        raise SystemExit("This benchmark needs wrk. Install it with your package manager.")
    with opened(data_folder(), "starter") as starter:
        measure(starter)
