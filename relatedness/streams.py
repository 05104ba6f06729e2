"""Cutting a stream into batches."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

ROW_SIZE = 10  # what a row costs besides its characters
_LARGEST, _GROWTH = 12_000_000, 32


def growing_batches(items: Iterable[Item], size_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    """The first is one item, so that answers start at once; large ones cost least for each."""
    batch, size, enough = [], 0, 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= enough:
            yield batch
            batch, size, enough = [], 0, min(_GROWTH * size, _LARGEST)
    if batch:
        yield batch
