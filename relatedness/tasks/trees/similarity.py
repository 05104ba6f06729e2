"""The similarity of two weighted trees, and where each part of it comes from."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from indexing.errors import InputError
from indexing.formats.trees import ANY, Arc, Tree, folded, parse_tree, parse_trees
from relatedness.tasks.trees.labels import (
    date_similarity,
    range_similarity,
    same_whole_number,
    word_permutation,
)
from relatedness.tasks.trees.taxonomy import Taxonomy

NODE_SHARE = 0.1  # of an inner node's similarity, what its own label decides
DEPTH_INDEX = 0.9
DEPTH_FACTOR = 0.5
MISSING_FACTOR = 0.5

ARC_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "identity": lambda s: s,
    "sqrt": math.sqrt,
    "sqrt-log": lambda s: math.sqrt(math.log2(1 + s)),
    "sin": lambda s: math.sin(math.pi * s / 2),
    "sqrt-sin": lambda s: math.sqrt(math.sin(math.pi * s / 2)),
    "sin-sqrt": lambda s: math.sin(math.pi * math.sqrt(s) / 2),
}

TreeLike = Tree | Mapping[str, Any]
How = Literal["labels", "dates", "ranges", "classes", "any", "missing", "strict"]


class Step(NamedTuple):
    """One arc, or the root. The side that lacks the arc has None for its label and weight."""

    path: tuple[str, ...]
    a: str | None
    b: str | None
    weight_a: float | None
    weight_b: float | None
    how: How
    similarity: float  # of the two subtrees; for a missing arc, the credit that it gets
    contribution: float  # to the score, without the steps below; all of them sum to the score


class Comparison(NamedTuple):
    score: float
    only_a: tuple[str, ...]  # paths of the arcs that the other tree lacks
    only_b: tuple[str, ...]
    steps: tuple[Step, ...]


class Offer(NamedTuple):
    """A comparison in which the request is `a` and the offer is `b`."""

    position: int  # in the list of offers, from 0
    id: str | None
    score: float
    only_a: tuple[str, ...]
    only_b: tuple[str, ...]
    steps: tuple[Step, ...]


class _Pair(NamedTuple):
    similarity: float
    how: How
    own: float  # the part of the similarity that is not from arcs
    arcs: Iterable[tuple[str, Arc | None, Arc | None, float, "_Pair"]] = ()


class TreeSimilarity:
    """`TreeSimilarity()(a, b) -> 0..1`, for trees or mappings that `parse_tree` accepts.

    `matcher` compares the labels that are not dates, ranges or classes of the `taxonomy`.
    With `encode`, the taxonomy is instead written into both trees, on an arc of that weight.
    With `strict`, trees whose roots differ score 0.
    """

    def __init__(
        self,
        matcher: Callable[[str, str], float] = word_permutation,
        arc_function: str = "identity",
        taxonomy: Taxonomy | TreeLike | None = None,
        encode: float | None = None,
        strict: bool = False,
    ) -> None:
        if arc_function not in ARC_FUNCTIONS:
            raise InputError(
                f"There is no arc function {arc_function!r}. Use {', '.join(ARC_FUNCTIONS)}."
            )
        if encode is not None and taxonomy is None:
            raise InputError("There is no taxonomy to encode. Give one.")
        self._matcher, self._adjust = matcher, ARC_FUNCTIONS[arc_function]
        self._taxonomy = taxonomy if isinstance(taxonomy, Taxonomy | None) else Taxonomy(taxonomy)
        self._encode, self._strict = encode, strict
        self._labels = lru_cache(100_000)(self._compare_labels)  # offers repeat their labels

    def __call__(self, a: TreeLike, b: TreeLike) -> float:
        return self._roots(self._prepared(a), self._prepared(b)).similarity

    def explain(self, a: TreeLike, b: TreeLike) -> Comparison:
        """The score, arc by arc."""
        return self._explained(self._prepared(a), self._prepared(b))

    def rank(
        self,
        request: TreeLike,
        offers: Iterable[TreeLike],
        k: int | None = None,
        ids: Sequence[str] = (),
    ) -> list[Offer]:
        """The best `k` offers, or all of them, best first. Ties keep their order.

        An offer is named by its place in `ids`, or else by its own `id`.
        """
        if k is not None and k < 1:
            raise InputError(f"Cannot list {k} offers. Ask for 1 or more.")
        wanted, scored = self._prepared(request), []
        for at, (name, tree) in enumerate(parse_trees(offers)):
            name = ids[at] if at < len(ids) else name
            try:
                tree = self._prepared(tree)
                scored.append((-round(self._roots(wanted, tree).similarity, 12), at, name, tree))
            except InputError as error:
                raise InputError(f"Offer {name or at + 1!r}: {error}") from None
        best = sorted(scored)[:k]
        return [Offer(at, name, *self._explained(wanted, tree)) for _, at, name, tree in best]

    def _prepared(self, tree: TreeLike) -> Tree:
        if self._taxonomy and self._encode is not None:
            return self._taxonomy.encode(tree, self._encode)
        return parse_tree(tree)

    def _explained(self, a: Tree, b: Tree) -> Comparison:
        pair = self._roots(a, b)
        steps = tuple(_steps((), Arc(1.0, a), Arc(1.0, b), pair.similarity, pair))
        only_a = tuple("/".join(step.path) for step in steps if step.b is None)
        only_b = tuple("/".join(step.path) for step in steps if step.a is None)
        return Comparison(pair.similarity, only_a, only_b, steps)

    def _roots(self, a: Tree, b: Tree) -> _Pair:
        if self._strict and self._nodes(a, b, ())[0] < 1:
            return _Pair(0.0, "strict", 0.0)
        return self._trees(a, b, ())

    def _trees(self, a: Tree, b: Tree, path: tuple[str, ...]) -> _Pair:
        own, how = self._nodes(a, b, path)
        # Two `*` with arcs are compared by those, or all encoded taxonomies would be equal.
        if not (a.arcs or b.arcs) or (
            how == "any" and not (a.label == b.label and a.arcs and b.arcs)
        ):
            return _Pair(own, how, own)
        own, arcs = NODE_SHARE * own, []
        for name, first, second in _paired(a.arcs, b.arcs):
            if first and second:
                pair = self._trees(first.tree, second.tree, (*path, name))
                share = self._adjust(pair.similarity) * (first.weight + second.weight) / 2
            else:
                weight, tree = a.arcs[name] if first else b.arcs[name]
                credit = MISSING_FACTOR * treeplicity(tree)
                pair, share = _Pair(credit, "missing", credit), credit * weight / 2
            arcs.append((name, first, second, (1 - NODE_SHARE) * share, pair))
        # Rounding lets equal trees reach exactly 1, whatever their weights.
        total = round(own + math.fsum([arc[3] for arc in arcs]), 14)
        return _Pair(total, how, own, arcs)

    def _nodes(self, a: Tree, b: Tree, path: tuple[str, ...]) -> tuple[float, How]:
        try:
            return self._labels(a.label, b.label, not (a.arcs or b.arcs))
        except InputError as error:
            raise InputError(f"At {'/'.join(path) or a.label!r}, {error}") from None

    def _compare_labels(self, a: str, b: str, leaves: bool) -> tuple[float, How]:
        if ANY in (a, b):
            return 1.0, "any"
        if leaves:
            if (value := date_similarity(a, b)) is not None:
                return value, "dates"
            if (value := range_similarity(a, b)) is not None:
                return value, "ranges"
            if same_whole_number(a, b):
                return 1.0, "labels"
        elif self._taxonomy and self._encode is None:
            value = self._taxonomy.similarity(a, b)
            if value is not None:
                return value, "classes"
        value = float(self._matcher(a, b))
        if not 0 <= value <= 1 + 1e-6:
            raise InputError(f"the matcher gave {value} for {a!r} and {b!r}. It must give 0 to 1.")
        return min(value, 1.0), "labels"


def treeplicity(tree: Tree, index: float = DEPTH_INDEX) -> float:
    """How simple a tree is: `index` for a leaf, and less with each arc and level."""
    if not tree.arcs:
        return index
    below = (w * treeplicity(child, DEPTH_FACTOR * index) for w, child in tree.arcs.values())
    return sum(below) / len(tree.arcs)


def _paired(
    a: Mapping[str, Arc], b: Mapping[str, Arc]
) -> Iterator[tuple[str, Arc | None, Arc | None]]:
    names = {folded(name): name for name in b}
    for name, arc in a.items():
        yield name, arc, b.get(names.pop(folded(name), ""))
    for name in names.values():
        yield name, None, b[name]


def _steps(
    path: tuple[str, ...], a: Arc | None, b: Arc | None, worth: float, pair: _Pair
) -> Iterator[Step]:
    """`worth` is what the pair adds to the score. Its parts share that in proportion."""
    scale = worth / pair.similarity if pair.similarity else 0.0
    yield Step(
        path,
        a.tree.label if a else None,
        b.tree.label if b else None,
        a.weight if a else None,
        b.weight if b else None,
        pair.how,
        pair.similarity,
        scale * pair.own,
    )
    for name, first, second, share, below in pair.arcs:
        yield from _steps((*path, name), first, second, scale * share, below)
