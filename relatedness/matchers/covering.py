"""Matchers that cut labels into pieces, so that an index can compare many labels at once."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from math import sqrt
from typing import NamedTuple

import numpy as np

from communities.compiled import Array, count_bits, kernel
from relatedness.matchers.base import BaseMatcher

BITS = 60


class Pieces(NamedTuple):
    """Each piece has a bit mask of the parts of its label that it accounts for.

    A piece that one label seeks is found if the other offers it. Seeking and offering differ so
    that a phrase can find its acronym without finding every phrase with the same initials.
    """

    size: int  # the number of bits in the whole label
    offers: dict[str, int]
    seeks: dict[str, int]


class Covering(BaseMatcher):
    """The geometric mean of the shares of two labels that their common pieces cover.

    Subclasses are frozen dataclasses, so that equal matchers share what is remembered.
    """

    @abstractmethod
    def pieces(self, label: str) -> Pieces: ...

    def compare(self, a: str, b: str) -> float:
        first, second = _pieces(self, a), _pieces(self, b)
        ours = theirs = 0
        for piece in first.seeks.keys() & second.offers.keys():
            ours |= first.seeks[piece]
            theirs |= second.offers[piece]
        return sqrt(ours.bit_count() * theirs.bit_count() / (first.size * second.size))

    def of_pairs(self, pairs: Sequence[tuple[str, str]]) -> Array:
        """`compare`, with each distinct label cut up once."""
        labels = tuple(dict.fromkeys(chain.from_iterable(pairs)))
        places = {label: place for place, label in enumerate(labels)}
        ends = np.fromiter(map(places.__getitem__, chain.from_iterable(pairs)), np.int64)
        sought, offered = tables(self, labels)
        return _pair_coverage(sought, offered, ends[0::2], ends[1::2])


@lru_cache(maxsize=20_000)
def _pieces(matcher: Covering, label: str) -> Pieces:
    return matcher.pieces(label)


class Table(NamedTuple):
    """The pieces of many labels, a row for each piece."""

    keys: Array
    masks: Array
    owners: Array
    sizes: Array  # of each label


@lru_cache(maxsize=12)  # a service asks about one vocabulary again and again
def tables(matcher: Covering, labels: tuple[str, ...]) -> tuple[Table, Table]:
    """What the labels seek, in their own order, and what they offer, sorted for looking up."""
    found = (matcher.pieces(label) if label.strip() else Pieces(1, {}, {}) for label in labels)
    sizes, offers, seeks = zip(*found, strict=True)
    sought = _table(seeks, sizes)
    offered = sought if offers == seeks else _table(offers, sizes)
    order = np.argsort(offered.keys, kind="stable")
    keys, masks, owners = (column[order] for column in offered[:3])
    return sought, Table(keys, masks, owners, offered.sizes)


def _table(pieces: Sequence[dict[str, int]], sizes: Sequence[int]) -> Table:
    return Table(
        np.fromiter(map(hash, chain.from_iterable(pieces)), np.int64),
        np.fromiter(chain.from_iterable(map(dict.values, pieces)), np.int64),
        np.repeat(np.arange(len(pieces), dtype=np.int32), list(map(len, pieces))),
        np.array(sizes),
    )


@kernel
def coverage(sought: Table, offered: Table, first: int, last: int) -> Array:
    """`Covering.compare` of the seeking labels from first to last with every offering label."""
    width = len(offered.sizes)
    values = np.zeros((last - first, width), np.float32)
    covered, touched = np.zeros((width, 2), np.int64), np.empty(width + 1, np.int32)
    row = np.searchsorted(sought.owners, first)
    for label in range(first, last):
        count = 0
        while row < len(sought.keys) and sought.owners[row] == label:
            key, mask = sought.keys[row], sought.masks[row]
            at = np.searchsorted(offered.keys, key)
            while at < len(offered.keys) and offered.keys[at] == key:
                other = offered.owners[at]
                touched[count] = other
                count += covered[other, 0] == 0
                covered[other, 0] |= mask
                covered[other, 1] |= offered.masks[at]
                at += 1
            row += 1
        for other in touched[:count]:
            both = count_bits(covered[other, 0]) * count_bits(covered[other, 1])
            values[label - first, other] = sqrt(both / (sought.sizes[label] * offered.sizes[other]))
            covered[other, 0] = covered[other, 1] = 0
    return values


@kernel
def _pair_coverage(sought: Table, offered: Table, left: Array, right: Array) -> Array:
    values = np.zeros(len(left), np.float32)
    starts = np.searchsorted(sought.owners, np.arange(len(sought.sizes) + 1))
    order = np.argsort(offered.owners, kind="mergesort")
    owners, keys, masks = offered.owners[order], offered.keys[order], offered.masks[order]
    offered_starts = np.searchsorted(owners, np.arange(len(offered.sizes) + 1))
    for pair in range(len(left)):
        a, b, ours, theirs = left[pair], right[pair], 0, 0
        for row in range(starts[a], starts[a + 1]):
            for at in range(offered_starts[b], offered_starts[b + 1]):
                if keys[at] == sought.keys[row]:
                    ours, theirs = ours | sought.masks[row], theirs | masks[at]
        both = count_bits(ours) * count_bits(theirs)
        values[pair] = sqrt(both / (sought.sizes[a] * offered.sizes[b]))
    return values


def graded(grade: float) -> int:
    """The mask of a piece that stands for the whole label, this surely. The surest one wins."""
    return (1 << round(grade * BITS)) - 1


def sided(side: str, other_side: str, grades: dict[str, float]) -> Pieces:
    """Pieces that stand for the whole label, and are found only by labels of the other side."""
    return Pieces(
        BITS,
        {side + key: graded(grade) for key, grade in grades.items()},
        {other_side + key: graded(grade) for key, grade in grades.items()},
    )
