"""The Louvain method, on the multi-resolution modularity of Arenas, Fernández and Gómez."""

from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np

from communities.compiled import Array
from communities.coupling import coupling_network
from communities.graph import Graph, by_falling_size
from communities.modularity import move_nodes

_MOST_TRIES = 30
_FINEST_STEP = 1e-4  # as a share of the resistance; closer values differ by chance alone


@dataclass(eq=False)
class CouplingClustering:
    """Clusters the rows of a documents-by-references matrix, as a scikit-learn estimator would.

    `labels_` is -1 for a document that shares nothing.
    """

    n_clusters: int | None = None
    order: int = 2
    neighbours: int | None = None
    random_state: int = 0

    def fit(self, X: Any, y: object = None) -> Self:
        network = coupling_network(X, self.order, self.neighbours)
        self.labels_, self.resistance_ = cluster(network, self.n_clusters, self.random_state)
        return self

    def fit_predict(self, X: Any, y: object = None) -> Array:
        return self.fit(X).labels_

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return asdict(self)

    def set_params(self, **params: Any) -> Self:
        vars(self).update(vars(replace(self, **params)))
        return self


def cluster(graph: Graph, wanted: int | None = None, seed: int = 0) -> tuple[Array, float]:
    """Labels, -1 for nodes without edges, and the resistance that came closest to `wanted`."""
    if wanted is not None and wanted < 1:
        raise ValueError(f"There are to be {wanted} clusters. Ask for 1 or more.")
    labels, resistance = np.full(graph.node_count, -1, np.int32), 0.0
    linked = np.diff(graph.indptr) > 0
    if linked.any():
        numbers = (np.cumsum(linked) - 1).astype(np.int32)
        indptr = graph.indptr[np.append(linked, True)]
        core = Graph(indptr, numbers[graph.indices], graph.weights, graph.loops[linked])
        labels[linked], resistance = _search(core, wanted, seed)
    return labels, resistance


def louvain(graph: Graph, resistance: float = 0.0, seed: int = 0) -> Array:
    """A label for each node, largest cluster first. More resistance gives more clusters."""
    random = np.random.default_rng(seed)
    level = with_resistance(graph, resistance)
    levels = []
    while True:
        labels = move_nodes(level, np.arange(level.node_count), 1.0, random)
        if labels.max(initial=-1) + 1 == level.node_count:
            break
        levels.append((level, labels))
        level = level.merged(labels)
    # On the way back down, nodes may leave the groups that they joined too early.
    for level, groups in reversed(levels):
        labels = move_nodes(level, labels[groups], 1.0, random)
    return by_falling_size(labels)


def with_resistance(graph: Graph, resistance: float) -> Graph:
    """The graph whose ordinary modularity is this one's at that resistance."""
    if resistance < 0 and resistance <= -graph.strengths.mean():
        raise ValueError(
            f"The resistance is {resistance}. Keep it above {-graph.strengths.mean():g}."
        )
    return replace(graph, loops=graph.loops + resistance)


def _search(graph: Graph, wanted: int | None, seed: int) -> tuple[Array, float]:
    """Raise the resistance until there are enough clusters, then bisect."""
    best = louvain(graph, 0.0, seed), 0.0
    if wanted is None:
        return best
    wanted = min(wanted, graph.node_count)
    mean = float(graph.strengths.mean())
    low, high, resistance = -mean, np.inf, 0.0
    counted = _counted(graph, wanted)
    found = closest = len(np.unique(best[0][counted]))
    for _ in range(_MOST_TRIES):
        low, high = (resistance, high) if found < wanted else (low, resistance)
        if found == wanted or high - low < _FINEST_STEP * (mean + abs(low)):
            break
        resistance = max(4 * low, mean) if high == np.inf else (low + high) / 2
        labels = louvain(graph, resistance, seed)
        found = len(np.unique(labels[counted]))
        if abs(found - wanted) < abs(closest - wanted):
            best, closest = (labels, resistance), found
    return best


def _counted(graph: Graph, wanted: int) -> Array:
    """The nodes whose clusters count towards the number wanted.

    With more components than that, the number is out of reach, and chasing it would melt the
    main component into one lump. Components below half a cluster's fair size then come on top.
    """
    components = graph.components()
    sizes = np.bincount(components)
    least = min(sizes.max(), graph.node_count / wanted / 2) if len(sizes) > wanted else 0
    return np.flatnonzero(sizes[components] >= least)
