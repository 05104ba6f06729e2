"""Any matcher on many labels, a block at a time."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import product

import numpy as np
from rapidfuzz import distance, process

from communities.compiled import Array, in_threads, kernel
from relatedness.checks import MAX_MATRIX_CELLS, checked_list, checked_number
from relatedness.matchers.base import (
    BaseMatcher,
    Matcher,
    checked_label,
    checked_matcher,
    value_of,
)
from relatedness.matchers.corpus import Google, Measure, Score
from relatedness.matchers.covering import Covering, coverage, tables
from relatedness.matchers.masime import blended, leaves
from relatedness.matchers.strings import Block, Levenshtein, MatchingCoefficient, QGram, Stoilos
from relatedness.matchers.words import Fragments

_CHOICES_AT_ONCE = 32_768
_CELLS_IN_CACHE = 200_000
_CELLS_FOR_A_STORE = 4_000_000  # it looks every term up again for each block
_EXHAUSTIVE_CELLS = 250_000
_SPARE_CANDIDATES = 8
_MINOR_SHARE = 0.25

Labels = tuple[str, ...]


def matrix(matcher: Matcher, queries: Iterable[str], choices: Iterable[str]) -> Array:
    """The score of each query with each choice."""
    rows, columns = _labels("The queries", queries), _labels("The choices", choices)
    checked_number("The number of cells", len(rows) * len(columns), 0, MAX_MATRIX_CELLS)
    scores = np.empty((len(rows), len(columns)), np.float32)

    def keep(block: Array, row: int, column: int) -> None:
        scores[row : row + len(block), column : column + block.shape[1]] = block.clip(0, 1)

    _sweep(checked_matcher(matcher), rows, columns, {}, keep)
    return scores


def top_k(
    matcher: Matcher, queries: Iterable[str], choices: Iterable[str] | None = None, k: int = 1
) -> tuple[Array, Array]:
    """Each query's best choices, as indexes and scores. With no choices, the other queries.

    There are k columns, or as many as there are choices. Among equal scores, a choice equal to
    the query comes first, and then the earlier one.
    """
    matcher, rows = checked_matcher(matcher), _labels("The queries", queries)
    columns = rows if choices is None else _labels("The choices", choices)
    available = max(0, len(columns) - (choices is None))
    k = min(checked_number("k", k, 1, MAX_MATRIX_CELLS), available)
    large = len(rows) * len(columns) > _EXHAUSTIVE_CELLS
    stand_ins = _stand_ins(matcher) if large else {}
    width = min(2 * k + _SPARE_CANDIDATES, available) if stand_ins else k
    checked_number("The number of results", len(rows) * width, 0, MAX_MATRIX_CELLS)
    indexes = np.zeros((len(rows), width), np.int64)
    scores = np.full((len(rows), width), -1, np.float32)

    def keep(block: Array, row: int, column: int) -> None:
        part = slice(row, row + len(block))
        _keep_best(block, column, row if choices is None else -1, indexes[part], scores[part])

    if width:
        _sweep(matcher, rows, columns, stand_ins, keep)
    if stand_ins:
        for first in range(0, len(rows), step := _EXHAUSTIVE_CELLS // width + 1):
            part = slice(first, first + step)
            indexes[part], scores[part] = _reranked(matcher, rows[part], columns, indexes[part])
    return indexes[:, :k], scores[:, :k].clip(0, 1)


def _labels(name: str, labels: Iterable[str]) -> Labels:
    return tuple(map(checked_label, checked_list(name, labels)))


def _stand_ins(matcher: Matcher) -> dict[int, Matcher | None]:
    """What finds candidates in place of each slow built-in leaf, by id. None scores 0."""
    slow = (Block, MatchingCoefficient, QGram, Stoilos)
    found: dict[int, Matcher | None] = {
        id(leaf): Fragments() for leaf in leaves(matcher) if isinstance(leaf, slow)
    }
    counting = {id(leaf) for leaf in leaves(matcher) if isinstance(leaf, Measure | Google)}
    if blended(matcher, lambda leaf: float(id(leaf) in counting)) <= _MINOR_SHARE:
        found |= dict.fromkeys(counting)
    return found


def _sweep(
    matcher: Matcher,
    rows: Labels,
    columns: Labels,
    stand_ins: dict[int, Matcher | None],
    keep: Callable[[Array, int, int], None],
) -> None:
    """Give `keep` every block and its place. Equal labels that score 1 get 2, to come first."""
    used = {id(leaf): stand_ins.get(id(leaf), leaf) for leaf in leaves(matcher)}
    # Other people's functions need not be safe in threads.
    compiled = all(isinstance(leaf, Covering | Levenshtein | None) for leaf in used.values())

    def sweep_rows(column: int) -> None:
        some = columns[column : column + _CHOICES_AT_ONCE]
        sources = {key: _blocks(leaf, rows, some) for key, leaf in used.items()}
        places: dict[str, list[int]] = {}
        for place, label in enumerate(some):
            places.setdefault(label, []).append(place)
        step = (_CELLS_IN_CACHE if compiled else _CELLS_FOR_A_STORE) // len(some)

        def score(first: int) -> None:
            last = min(first + step, len(rows))
            equal = [
                (at - first, to) for at in range(first, last) for to in places.get(rows[at], ())
            ]
            cells = tuple(np.array(equal, np.int64).reshape(-1, 2).T)

            def values_of(leaf: Matcher) -> Array:
                values = sources[id(leaf)](first, last)
                if isinstance(leaf, BaseMatcher):
                    values[cells] = 1
                return values

            block = blended(matcher, values_of)
            block[cells] = np.where(block[cells] >= 1, 2, block[cells])
            keep(block, first, column)

        firsts = range(0, len(rows), step)
        in_threads(score, firsts) if compiled else list(map(score, firsts))

    for column in range(0, len(columns) if rows else 0, _CHOICES_AT_ONCE):
        sweep_rows(column)


def _blocks(leaf: Matcher | None, rows: Labels, columns: Labels) -> Callable[[int, int], Array]:
    """A function from a range of rows to their values with all the columns."""
    if isinstance(leaf, Covering):
        return partial(coverage, tables(leaf, rows)[0], tables(leaf, columns)[1])
    blank = [place for place, label in enumerate(columns) if not label.strip()]

    def block(first: int, last: int) -> Array:
        some = rows[first:last]
        if leaf is None:
            return np.zeros((len(some), len(columns)), np.float32)
        if isinstance(leaf, Score):
            return leaf.of_all(some, columns)
        if isinstance(leaf, Levenshtein):
            values = process.cdist(some, columns, scorer=distance.Levenshtein.normalized_similarity)
            values[:, blank] = values[[not label.strip() for label in some]] = 0
            return np.asarray(values)
        return np.array([_of_pairs(leaf, list(product([row], columns))) for row in some])

    return block


def _of_pairs(leaf: Matcher, pairs: list[tuple[str, str]]) -> Array:
    if isinstance(leaf, Measure | Covering):
        values = leaf.of_pairs(pairs)
        return np.maximum(values, [a == b for a, b in pairs]).astype(np.float32)
    return np.fromiter((value_of(leaf, a, b) for a, b in pairs), np.float32, len(pairs))


def _reranked(
    matcher: Matcher, rows: Labels, columns: Labels, indexes: Array
) -> tuple[Array, Array]:
    indexes = np.sort(indexes)
    pairs = [
        (row, columns[at]) for row, some in zip(rows, indexes.tolist(), strict=True) for at in some
    ]

    equal = np.array([a == b for a, b in pairs])
    scores = blended(matcher, partial(_of_pairs, pairs=pairs)).reshape(indexes.shape)
    order = np.lexsort((~equal.reshape(indexes.shape), -scores))
    return np.take_along_axis(indexes, order, 1), np.take_along_axis(scores, order, 1)


@kernel
def _keep_best(block: Array, column: int, own_row: int, indexes: Array, scores: Array) -> None:
    """Insert a block into each row's sorted best. From an `own_row` of 0 up, none gets itself."""
    for row in range(len(block)):
        least = scores[row, -1]
        for at in range(block.shape[1]):
            value = block[row, at]
            if value > least and (own_row < 0 or column + at != own_row + row):
                place = scores.shape[1] - 1
                while place and scores[row, place - 1] < value:
                    scores[row, place] = scores[row, place - 1]
                    indexes[row, place] = indexes[row, place - 1]
                    place -= 1
                scores[row, place], indexes[row, place] = value, column + at
                least = scores[row, -1]
