"""Hashes that name builds and stages, so that no release takes another's work for its own."""

import json
import unicodedata
from functools import cache
from importlib.metadata import version
from pathlib import Path

from xxhash import xxh3_64, xxh3_64_hexdigest

_PACKAGES = "communities", "indexing"
_LIBRARIES = "markdown-it-py", "pyyaml", "simplemma"  # they decide what a document's words are


def digest(*inputs: object) -> str:
    """Of the inputs and this release. A folder counts by its name alone, so a store may move."""
    text = json.dumps([_release(), inputs], default=lambda path: path.name)
    return xxh3_64_hexdigest(text.encode())


@cache
def _release() -> list[str]:
    """The code itself, since an install from git may change it and keep its version number."""
    code = xxh3_64()
    for package in _PACKAGES:
        for path in sorted((Path(__file__).parents[1] / package).rglob("*.py")):
            code.update(path.read_bytes())
    return [code.hexdigest(), unicodedata.unidata_version, *map(version, _LIBRARIES)]
