"""From what a user typed to the places where the corpus has it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from communities.compiled import Array
from indexing.analyser import words
from indexing.errors import InputError
from indexing.store.reader import Store, frozen
from relatedness.windows import followed_by

MAX_TERM_CHARACTERS = 500  # so at most 250 words, which a posting's margins can span
_NOWHERE = frozen(np.empty(0, np.int64))


class Term(NamedTuple):
    ids: tuple[int, ...]
    postings: Array  # of its first word; empty if the corpus lacks the term


class Terms:
    def __init__(self, store: Store, postings_of: Callable[[int], Array]) -> None:
        self._store, self._postings_of = store, postings_of

    def find(self, text: str) -> Term:
        check_term(text)
        ids = tuple(map(self._store.term_id, words(text)))
        return Term(ids, self.postings(ids))

    def postings(self, ids: tuple[int, ...]) -> Array:
        if not ids or -1 in ids:
            return _NOWHERE
        postings = self._postings_of(ids[0])
        for distance, term in enumerate(ids[1:], 1):
            postings = frozen(followed_by(postings, self._postings_of(term), distance))
        return postings


def check_term(text: str) -> None:
    if not isinstance(text, str):
        raise InputError(f"A term must be text, not {text!r}.")
    if len(text) > MAX_TERM_CHARACTERS:
        raise InputError(
            f"The term {text[:30]!r}... has {len(text):,} characters; the limit is "
            f"{MAX_TERM_CHARACTERS}. Give long text as the context."
        )
