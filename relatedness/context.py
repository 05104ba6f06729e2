"""Choosing the communities that fit a context."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from communities.compiled import Array, kernel
from indexing.analyser import words
from indexing.errors import InputError
from indexing.store.reader import Store
from relatedness.results import Community

MAX_CONTEXT_CHARACTERS = 10_000_000

Context = str | Sequence[str | None] | None  # one text, or one for each term


class Selection(NamedTuple):
    """The merged index."""

    origins: Array  # the number of each community's first window, or -1; then their end
    windows: Array  # for each window size
    communities: tuple[Community, ...]


class Selector:
    def __init__(self, store: Store, share_of_best: float) -> None:
        self._store, self._share_of_best = store, share_of_best
        self._count = len(store.partition.names)
        self.everything = self.merge(np.ones(self._count), (Community(None, "whole corpus", 1.0),))

    def select(self, context: Context) -> Selection:
        if context is None:
            return self.everything
        weights = np.zeros(self._count)
        for text in set(texts_of(context)):
            cosines = self._cosines(text)
            cosines[cosines < self._share_of_best * cosines.max()] = 0
            np.maximum(weights, cosines, out=weights)
        if not weights.any():
            return self.everything
        chosen = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        names = self._store.partition.names
        listed = zip(chosen.tolist(), weights[chosen].tolist(), strict=True)
        return self.merge(weights, tuple(Community(one, names[one], cos) for one, cos in listed))

    def merge(self, weights: Array, communities: tuple[Community, ...]) -> Selection:
        """Merge the communities that have a weight."""
        store = self._store
        return Selection(
            *_merge(weights, store.partition.words, store.statistics.windows), communities
        )

    def _cosines(self, text: str) -> Array:
        counts, statistics = Counter(words(text)), self._store.statistics
        return _cosines(
            self._store.term_ids(list(counts)),
            np.fromiter(counts.values(), np.int64),
            statistics.idf,
            statistics.vector_starts,
            statistics.vector_communities,
            statistics.vector_weights,
            self._count,
        )


def texts_of(context: Context) -> tuple[str, str]:
    """The text for each of two terms."""
    texts = [context] * 2 if context is None or isinstance(context, str) else context
    if not isinstance(texts, list | tuple) or len(texts) != 2:
        raise InputError("A context is one text, or a pair of texts: one for each term.")
    for text in texts:
        if text is not None and not isinstance(text, str):
            raise InputError(f"A context must be text, not {text!r}.")
        if text and len(text) > MAX_CONTEXT_CHARACTERS:
            raise InputError(
                f"The context has {len(text):,} characters; "
                f"the limit is {MAX_CONTEXT_CHARACTERS:,}."
            )
    return texts[0] or "", texts[1] or ""


@kernel
def _cosines(
    terms: Array,
    counts: Array,
    idf: Array,
    starts: Array,
    communities: Array,
    weights: Array,
    community_count: int,
) -> Array:
    # Several spellings may be one term.
    totals = {-1: 0}
    for at in range(len(terms)):
        totals[int(terms[at])] = totals.get(int(terms[at]), 0) + counts[at]
    cosines, squares = np.zeros(community_count), 0.0
    for term, count in totals.items():
        if term >= 0:
            weight = np.sqrt(count) * idf[term]
            squares += weight**2
            for at in range(starts[term], starts[term + 1]):
                cosines[communities[at]] += weight * weights[at]
    return cosines / np.sqrt(squares) if squares else cosines


@kernel
def _merge(weights: Array, words: Array, windows: Array) -> tuple[Array, Array]:
    origins, totals = np.full(len(weights) + 1, -1, np.int64), np.zeros(len(windows), np.int64)
    end = 0
    for community in range(len(weights)):
        if weights[community]:
            origins[community] = end
            end += words[community]
            for size in range(len(windows)):
                totals[size] += windows[size, community]
    origins[-1] = end
    return origins, totals
