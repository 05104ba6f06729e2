"""Words that look like plurals, but have a sense that the singular lacks: glasses, Wales."""

from typing import TYPE_CHECKING

import numpy as np

from communities.compiled import Array
from indexing.analyser import LONGEST_CAPITALS, analyser_for
from indexing.keys import key_of
from indexing.store.articles import phrase_key
from indexing.store.reader import Store
from indexing.store.segment import PLACE_SHIFT
from relatedness.matchers.labels import is_english, singular

if TYPE_CHECKING:
    from relatedness.api import Relatedness

# A dictionary gives one plural in ten some sense of its own, even "eyes" and "legs". It counts
# only where the corpus uses the word in that sense.
_IN_CAPITALS = 0.1  # the share of its uses, for a name
_IN_OWN_SENSE = 0.25  # the share of its uses, beyond the singular's share
_SAMPLES = 2_000


def has_own_sense(r: "Relatedness | None", label: str) -> bool:
    """Whether a label of one word should be kept apart from its singular."""
    label = label.strip()
    if label.isupper() and len(label) <= LONGEST_CAPITALS:  # AIDS
        return True
    if singular(label.lower()) == label.lower():
        return False
    if label.istitle() and is_english(label) and analyser_for("en").root(label) == label:
        return True  # the lemmatiser lists a few names
    return r is not None and bool(own_articles(r.store, label))


def own_articles(store: Store, label: str) -> list[int]:
    """The articles that a plural stands for and its singular does not, if it is used for them."""
    plural = label.strip().lower()
    if (one := singular(plural)) == plural:
        return []
    own, others, is_name = [], [], False
    for number in store.names.named_by(phrase_key(plural, store.analyser)).tolist():
        article = store.articles.article(number)
        names = {name.lower(): name for name in (article.title, *article.aliases)}
        if plural in names and one not in names:
            own.append(number)
            is_name |= names[plural].istitle()
        else:
            others.append(number)
    if not own or (term := store.term_id(plural)) < 0:
        return []
    surfaces, articles = _uses(store, term)
    lower, capital, singly = (
        articles[surfaces == store.vocabulary.surface_ids.find(key_of(word))]
        for word in (plural, plural.title(), one)
    )
    if is_name and len(capital) > _IN_CAPITALS * (len(capital) + len(lower)):
        return own
    if not (others and len(lower) and len(singly)):
        return []

    plural_share, singular_share = (
        _share_nearer(store.senses.vectors, using, own, others) for using in (lower, singly)
    )
    return own if plural_share - singular_share > _IN_OWN_SENSE else []


def _share_nearer(vectors: Array, using: Array, own: list[int], others: list[int]) -> float:
    """The share of the using articles that lie nearer to one of `own` than to any of `others`."""
    senses = vectors[others + own].astype(np.float32)
    nearest = np.einsum("ud,sd->us", vectors[using].astype(np.float32), senses).argmax(1)
    return float(np.mean(nearest >= len(others)))


def _uses(store: Store, term: int) -> tuple[Array, Array]:
    """The surface form and the article of each of an even sample of a term's uses."""
    partition, surfaces, articles = store.partition, [], []
    step = store.statistics.term_counts[term] // _SAMPLES + 1
    for segment in store.segments:
        places = segment.postings_of(term)[::step] >> PLACE_SHIFT
        rows = partition.rows_at(places)
        starts = segment.starts[rows - partition.member_starts[segment.communities[0]]]
        surfaces.append(segment.tokens[starts + places - partition.member_places[rows]])
        articles.append(partition.members[rows])
    return np.concatenate(surfaces), np.concatenate(articles)
