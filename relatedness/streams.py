"""Cutting a stream into batches."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

LARGEST, _GROWTH = 12_000_000, 32


def growing_batches(
    items: Iterable[Item], size_of: Callable[[Item], int], enough: int = 0
) -> Iterator[list[Item]]:
    """By default the first is one item, so that answers start at once. Large ones cost least."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= enough:
            yield batch
            batch, size, enough = [], 0, min(_GROWTH * size, LARGEST)
    if batch:
        yield batch
