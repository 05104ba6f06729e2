"""The one reader of users' tables: finds the separator, the sheet and the header."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from math import isclose
from pathlib import Path
from typing import NamedTuple

from indexing.errors import InputError
from indexing.formats.rows import Line, Reading, label, readings

Columns = Mapping[str, Sequence[str]]  # a column's name, and what else people call it

NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")

_TOTAL = re.compile(r"((grand )?totals?|sum):?", re.IGNORECASE)
_TERM = ("word", "term", "w", "tag", "label", "concept", "entity", "phrase")
_PAIR: Columns = {
    "a": [name + end for name in _TERM for end in "1a"],
    "b": [name + end for name in _TERM for end in "2b"],
}
_CONTEXTS: Columns = {"context": [], "context_a": ["context1"], "context_b": ["context2"]}


class Row(NamedTuple):
    source: str | Path
    line: int
    cells: dict[str, str]

    def number(self, column: str) -> float:
        """The cell as a number, with a decimal point or a decimal comma."""
        cell = self.cells[column]
        if not NUMBER.fullmatch(cell):
            advice = "is not a number"
        elif re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cell):
            advice = f"is ambiguous. Write {cell.replace(',', '')} or {cell.replace(',', '.')}"
        else:
            return float(cell.replace(",", "."))
        raise InputError(f"{label(self.source, self.line)}: the {column} {cell!r} {advice}.")


class Table(NamedTuple):
    columns: list[str]
    rows: Iterator[Row]


def read_pairs(source: str | Path) -> Table:
    """Columns `a` and `b`, and perhaps `context`, or `context_a` and `context_b`."""
    return read_table(source, _PAIR, _CONTEXTS)


def read_table(source: str | Path, required: Columns, optional: Columns | None = None) -> Table:
    """Stream a file, or standard input for `-`, as rows of text.

    The columns asked for get the names asked for, and the others keep theirs. A file with no
    header must start with the required columns, and have only numbers after them.
    """
    names = {
        plain(spelling): name
        for name, synonyms in {**required, **(optional or {})}.items()
        for spelling in (name, *synonyms)
    }
    ways = [way for way in readings(source, "\t;,| ") if way.sample]
    if not ways:
        raise InputError(f"{label(source)} is empty.")
    for way in ways:
        for line in way.sample:
            header = [names.get(plain(cell), cell) for cell in line.cells]
            if set(required) <= set(header):
                _check_header(source, way, Line(line.number, header), set(names.values()))
                return table_below(source, way, Line(line.number, header))
    for way in ways:
        if 2 * sum(len(line.cells) >= len(required) for line in way.sample) > len(way.sample):
            return _without_header(source, way, list(required), names)
    raise _no_columns(source, ways[0].sample[0], required)


def table_below(source: str | Path, way: Reading, header: Line) -> Table:
    """The rows under a header. A column with no name and nothing in it is left out."""
    body = [line.cells for line in way.sample if line.number > header.number]
    used = {at for cells in body for at, cell in enumerate(cells) if cell}
    columns: dict[str, int] = {}
    for at, name in enumerate(header.cells):
        if name or at in used:
            columns[unused_name(name or f"column_{at + 1}", columns)] = at
    places = set(columns.values())

    def rows() -> Iterator[Row]:
        for number, cells in way.lines:
            if number <= header.number:
                continue
            if len(cells) != len(places) or len(places) != len(header.cells):
                for at, cell in enumerate(cells):
                    if cell and at not in places:
                        raise InputError(
                            f"{label(source, number)}: {cell[:60]!r} is in no column. Name its "
                            "column in the header, or quote a cell that holds the separator."
                        )
                cells = [cells[at] for at in columns.values() if at < len(cells)]
            yield Row(source, number, dict(zip_longest(columns, cells, fillvalue="")))

    return Table(list(columns), _without_totals(rows(), columns))


def plain(name: str) -> str:
    """A column's name without case, spaces and punctuation: "# Word 1" is "word1"."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name[:100]).casefold())


def unused_name(name: str, taken: Collection[str]) -> str:
    number, candidate = 1, name
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def _without_totals(rows: Iterator[Row], columns: Iterable[str]) -> Iterator[Row]:
    """Leave out a last row that adds up the others. The word "total" alone may be data."""
    sums = dict.fromkeys(columns, 0.0)  # of the columns that have held only numbers
    totals = None
    for count, row in enumerate(rows):
        if totals:
            yield totals
        totals = row if count > 1 and _adds_up(row, sums, count) else None
        for name in list(sums):
            if NUMBER.fullmatch(cell := row.cells[name]):
                sums[name] += float(cell.replace(",", "."))
            elif cell:
                del sums[name]
        if not totals:
            yield row


def _adds_up(row: Row, sums: Mapping[str, float], count: int) -> bool:
    """Whether it says "Total", and then only sums, or the number of rows under a column of text."""
    if not _TOTAL.fullmatch(next(filter(None, row.cells.values()), "")):
        return False
    _, *others = (name for name, cell in row.cells.items() if cell)
    return bool(others) and all(
        NUMBER.fullmatch(cell := row.cells[name])
        and isclose(float(cell.replace(",", ".")), sums.get(name, count))
        for name in others
    )


def _check_header(source: str | Path, way: Reading, header: Line, known: set[str]) -> None:
    for name in sorted(known):
        if header.cells.count(name) > 1:
            raise InputError(
                f"{label(source, header.number)}: several columns could be {name!r}. "
                "Rename all but one."
            )
    # Skipping a title is safe, but a full row that touches the header may be data.
    for number, cells in way.sample:
        if number == header.number - 1 and len(cells) == len(header.cells) > 1 and all(cells):
            raise InputError(
                f"{label(source, header.number)} looks like the header, but line {number} looks "
                "like data. Put the header first, or a blank line above it."
            )


def _without_header(
    source: str | Path, way: Reading, required: list[str], names: Mapping[str, str]
) -> Table:
    first, count = way.sample[0], len(required)
    terms, others = first.cells[:count], first.cells[count:]
    numbered = others and NUMBER.fullmatch(terms[0])  # the first column may be an id
    part_of_header = any(plain(cell) in names for cell in terms) and not others
    if len(terms) < count or numbered or part_of_header or not all(map(NUMBER.fullmatch, others)):
        raise _no_columns(source, first, required)
    return table_below(source, way, Line(0, required + [""] * len(others)))


def _no_columns(source: str | Path, first: Line, required: Iterable[str]) -> InputError:
    return InputError(
        f"{label(source, first.number)}: cannot find the columns {', '.join(required)} in "
        f"{[cell[:40] for cell in first.cells[:10]]}. Start the file with a header that names them."
    )
