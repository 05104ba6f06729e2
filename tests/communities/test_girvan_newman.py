from itertools import islice

import networkx as nx
import pytest
from hypothesis import given

from communities import girvan_newman
from tests.communities.graph_cases import networks, quick


def busiest_edges(network):
    betweenness = nx.edge_betweenness_centrality(network)
    top = max(betweenness.values())
    return [tuple(sorted(edge)) for edge, value in betweenness.items() if value > top * (1 - 1e-9)]


@quick
@given(networks())
def test_every_level_equals_networkx_given_the_same_rule_for_ties(network):
    expected = nx.community.girvan_newman(network, lambda rest: min(busiest_edges(rest)))
    assert list(girvan_newman(network)) == list(expected)


def test_the_karate_club_splits_as_in_networkx():
    club = nx.karate_club_graph()
    expected = nx.community.girvan_newman(club)
    assert list(islice(girvan_newman(club), 4)) == list(islice(expected, 4))
    assert club.number_of_edges() == 78


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph])
def test_any_hashable_is_a_node(kind):
    network = kind([("a", (1, 2)), ((1, 2), 3.5), (3.5, (1, 2)), (3.5, frozenset())])
    assert next(girvan_newman(network)) == ({"a", (1, 2)}, {3.5, frozenset()})


@pytest.mark.parametrize("network", [nx.Graph(), nx.empty_graph(2), nx.Graph([(0, 0)])])
def test_nothing_to_cut(network):
    assert list(girvan_newman(network)) == list(nx.community.girvan_newman(network))
