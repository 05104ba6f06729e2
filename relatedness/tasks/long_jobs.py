"""A progress bar for a job that keeps someone at a terminal waiting."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext


def bar(name: str, total: float, long: bool) -> AbstractContextManager[Callable[[float], None]]:
    """Yields the function that advances it. Short jobs, and those off a terminal, show nothing."""
    if not (long and sys.stderr and sys.stderr.isatty()):
        return nullcontext(lambda _: None)
    from indexing.progress import progress

    return progress(name, total)
