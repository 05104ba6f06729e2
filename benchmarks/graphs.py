"""Exact Girvan-Newman and `detect`, beside igraph."""

import json
import lzma
import random
import resource
from functools import partial

import igraph
import networkx as nx
import numpy as np
from sklearn.metrics import adjusted_mutual_info_score, normalized_mutual_info_score

from benchmarks.harness import data_folder, table, timed
from communities import detect, girvan_newman
from communities.dendrogram import best_cut
from communities.detect import detect_labels, mend
from communities.graph import Graph
from communities.modularity import modularity, move_nodes

SEEDS = range(5)


def main():
    data = data_folder()
    detect(nx.karate_club_graph())  # compile before timing
    exact()
    scalable(*wikispeedia(data))
    large()


def exact():
    network = nx.planted_partition_graph(12, 50, 0.15, 0.004, seed=1)
    ours, _ = timed(lambda: list(girvan_newman(network)))
    theirs, _ = timed(igraph.Graph.from_networkx(network).community_edge_betweenness)
    table(
        f"Exact Girvan-Newman, {len(network)} nodes and {network.number_of_edges():,} edges",
        ["Method", "Seconds", "Speed against igraph"],
        [["girvan_newman", ours, theirs / ours], ["igraph", theirs, 1.0]],
    )


def scalable(graph, categories):
    peer = as_igraph(graph)
    alone = np.arange(graph.node_count)
    rng = np.random.default_rng
    methods = {
        "Leiden (igraph)": partial(leiden, peer),
        "detect": partial(detect_labels, graph),
        "the cut alone": lambda resolution, seed: best_cut(graph, resolution, rng(seed)),
        "node moves alone": lambda resolution, seed: move_nodes(
            graph, alone, resolution, rng(seed)
        ),
        "all moves, no cut": lambda resolution, seed: mend(graph, alone, resolution, rng(seed)),
    }
    for resolution in (1.0, 4.0):
        means = {
            name: np.mean([measure(graph, categories, method, resolution, s) for s in SEEDS], 0)
            for name, method in methods.items()
        }
        peer_quality, peer_seconds, *_ = means["Leiden (igraph)"]
        table(
            f"Wikispeedia's links at resolution {resolution:g}, mean of {len(SEEDS)} seeds",
            ["Method", "Modularity", "Of Leiden's", "Seconds", "Of Leiden's", "AMI", "Communities"],
            [
                [
                    name,
                    quality,
                    f"{quality / peer_quality:.1%}",
                    seconds,
                    seconds / peer_seconds,
                    ami,
                    round(count),
                ]
                for name, (quality, seconds, ami, count) in means.items()
            ],
        )


def large(node_count=1_000_000, edge_count=10_000_000, size=1000, mixing=0.3):
    rng = np.random.default_rng(0)
    sources = rng.integers(node_count, size=edge_count)
    near = sources // size * size + rng.integers(size, size=edge_count)
    targets = np.where(
        rng.random(edge_count) < mixing, rng.integers(node_count, size=edge_count), near
    )
    shuffled = rng.permutation(node_count)  # or neighbours would sit together in memory
    graph = Graph.from_edges(node_count, shuffled[sources], shuffled[targets])
    planted = np.argsort(shuffled) // size
    runs = {"detect": timed(partial(detect_labels, graph))}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    runs["Leiden (igraph), 2 iterations"] = timed(partial(leiden, as_igraph(graph), 1.0, 0, 2))
    table(
        f"Planted communities, {node_count:,} nodes and {len(graph.indices) // 2:,} edges, "
        f"{peak:.1f} GB for detect",
        ["Method", "Seconds", "Modularity", "NMI"],
        [
            [
                name,
                seconds,
                modularity(graph, labels),
                normalized_mutual_info_score(planted, labels),
            ]
            for name, (seconds, labels) in runs.items()
        ],
    )


def measure(graph, categories, method, resolution, seed):
    seconds, labels = timed(lambda: method(resolution, seed))
    known = categories != ""
    ami = adjusted_mutual_info_score(categories[known], labels[known])
    return modularity(graph, labels, resolution), seconds, ami, len(set(labels))


def leiden(peer, resolution, seed, iterations=-1):
    """By default, run until nothing changes."""
    random.seed(seed)
    found = peer.community_leiden("modularity", resolution=resolution, n_iterations=iterations)
    return np.array(found.membership)


def as_igraph(graph):
    edges = np.column_stack([graph.rows, graph.indices])
    return igraph.Graph(graph.node_count, edges[graph.rows < graph.indices])


def wikispeedia(data):
    """The graph of links, and each article's first category."""
    with lzma.open(data / "corpora" / "wikispeedia.jsonl.xz", "rt", encoding="utf-8") as lines:
        articles = [json.loads(line) for line in lines]
    number = {article["title"]: index for index, article in enumerate(articles)}
    links = [
        (source, number[target])
        for source, article in enumerate(articles)
        for target in article["links"]
        if number.get(target, source) != source
    ]
    categories = [next(iter(article["categories"]), "") for article in articles]
    return Graph.from_edges(len(articles), *zip(*links, strict=True)), np.array(categories)


if __name__ == "__main__":
    main()
