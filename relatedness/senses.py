"""A term's vector: its profile, or the sense of it that a context chooses."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from communities.compiled import Array, kernel, vector_kernel
from indexing.store.profiles import UNIT, add_scaled, direction_of, dot, unit
from indexing.store.reader import Store
from indexing.store.segment import PLACE_SHIFT
from relatedness.terms import NOWHERE, Term, Terms

# Before the context is seen, the weight of the profile beside 1 for each group of articles.
_PROFILE = 0.2
_SAMPLES = 160  # of the uses of a term
_FEW = 16  # fewer articles than this do not get all of their group's weight
_BACKGROUND, _CHANCE_RANK = 400, 16
_SHORT = 200  # words
_WITNESSES = 3  # a word gets no new sense from a use or two
_NEAR, _MENTIONS = 10, 20  # words around the term in its context, at so many places


class Clues(NamedTuple):
    """A context, as evidence of a sense."""

    terms: Array
    total: Array  # the sum of its words' profiles
    chance: float  # the fit that the corpus's words reach by chance, in their best articles


class Senses:
    def __init__(self, store: Store, terms: Terms) -> None:
        self._store, self._terms = store, terms
        self._row_of, self._vectors = store.profiles.row_of, store.profiles.vectors
        self._rows = self._row_of.data

    def profile(self, term: Term) -> Array:
        if len(term.ids) == 1 and term.named is None and (row := self._rows[term.ids[0]]) >= 0:
            return unit(self._vectors[row])
        senses, idf = self._store.senses.vectors, self._store.statistics.idf
        using = self._using(term.postings)
        total = direction_of(senses, self._terms.named_by(term))
        add_scaled(total, direction_of(senses, using), len(using) / (len(using) + 2))
        if len(term.ids) > 1 or term.named is not None:
            composed = np.zeros_like(total)
            for one in term.ids if -1 not in term.ids else ():
                word = Term(
                    "",
                    "exact",
                    (one,),
                    NOWHERE if self._rows[one] >= 0 else self._terms.postings((one,)),
                )
                add_scaled(composed, self.profile(word), float(idf[one]) + 0.1)
            add_scaled(total, unit(composed), 1.0)
        return unit(total)

    def clues(self, terms: Array) -> Clues:
        idf = self._store.statistics.idf
        total = _sum(terms, self._row_of, idf, self._vectors)
        fits = self._background @ unit(total)
        return Clues(terms, total, float(np.partition(fits, -_CHANCE_RANK)[-_CHANCE_RANK]))

    @cached_property
    def _background(self) -> Array:
        """The articles of an even sample of all words."""
        partition = self._store.partition
        ends = np.cumsum(self._store.articles.lengths[partition.members])
        rows = ends.searchsorted(np.linspace(0, ends[-1], _BACKGROUND, endpoint=False), "right")
        vectors: Array = self._store.senses.vectors[partition.members[rows]] / np.float32(UNIT)
        return vectors

    def sense(self, term: Term, profile: Array, clues: Clues, sharpness: float) -> Array:
        store, ids = self._store, np.array(term.ids, np.int32)
        topic = _topic(
            ids, clues.terms, clues.total, self._row_of, store.statistics.idf, self._vectors
        )
        twin = store.in_capitals(term.ids[0]) if len(ids) == 1 and ids[0] >= 0 else -1
        return _choose(
            profile,
            topic,
            clues.chance,
            sharpness,
            self._terms.named_by(term),
            self._using(term.postings),
            self._using(self._terms.postings((twin,))),
            store.senses.vectors,
            store.articles.lengths,
        )

    def _using(self, postings: Array) -> Array:
        partition = self._store.partition
        return _articles_at(postings, partition.member_places, partition.members)


@kernel
def _articles_at(postings: Array, places: Array, members: Array) -> Array:
    """The article of each of an even sample of the postings."""
    articles = np.empty(min(len(postings), _SAMPLES), np.int32)
    for sample in range(len(articles)):
        place = postings[sample * len(postings) // len(articles)] >> PLACE_SHIFT
        articles[sample] = members[np.searchsorted(places, place, "right") - 1]
    return articles


@vector_kernel
def _sum(terms: Array, row_of: Array, idf: Array, vectors: Array) -> Array:
    total = np.zeros(vectors.shape[1], np.float32)
    for term in terms:
        if term >= 0 and row_of[term] >= 0 and idf[term]:
            add_scaled(total, vectors[row_of[term]], idf[term])
    return total


@vector_kernel
def _topic(
    ids: Array, terms: Array, total: Array, row_of: Array, idf: Array, vectors: Array
) -> Array:
    """The context without the term, which fits all its senses. Words near the term count twice."""
    whole, near, mentions = total.copy(), np.zeros(len(total), np.float32), 0
    for at in range(len(terms) - len(ids) + 1):
        length = 0
        while length < len(ids) and terms[at + length] == ids[length]:
            length += 1
        if length == len(ids):
            add_scaled(whole, _sum(ids, row_of, idf, vectors), -1.0)
            mentions += 1
            if mentions <= _MENTIONS:
                for side in (
                    terms[max(0, at - _NEAR) : at],
                    terms[at + length : at + length + _NEAR],
                ):
                    add_scaled(near, _sum(side, row_of, idf, vectors), 1.0)
    if dot(whole, whole) < 1:  # only rounding is left
        return np.zeros(len(total), np.float32)
    topic = unit(whole)
    add_scaled(topic, unit(near), 1.0)
    return unit(topic)


@vector_kernel
def _choose(
    profile: Array,
    topic: Array,
    chance: float,
    sharpness: float,
    named: Array,
    using: Array,
    in_capitals: Array,
    senses: Array,
    lengths: Array,
) -> Array:
    """The mean of the profile and the senses, under a softmax of their cosines with the topic."""
    if not topic.any():
        return profile
    total, usual = np.zeros(len(profile), np.float32), dot(profile, topic)
    add_scaled(total, profile, UNIT * _PROFILE * np.exp(sharpness * usual))
    priors = np.full(len(named), 1 / max(len(named), 1))
    _add_fitting(total, topic, sharpness, senses, named, priors, 1)
    for articles in (using, in_capitals):
        # Any common word is used in some articles that fit, so uses must do better than chance.
        weight = np.exp(sharpness * min(0, usual - chance)) / max(len(articles), _FEW)
        priors = np.empty(len(articles))
        for at in range(len(articles)):
            # The longer an article, the less it is about any one word in it.
            priors[at] = weight * min(1, _SHORT / lengths[articles[at]]) ** 2
        _add_fitting(total, topic, sharpness, senses, articles, priors, _WITNESSES)
    return unit(total)


@vector_kernel
def _add_fitting(
    total: Array,
    topic: Array,
    sharpness: float,
    senses: Array,
    articles: Array,
    priors: Array,
    witnesses: int,
) -> None:
    """No article counts as fitting better than the last of the best few, the witnesses."""
    fits, best = np.empty(len(articles)), np.zeros(witnesses)
    for at in range(len(articles)):
        fits[at] = fit = dot(senses[articles[at]], topic) / UNIT
        for rank in range(witnesses):
            best[rank], fit = max(best[rank], fit), min(best[rank], fit)
    for at in range(len(articles)):
        weight = priors[at] * np.exp(sharpness * min(fits[at], best[-1]))
        add_scaled(total, senses[articles[at]], weight)
