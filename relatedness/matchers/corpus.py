"""Matchers that count in a store. A term that the corpus lacks scores 0 with any other."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from typing import TYPE_CHECKING

import numpy as np

from communities.compiled import Array
from indexing.article import DICTIONARY_IDS
from indexing.store.articles import NameKind, phrase_key
from relatedness.matchers.base import BaseMatcher
from relatedness.matchers.covering import BITS, Covering, Pieces, sided
from relatedness.matchers.labels import label_words, plain
from relatedness.terms import MAX_TERM_CHARACTERS

if TYPE_CHECKING:
    from relatedness.api import Relatedness
    from relatedness.context import Context


@dataclass(frozen=True)
class Google(BaseMatcher):
    """One minus the normalised Google distance, with the store's articles as the hits."""

    relatedness: "Relatedness"
    reason = "related in the corpus"

    def compare(self, a: str, b: str) -> float:
        return google_similarity(*self.relatedness.document_counts(a, b))


class Measure(BaseMatcher):
    """A measure that the store works out for many pairs at once."""

    reason = "related in the corpus"

    def compare(self, a: str, b: str) -> float:
        return float(self.of_pairs([(a, b)])[0])

    def of_pairs(self, pairs: Sequence[tuple[str, str]]) -> Array:
        return np.nan_to_num(self._measured(pairs)).clip(0, 1)

    @abstractmethod
    def _measured(self, pairs: Sequence[tuple[str, str]]) -> Array: ...


@dataclass(frozen=True)
class NPMI(Measure):
    """NPMI in a context (one text, or one for each term), clipped at 0."""

    relatedness: "Relatedness"
    context: "Context" = None
    window: int | None = None

    def _measured(self, pairs: Sequence[tuple[str, str]]) -> Array:
        contexts = [self.context] * len(pairs)
        return self.relatedness.score_pairs(pairs, contexts, "npmi", self.window)


@dataclass(frozen=True)
class Score(Measure):
    """The store's estimate of how related people find two terms, in a context."""

    relatedness: "Relatedness"
    context: "Context" = None

    def of_all(self, queries: Sequence[str], choices: Sequence[str]) -> Array:
        scores = self.relatedness.matrix(_terms(queries), _terms(choices), self.context)
        return np.nan_to_num(scores, copy=False).astype(np.float32)

    def _measured(self, pairs: Sequence[tuple[str, str]]) -> Array:
        terms = [(a, b) for a, b in map(_terms, pairs)]
        return self.relatedness.score_pairs(terms, [self.context] * len(pairs))


@dataclass(frozen=True)
class Aliases(Covering):
    """0.9 if one label is an article's title, and the other a name of that article alone.

    A dictionary's synonyms may share only a rare or loose sense, so they get 0.8, unless one is
    also a short form of the other.
    """

    relatedness: "Relatedness"
    reason = "another name in the corpus"

    def pieces(self, label: str) -> Pieces:
        store = self.relatedness.store
        key = phrase_key(label, store.analyser)
        named = store.names.named_by(key).tolist()
        if not named:
            return Pieces(BITS, {}, {})
        kinds = store.names.kinds_of(key).tolist()
        # A wiki redirects versions to their product, so both labels must have the same numbers.
        numbers = re.findall(r"\d+", label)
        if kinds[0] == NameKind.TITLE:
            # Only its main sense in each source: a cat is also a kind of whip, but seldom.
            main = {
                store.articles.sources[article]: article
                for article in reversed(named[: kinds.count(NameKind.TITLE)])
            }
            grades = {
                f"{grade}:{one}{numbers}": grade for one in main.values() for grade in (0.8, 0.9)
            }
            return sided("title", "alias", grades)
        if len(named) > 1:
            return Pieces(BITS, {}, {})
        article = named[0]
        loose = store.articles.ids[article].startswith(DICTIONARY_IDS)
        grade = 0.8 if loose and not _shortened(label, store.articles.titles[article]) else 0.9
        return sided("alias", "title", {f"{grade}:{article}{numbers}": grade})


def _shortened(a: str, b: str) -> bool:
    """Whether one starts as the other does, and only leaves letters out."""
    short, long = sorted(("".join(map(plain, label_words(one))) for one in (a, b)), key=len)
    letters = iter(long)
    return short[:1] == long[:1] and all(letter in letters for letter in short)


def _terms(labels: Sequence[str]) -> list[str]:
    """What is too long for a term is unknown to the corpus."""
    return [label if len(label) <= MAX_TERM_CHARACTERS else "" for label in labels]


def google_similarity(documents: int, with_a: int, with_b: int, with_both: int) -> float:
    if not with_both:
        return 0.0
    rarer, commoner = sorted((with_a, with_b))
    if rarer == documents:
        return 1.0
    return max(0.0, 1 - log(commoner / with_both) / log(documents / rarer))
