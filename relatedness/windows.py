"""Counting windows. A window is known by the place of its first word.

A term's postings become runs of the windows that hold it: rows of (first, past the last). The
windows that hold two terms are the overlap of two lists of runs.
"""

from collections.abc import Sequence

import numpy as np

from communities.compiled import CORES, Array, in_threads, kernel
from indexing.store.arrays import starts_of
from indexing.store.partition import OFFSET_BITS
from indexing.store.segment import BEFORE_SHIFT, MARGIN, PLACE_SHIFT

_SKEW = 12  # when one list is this many times longer, searching it beats walking it
WORTH_THREADS = 200_000  # runs or postings


def count_pairs(runs: Sequence[Array], left: Array, right: Array) -> Array:
    """For each pair of rows in `runs`, the windows with the left one, the right one, and both."""
    sizes = np.array([len(own) for own in runs])
    flat, starts = np.concatenate(runs), starts_of(sizes)
    tasks = 4 * CORES if sizes[left].sum() + sizes[right].sum() > WORTH_THREADS else 1
    both = np.concatenate(
        in_threads(
            lambda rows: _overlaps(flat, starts, left[rows], right[rows]),
            np.array_split(np.arange(len(left)), tasks),
        )
    )
    alone = _covered_by_each(flat, starts)
    return np.stack([alone[left], alone[right], both])


@kernel
def count_pair(a: Array, b: Array) -> tuple[int, int, int]:
    return _covered(a), _covered(b), _overlap(a, b)


@kernel
def window_runs(postings: Array, length: int, window: int, selected: Array) -> Array:
    """The windows of the selected communities that hold a whole phrase, given its first words.

    A phrase that is longer than the window counts in the window that it starts.
    """
    runs = np.empty((len(postings) + 1, 2), np.int64)
    size, start, end = 0, 0, -1
    reach = window - min(length, window)
    for posting in postings:
        place = posting >> PLACE_SHIFT
        if selected[place >> OFFSET_BITS]:
            before, after = posting >> BEFORE_SHIFT & MARGIN, posting & MARGIN
            first = place - min(before, reach)
            # Whether a run goes on cannot be predicted, so there is no branch on it.
            begins = first > end
            size += begins
            start = first if begins else start
            end = place + 1 - min(before, max(0, window - 1 - after))
            runs[size, 0], runs[size, 1] = start, end
    return runs[1 : size + 1]


@kernel
def followed_by(firsts: Array, others: Array, distance: int) -> Array:
    """The postings that have one of the others this many words later in the same article."""
    kept, size = np.empty(min(len(firsts), len(others)), np.int64), 0
    at = other = 0
    while at < len(firsts) and other < len(others):
        wanted, found = (firsts[at] >> PLACE_SHIFT) + distance, others[other] >> PLACE_SHIFT
        if wanted < found:
            at = _gallop(firsts, at, (found - distance) << PLACE_SHIFT)
        elif found < wanted:
            other = _gallop(others, other, wanted << PLACE_SHIFT)
        else:
            if firsts[at] & MARGIN >= distance:
                kept[size] = firsts[at]
                size += 1
            at += 1
            other += 1
    return kept[:size]


@kernel
def _gallop(values: Array, start: int, wanted: int) -> int:
    """The first index from `start` on whose value is at least the wanted one."""
    step = 1
    while start + step < len(values) and values[start + step] < wanted:
        start += step
        step *= 2
    end = min(start + step, len(values))
    while start < end:
        middle = (start + end) >> 1
        if values[middle] < wanted:
            start = middle + 1
        else:
            end = middle
    return start


@kernel
def _overlap(a: Array, b: Array) -> int:
    if len(a) > len(b):
        a, b = b, a
    total = 0
    if len(a) * _SKEW < len(b):
        bounds, at = b.reshape(-1), 0
        for run in range(len(a)):
            at = _gallop(bounds, at, a[run, 0])
            other = at >> 1
            while other < len(b) and b[other, 0] < a[run, 1]:
                total += min(a[run, 1], b[other, 1]) - max(a[run, 0], b[other, 0])
                other += 1
        return total
    # Unsigned indexes spare numba's check for negative ones, in the hottest loop there is.
    i = j = np.uint64(0)
    while i < np.uint64(len(a)) and j < np.uint64(len(b)):
        a_end, b_end = a[i, 1], b[j, 1]
        total += max(0, min(a_end, b_end) - max(a[i, 0], b[j, 0]))
        i += np.uint64(a_end <= b_end)
        j += np.uint64(b_end <= a_end)
    return total


@kernel
def _overlaps(runs: Array, starts: Array, left: Array, right: Array) -> Array:
    both = np.empty(len(left), np.int64)
    for pair in range(len(left)):
        a, b = left[pair], right[pair]
        both[pair] = _overlap(runs[starts[a] : starts[a + 1]], runs[starts[b] : starts[b + 1]])
    return both


@kernel
def _covered(runs: Array) -> int:
    total = 0
    for run in range(len(runs)):
        total += runs[run, 1] - runs[run, 0]
    return total


@kernel
def _covered_by_each(runs: Array, starts: Array) -> Array:
    totals = np.empty(len(starts) - 1, np.int64)
    for term in range(len(totals)):
        totals[term] = _covered(runs[starts[term] : starts[term + 1]])
    return totals
