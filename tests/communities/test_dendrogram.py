import networkx as nx
import numpy as np

from communities.dendrogram import best_cut
from communities.graph import Graph, node_sets


def cut(network, resolution=1.0):
    graph = Graph.from_networkx(network, weighted=False)
    labels = best_cut(graph, resolution, np.random.default_rng(0))
    return sorted(map(sorted, node_sets(list(network), labels)))


def test_the_cut_alone_finds_a_bridge_that_the_backbone_keeps():
    assert cut(nx.barbell_graph(6, 2)) == [list(range(7)), list(range(7, 14))]


def test_branches_are_cut_at_different_depths():
    clique, *arcs = cut(nx.disjoint_union(nx.complete_graph(6), nx.path_graph(64)))
    assert clique == list(range(6))
    assert 4 <= len(arcs) <= 12


def test_a_higher_resolution_cuts_deeper():
    assert len(cut(nx.path_graph(200), 8.0)) > len(cut(nx.path_graph(200), 0.5)) > 1
