"""A limit on a batch's time, since its size says little: "the" costs far more than "lava"."""

import time
from collections.abc import Callable
from typing import TypeVar

from relatedness.service.problems import Fault, Refusal

Result = TypeVar("Result")

MAX_SECONDS = 10
_FIRST, _GROWTH = 50, 16


def in_time(work: Callable[[slice], list[Result]], count: int, field: str) -> list[Result]:
    """Work in steps of about a second, and refuse the batch once it has used up its time."""
    results: list[Result] = []
    start, size = time.thread_time(), _FIRST
    while len(results) < count:
        results += work(slice(len(results), len(results) + size))
        spent = time.thread_time() - start
        if spent > MAX_SECONDS and len(results) < count:
            message = f"Only {len(results):,} were done in {MAX_SECONDS} s. Send smaller batches."
            raise Refusal(Fault(field, message), status=413)
        size = max(1, min(size * _GROWTH, int(len(results) / max(spent, 1e-6))))
    return results
