import pytest

from indexing.analyser import Analyser, words

terms = Analyser("en").terms


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Islands", "island"),
        ("children's", "child"),
        ("U.S.", "US"),
        ("NASA", "nasa"),
        ("café", "cafe\u0301"),
        ("Café", "cafe"),
        ("new_york", "New\u00a0York"),
        ("vol\u200bcano", "VOLCANO"),
        ("this&that", "this that"),
    ],
)
def test_spellings_of_one_term(a, b):
    assert terms(a) == terms(b)


def test_different_words_stay_different():
    different = ["US", "we", "WHO", "who", "AIDS", "aid", "C", "C++", "C#", "animal", "animation"]
    assert len({tuple(terms(word)) for word in different}) == len(different)


def test_words_of_other_scripts_and_numbers():
    assert words("हिन्दी, Москва 東京 3.14.") == ["हिन्दी", "Москва", "東", "京", "3.14"]


def test_the_language_picks_the_lemmatiser():
    german = Analyser("de")
    assert german.terms("Häuser") == german.terms("Haus")
    assert german.terms("schön") != german.terms("schon")
