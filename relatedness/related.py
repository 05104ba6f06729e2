"""The terms nearest to a term, or to two at once."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from communities.compiled import Array, kernel
from indexing.store.reader import Store
from relatedness.terms import Term, Terms


def candidates(
    store: Store, terms: Terms, of: Sequence[Term], vectors: Array, count: int
) -> list[Term]:
    """Words, and half as many phrases, whose least cosine with the vectors is highest.

    None is a variant of a given term, or of another candidate.
    """
    profiles, vectors = store.profiles, np.rint(vectors * 4096).astype(np.int16)
    rows = profiles.listed[_best(_nearness(profiles.vectors, profiles.listed, vectors), count)]
    phrases = _best(_nearness(store.senses.vectors, profiles.phrase_articles, vectors), count // 2)
    texts = [*map(store.spelling, profiles.terms[rows].tolist())]
    texts += [profiles.phrases[number] for number in phrases.tolist()]
    own = [_stems(store, term) for term in of]
    found: dict[str, Term] = {}
    for term in map(terms.find, texts):
        stems = _stems(store, term)
        if len(term.postings) and not any(_is_variant(stems, other) for other in own):
            found.setdefault("".join(stems), term)
    return list(found.values())


def _best(values: Array, count: int) -> Array:
    top = np.argpartition(-values, count)[:count] if count < len(values) else np.arange(len(values))
    return top[np.argsort(-values[top], kind="stable")]


def _stems(store: Store, term: Term) -> list[str]:
    """Its words, with "running" cut back to "run" and "US" lowered."""
    stems = [store.vocabulary.terms[one].lower() for one in term.ids if one >= 0]
    return [store.analyser.root(stem) if stem.endswith("ing") else stem for stem in stems]


def _is_variant(a: list[str], b: list[str]) -> bool:
    """One holds all the other's words, or they differ by a space or, if long, by a letter."""
    first, second = "".join(a), "".join(b)
    slack = 1 if max(len(first), len(second)) > 5 and first[:3] == second[:3] else 0
    return set(a) <= set(b) or set(b) <= set(a) or Levenshtein.distance(first, second) <= slack


@kernel
def _nearness(stored: Array, rows: Array, vectors: Array) -> Array:
    """In whole numbers, which multiply several times faster than floats."""
    nearness = np.full(len(rows), 2**30, np.int32)
    for at in range(len(rows)):
        row = stored[rows[at]]
        for number in range(len(vectors)):
            vector, total = vectors[number], np.int32(0)
            for dimension in range(len(row)):
                total = np.int32(total + row[dimension] * vector[dimension])
            nearness[at] = min(nearness[at], total)
    return nearness
