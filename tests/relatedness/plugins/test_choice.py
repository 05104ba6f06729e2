import pytest

from relatedness import InputError
from relatedness.matchers import Levenshtein, default_matcher
from relatedness.plugins.choice import chosen_matcher


def test_the_default_gets_the_store_and_the_context(java):
    chosen = chosen_matcher(java, "island beach", None)
    expected = default_matcher(java, "island beach")
    assert chosen.explain("java", "coffee") == expected.explain("java", "coffee")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((None, "music", None), "needs a store"),
        ((None, "music", Levenshtein()), "to your matcher"),
        ((Levenshtein(), None, None), "matcher="),
        (("music", None, None), "context="),
    ],
)
def test_no_argument_is_ignored(arguments, message):
    with pytest.raises(InputError, match=message):
        chosen_matcher(*arguments)
