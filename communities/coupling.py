"""How alike documents are by what they cite, in the first and the second order."""

from typing import Any

import numpy as np

from communities.compiled import Array, in_threads, kernel, vector_kernel
from communities.graph import Graph

MOST_EXACT = 3000  # documents; a second-order network is close to complete
NEIGHBOURS = 100  # with 50, pruning changes a partition more than another seed does
_BLOCK = 64  # documents that share one pass over the references


def idf_vectors(counts: Any) -> Any:
    """Sparse rows of length 1, or 0. A count c weighs 1 + ln c times its column's idf."""
    from scipy.sparse import csr_array

    vectors = csr_array(counts, dtype=float, copy=True)
    vectors.sum_duplicates()
    vectors.eliminate_zeros()
    if len(refused := vectors.data[~np.isfinite(vectors.data) | (vectors.data < 1)]):
        raise ValueError(f"A count is {refused[0]}. Use 0, or finite counts of 1 or more.")
    idf = np.log(vectors.shape[0] / np.bincount(vectors.indices)[vectors.indices])
    vectors.data = (1 + np.log(vectors.data)) * idf
    vectors.eliminate_zeros()
    vectors.data /= np.repeat(_lengths(vectors), np.diff(vectors.indptr))
    return vectors


def coupling_network(counts: Any, order: int = 2, neighbours: int | None = None) -> Graph:
    """Cosines between the rows of a documents-by-references matrix, or between rows of those.

    An edge stays if it is among the `neighbours` strongest of either end. By default all stay
    for up to MOST_EXACT documents, and NEIGHBOURS for more.
    """
    from scipy.sparse import csr_array, vstack

    if order not in (1, 2):
        raise ValueError(f"The order is {order!r}. Use 1 or 2.")
    if neighbours is not None and neighbours < 1:
        raise ValueError(f"There are to be {neighbours} neighbours. Ask for 1 or more.")
    cosines = _Cosines(idf_vectors(counts), order)
    count = cosines.count
    kept = neighbours or (count if count <= MOST_EXACT else NEIGHBOURS)

    def edges(start: int) -> Any:
        block = cosines.columns(start)
        np.fill_diagonal(block[start : start + _BLOCK], 0)
        if kept >= count - 1:
            return csr_array(block.T)
        width = block.shape[1]
        weights, others = np.zeros((width, kept), np.float32), np.zeros((width, kept), np.int32)
        _keep_strongest(block, weights, others)
        found = weights > 0
        return csr_array((weights[found], (found.nonzero()[0], others[found])), (width, count))

    chosen = vstack(in_threads(edges, range(0, count, _BLOCK)), format="csr")
    matrix = chosen.maximum(chosen.T)
    matrix.sort_indices()
    return Graph(
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32),
        matrix.data.astype(float),
        np.zeros(count),
    )


class _Cosines:
    """The first order is B = S·Sᵀ + D, with S the shared references and D a diagonal.

    Multiplying by those factors is far less work than by B, which is never held whole.
    """

    def __init__(self, vectors: Any, order: int) -> None:
        self.count, width = vectors.shape
        self.order = order
        is_shared = np.bincount(vectors.indices, minlength=width) > 1
        self.cites = vectors[:, is_shared].astype(np.float32)
        self.cited_by = self.cites.T.tocsr()
        self.own = (_lengths(vectors[:, ~is_shared]) ** 2).astype(np.float32)
        if order == 2:
            starts = range(0, self.count, _BLOCK)
            lengths = np.concatenate(in_threads(self._first_order_lengths, starts))
            self.scales = (1 / np.where(lengths > 0, lengths, 1)).astype(np.float32)

    def columns(self, start: int) -> Array:
        """Every document against the block that begins at `start`."""
        span = slice(start, start + _BLOCK)
        block: Array = self._first_order(start).T.toarray(order="C")
        if self.order == 2:
            block *= self.scales[span]
            through = np.zeros((self.cited_by.shape[0], block.shape[1]), np.float32)
            _add_product(*_parts(self.cited_by), block, through)
            block *= self.own[:, None]
            _add_product(*_parts(self.cites), through, block)
            block *= self.scales[:, None]
        return block

    def _first_order(self, start: int) -> Any:
        from scipy.sparse import diags_array

        span = slice(start, start + _BLOCK)
        rows = self.cites[span] @ self.cited_by
        return rows + diags_array(self.own[span], offsets=start, shape=rows.shape, format="csr")

    def _first_order_lengths(self, start: int) -> Array:
        return _lengths(self._first_order(start))


def _lengths(rows: Any) -> Array:
    squares = type(rows)((rows.data**2, rows.indices, rows.indptr), rows.shape)  # `power` sorts
    lengths: Array = np.sqrt(squares.sum(axis=1))
    return lengths


def _parts(matrix: Any) -> tuple[Array, Array, Array]:
    return matrix.indptr, matrix.indices, matrix.data


@vector_kernel
def _add_product(indptr: Array, indices: Array, values: Array, dense: Array, out: Array) -> None:
    for row in range(len(out)):
        total = out[row]
        for slot in range(indptr[row], indptr[row + 1]):
            value, other = values[slot], dense[indices[slot]]
            for column in range(len(total)):
                total[column] += value * other[column]


@kernel
def _keep_strongest(block: Array, weights: Array, others: Array) -> None:
    """Each column's largest values, falling, and their rows. Of equals, the first stay."""
    floors = weights[:, -1].copy()
    for row in range(len(block)):
        for column in range(len(floors)):
            value = block[row, column]
            if value > floors[column]:
                at = weights.shape[1] - 1
                while at and weights[column, at - 1] < value:
                    weights[column, at] = weights[column, at - 1]
                    others[column, at] = others[column, at - 1]
                    at -= 1
                weights[column, at], others[column, at] = value, row
                floors[column] = weights[column, -1]
