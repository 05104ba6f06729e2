"""Progress and notes for people, on standard error."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

Advance = Callable[[float], None]

SECONDS_BEFORE_BAR = 1.0
_waiting = threading.Lock()


def note(message: str) -> None:
    _console().print(message)


@contextmanager
def progress(label: str, total: float | None = None, stays: bool = True) -> Iterator[Advance]:
    """Show a bar, and yield the function that advances it."""
    from rich.progress import Progress, TextColumn, TimeElapsedColumn

    _, bar, percentage, _ = Progress.get_default_columns()
    text = TextColumn("{task.description:<24}", markup=False)
    columns = text, bar, percentage, TimeElapsedColumn()
    with Progress(*columns, console=_console(), transient=not stays, redirect_stdout=False) as bars:
        task = bars.add_task(label, total=total)
        yield lambda amount: bars.advance(task, amount)
        if stays:
            bars.update(task, total=1, completed=1)


@contextmanager
def progress_if_slow(label: str, total: float | None = None) -> Iterator[Advance]:
    """The same, but only on a terminal, after a while, and for the outermost job of a program."""
    in_main = threading.current_thread() is threading.main_thread()
    if not (in_main and is_watched()) or _waiting.locked():
        yield lambda _: None
        return
    steps: list[float] = []
    ended = threading.Event()

    def show() -> None:
        if not ended.wait(SECONDS_BEFORE_BAR):
            with progress(label, total, stays=False) as advance:
                while not ended.wait(0.1):
                    advance(sum(steps.pop() for _ in range(len(steps))))

    with _waiting:
        (shower := threading.Thread(target=show, daemon=True)).start()
        try:
            yield steps.append
        finally:
            ended.set()
            shower.join()


def is_watched() -> bool:
    return bool(sys.stderr and sys.stderr.isatty())


@cache
def _console() -> "Console":
    from rich.console import Console  # a short command does not wait for it

    return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
