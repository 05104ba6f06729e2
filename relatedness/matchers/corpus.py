"""Matchers that count in a store. A term that the corpus lacks scores 0 with any other."""

from dataclasses import dataclass
from math import log
from typing import TYPE_CHECKING

from relatedness.matchers.base import BaseMatcher

if TYPE_CHECKING:
    from relatedness.api import Relatedness
    from relatedness.context import Context


@dataclass(frozen=True)
class Google(BaseMatcher):
    """One minus the normalised Google distance, with the store's articles as the hits."""

    relatedness: "Relatedness"

    def compare(self, a: str, b: str) -> float:
        return google_similarity(*self.relatedness.document_counts(a, b))


@dataclass(frozen=True)
class NPMI(BaseMatcher):
    """NPMI in a context (one text, or one for each term), clipped at 0."""

    relatedness: "Relatedness"
    context: "Context" = None
    window: int | None = None

    def compare(self, a: str, b: str) -> float:
        return max(0.0, self.relatedness.score(a, b, self.context, self.window).npmi or 0.0)


def google_similarity(documents: int, with_a: int, with_b: int, with_both: int) -> float:
    if not with_both:
        return 0.0
    rarer, commoner = sorted((with_a, with_b))
    if rarer == documents:
        return 1.0
    return max(0.0, 1 - log(commoner / with_both) / log(documents / rarer))
