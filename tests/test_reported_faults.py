"""Faults that users report of similar tools, each through every entry point that it touches."""

import json
import random
import subprocess
import sys
import tracemalloc
from contextlib import redirect_stdout
from io import StringIO
from itertools import product
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd
import pytest
from polyfuzz import PolyFuzz
from rapidfuzz import process
from valentine import valentine_match

from relatedness import Relatedness, matchers
from relatedness.cli import run
from relatedness.matchers import batch, default_matcher, named
from relatedness.plugins.polyfuzz import PolyFuzzMatcher
from relatedness.plugins.rapidfuzz import scorer
from relatedness.plugins.sklearn import LabelDistances
from relatedness.plugins.valentine import ValentineMatcher
from relatedness.service.app import create_app
from relatedness.service.reconcile import reconciliation
from tests.conftest import build_store

MUSIC = ["lead singer", "guitar", "drum", "band", "song", "album", "rhythm & blues"]
METAL = ["lead", "zinc", "copper", "ore", "mine", "smelter", "alloy"]
PLACES = ["India", "Delhi", "New York", "café", "river", "city", "street"]
FIFTY = [f"item{number}" for number in range(50)]
RARE = ["aardwolf", "quoin", "syzygy", "tmesis"]
UNKNOWN = "qqxqq"

INDIA = [
    " India",
    "india",
    "INDIA\t",
    "https://en.wikipedia.org/wiki/India",
    "https://en.m.wikipedia.org/wiki/India?wprov=sfla1#History",
    "en.wikipedia.org/wiki/India",
    "http://dbpedia.org/resource/India",
    "<http://dbpedia.org/resource/India>",
]
SPELLINGS = {
    "India": INDIA,
    "café": [normalize("NFD", "café"), "https://en.wikipedia.org/wiki/Caf%C3%A9"],
    "New York": ["New\u00a0York", "New \u200bYork\u200b", "\ufeffNew\u202fYork", "new_york"],
    "rhythm & blues": ["rhythm&blues"],
}


@pytest.fixture(scope="module")
def r(tmp_path_factory):
    """Four themes that share no term, and rare words that only ever occur together."""
    rng = random.Random(0)
    texts = [rng.sample(theme, 5) for theme in [MUSIC, METAL, PLACES, FIFTY] * 60] + [RARE]
    articles = [{"title": f"Page {at}", "text": ", ".join(one)} for at, one in enumerate(texts)]
    articles.append({"title": "India", "text": "Delhi, river, city"})
    with Relatedness.open(build_store(tmp_path_factory.mktemp("faults"), articles)) as opened:
        yield opened


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(r, *arguments):
    with redirect_stdout(StringIO()) as out:
        assert run([*arguments, "--store", str(r.store.root), "--json"]) == 0
    return json.loads(out.getvalue(), parse_constant=pytest.fail)


def request(r, path, **options):
    app = create_app(lambda: r)
    app.register_blueprint(reconciliation(lambda: r, None))
    client = app.test_client()
    response = client.open(path, method="GET" if "query_string" in options else "POST", **options)
    assert response.status_code == 200, response.text
    return json.loads(response.data, parse_constant=pytest.fail)


def saved(rows, name="rows.csv"):
    Path(name).write_text("".join(",".join(row) + "\n" for row in rows), encoding="utf-8")
    return name


def one_by_one(score):
    return lambda r, rows, columns: [score(r, a, b) for a, b in product(rows, columns)]


def pairs_command(r, rows, columns):
    pairs = [("a", "b"), *product(rows, columns)]
    return [one["score"] for one in command(r, "score", "--pairs", saved(pairs))]


def polyfuzz(matcher, rows, columns):
    def match(column):
        return PolyFuzz(PolyFuzzMatcher(matcher=matcher)).match(rows, [column]).get_matches()

    return np.transpose([match(column).Similarity for column in columns])


def valentine(matcher, rows, columns):
    frames = [pd.DataFrame([range(len(names))], columns=names) for names in (rows, columns)]
    found = dict(valentine_match(frames, ValentineMatcher(matcher=matcher), df_names=["a", "b"]))
    return [found.get(("a", a, "b", b), 0) for a, b in product(rows, columns)]


# Each gives the score of every row with every column.
SCORERS = {
    "score": one_by_one(lambda r, a, b: r.score(a, b).score),
    "score_pairs": lambda r, *sides: r.score_pairs(product(*sides)),
    "matrix": Relatedness.matrix,
    "score command": one_by_one(lambda r, a, b: command(r, "score", a, b)["score"]),
    "pairs command": pairs_command,
    "matrix command": lambda r, rows, columns: command(
        r, "matrix", *rows, *(f"--other={one}" for one in columns)
    )["scores"],
    "GET score": one_by_one(
        lambda r, a, b: request(r, "/v1/score", query_string={"a": a, "b": b})["score"]
    ),
    "POST pairs": lambda r, *sides: request(r, "/v1/score", json={"pairs": [*product(*sides)]})[
        "results"
    ],
    "POST matrix": lambda r, rows, columns: request(
        r, "/v1/matrix", json={"terms": rows, "others": columns}
    )["scores"],
}
HOSTS = {
    "matcher": one_by_one(lambda matcher, a, b: matcher(a, b)),
    "matchers.matrix": matchers.matrix,
    "rapidfuzz": lambda matcher, *sides: (
        process.cdist(*sides, scorer=scorer(matcher=matcher)) / 100
    ),
    "sklearn": lambda matcher, rows, columns: (
        1 - LabelDistances(matcher=matcher).fit(columns).transform(rows)
    ),
    "polyfuzz": polyfuzz,
    "valentine": valentine,
}
COHERENCES = {
    "Python": lambda r, topics, measure: [one.to_dict() for one in r.coherence(topics, measure)],
    "command": lambda r, topics, measure: command(
        r, "coherence", saved(topics), "--measure", measure
    ),
    "REST": lambda r, topics, measure: request(
        r, "/v1/coherence", json={"topics": topics, "measure": measure}
    )["results"],
}


def grid(entry, r, rows, columns, matcher="score"):
    if entry in HOSTS:
        values = HOSTS[entry](named(matcher, r), rows, columns)
    else:
        values = SCORERS[entry](r, rows, columns)
    return np.array(values, float).reshape(len(rows), len(columns))


@pytest.mark.parametrize("entry", [*SCORERS, *HOSTS])
def test_an_unknown_word_never_outranks_a_known_unrelated_one(r, entry):
    [[unknown, unrelated]] = grid(entry, r, ["guitar"], [UNKNOWN, "zinc"])
    assert unrelated > 0
    assert unknown == 0 if entry in HOSTS else np.isnan(unknown)


@pytest.mark.parametrize("measure", ["score", "npmi"])
@pytest.mark.parametrize("entry", COHERENCES)
def test_a_topic_with_an_unknown_word_names_it_and_gains_nothing(r, entry, measure):
    topics = [["guitar", "drum", *last] for last in ([], ["zinc"], [RARE[0]], [UNKNOWN])]
    whole, unrelated, rare, lacking = COHERENCES[entry](r, topics, measure)
    assert (lacking["words"], lacking["unknown"]) == (topics[-1], [UNKNOWN])
    assert lacking["value"] <= min(unrelated["value"], rare["value"]) < whole["value"]


@pytest.mark.parametrize("entry", COHERENCES)
def test_topics_may_be_long_unequal_and_hold_phrases(r, entry):
    topics = [["new_york", "city"], FIFTY, ["New York", "city"], MUSIC]
    found = COHERENCES[entry](r, topics, "score")
    assert [(one["words"], one["unknown"]) for one in found] == [(one, []) for one in topics]
    alone = [r.coherence([topic])[0].value for topic in topics]
    assert [one["value"] for one in found] == pytest.approx(alone, abs=1e-5)
    assert found[0]["value"] == pytest.approx(found[2]["value"])


@pytest.mark.parametrize("entry", COHERENCES)
def test_a_junk_topic_of_rare_words_ranks_below_a_good_one(r, entry):
    good, junk = COHERENCES[entry](r, [MUSIC[1:5], RARE], "score")
    assert good["value"] > 2 * junk["value"]


@pytest.mark.parametrize(
    ("entry", "matcher"), [*product(SCORERS, [None]), *product(HOSTS, ["score", "npmi", "default"])]
)
def test_scores_are_symmetric_in_range_and_highest_for_the_term_itself(r, entry, matcher):
    terms = ["lead", "lead singer", *RARE[:2]]
    scores = grid(entry, r, terms, terms, matcher)
    assert scores.min() >= 0 and scores.max() <= 1
    assert scores == pytest.approx(scores.T, abs=1e-5)
    assert scores.diagonal() == pytest.approx(1)


def test_the_match_command_and_route_are_symmetric_too(r):
    for match in (
        lambda a, b: command(r, "match", a, b)["score"],
        lambda a, b: request(r, "/v1/match", json={"a": a, "b": b})["score"],
    ):
        assert 0 < match("lead singer", "song") == match("song", "lead singer") < 1
        assert match("song", "song") == match(UNKNOWN, UNKNOWN) == 1


@pytest.mark.parametrize("entry", [*SCORERS, *HOSTS])
def test_a_phrase_is_not_cut_to_its_first_word(r, entry):
    rows = ["lead singer", "lead", f"lead {UNKNOWN}"]
    singer, lead, lacking = grid(entry, r, rows, ["guitar", "zinc"])
    assert singer[0] > 2 * singer[1] and lead[1] > 2 * singer[1]
    assert not np.nan_to_num(lacking).any()


@pytest.mark.parametrize("usual", SPELLINGS)
@pytest.mark.parametrize("entry", [*SCORERS, *HOSTS])
def test_every_spelling_of_a_term_scores_the_same(r, entry, usual):
    scores = grid(entry, r, [usual, *SPELLINGS[usual]], ["river"])
    assert scores == pytest.approx(r.score(usual, "river").score, abs=1e-5)


@pytest.mark.parametrize("usual", SPELLINGS)
@pytest.mark.parametrize("entry", HOSTS)
def test_every_spelling_of_a_label_is_a_full_match(r, entry, usual):
    assert grid(entry, r, SPELLINGS[usual], [usual], "default") == pytest.approx(1)


def test_every_spelling_of_a_name_finds_the_same_article(r):
    queries = json.dumps({name: {"query": name} for name in INDIA})
    replies = request(r, "/reconcile", data={"queries": queries})
    best = {
        name: [(one["id"], one["match"]) for one in replies[name]["result"][:1]] for name in INDIA
    }
    assert best == {name: [("India", True)] for name in INDIA}
    assert len({tuple(hit.id for hit in r.search(name)) for name in ["India", *INDIA]}) == 1


@pytest.mark.parametrize("shortlisted", [False, True])
def test_two_equal_lists_keep_their_exact_matches(r, monkeypatch, shortlisted):
    if shortlisted:
        monkeypatch.setattr(batch, "_EXHAUSTIVE_CELLS", 1)
    labels = ["Hip-Hop", "hip hop", "songs", "song", UNKNOWN, "007", "7", *FIFTY[:12]]
    assert [labels[at] for [at] in matchers.top_k(default_matcher(r), labels, labels)[0]] == labels
    matches = PolyFuzz(PolyFuzzMatcher(r)).match(labels, list(labels)).get_matches()
    assert matches.To.tolist() == labels and (matches.Similarity == 1).all()
    file, entities = saved(zip(["tag", *labels])), [{"id": one, "label": one} for one in labels]
    for tags in (
        command(r, "tags", file, "--into", file),
        request(r, "/v1/tags", json={"tags": labels, "into": labels})["tags"],
    ):
        assert {one["tag"]: one["into"] for one in tags} == {one: one for one in labels}
    aligned = request(r, "/v1/align", json={"a": entities, "b": entities})
    assert {one["a"]: one["b"] for one in aligned["matches"]} == {one: one for one in labels}


def test_long_lists_are_matched_without_their_whole_matrix(monkeypatch):
    monkeypatch.setattr(batch, "_CHOICES_AT_ONCE", 500)
    monkeypatch.setattr(batch, "_CELLS_IN_CACHE", 20_000)
    choices = [f"label {number}" for number in range(4_000)]
    queries, matcher = choices[:2_500], named("levenshtein")
    matchers.top_k(matcher, queries[:2], choices[:2])  # loads the kernel
    for best in (
        lambda: [choices[at] for [at] in matchers.top_k(matcher, queries, choices)[0]],
        lambda: PolyFuzzMatcher(matcher=matcher).match(queries, choices).To.tolist(),
    ):
        tracemalloc.start()
        try:
            assert best() == queries
            assert tracemalloc.get_traced_memory()[1] < len(queries) * len(choices)  # bytes
        finally:
            tracemalloc.stop()


FORKING = """
import os, signal, sys
from relatedness import Relatedness, RelatednessError
from relatedness.matchers import default_matcher, top_k

def answers(r):
    terms = ["guitar", "lead singer", "zinc"]
    best = top_k(default_matcher(r), terms)[0]
    return r.score(*terms[:2], "song"), r.matrix(terms).tolist(), r.related("ore"), best.tolist()

def in_child(query):
    if not (child := os.fork()):
        signal.alarm(60)  # so that a hang is a failure
        try:
            print(query(), flush=True)
        except RelatednessError as error:
            print("spawn" in str(error) and "advice", flush=True)
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0

table = Relatedness.open(sys.argv[1], "table")
expected = answers(table)
in_child(lambda: answers(table) == expected)
in_child(lambda: bool(table.search("guitar")))
lucene = Relatedness.open(sys.argv[1], "lucene")
assert answers(lucene) == expected
in_child(lambda: answers(table) == expected)
in_child(lambda: lucene.score("river ", "city "))  # spellings that it has not kept
assert answers(lucene) == expected
"""


def test_a_fork_after_a_query_answers_or_says_what_to_do(r):
    arguments = [sys.executable, "-c", FORKING, r.store.root]
    done = subprocess.run(arguments, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert done.stdout.split() == ["True", "True", "True", "advice"]
