"""MaSiMe (Urdiales-Nieto, Martinez-Gil and Aldana-Montes, 2009): the best blend of matchers."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from indexing.errors import InputError
from relatedness.matchers.base import Matcher
from relatedness.matchers.corpus import NPMI, Google
from relatedness.matchers.strings import Block, Levenshtein, MatchingCoefficient, QGram, Stoilos

if TYPE_CHECKING:
    from relatedness.api import Relatedness
    from relatedness.context import Context

_ROUNDING = 1e-6  # a cosine in single precision may pass 1 by this much


@dataclass(frozen=True)
class Vote:
    name: str
    value: float
    weight: float


@dataclass(frozen=True)
class Match:
    a: str
    b: str
    score: float
    matchers: list[Vote]
    reason: str

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class MaSiMe:
    """The highest weighted sum of the matchers, over weights in steps of `granularity`.

    >>> round(MaSiMe([Levenshtein(), QGram()])("author", "name_author"), 4)
    0.5714
    """

    def __init__(
        self,
        matchers: Iterable[Matcher],
        granularity: float = 0.1,
        *,
        weights: Iterable[float] | None = None,
        threshold: float = 0.8,
    ) -> None:
        self.weights, self.threshold = None if weights is None else list(weights), threshold
        self.matchers = list(matchers)
        if not self.matchers:
            raise InputError("MaSiMe needs at least one matcher.")
        for matcher in self.matchers:
            if isinstance(matcher, type) or not callable(matcher):
                raise InputError(
                    f"{matcher!r} is not a matcher. "
                    "Give a function of two strings, or an instance such as Levenshtein()."
                )
        if not 0 < granularity <= 1:
            raise InputError(f"The granularity must be above 0 and at most 1, not {granularity}.")
        step = Fraction(granularity).limit_denominator(10**9)
        self._remainder = float(1 % step) if step else 0.0

    def __call__(self, a: str, b: str) -> float:
        return self._blend(self._values(a, b))

    def explain(self, a: str, b: str) -> Match:
        """The score, with each matcher's value and weight."""
        values = self._values(a, b)
        weights = [0.0] * len(values)
        weights[values.index(max(values))] = 1 - self._remainder
        weights[-1] += self._remainder
        votes = list(map(Vote, map(_name, self.matchers), values, self.weights or weights))
        return Match(
            a, b, self._blend(values), votes, max(votes, key=lambda v: v.value * v.weight).name
        )

    def _blend(self, values: list[float]) -> float:
        if self.weights:
            return sum(w * v for w, v in zip(self.weights, values, strict=True))
        # The sum is linear, so every step goes to the best matcher. The published grid leaves
        # the last one whatever the steps do not cover.
        best = max(values)
        return best - self._remainder * (best - values[-1])

    def _values(self, a: str, b: str) -> list[float]:
        values = []
        for matcher in self.matchers:
            value = float(matcher(a, b))
            if not -_ROUNDING <= value <= 1 + _ROUNDING:
                raise InputError(
                    f"The matcher {_name(matcher)} gave {value} for {a!r} and {b!r}. "
                    "Scale it to the range 0 to 1."
                )
            values.append(min(1.0, max(0.0, value)))
        return values


def all_matchers(relatedness: "Relatedness", context: "Context" = None) -> list[Matcher]:
    """The seven built-in matchers, as the `match` command uses them."""
    spelling = [Levenshtein(), Stoilos(), QGram(), Block(), MatchingCoefficient()]
    return [*spelling, Google(relatedness), NPMI(relatedness, context)]


def _name(matcher: Matcher) -> str:
    return getattr(matcher, "__name__", type(matcher).__name__)
