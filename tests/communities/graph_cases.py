"""Small graphs of every awkward kind, for property tests."""

import networkx as nx
from hypothesis import settings
from hypothesis import strategies as st

quick = settings(max_examples=80, derandomize=True, deadline=None)


@st.composite
def networks(draw, weights=st.just(1), most_nodes=14):  # noqa: B008
    """Nodes 0..n-1, with self-loops, isolated nodes and several components."""
    network = nx.empty_graph(draw(st.integers(1, most_nodes)))
    node = st.sampled_from(list(network))
    count = draw(st.integers(0, 3 * len(network)))
    edges = st.lists(st.tuples(node, node, weights), min_size=count, max_size=count)
    network.add_weighted_edges_from(draw(edges))
    return network


weighted_networks = networks(st.sampled_from([0.1, 1, 2, 7.5]))
