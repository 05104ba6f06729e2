"""Results as a table for people, as JSON, or in a file."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any

from indexing.formats.table_writer import (
    JSON_FORMATS,
    Record,
    json_array,
    table_format,
    to_json,
    write_table,
)
from indexing.formats.tables import unused_name

# Control characters, overrides of the writing direction, and bytes that were not text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SPACES = re.compile(r"\s+")
_ROWS_MEASURED = 200
_WIDEST_CELL = 100


def emit(
    records: Iterable[Record],
    columns: Sequence[str],
    as_json: bool,
    output: Path | None,
    flatten: Callable[[Record], Record] = dict,
) -> None:
    """Send out a batch. `flatten` turns a record into the cells of a table's row."""
    if output:
        nested = table_format(output) in JSON_FORMATS
        write_table(output, columns, records if nested else map(flatten, records))
    elif as_json:
        sys.stdout.writelines(json_array(records))
    else:
        print_table(columns, map(flatten, records))


def emit_one(
    record: Record,
    facts: Record,
    columns: Sequence[str],
    rows: Iterable[Record],
    as_json: bool,
    output: Path | None,
) -> None:
    """Send out one result, which people see as some facts above a table."""
    if output:
        write_table(output, columns, [record] if table_format(output) in JSON_FORMATS else rows)
    elif as_json:
        print(to_json(record))
    else:
        if facts:
            print_facts(facts)
            print()
        print_table(columns, rows)


def print_facts(facts: Record) -> None:
    width = max(map(len, facts))
    for name, value in facts.items():
        if value != "":
            print(f"{name:<{width}}  {_shown(value)}")


def print_table(columns: Sequence[str], records: Iterable[Record]) -> None:
    """Stream rows, in columns as wide as the first rows need."""
    from rich.cells import cell_len

    rows = ([_cut(_shown(record[name])) for name in columns] for record in records)
    first = [list(map(printable, columns)), *islice(rows, _ROWS_MEASURED)]
    widths = [max(map(cell_len, cells)) for cells in zip(*first, strict=True)]
    for row in chain(first, rows):
        cells = (
            cell + " " * (size - cell_len(cell)) for cell, size in zip(row, widths, strict=True)
        )
        print("  ".join(cells).rstrip())


def kept_names(theirs: Iterable[str], ours: Iterable[str]) -> Mapping[str, str]:
    """Output names for a user's columns: one that we also write becomes `input_NAME`."""
    theirs, ours = list(theirs), set(ours)
    taken = {*theirs, *ours}
    return {name: unused_name(f"input_{name}", taken) if name in ours else name for name in theirs}


def marked(text: str, marks: Iterable[Record]) -> str:
    """A passage on one line, with its marks in colour on a terminal and in asterisks elsewhere."""
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    opening, closing = ("\x1b[1;36m", "\x1b[0m") if coloured else ("**", "**")
    edges = [0]
    for start, end in sorted((mark["start"], mark["end"]) for mark in marks):
        if start < edges[-1]:  # "york" inside "new york"
            edges[-1] = max(edges[-1], end)
        else:
            edges += [start, end]
    pieces = (printable(_SPACES.sub(" ", text[a:b])) for a, b in pairwise([*edges, len(text)]))
    return "".join(opening + one + closing if at % 2 else one for at, one in enumerate(pieces))


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def _shown(value: Any) -> str:
    if value is None or value != value:
        return "-"
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else printable(str(value))


def _cut(cell: str) -> str:
    return cell if len(cell) <= _WIDEST_CELL else cell[: _WIDEST_CELL - 3] + "..."
