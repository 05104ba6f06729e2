"""A progress bar for a job that keeps someone at a terminal waiting."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

_BYTES_FOR_A_BAR = 5_000_000

Bar = AbstractContextManager[Callable[[float], None]]


def reading(*sources: str | None) -> Bar:
    files = filter(Path.is_file, map(Path, filter(None, sources)))
    size = sum(file.stat().st_size for file in files)
    return bar("Reading", None, size > _BYTES_FOR_A_BAR)


def bar(name: str, total: float | None, long: bool) -> Bar:
    """Yields the function that advances it. Short jobs, and those off a terminal, show nothing."""
    if not (long and sys.stderr and sys.stderr.isatty()):
        return nullcontext(lambda _: None)
    from indexing.progress import progress

    return progress(name, total)
