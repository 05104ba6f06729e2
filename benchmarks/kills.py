"""Builds and updates killed at random moments: does a whole generation answer every time?"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

import relatedness
from benchmarks.harness import data_folder, table, timed

ARTICLES = 600


def kill_often(folder, kills):
    rng, tally = random.Random(0), Counter()
    source, store = folder / "articles.jsonl", folder / "store"

    def start(verb):
        command = [sys.executable, "-m", "relatedness", verb, source, "--store", store]
        return psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def finish(verb):
        assert start(verb).wait() == 0

    seconds, edition = {}, 0
    for verb in ("build", "build", "update"):  # the first also compiles the kernels
        write_edition(source, edition := edition + 1)
        seconds[verb], _ = timed(lambda verb=verb: finish(verb))
    while tally["killed"] < kills:
        verb = rng.choice(["build", "update"])
        write_edition(source, edition := edition + 1)
        command = start(verb)
        time.sleep(rng.uniform(0, seconds[verb]))
        if command.poll() is not None:
            assert command.returncode == 0
            continue
        workers = command.children(recursive=True)
        command.kill()
        command.wait()
        served = edition_of(store)
        tally["killed"] += 1
        tally["whole generation"] += served in (edition - 1, edition)
        tally["of those, the new one"] += served == edition
        tally["workers left running"] += sum(map(survives, workers))
        finish(verb)
        tally["resumed"] += edition_of(store) == edition
    return tally


def write_edition(path, edition):
    """Every tenth article names the edition, so a mixture of two shows in the counts."""
    rng = random.Random(0)
    with path.open("w") as file:
        for number in range(ARTICLES):
            words = [f"word{rng.randrange(2000)}" for _ in range(100)]
            words += [f"edition{edition}", "mark"] * (number % 10 == 0)
            links = [f"Page {number // 50 * 50 + rng.randrange(50)}" for _ in range(5)]
            article = {"title": f"Page {number}", "text": " ".join(words), "links": links}
            print(json.dumps(article), file=file)


def edition_of(store):
    """The edition that all marked articles have, or None if the store is not whole."""
    if relatedness.verify(store):
        return None
    with relatedness.Relatedness.open(store) as r:
        word = r.search("mark", k=1)[0].text.split("edition")[1].split()[0]
        whole = (ARTICLES, *[ARTICLES // 10] * 3)
        return int(word) if r.document_counts("mark", f"edition{word}") == whole else None


def survives(process):
    with suppress(psutil.NoSuchProcess):
        for _ in range(50):
            if process.status() == psutil.STATUS_ZOMBIE:
                return False
            time.sleep(0.1)
        process.kill()
        return True
    return False


if __name__ == "__main__":
    data_folder()
    with tempfile.TemporaryDirectory() as scratch:
        results = kill_often(Path(scratch), 50)
    table("Builds and updates killed at random moments", list(results), [results.values()])
