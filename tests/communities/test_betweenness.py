import networkx as nx
import numpy as np
import pytest
from hypothesis import given

from communities.betweenness import path_flow
from communities.graph import Graph
from tests.communities.graph_cases import networks, quick


@pytest.mark.parametrize("reach", [0, 10**9], ids=["one batch", "in threads"])
@quick
@given(networks())
def test_flow_from_all_nodes_is_edge_betweenness(reach, network):
    graph = Graph.from_networkx(network, weighted=False)
    expected = nx.edge_betweenness_centrality(network, normalized=False)
    edges = np.sort([graph.rows, graph.indices], axis=0).T.tolist()
    flow = path_flow(graph, np.arange(len(network)), reach)
    assert flow == pytest.approx([expected[a, b] for a, b in edges])


def test_flow_from_one_node_runs_away_from_it():
    path = Graph.from_edges(4, [0, 1, 2], [1, 2, 3])
    assert path_flow(path, np.array([0]), 6).tolist() == [3, 0, 2, 0, 1, 0]
