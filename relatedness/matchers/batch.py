"""Any matcher on many labels."""

from collections.abc import Sequence

import numpy as np

from communities.compiled import Array
from relatedness.matchers.base import Matcher


def matrix(matcher: Matcher, queries: Sequence[str], choices: Sequence[str]) -> Array:
    cells = (matcher(a, b) for a in queries for b in choices)
    return np.fromiter(cells, np.float32).reshape(len(queries), len(choices))


def top_k(
    matcher: Matcher, queries: Sequence[str], choices: Sequence[str] | None = None, k: int = 1
) -> tuple[Array, Array]:
    """Indexes and scores, a row for each query, best first. k is cut to the number of choices."""
    scores = matrix(matcher, queries, queries if choices is None else choices)
    if choices is None:
        np.fill_diagonal(scores, -1)
    k = max(0, min(k, scores.shape[1] - (choices is None)))
    best = np.argsort(-scores, axis=1, kind="stable")[:, :k]
    return best, np.take_along_axis(scores, best, 1)
