"""A limit on a request's time, since its size says little: "the" costs far more than "lava"."""

import time
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from math import inf
from typing import Any, TypeVar

import numpy as np

from communities.compiled import Array
from relatedness.api import Relatedness
from relatedness.service.problems import Fault, Refusal

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_SECONDS = 20
_FIRST, _GROWTH = 10, 100

# Of the task in this thread. Matchers remember an earlier task's `Timed`, so that cannot hold it.
_end = ContextVar("end", default=inf)


def in_time(
    work: Callable[[list[Item]], Sequence[Result]], items: Sequence[Item], field: str
) -> list[Result]:
    """`work(items)`, in steps that fit the time left. The batch is refused when none is.

    Each step is a sample of the whole batch, so its pace foretells that of the next.
    """
    order = np.random.default_rng(0).permutation(len(items))
    results: list[Any] = [None] * len(items)
    start, done, size = time.monotonic(), 0, _FIRST
    while done < len(items):
        if size < 1:
            message = f"Only {done:,} could be done in {MAX_SECONDS} s. Send smaller batches."
            raise Refusal(Fault(field, message), status=413)
        rows = np.sort(order[done : done + size]).tolist()
        for row, result in zip(rows, work([items[row] for row in rows]), strict=True):
            results[row] = result
        done, spent = done + len(rows), max(time.monotonic() - start, 1e-6)
        size = min(size * _GROWTH, int(done / spent * (MAX_SECONDS - spent)))
    return results


class Timed(Relatedness):
    """The same store for one task, which it refuses at the first score past the time limit."""

    def __init__(self, r: Relatedness) -> None:
        vars(self).update(vars(r))
        _end.set(time.monotonic() + MAX_SECONDS)

    # Matchers remember their work on a vocabulary for as long as their stores are equal.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Timed) and other.store is self.store

    def __hash__(self) -> int:
        return id(self.store)

    def score_pairs(self, *args: Any, **options: Any) -> Array:
        self._check_time()
        return super().score_pairs(*args, **options)

    def matrix(self, *args: Any, **options: Any) -> Array:
        self._check_time()
        return super().matrix(*args, **options)

    def _check_time(self) -> None:
        if time.monotonic() > _end.get():
            message = f"This takes over {MAX_SECONDS} s. Shorten the context, or use the command."
            raise Refusal(Fault("body", message), status=413)
