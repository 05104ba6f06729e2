import networkx as nx
import numpy as np
import pytest
from hypothesis import given

from communities.graph import Graph, by_falling_size, node_sets
from tests.communities.graph_cases import networks, quick, weighted_networks


def dense(graph):
    matrix = np.diag(graph.loops)
    matrix[graph.rows, graph.indices] += graph.weights
    return matrix


def test_repeated_and_reversed_edges_become_one():
    graph = Graph.from_edges(4, [0, 1, 0, 2, 2, 2], [1, 0, 1, 1, 2, 2])
    assert graph.indptr.tolist() == [0, 1, 3, 4, 4]
    assert graph.indices.tolist() == [1, 0, 2, 1]
    assert graph.weights.tolist() == [1, 1, 1, 1]
    assert graph.loops.tolist() == [0, 0, 2, 0]


def test_given_weights_add_up_and_a_weightless_edge_is_none():
    graph = Graph.from_edges(3, [0, 1, 1], [1, 0, 2], [2, 0.5, 0])
    assert (graph.indices.tolist(), graph.weights.tolist()) == ([1, 0], [2.5, 2.5])


@pytest.mark.parametrize("weight", [-1.0, np.nan, np.inf])
def test_a_bad_weight_is_quoted(weight):
    with pytest.raises(ValueError, match=f"weighs {weight}"):
        Graph.from_edges(2, [0], [1], [weight])


@pytest.mark.parametrize("node", [-1, 2])
def test_an_edge_to_no_node_is_refused(node):
    with pytest.raises(ValueError, match="index"):
        Graph.from_edges(2, [0], [node])


@quick
@given(networks())
def test_components_equal_networkx(network):
    labels = Graph.from_networkx(network, weighted=False).components()
    assert node_sets(list(network), labels) == list(nx.connected_components(network))


@quick
@given(weighted_networks)
def test_merging_sums_the_blocks_of_the_matrix(network):
    graph = Graph.from_networkx(network, weighted=True)
    labels = np.arange(len(network)) % 3
    members = np.eye(labels.max() + 1)[labels]
    assert dense(graph.merged(labels)) == pytest.approx(members.T @ dense(graph) @ members)


@quick
@given(weighted_networks)
def test_within_drops_crossing_edges_and_keeps_strengths(network):
    inner = Graph.from_networkx(network, weighted=True).within(np.arange(len(network)) % 2)
    assert len(inner.indices) == 2 * sum(a != b and a % 2 == b % 2 for a, b in network.edges)
    assert inner.strengths == pytest.approx([d for _, d in network.degree(weight="weight")])


def test_labels_are_renumbered_by_falling_size():
    assert by_falling_size(np.array([7, 2, 9, 9, 9, 7])).tolist() == [1, 2, 0, 0, 0, 1]
