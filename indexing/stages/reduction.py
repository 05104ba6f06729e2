"""Truncated SVD by random projection (Halko, Martinsson and Tropp 2011), on all cores."""

from collections.abc import Sequence

import numpy as np

from communities.compiled import Array, in_threads, vector_kernel
from indexing.stages.neighbours import Sparse
from indexing.store.arrays import starts_of
from indexing.store.profiles import add_scaled

_SPARE = 16  # dimensions, which make the kept ones more exact
_TILE = 100  # columns of the dense matrix, few enough to stay in the cache


def projection(blocks: Sequence[Sparse], width: int, dimensions: int) -> Array:
    """The matrix that takes a row like those in the blocks to its U·√S."""
    from scipy.sparse import csr_array

    starts = starts_of(np.concatenate([np.diff(block.starts) for block in blocks]))
    columns, values = (np.concatenate([block[at] for block in blocks]) for at in (1, 2))
    matrix = Sparse(starts, columns, values)
    flipped = csr_array((values, columns, starts), (len(starts) - 1, width)).tocsc()
    transposed = Sparse(
        flipped.indptr.astype(np.int64), flipped.indices.astype(np.int32), flipped.data
    )
    image = np.random.default_rng(0).standard_normal(
        (len(starts) - 1, dimensions + _SPARE), np.float32
    )
    for _ in range(2):
        spanning = product(transposed, image)
        axes, lengths = _axes(spanning)
        basis = spanning @ (axes / lengths)
        image = product(matrix, basis)
    axes, lengths = _axes(image)
    result: Array = basis @ (axes / np.sqrt(lengths))[:, :dimensions]
    return result


def product(sparse: Sparse, dense: Array) -> Array:
    tiles = np.array_split(dense, 2 * (dense.shape[1] // (2 * _TILE)) or 1, axis=1)
    return np.hstack(in_threads(lambda tile: multiply(*sparse, np.ascontiguousarray(tile)), tiles))


@vector_kernel
def multiply(starts: Array, columns: Array, values: Array, dense: Array) -> Array:
    result = np.zeros((len(starts) - 1, dense.shape[1]), np.float32)
    for row in range(len(result)):
        total = result[row]
        for at in range(starts[row], starts[row + 1]):
            add_scaled(total, dense[columns[at]], values[at])
    return result


def _axes(matrix: Array) -> tuple[Array, Array]:
    """Right singular vectors and values, largest first, less those that are rounding noise."""
    squares, axes = np.linalg.eigh((matrix.T @ matrix).astype(np.float64))
    kept = np.flatnonzero(squares > squares.max(initial=0) * 1e-6)[::-1]
    return axes[:, kept].astype(np.float32), np.sqrt(squares[kept]).astype(np.float32)
