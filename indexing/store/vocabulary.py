"""Every word as it was written (a surface form), and the term that it counts as."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from communities.compiled import Array
from indexing.keys import keys_of
from indexing.store.arrays import (
    KeyIndex,
    Part,
    Strings,
    packed_index,
    packed_strings,
    write_arrays,
)


class Vocabulary(Part):
    surfaces: Strings
    surface_ids: KeyIndex
    terms: Strings
    term_ids: KeyIndex
    term_keys: Array
    term_of_surface: Array

    def entries(self) -> Iterable[tuple[str, str]]:
        terms = list(self.terms)
        return zip(
            self.surfaces, map(terms.__getitem__, self.term_of_surface.tolist()), strict=True
        )


def write_vocabulary(folder: Path, entries: Iterable[tuple[str, str]]) -> None:
    """Number (surface, term) entries as they first appear, so that ids only ever grow."""
    surfaces: dict[str, int] = {}
    terms: dict[str, int] = {}
    for surface, term in entries:
        if surface not in surfaces:
            surfaces[surface] = terms.setdefault(term, len(terms))
    term_keys = keys_of(terms)
    write_arrays(
        folder,
        {
            **packed_strings("surfaces", surfaces),
            **packed_index("surface_ids", keys_of(surfaces)),
            **packed_strings("terms", terms),
            **packed_index("term_ids", term_keys),
            "term_keys": term_keys,
            "term_of_surface": np.fromiter(surfaces.values(), np.int32),
        },
    )
