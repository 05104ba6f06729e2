"""From checked requests to the arguments of the tasks, naming the field at fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from indexing.errors import InputError
from indexing.formats.ontology import Entity
from indexing.formats.trees import Tree, parse_tree, parse_trees
from relatedness.api import Relatedness
from relatedness.matchers import named
from relatedness.service import task_models as models
from relatedness.service.problems import Fault, Refusal
from relatedness.tasks.trees import LABEL_MATCHERS, TreeSimilarity


def entities(given: list[models.EntityFields]) -> list[Entity]:
    def frozen(value: Any) -> Any:
        return tuple(value) if isinstance(value, list) else value

    return [Entity(**{name: frozen(value) for name, value in one.items()}) for one in given]


def similarity(r: Relatedness, q: models.TreesQuery | models.OffersQuery) -> TreeSimilarity:
    if q.context and q.matcher not in ("score", "default"):
        raise Refusal(Fault("context", f"{q.matcher!r} takes none. Use the matcher 'score'."))
    matcher = LABEL_MATCHERS.get(q.matcher) or named(q.matcher, r, q.context)
    taxonomy = None if q.taxonomy is None else tree(q.taxonomy, "taxonomy")
    with _blaming("taxonomy"):
        return TreeSimilarity(matcher, q.arc_function, taxonomy, q.encode, q.strict)


def tree(data: dict[str, Any], field: str) -> Tree:
    with _blaming(field):
        parsed = parse_tree(data, taxonomy=field == "taxonomy")
        _size(parsed)
        return parsed


def check_offers(offers: list[dict[str, Any]]) -> None:
    if (nodes := sum(_size(one) for _, one in parse_trees(offers))) > models.MAX_OFFER_NODES:
        raise InputError(f"They have {nodes:,} nodes; the limit is {models.MAX_OFFER_NODES:,}.")


def _size(tree: Tree, path: int = 0) -> int:
    """The number of nodes, if the tree is within the limits."""
    if path > models.MAX_PATH_CHARACTERS:
        raise InputError(
            f"The arcs of one path have over {models.MAX_PATH_CHARACTERS} characters. Shorten them."
        )
    nodes = 1 + sum(_size(arc.tree, path + len(name)) for name, arc in tree.arcs.items())
    if nodes > models.MAX_TREE_NODES:
        raise InputError(f"A tree has over {models.MAX_TREE_NODES:,} nodes. Use the command line.")
    return nodes


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise Refusal(Fault(field, str(error))) from None
