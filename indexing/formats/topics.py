"""Topic files: one word list to a line, in one column, or spread over numbered columns."""

import re
from pathlib import Path
from typing import NamedTuple

from indexing.errors import InputError
from indexing.formats.rows import Line, Reading, label, readings
from indexing.formats.tables import plain, table_below

_LIST_NAME = re.compile(r"(top|topic|key)?(words|terms)|topics?|representation")
_WORD_NAME = re.compile(r"(top)?(word|term|w)\d+")
_TOPIC_NUMBER = re.compile(r"(?:topic[ _#]*)?(\d+)(?::\s*|$)", re.IGNORECASE)
_RATING = re.compile(r"-?\d+[.,]\d+")
_LONGEST_PHRASE = 6


class Topic(NamedTuple):
    words: list[str]
    others: dict[str, str]  # the row's other columns


def read_topics(source: str | Path) -> list[Topic]:
    """Words are split at commas, semicolons or tabs if there are any, and else at spaces."""
    ways = [way for way in readings(source, "\t;,|") if way.sample]
    if not ways:
        raise InputError(f"{label(source)} is empty.")
    for way in ways:
        for at, line in enumerate(way.sample):
            if columns := _word_columns(line, way.sample[at + 1 :]):
                return _below_header(source, way, line, columns)
    way = max(ways, key=lambda way: sum(len(line.cells) > 1 for line in way.sample))
    return _without_header(source, list(way.lines))


def _word_columns(header: Line, below: list[Line]) -> list[int]:
    names = [plain(cell) for cell in header.cells]
    numbered = [at for at, name in enumerate(names) if _WORD_NAME.fullmatch(name)]
    if len(numbered) > 1:
        return numbered
    # A topic may hold the word "words", so a column counts only if there are lists under it.
    lengths = {
        at: sum(len(_words(line.cells[at])) for line in below if at < len(line.cells))
        for at, name in enumerate(names)
        if _LIST_NAME.fullmatch(name)
    }
    lists = [at for at, length in lengths.items() if length > 1.5 * len(below)]
    return [max(lists, key=lengths.__getitem__)] if lists else []


def _below_header(source: str | Path, way: Reading, header: Line, places: list[int]) -> list[Topic]:
    if len(header.cells) == 1:
        return _without_header(source, [line for line in way.lines if line.number > header.number])
    topics = []
    for row in table_below(source, way, header).rows:
        cells = [row.cells.pop(header.cells[at], "") for at in places]
        words = _words(cells[0]) if len(cells) == 1 else [cell for cell in cells if cell]
        topics.append(_topic(source, row.line, words, row.cells))
    return topics


def _without_header(source: str | Path, lines: list[Line]) -> list[Topic]:
    numbered = all(_TOPIC_NUMBER.match(cells[0]) for _, cells in lines)
    topics = []
    for number, cells in lines:
        others = {}
        if numbered and (match := _TOPIC_NUMBER.match(cells[0])):
            others["topic"], cells[0] = match[1], cells[0][match.end() :]
        cells = [cell for cell in cells if cell]
        if len(cells) > 1 and not all(map(_could_be_term, cells)):
            raise InputError(
                f"{label(source, number)} seems to hold more than a word list. "
                "Start the file with a header that calls the list's column 'words'."
            )
        topics.append(
            _topic(source, number, _words(cells[0]) if len(cells) == 1 else cells, others)
        )
    return topics


def _could_be_term(cell: str) -> bool:
    return len(cell.split()) <= _LONGEST_PHRASE and not _RATING.fullmatch(cell)


def _topic(source: str | Path, line: int, words: list[str], others: dict[str, str]) -> Topic:
    if len(words) < 2:
        raise InputError(f"{label(source, line)}: a topic needs two words or more, not {words}.")
    return Topic(words, others)


def _words(text: str) -> list[str]:
    parts = re.split(r"[,;\t|]", text) if re.search(r"[,;\t|]", text) else text.split()
    # Lists saved from Python look like ['cat', 'dog'].
    marks = " []'\"" if text.startswith("[") else " "
    return [word for part in parts if (word := part.strip(marks))]
