"""What every built-in matcher shares."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextvars import ContextVar
from unicodedata import normalize

from indexing.errors import InputError
from relatedness.checks import check_string

Matcher = Callable[[str, str], float]

MAX_CHARACTERS = 1000
_ROUNDING = 1e-6  # a cosine in single precision may pass 1 by this much

# Called between the steps of slow work, so that a service can end it by raising an error.
checkpoint = ContextVar[Callable[[], None]]("checkpoint", default=lambda: None)


class BaseMatcher(ABC):
    """Equal strings score 1, a blank one scores 0, and their order does not matter."""

    reason = "similar spelling"

    def __call__(self, a: str, b: str) -> float:
        a, b = checked_label(a), checked_label(b)
        if a == b:
            return 1.0
        return self.compare(a, b) if a.strip() and b.strip() else 0.0

    @abstractmethod
    def compare(self, a: str, b: str) -> float:
        """The similarity of two different strings, neither of them blank."""


def checked_label(label: str) -> str:
    check_string("label", label, MAX_CHARACTERS)
    return normalize("NFC", label)


def value_of(matcher: Matcher, a: str, b: str) -> float:
    value = float(matcher(a, b))
    if 0 <= value <= 1:
        return value
    if not -_ROUNDING <= value <= 1 + _ROUNDING:
        raise InputError(
            f"The matcher {name_of(matcher)} gave {value} for {a!r} and {b!r}. "
            "Scale it to the range 0 to 1."
        )
    return min(1.0, max(0.0, value))


def name_of(matcher: Matcher) -> str:
    return getattr(matcher, "__name__", type(matcher).__name__)


def checked_matcher(matcher: Matcher) -> Matcher:
    if isinstance(matcher, type) or not callable(matcher):
        raise InputError(
            f"{matcher!r} is not a matcher. "
            "Give a function of two strings, or an instance such as Levenshtein()."
        )
    return matcher
