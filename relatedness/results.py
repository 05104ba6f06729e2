"""What queries return."""

from typing import Any, Literal, NamedTuple

Status = Literal["ok", "never_together", "not_in_context", "unknown"]


def _to_dict(result: Any) -> dict[str, Any]:
    """Plain values, ready for JSON."""
    return {name: _plain(value) for name, value in zip(result._fields, result, strict=True)}


def _plain(value: Any) -> Any:
    if not isinstance(value, tuple):
        return value
    return _to_dict(value) if hasattr(value, "_fields") else [_plain(item) for item in value]


class Counts(NamedTuple):
    """Windows in the selected communities: all, those with each term, and those with both."""

    windows: int
    a: int
    b: int
    both: int

    def to_dict(self) -> dict[str, Any]:
        return _to_dict(self)


class Community(NamedTuple):
    id: int | None  # None stands for the whole corpus
    name: str
    weight: float  # its cosine with the context

    def to_dict(self) -> dict[str, Any]:
        return _to_dict(self)


class Score(NamedTuple):
    a: str
    b: str
    score: float | None
    npmi: float | None
    status: Status
    counts: Counts
    communities: tuple[Community, ...]
    unknown: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return _to_dict(self)


class Bigram(NamedTuple):
    phrase: str
    npmi: float
    weight: float  # NPMI, discounted where the counts are thin
    count: int  # type: ignore[assignment]  # in the text

    def to_dict(self) -> dict[str, Any]:
        return _to_dict(self)


class Coherence(NamedTuple):
    words: tuple[str, ...]
    value: float
    unknown: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return _to_dict(self)
