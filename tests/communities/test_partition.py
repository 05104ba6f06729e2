import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from communities.graph import Graph
from communities.partition import partition
from tests.communities.graph_cases import networks, quick


def labels_of(network, smallest, largest, resolution=1.0):
    graph = Graph.from_networkx(network, weighted=False)
    return partition(graph, resolution=resolution, smallest=smallest, largest=largest)


def cliques(*sizes, bridges=()):
    network = nx.disjoint_union_all(map(nx.complete_graph, sizes))
    network.add_edges_from(bridges)
    return network


@quick
@given(networks(most_nodes=30), st.integers(1, 8), st.integers(1, 12))
def test_sizes_fall_and_stay_under_the_cap(network, smallest, largest):
    labels = labels_of(network, smallest, largest)
    sizes = np.bincount(labels).tolist()
    assert (labels.dtype, len(labels)) == (np.int32, len(network))
    assert sizes == sorted(sizes, reverse=True)
    assert 1 <= sizes[-1] <= sizes[0] <= largest


def test_two_cliques_stay_apart():
    labels = labels_of(cliques(4, 4, bridges=[(3, 4)]), 2, 100)
    assert len(set(labels[:4])) == len(set(labels[4:])) == 1
    assert labels[0] != labels[4]


def test_a_large_community_is_split_along_its_seams():
    labels = labels_of(nx.ring_of_cliques(6, 5), 1, 5, resolution=0.01).reshape(6, 5)
    assert (labels == labels[:, :1]).all()


@pytest.mark.parametrize(("largest", "host"), [(20, 0), (10, 8)])
def test_a_crumb_joins_the_most_linked_community_with_room(largest, host):
    network = cliques(8, 6, 4, bridges=[(14, 0), (15, 1), (16, 8)])
    assert labels_of(network, 1, largest).max() == 2
    labels = labels_of(network, 5, largest)
    assert set(labels[14:]) == {labels[host]}


def test_crumbs_without_links_are_pooled_whole():
    labels = labels_of(cliques(5, *[2] * 5), 3, 5)
    assert np.bincount(labels).tolist() == [5, 4, 4, 2]
    assert (labels[5::2] == labels[6::2]).all()


@pytest.mark.parametrize("network", [nx.star_graph(299), nx.complete_graph(60)])
def test_graphs_without_seams_are_still_capped(network):
    sizes = np.bincount(labels_of(network, 5, 20))
    assert 5 <= sizes.min() <= sizes.max() <= 20


def test_an_empty_graph():
    assert labels_of(nx.Graph(), 2, 10).tolist() == []
