"""`score`: the cosine of two terms' senses, blended with their NPMI in the whole corpus."""

import math

import numpy as np

from communities.compiled import Array, kernel

_NPMI_WEIGHT = 0.3
# Senses that are chosen by one context lean towards it, and so towards each other, by about this.
_LEAN = 0.06
_BEND = 0.06


@kernel
def blend(profiles: float, senses: float, usual: float, npmi: float) -> float:
    """The first two are cosines. `usual` says how far NPMI, which mixes senses, still applies."""
    first_order = _NPMI_WEIGHT * npmi if npmi > 0 else 0.0
    plain = _positive(profiles) + first_order
    chosen = plain if senses == profiles else _positive(senses) + first_order * max(usual, 0.0)
    return min(1.0, min(chosen, max(plain, chosen - _LEAN)) / (1 + _NPMI_WEIGHT))


@kernel
def _positive(cosine: float) -> float:
    """Like max(cosine, 0), but with a round bend, so that unrelated pairs keep their order."""
    return (cosine + math.sqrt(cosine**2 + _BEND**2)) / 2


@kernel
def blend_each(profiles: Array, senses: Array, usual: Array, npmi: Array) -> Array:
    scores = np.empty(len(npmi))
    for pair in range(len(scores)):
        scores[pair] = blend(profiles[pair], senses[pair], usual[pair], npmi[pair])
    return scores
