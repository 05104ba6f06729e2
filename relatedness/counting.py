"""NPMI for one pair or many, in a selection of communities."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np

from communities.compiled import CORES, Array, in_threads
from indexing.errors import InputError
from indexing.store.segment import MAX_WINDOW
from relatedness.context import Selection
from relatedness.results import Counts
from relatedness.terms import Term
from relatedness.windows import WORTH_THREADS, count_pair, count_pairs, window_runs


def checked_window(window: int) -> int:
    if not isinstance(window, int | Integral) or not 2 <= window <= MAX_WINDOW:
        raise InputError(f"The window must be from 2 to {MAX_WINDOW} words, not {window!r}.")
    return int(window)


def counts_of_pair(a: Term, b: Term, selection: Selection, window: int) -> Counts:
    return Counts(
        int(selection.windows[window]),
        *count_pair(_runs(a, selection, window), _runs(b, selection, window)),
    )


def counts_of_pairs(
    terms: Sequence[Term], left: Array, right: Array, selection: Selection, window: int
) -> Array:
    """Three rows, as in `Counts`, for pairs given as indexes into the terms."""
    tasks = CORES if sum(len(term.postings) for term in terms) > WORTH_THREADS else 1
    groups = in_threads(
        lambda rows: [_runs(terms[row], selection, window) for row in rows.tolist()],
        np.array_split(np.arange(len(terms)), tasks),
    )
    return count_pairs([runs for group in groups for runs in group], left, right)


def _runs(term: Term, selection: Selection, window: int) -> Array:
    return window_runs(term.postings, len(term.ids), window, selection.flags)
