"""Many pairs at once: each distinct term is resolved once, and each context is read once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from communities.compiled import Array
from indexing.store.reader import Store
from relatedness.checks import Pair
from relatedness.context import Reading, Selector
from relatedness.scoring import Scorer
from relatedness.terms import Term, Terms

_CELLS_AT_ONCE = 2_000_000  # a pair needs about 100 bytes while it is scored


class Batches:
    def __init__(self, store: Store, terms: Terms, selector: Selector, scorer: Scorer) -> None:
        self._store, self._selector = store, selector
        self.terms, self.scorer = terms, scorer

    def pairs(
        self, pairs: Iterable[tuple[Pair, tuple[str, str]]], measure: str, window: int
    ) -> Array:
        groups: dict[tuple[str, str], list[int]] = defaultdict(list)
        texts: list[str] = []
        for row, (pair, context) in enumerate(pairs):
            groups[context].append(row)
            texts.extend(pair)
        values = np.empty(len(texts) // 2)
        terms, numbers = self.terms.find_all(texts)
        for context, rows in groups.items():
            left, right = numbers[0::2][rows], numbers[1::2][rows]
            values[rows] = self.values(
                terms, left, right, Reading(self._store, context), measure, window
            )
        return values

    def matrix(
        self, rows: tuple[str, ...], others: tuple[str, ...] | None, reading: Reading, window: int
    ) -> Array:
        columns = rows if others is None else others
        found, numbers = self.terms.find_all(rows + columns)
        down, across = numbers[: len(rows)], numbers[len(rows) :]
        mirrored = others is None and reading.shared
        scores = np.empty((len(rows), len(columns)))
        step = _CELLS_AT_ONCE // max(len(columns), 1) + 1
        for first in range(0, len(rows), step):
            wanted = np.ones((min(step, len(rows) - first), len(columns)), bool)
            i, j = np.nonzero(np.triu(wanted, first) if mirrored else wanted)
            i = i + first
            scores[i, j] = values = self.values(found, down[i], across[j], reading, "score", window)
            if mirrored:
                scores[j, i] = values
        return scores

    def values(
        self,
        terms: Sequence[Term],
        left: Array,
        right: Array,
        reading: Reading,
        measure: str,
        window: int,
        epsilon: float = 0.0,
    ) -> Array:
        if not len(left):
            return np.empty(0)
        if len(left) == 1 and measure == "score":  # setting up a batch would take longer
            a, b = terms[left[0]], terms[right[0]]
            known = "unknown" not in (a.how, b.how)
            return np.array([self.scorer.one(a, b, reading, window)[0] if known else np.nan])
        if 2 * len(left) < len(terms):  # a few pairs of a large batch, in a context of their own
            used, rows = np.unique([left, right], return_inverse=True)
            terms, (left, right) = [terms[row] for row in used.tolist()], rows.reshape(2, -1)
        if measure == "score":
            return self.scorer.many(terms, left, right, reading, window)
        return self.scorer.npmi(terms, left, right, self._selector.select(reading), window, epsilon)

    def against(
        self, term: Term, others: list[Term], reading: Reading, measure: str, window: int
    ) -> Array:
        right = np.arange(1, len(others) + 1)
        return self.values([term, *others], np.zeros_like(right), right, reading, measure, window)
