"""The package's own matchers as judges of a tree's labels. Importing them takes a while."""

import re
from collections.abc import Sequence

from indexing.formats.trees import folded
from relatedness.matchers.base import BaseMatcher, Matcher
from relatedness.matchers.batch import of_pairs
from relatedness.matchers.masime import leaves
from relatedness.tasks.trees.labels import Pair, word_permutation

_SIGN = re.compile(r"[-−+<>≤≥$€£¥]")
_SIGNED = re.compile(
    r"((?:[<>≤≥$€£¥]=? ?|(?<!\w)-(?=[\d$€£¥]))*)(\d+(?:[.,]\d+)*|[^\W\d]+)([-+]+(?!\w)| ?[$€£¥])?"
)


def is_built_in(matcher: Matcher) -> bool:
    return all(isinstance(leaf, BaseMatcher) for leaf in leaves(matcher))


def matched(matcher: Matcher, pairs: Sequence[Pair]) -> list[float]:
    """These matchers are made for words, and most overlook signs. In a tree, signs are facts."""
    return [
        word_permutation(a, b) if folded(a) == folded(b) or _signs_differ(a, b) else value
        for (a, b), value in zip(pairs, of_pairs(matcher, pairs).tolist(), strict=True)
    ]


def _signs_differ(a: str, b: str) -> bool:
    """Whether both have one word or number, but signed in different ways."""
    if not _SIGN.search(a + b):
        return False
    first, second = _signs(a), _signs(b)
    return any(first[word] != second[word] for word in first.keys() & second.keys())


def _signs(label: str) -> dict[str, set[str]]:
    signs: dict[str, set[str]] = {}
    for before, word, after in _SIGNED.findall(folded(label).replace("−", "-")):
        signs.setdefault(word, set()).add((before + after).replace(" ", ""))
    return signs
