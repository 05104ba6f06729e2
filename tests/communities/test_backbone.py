import math

from hypothesis import given

from communities.backbone import EDGES_KEPT, backbone
from communities.graph import Graph
from tests.communities.graph_cases import quick, weighted_networks


def nearest(network, node):
    def rank(other):
        ours, theirs = {node, *network[node]}, {other, *network[other]}
        shared = network[node][other]["weight"] * len(ours & theirs)
        return -shared / math.sqrt(len(ours) * len(theirs)), other

    return sorted(set(network[node]) - {node}, key=rank)[:EDGES_KEPT]


@quick
@given(weighted_networks)
def test_each_node_keeps_its_nearest_neighbours(network):
    skeleton = backbone(Graph.from_networkx(network, weighted=True))
    kept = {frozenset(ends) for ends in zip(skeleton.rows, skeleton.indices, strict=True)}
    assert kept == {frozenset((a, b)) for a in network for b in nearest(network, a)}
