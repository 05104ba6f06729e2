"""Words that look like plurals, but have a sense that the singular lacks: glasses, Wales."""

from typing import NamedTuple

import numpy as np

from communities.compiled import Array
from indexing.analyser import without_accents
from indexing.keys import key_of, name_key
from indexing.store.profiles import direction_of, dot
from indexing.store.reader import Store
from indexing.store.segment import PLACE_SHIFT

# A dictionary gives one plural in ten some sense of its own, even "eyes" and "legs". It counts
# only where the corpus uses the word in that sense.
_IN_CAPITALS = 0.1  # the share of its uses, for a name
_IN_OWN_SENSE = 0.25  # the share of its uses, beyond the singular's share
_MOSTLY, _NEARLY_ALWAYS = 0.75, 0.9
_ALIKE = 0.65  # the cosine of the articles that use each form
_SAMPLES = 2_000


class OwnSense(NamedTuple):
    articles: list[int]  # that the plural names and the singular does not
    is_name: bool  # and hardly ever a true plural


def own_sense(store: Store, word: str, names_only: bool = False) -> OwnSense | None:
    plural = word.strip().lower()
    if not plural.endswith(("s", "men")) or store.analyser.language != "en":
        return None
    if (term := store.term_id(plural)) < 0:
        return None
    if (singular := store.vocabulary.terms[term]) == without_accents(plural):
        return None
    named = store.names.named_by(int(store.vocabulary.term_keys[term])).tolist()
    keys, starts = store.articles.name_keys.data, store.articles.name_starts.data
    ours, theirs = name_key(plural), name_key(singular)
    own = [
        n
        for n in named
        if ours in (names := keys[starts[n] : starts[n + 1]]) and theirs not in names
    ]
    if not own:
        return None
    postings = store.table_postings(term)
    surfaces, articles = _uses(store, postings[:: len(postings) // _SAMPLES + 1])
    lower, capital, singly, singly_capital = (
        articles[surfaces == store.vocabulary.surface_ids.find(key_of(spelling))]
        for spelling in (plural, plural.title(), singular, singular.title())
    )
    capitals = len(capital) / max(len(capital) + len(lower), 1)
    if capitals > _IN_CAPITALS and any(plural.title() in store.articles.names_of(n) for n in own):
        # Romans has a capital too, as Cats may, but they are used where Roman and cat are.
        uses = capital, np.append(singly, singly_capital)
        if dot(*(direction_of(store.senses.vectors, some) for some in uses)) < _ALIKE:
            return OwnSense(own, capitals > _NEARLY_ALWAYS and len(uses[1]) > 0)
        if capitals > _MOSTLY and len(singly) > len(singly_capital):  # a window is in Windows too
            return OwnSense(own, False)
    others = [number for number in named if number not in own]
    if names_only or not (others and len(lower) and len(singly)):
        return None
    plural_share, singular_share = (
        _share_nearer(store.senses.vectors, using, own, others) for using in (lower, singly)
    )
    return OwnSense(own, False) if plural_share - singular_share > _IN_OWN_SENSE else None


def written_as(store: Store, word: str, postings: Array) -> Array:
    """Those of a term's postings that spell it this way, with a capital or without."""
    forms = [case + end for case in (word.lower(), word.title()) for end in ("", "'s")]
    wanted = [store.vocabulary.surface_ids.find(key_of(form)) for form in forms]
    kept: Array = postings[np.isin(_uses(store, postings)[0], wanted)]
    return kept


def _share_nearer(vectors: Array, using: Array, own: list[int], others: list[int]) -> float:
    """The share of the using articles that lie nearer to one of `own` than to any of `others`."""
    senses = vectors[others + own].astype(np.float32)
    nearest = np.einsum("ud,sd->us", vectors[using].astype(np.float32), senses).argmax(1)
    return float(np.mean(nearest >= len(others)))


def _uses(store: Store, postings: Array) -> tuple[Array, Array]:
    """The surface form and the article of each posting."""
    partition, places = store.partition, postings >> PLACE_SHIFT
    rows, surfaces = partition.rows_at(places), np.empty(len(places), np.int64)
    for segment in store.segments:
        first, end = partition.member_starts[segment.communities]
        here = (first <= rows) & (rows < end)
        offsets = places[here] - partition.member_places[rows[here]]
        surfaces[here] = segment.tokens[segment.starts[rows[here] - first] + offsets]
    return surfaces, partition.members[rows]
