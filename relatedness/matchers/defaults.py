"""The fitted default, and matchers by name."""

from importlib.metadata import entry_points
from typing import TYPE_CHECKING

from indexing.errors import InputError
from relatedness.matchers.base import Matcher
from relatedness.matchers.labels import label_words
from relatedness.matchers.masime import MaSiMe, all_matchers
from relatedness.matchers.strings import Levenshtein, QGram

if TYPE_CHECKING:
    from relatedness.api import Relatedness
    from relatedness.context import Context


def default_matcher(r: "Relatedness | None" = None, context: "Context" = None) -> MaSiMe:
    def variant(a: str, b: str) -> float:
        return float(len({"".join(label_words(x)).removesuffix("s") for x in (a, b)}) == 1)

    return MaSiMe([variant, QGram()], weights=[0.6, 0.4], threshold=0.6)


def named(name: str, r: "Relatedness | None" = None, context: "Context" = None) -> Matcher:
    if name == "default":
        return default_matcher(r, context)
    for one in all_matchers(r, context) if r else [Levenshtein(), QGram()]:
        if type(one).__name__.lower() == name.lower():
            return one
    for entry in entry_points(group="relatedness.matchers", name=name):
        matcher: Matcher = entry.load()
        return matcher
    raise InputError(f"There is no matcher named {name!r}.")
