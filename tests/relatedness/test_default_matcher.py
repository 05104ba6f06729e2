import pickle

import pytest

from indexing.errors import InputError
from relatedness import Relatedness
from relatedness.matchers import NPMI, Acronym, Aliases, QGram, default_matcher, label_words, named
from relatedness.tasks.tags import merge_tags
from tests.conftest import build_store

SAME = """hip-hop/hip hop, hip hop/hiphop, hip-hop/HipHop, photo/photos, colour/color,
NYC/New York City, N.Y.C./new york city, usa/United States of America, cafés/Cafe, woman/women,
organisations/organization, drum & bass/drum and bass, 80's/80s,
validation/validate, resizing/resize, UTC+2/utc +2, python-3/python 3, java-7.0/java7"""
APART = """male vocalists/female vocalists, c/c++, c/c#, c++/c#, java/javascript, cat/dog, 80s/90s,
python-2.7/python-3.x, http/https, photo/photon, Austria/Australia, 1.1/11, 1-1/11, -5/5, new/news,
AIDS/aid,
animal/animation, four/for, build/building, windows/windowing, css/client-side-scripting, $/€,
art/a real treat, dog house/house dog, New York City/Not Your Cat, काम/कम, -/?, <5/>5,
UTC+2/UTC-2, -1/1, \u20131/1, level -1/level 1, A-/A, 1:5/1-5, porting/port, windowing/window"""


def pairs(text):
    return [pair.strip().split("/") for pair in text.split(",")]


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [(*pair, text is SAME) for text in (SAME, APART) for pair in pairs(text)],
)
def test_only_the_same_passes_the_threshold(java, a, b, same):
    for matcher in (default_matcher(), default_matcher(java, "class")):
        assert (matcher(a, b) > matcher.threshold) == same
        assert matcher(a, b) == pytest.approx(matcher(b, a))


def test_the_votes_add_up_and_give_a_reason():
    matcher = pickle.loads(pickle.dumps(default_matcher()))
    assert matcher.explain("NYC", "New York City").reason == "acronym"
    match = matcher.explain("jpeg image", "jpeg")
    assert match.reason == "shared words"
    assert sum(vote.value * vote.weight for vote in match.matchers) == pytest.approx(match.score)


def test_the_context_counts(java):
    software, islands = (default_matcher(java, text) for text in ("python class", "island"))
    assert software("java", "code") > islands("java", "code")


def test_labels_split_into_words():
    assert label_words("hasXMLParser_for-C++/c#") == ["has", "xml", "parser", "for", "c++", "c#"]
    assert label_words("#python-2.7 node.js") == ["python", "2.7", "node", "js"]


def test_the_corpus_gives_aliases_and_bears_out_acronyms(tmp_path):
    articles = [
        {
            "title": "Car",
            "text": "It has wheels.",
            "aliases": ["motorcar", "auto", "ride", "Car 2"],
        },
        {"title": "Trip", "text": "It is a journey.", "aliases": ["ride"]},
        {"title": "Town", "text": "New York City, or NYC, is large."},
    ]
    with Relatedness.open(build_store(tmp_path, articles)) as r:
        aliases = Aliases(r)
        assert aliases("car", "motorcars") == aliases("auto", "Car") == pytest.approx(0.9)
        assert aliases("car", "ride") == aliases("car", "Car 2") == aliases("auto", "motorcar") == 0
        assert Acronym(r)("nyc", "new york city") == pytest.approx(0.9)
        assert Acronym(r)("nyc", "not your cat") == pytest.approx(0.7)


def test_a_dictionary_synonym_is_only_suggested_unless_it_is_a_short_form(tmp_path):
    entries = [
        {"id": "wn:1", "title": "Detroit", "text": "A city.", "aliases": ["Motown"]},
        {"id": "wn:2", "title": "mathematics", "text": "A science.", "aliases": ["math"]},
    ]
    with Relatedness.open(build_store(tmp_path, entries)) as r:
        result = merge_tags(["detroit", "motown", "math", "mathematics"], default_matcher(r))
    assert [(one.tag, one.into) for one in result.tags if one.score] == [("mathematics", "math")]
    assert [(one.tag, one.into) for one in result.suggestions] == [("motown", "detroit")]


def test_matchers_by_name(java):
    assert isinstance(named("Q-Gram"), QGram)
    assert named("npmi", java, "class") == NPMI(java, "class")
    with pytest.raises(InputError, match="needs a store"):
        named("score")
    with pytest.raises(InputError, match=r"'nope'.*levenshtein"):
        named("nope")


def test_a_package_can_register_a_matcher(tmp_path, monkeypatch):
    (info := tmp_path / "mine-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[relatedness.matchers]\nholds = operator:contains\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert named("holds")("photon", "photo") == 1
