"""Matchers, which are any callable `(a, b) -> 0..1`, and MaSiMe, which combines them."""

from relatedness.matchers.base import Matcher
from relatedness.matchers.batch import matrix, top_k
from relatedness.matchers.corpus import NPMI, Google
from relatedness.matchers.defaults import default_matcher, named
from relatedness.matchers.labels import label_words
from relatedness.matchers.masime import MaSiMe, Match, Vote, all_matchers
from relatedness.matchers.strings import Block, Levenshtein, MatchingCoefficient, QGram, Stoilos

__all__ = [
    "NPMI",
    "Block",
    "Google",
    "Levenshtein",
    "MaSiMe",
    "Match",
    "Matcher",
    "MatchingCoefficient",
    "QGram",
    "Stoilos",
    "Vote",
    "all_matchers",
    "default_matcher",
    "label_words",
    "matrix",
    "named",
    "top_k",
]
