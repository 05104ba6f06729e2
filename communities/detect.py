"""Communities of a graph of any size: a Girvan-Newman cut, then moves that mend it."""

from typing import Any

import numpy as np

from communities.compiled import Array
from communities.dendrogram import best_cut
from communities.graph import Graph, by_falling_size, node_sets
from communities.modularity import move_nodes


def detect(G: Any, resolution: float = 1.0, seed: int = 0) -> list[set[Any]]:
    """The communities of a networkx graph, largest first; a higher resolution gives smaller ones.

    An edge's `weight` counts, if it has one. Directions are ignored.

    >>> import networkx as nx
    >>> sorted(map(sorted, detect(nx.barbell_graph(4, 0))))
    [[0, 1, 2, 3], [4, 5, 6, 7]]
    """
    graph = Graph.from_networkx(G, weighted=True)
    return node_sets(list(G), detect_labels(graph, resolution, seed))


def detect_labels(graph: Graph, resolution: float = 1.0, seed: int = 0) -> Array:
    """Each node's community, numbered from 0 by falling size. Every community is connected."""
    if not 0 < resolution < np.inf:
        raise ValueError(f"The resolution is {resolution!r}. Use a number above 0, such as 1.")
    if not len(graph.indices):
        return np.arange(graph.node_count, dtype=np.int32)
    random = np.random.default_rng(seed)
    labels = mend(graph, best_cut(graph, resolution, random), resolution, random)
    return by_falling_size(graph.within(labels).components())


def mend(graph: Graph, labels: Array, resolution: float, random: np.random.Generator) -> Array:
    """Move single nodes, then whole communities, then single nodes again."""
    labels = move_nodes(graph, labels, resolution, random)
    labels = graph.within(labels).components()
    coarse = graph.merged(labels)
    if coarse.node_count == graph.node_count:
        return labels
    joined = mend(coarse, np.arange(coarse.node_count), resolution, random)
    return move_nodes(graph, joined[labels], resolution, random)
