"""How coherent clusters of texts are, by the generalised Jensen–Shannon divergence (GJSD)."""

from typing import Any

import numpy as np

from communities.compiled import Array, in_threads, kernel

DRAWS = 200


class Divergence:
    """Of the rows of a documents-by-terms matrix of counts. Empty rows are left out."""

    def __init__(self, counts: Any, seed: int = 0) -> None:
        from scipy.sparse import csr_array

        shares = csr_array(counts, dtype=float, copy=True)
        shares.sum_duplicates()
        shares.eliminate_zeros()
        sizes = np.diff(shares.indptr)
        shares.data /= np.repeat(shares.sum(axis=1), sizes)
        self._shares, self._seed = shares, seed
        self._worded = np.flatnonzero(sizes)
        self._baseline = np.zeros(0)

    def gjsd(self, documents: Array) -> float:
        """In bits. Lower is more alike."""
        return float(self._growing(np.intersect1d(documents, self._worded))[-1])

    def baseline(self, size: int) -> float:
        """The mean GJSD of random sets of that many documents."""
        if size >= len(self._baseline):
            # Each start of a random order is a random set, so one draw serves every size.
            def draw(number: int) -> Array:
                random = np.random.default_rng([self._seed, number])
                return self._growing(random.permutation(self._worded)[:size])

            self._baseline = np.mean(in_threads(draw, range(DRAWS)), axis=0)
        return float(self._baseline[size])

    def coherence(self, labels: Array) -> tuple[Array, float]:
        """Each cluster's baseline minus its GJSD, and the mean of that over the documents.

        A document labelled -1 is alone, and so adds 0.
        """
        own = labels[self._worded]
        sizes = np.bincount(own + 1, minlength=labels.max() + 2)
        _, *groups = np.split(self._worded[np.argsort(own, kind="stable")], np.cumsum(sizes)[:-1])
        self.baseline(sizes[1:].max(initial=0))
        values = np.array([self.baseline(len(one)) - self._growing(one)[-1] for one in groups])
        return values, float(values @ sizes[1:] / max(len(own), 1))

    def _growing(self, documents: Array) -> Array:
        """The GJSD of the first 0, 1, 2... of the documents."""
        shares, values = self._shares, np.zeros(len(documents) + 1)
        pooled = np.zeros((shares.shape[1], 2))
        _grow(shares.indptr, shares.indices, shares.data, documents, pooled, values)
        return values


@kernel
def _grow(
    indptr: Array, terms: Array, shares: Array, documents: Array, pooled: Array, values: Array
) -> None:
    """With s the sums of the shares p of n documents, GJSD = log n - (Σ s log s - Σ p log p)/n."""
    excess = 0.0
    for at, document in enumerate(documents):
        for slot in range(indptr[document], indptr[document + 1]):
            term, share = terms[slot], shares[slot]
            total = pooled[term, 0] + share
            weighted = total * np.log2(total)
            excess += weighted - pooled[term, 1] - share * np.log2(share)
            pooled[term, 0], pooled[term, 1] = total, weighted
        values[at + 1] = max(np.log2(at + 1) - excess / (at + 1), 0.0)
