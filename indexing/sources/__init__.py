"""Where articles come from: paths, standard input and presets."""

from collections.abc import Sequence

from indexing.article import Source
from indexing.errors import InputError
from indexing.sources.jsonl import open_jsonl
from indexing.sources.starter import open_starter

PRESETS = {"starter": open_starter}


def open_sources(names: Sequence[str]) -> list[Source]:
    """Check, fetch and fingerprint each source. A preset wins over a path of the same name."""
    if "" in names:
        raise InputError(f"A source's name is empty. Give a path, or one of: {', '.join(PRESETS)}.")
    names = list(dict.fromkeys(names))
    # Paths come first, so that a mistyped one is reported before any download.
    opened = {name: [open_jsonl(name)] for name in names if name not in PRESETS}
    return [source for name in names for source in opened.get(name) or PRESETS[name]()]
