"""From what a user typed to the places where the corpus has it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from communities.compiled import Array
from indexing.analyser import words
from indexing.errors import InputError
from indexing.keys import phrase_keys
from indexing.store.articles import bare_title, phrases_of
from indexing.store.reader import Store, frozen
from relatedness.results import How, Resolution
from relatedness.spelling import suggest
from relatedness.windows import followed_by

MAX_TERM_CHARACTERS = 500  # so at most 250 words, which a posting's margins can span
NOWHERE = frozen(np.empty(0, np.int64))

_PAGE = re.compile(
    r"\s*<?https?://(?:[\w.-]*wikipedia\.org/wiki|[\w.-]*dbpedia\.org/(?:resource|page))/([^#>]+)"
)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_LONGEST_COMPOUND = 24


class Term(NamedTuple):
    text: str
    how: How
    ids: tuple[int, ...]  # -1 for a word that the corpus lacks
    postings: Array  # of its first word; empty unless the corpus has the words in a row
    named: Array | None = None  # articles, where the ids do not tell


class Terms:
    def __init__(self, store: Store, postings_of: Callable[[int], Array]) -> None:
        self._store, self._postings_of = store, postings_of

    def find(self, text: str) -> Term:
        """Try the words as they stand, then as a name, then respelt, then one by one."""
        check_term(text)
        plain = text
        if "://" in text and (page := _PAGE.match(text)):
            plain = unquote(page[1]).replace("_", " ")
        split = words(plain)
        ids = tuple(map(self._store.typed_term, split))
        if len(postings := self.postings(ids)):
            return Term(text, "exact", ids, postings)
        if alias := self._as_name(text, plain):
            return alias
        for spelling in _respellings(plain, split):
            respelt = tuple(map(self._store.typed_term, words(spelling)))
            if len(postings := self.postings(respelt)):
                return Term(text, "inflection", respelt, postings)
        by_humps = tuple(map(self._store.typed_term, words(_HUMP.sub(" ", plain))))
        whole = next((one for one in (ids, by_humps) if one and -1 not in one), None)
        return Term(text, "words" if whole else "unknown", whole or ids, NOWHERE)

    def postings(self, ids: tuple[int, ...]) -> Array:
        if not ids or -1 in ids:
            return NOWHERE
        postings = self._postings_of(ids[0])
        for distance in range(1, len(ids)):
            if len(postings):
                postings = frozen(followed_by(postings, self._postings_of(ids[distance]), distance))
        return postings

    def named_by(self, term: Term) -> Array:
        if term.named is not None:
            return term.named
        keys = self._store.vocabulary.term_keys[list(term.ids)]
        return self._store.names.named_by(int(phrase_keys(keys, np.array([0, len(keys)]))[0]))

    def describe(self, term: Term) -> Resolution:
        if term.how == "unknown":
            return Resolution(term.text, "unknown", None, self._suggestions(term))
        lemmas = self._store.vocabulary.terms
        if term.how == "exact":
            matched = " ".join([lemmas[one] for one in term.ids])
            same = matched == term.text or matched.lower() == " ".join(words(term.text)).lower()
            return Resolution(term.text, "exact" if same else "inflection", matched, ())
        if term.how == "alias" and term.named is not None:
            return Resolution(term.text, "alias", self._store.articles.titles[term.named[0]], ())
        return Resolution(term.text, term.how, " ".join(lemmas[one] for one in term.ids), ())

    def _as_name(self, text: str, plain: str) -> Term | None:
        """A title or alias that the text never spells out stands for its article."""
        store = self._store
        named = store.names.named_by(int(phrases_of([plain], store.analyser)[0][0]))
        if not len(named):
            return None
        ids = tuple(map(self._store.typed_term, words(bare_title(store.articles.titles[named[0]]))))
        return Term(text, "alias", ids, self.postings(ids), named)

    def _suggestions(self, term: Term) -> tuple[str, ...]:
        """The term with its first missing word respelt."""
        split = words(term.text)
        if -1 not in term.ids or len(split) != len(term.ids):
            return ()
        at = term.ids.index(-1)
        options = suggest(self._store, split[at])
        return tuple(" ".join([*split[:at], option, *split[at + 1 :]]) for option in options)


def check_term(text: str) -> None:
    if not isinstance(text, str):
        raise InputError(f"A term must be text, not {text!r}.")
    if len(text) > MAX_TERM_CHARACTERS:
        raise InputError(
            f"The term {text[:30]!r}... has {len(text):,} characters; the limit is "
            f"{MAX_TERM_CHARACTERS}. Give long text as the context."
        )


def _respellings(text: str, split: list[str]) -> Iterator[str]:
    """Other ways to write the very same words."""
    if (spaced := _HUMP.sub(" ", text)) != text:
        yield spaced
    if len(split) > 1 and " " not in text.strip():  # "hip-hop" may be written "hiphop"
        yield "".join(split)
    # The lemmatiser's dictionary lacks the plurals of new words.
    if len(split) == 1 and len(text) > 4 and re.search("[^sui]s$", split[0]):
        yield split[0][:-1]
    if len(split) == 1 and len(word := split[0]) <= _LONGEST_COMPOUND:
        yield from (f"{word[:cut]} {word[cut:]}" for cut in range(3, len(word) - 2))
