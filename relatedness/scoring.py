"""Scores of terms that are already resolved: one pair, or many at once."""

from collections.abc import Sequence

import numpy as np

from communities.compiled import Array, vector_kernel
from indexing.store.profiles import dot
from indexing.store.reader import Store
from relatedness.blend import blend, blend_each
from relatedness.context import Reading, Selection
from relatedness.counting import counts_of_pair, counts_of_pairs
from relatedness.npmi import npmi, npmi_of_each
from relatedness.results import Counts
from relatedness.senses import Senses
from relatedness.terms import Term, Terms

# Two different contexts make two guesses, whose errors add up, so each is made more softly.
_SHARP, _SOFT = 26.0, 7.0


class Scorer:
    def __init__(self, store: Store, terms: Terms, everything: Selection) -> None:
        self.senses, self._everything = Senses(store, terms), everything
        self._dimensions = store.profiles.vectors.shape[1]

    def one(self, a: Term, b: Term, reading: Reading, window: int) -> tuple[float, Counts]:
        """The score of two known terms, and their counts in the whole corpus."""
        counts = counts_of_pair(a, b, self._everything, window)
        if reading.shared and _identity(a) == _identity(b):
            return 1.0, counts
        first, second = self.senses.profile(a), self.senses.profile(b)
        cosine, first_order = dot(first, second), npmi(*counts, 0.0)
        if not reading.given:
            return blend(cosine, cosine, 1.0, first_order), counts
        chosen_a, chosen_b = self.sense(a, first, reading, 0), self.sense(b, second, reading, 1)
        usual = dot(first, chosen_a) * dot(second, chosen_b)
        return blend(cosine, dot(chosen_a, chosen_b), usual, first_order), counts

    def many(
        self, terms: Sequence[Term], left: Array, right: Array, reading: Reading, window: int
    ) -> Array:
        """The same for pairs given as indexes into the terms; NaN where one is unknown."""
        known = np.array([term.how != "unknown" for term in terms])
        profiles = np.zeros((len(terms), self._dimensions), np.float32)
        for row in np.flatnonzero(known).tolist():
            profiles[row] = self.senses.profile(terms[row])
        cosines = chosen = _cosines(profiles, profiles, left, right)
        usual = np.ones(len(left), np.float32)
        if reading.given:
            first = profiles.copy()
            second = first if reading.shared else profiles.copy()
            sides = (
                [(first, [left, right])] if reading.shared else [(first, [left]), (second, [right])]
            )
            for side, (senses, rows) in enumerate(sides):
                for row in np.intersect1d(np.concatenate(rows), np.flatnonzero(known)).tolist():
                    senses[row] = self.sense(terms[row], profiles[row], reading, side)
            chosen = _cosines(first, second, left, right)
            usual = (first * profiles).sum(axis=1)[left] * (second * profiles).sum(axis=1)[right]
        scores = blend_each(
            cosines, chosen, usual, self.npmi(terms, left, right, self._everything, window)
        )
        if reading.shared:
            numbers: dict[object, int] = {}
            same = np.array([numbers.setdefault(_identity(term), len(numbers)) for term in terms])
            scores[same[left] == same[right]] = 1
        if not known.all():
            scores[~(known[left] & known[right])] = np.nan
        return scores

    def npmi(
        self,
        terms: Sequence[Term],
        left: Array,
        right: Array,
        selection: Selection,
        window: int,
        epsilon: float = 0.0,
    ) -> Array:
        counts = counts_of_pairs(terms, left, right, selection, window)
        return npmi_of_each(int(selection.windows[window]), counts, epsilon)

    def sense(self, term: Term, profile: Array, reading: Reading, side: int) -> Array:
        if not reading.given:
            return profile
        sharpness = _SHARP if reading.shared or not all(map(len, reading.terms)) else _SOFT
        return self.senses.sense(term, profile, reading.clues(side, self.senses), sharpness)


def _identity(term: Term) -> object:
    """Equal for two spellings of one term."""
    return term.ids if term.named is None or len(term.postings) else term.named.tobytes()


def _cosines(first: Array, second: Array, left: Array, right: Array) -> Array:
    if len(first) ** 2 < 10 * len(left):  # nearly a whole matrix, where BLAS is far quicker
        cosines: Array = (first @ second.T)[left, right]
        return cosines
    return _dots(first, second, left, right)


@vector_kernel
def _dots(first: Array, second: Array, left: Array, right: Array) -> Array:
    cosines = np.empty(len(left), np.float32)
    for pair in range(len(left)):
        cosines[pair] = dot(first[left[pair]], second[right[pair]])
    return cosines
