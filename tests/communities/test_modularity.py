from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from communities.graph import Graph, node_sets
from communities.modularity import modularity, move_nodes
from tests.communities.graph_cases import quick, weighted_networks

resolutions = st.sampled_from([0.5, 1.0, 4.0])


@quick
@given(weighted_networks.filter(nx.number_of_edges), resolutions)
def test_modularity_equals_networkx(network, resolution):
    labels = np.arange(len(network)) % 3
    expected = nx.community.modularity(
        network, node_sets(list(network), labels), resolution=resolution
    )
    graph = Graph.from_networkx(network, weighted=True)
    assert modularity(graph, labels, resolution) == pytest.approx(expected)


@quick
@given(weighted_networks, resolutions, st.integers(1, 14))
def test_moves_only_gain_and_stop_where_no_node_can(network, resolution, groups):
    graph = Graph.from_networkx(network, weighted=True)
    labels, quality = np.arange(len(network)) % groups, -np.inf
    while (reached := modularity(graph, labels, resolution)) > quality + 1e-12:
        labels, quality = move_nodes(graph, labels, resolution, np.random.default_rng(0)), reached
    assert reached == pytest.approx(quality)
    for node in network:
        for label in range(labels.max() + 2):
            moved = labels.copy()
            moved[node] = label
            assert modularity(graph, moved, resolution) <= reached + 1e-9


@pytest.mark.parametrize(("self_weight", "count"), [(-2.9, 2), (0.0, 2), (100.0, 8)])
def test_self_weights_resist_grouping(self_weight, count):
    graph = Graph.from_networkx(nx.disjoint_union(*[nx.complete_graph(4)] * 2), weighted=False)
    graph = replace(graph, loops=graph.loops + self_weight)
    assert move_nodes(graph, np.arange(8), 1.0, np.random.default_rng(0)).max() + 1 == count
