"""Progress and notes for people, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress, TextColumn, TimeElapsedColumn

_console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def note(message: str) -> None:
    _console.print(message)


@contextmanager
def progress(label: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show a bar, and yield the function that advances it."""
    _, bar, percentage, _ = Progress.get_default_columns()
    text = TextColumn("{task.description:<24}", markup=False)
    with Progress(
        text, bar, percentage, TimeElapsedColumn(), console=_console, redirect_stdout=False
    ) as bars:
        task = bars.add_task(label, total=total)
        yield lambda amount: bars.advance(task, amount)
        bars.update(task, total=1, completed=1)
