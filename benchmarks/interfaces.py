"""Features through Python, the command and REST, at usual and large sizes, on Wikispeedia."""

import json
import random
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
from functools import partial
from pathlib import Path

from benchmarks.harness import data_folder, table, timed
from benchmarks.stores import opened
from tests.serving import served

r, rng = opened(data_folder(), "wikispeedia"), random.Random(0)
words = [r.store.spelling(term) for term in r.store.profiles.terms[200:20_000].tolist()]
words = [word for word in words if word.isalpha()]


def text(count):
    return " ".join(rng.choices(words, k=count))


def jobs(folder):
    """A name, the Python call, the command's arguments, and the route with its body."""

    def file(content):
        path = folder / f"{rng.random()}.csv"
        path.write_text(content)
        return path

    def pair(name, a, b, context=""):
        arguments = ["score", a, b, *(["--context-file", file(context)] if context else [])]
        body = {"a": a, "b": b, "context": context or None}
        return name, lambda: r.score(a, b, context or None), arguments, "score", body

    yield pair("a pair", "volcano", "island")
    yield pair("the commonest words", "the", "of")
    yield pair("long phrases", "the president of the United States", "one of the most important")
    yield pair("a 1 MB context", "bank", "river", text(125_000))
    for count in (10_000, 1_000_000):
        pairs = [rng.choices(words, k=2) for _ in range(count)]
        source = file("a,b\n" + "\n".join(map(",".join, pairs)))
        call = partial(r.score_pairs, pairs)
        yield f"{count:,} pairs", call, ["score", "--pairs", source], "score", {"pairs": pairs}
    for count in (1_000, 10_000):
        topics = [rng.sample(words, 10) for _ in range(count)]
        arguments = ["coherence", file("\n".join(map(" ".join, topics)))]
        call = partial(r.coherence, topics)
        yield f"{count:,} topics", call, arguments, "coherence", {"topics": topics}
    terms, document = rng.sample(words, 500), text(10_000)
    arguments = ["matrix", "--terms", file("\n".join(terms))]
    yield "matrix of 500", lambda: r.matrix(terms), arguments, "matrix", {"terms": terms}
    arguments = ["bigrams", file(document)]
    yield (
        "bigrams of 10,000 words",
        lambda: r.bigrams(document),
        arguments,
        "bigrams",
        {"text": document},
    )
    yield "related", lambda: r.related("sea"), ["related", "sea"], "related", {"term": "sea"}
    body = {"a": "war", "b": "king"}
    yield "explain", lambda: r.explain(**body), ["explain", *body.values()], "explain", body
    query = "volcanic island"
    yield "search", lambda: r.search(query), ["search", query], "search", {"query": query}


def command(arguments):
    line = [sys.executable, "-m", "relatedness", *arguments, "--store", r.store.root]
    subprocess.run(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def over_http(url, body):
    request = urllib.request.Request(
        url, json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    try:
        return timed(lambda: urllib.request.urlopen(request).read(), repeats=2)[0]
    except urllib.error.URLError:
        return "over the limit"


with tempfile.TemporaryDirectory() as name, served(r.store.root) as url:
    rows = (
        [
            job,
            timed(call, 2)[0],
            timed(partial(command, arguments))[0],
            over_http(f"{url}/v1/{route}", body),
        ]
        for job, call, arguments, route, body in jobs(Path(name))
    )
    table("Seconds", ["", "Python, warm", "command, cold", "REST, warm"], rows)
