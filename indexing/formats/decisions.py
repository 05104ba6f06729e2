"""Tables in which a person says which pairs mean the same."""

import re
from collections.abc import Iterator
from pathlib import Path

from indexing.errors import InputError
from indexing.formats.rows import label
from indexing.formats.tables import Columns, read_table

_COLUMNS: Columns = {
    "a": ["tag", "tag1", "source", "entity1"],
    "b": ["into", "tag2", "target", "entity2"],
    "decision": ["verdict", "merge"],
}
_SAME = dict.fromkeys(["always", "yes", "y", "true", "1", "merge"], True) | dict.fromkeys(
    ["never", "no", "n", "false", "0"], False
)
_GUARD = re.compile(r"^'(?=[=+@-])")  # put there by the table writer, against formulas


def decided_pairs(source: str | Path) -> Iterator[tuple[str, str, bool]]:
    for row in read_table(source, _COLUMNS).rows:
        a, b, decision = (_GUARD.sub("", row.cells[name]) for name in _COLUMNS)
        if not decision:
            continue
        if decision.casefold() not in _SAME:
            raise InputError(
                f"{label(source, row.line)}: the decision {decision[:60]!r} is unclear. "
                "Write always or never, or leave it blank."
            )
        if not (a and b):
            raise InputError(f"{label(source, row.line)} lacks a name. Fill it in or delete it.")
        yield a, b, _SAME[decision.casefold()]


def check_undecided(path: Path) -> None:
    """Refuse to write new suggestions over ones that a person has started to fill in."""
    try:
        decided = path.is_file() and any(
            row.cells["decision"] for row in read_table(path, _COLUMNS).rows
        )
    except InputError:
        return  # some other file
    if decided:
        raise InputError(
            f"{label(path)} holds decisions. Pass it as --decisions, and give the new "
            "suggestions another name."
        )
