"""What every built-in matcher shares."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from unicodedata import normalize

from indexing.errors import InputError

Matcher = Callable[[str, str], float]

MAX_CHARACTERS = 1000


class BaseMatcher(ABC):
    """Equal strings score 1, a blank one scores 0, and their order does not matter."""

    def __call__(self, a: str, b: str) -> float:
        a, b = _checked(a), _checked(b)
        if a == b:
            return 1.0
        return self.compare(a, b) if a.strip() and b.strip() else 0.0

    @abstractmethod
    def compare(self, a: str, b: str) -> float:
        """The similarity of two different strings, neither of them blank."""


def _checked(term: str) -> str:
    if not isinstance(term, str):
        raise InputError(f"A matcher compares strings, not {term!r}.")
    if len(term) > MAX_CHARACTERS:
        raise InputError(
            f"{term[:30]!r}... has {len(term):,} characters. "
            f"Matchers compare terms of up to {MAX_CHARACTERS:,}."
        )
    return normalize("NFC", term)
