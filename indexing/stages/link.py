"""The anchor graph: a node for each article, which all its names share, and an edge for each link.

A target that is no article is a node too if several articles link to it, since that relates them.
"""

from pathlib import Path

import numpy as np

from communities.compiled import Array, kernel
from indexing.stages.analyse import Text
from indexing.stages.mentions import find_mentions
from indexing.store.arrays import Part, owners_of, write_arrays
from indexing.store.articles import Articles
from indexing.store.vocabulary import Vocabulary

_MAX_CANDIDATES = 64  # of the articles that share a name, so that the work stays linear


class Links(Part):
    sources: Array
    targets: Array  # numbers past the last article stand for targets outside the corpus


def write_links(folder: Path, articles_part: Path, text_part: Path, vocabulary_part: Path) -> None:
    articles = Articles(articles_part)
    sources = owners_of(articles.link_starts)
    targets = resolve(articles, articles.name_keys, sources, articles.link_targets)
    outside = np.flatnonzero(targets < 0)
    _, node, uses = np.unique(
        articles.link_targets[outside], return_inverse=True, return_counts=True
    )
    shared = uses > 1
    targets[outside] = np.where(shared, len(articles.ids) + np.cumsum(shared) - 1, -1)[node]

    unlinked = np.flatnonzero(~np.isin(articles.sources, articles.sources[sources]))
    mentioning, phrases = find_mentions(
        unlinked, articles, Text(text_part), Vocabulary(vocabulary_part)
    )
    mentioned = resolve(articles, articles.name_phrases, mentioning, phrases)
    sources, targets = np.append(sources, mentioning), np.append(targets, mentioned)
    kept = (targets >= 0) & (targets != sources) & ~articles.repeated[sources]
    write_arrays(folder, {"sources": sources[kept], "targets": targets[kept]})


def resolve(articles: Articles, names: Array, askers: Array, wanted: Array) -> Array:
    """The article that each asking article means by the name it wants, or -1."""
    owners = owners_of(articles.name_starts)
    order = np.lexsort((articles.name_kinds, names))
    order = order[~articles.repeated[owners[order]]]
    return _best_candidates(
        names[order],
        articles.name_kinds[order],
        owners[order],
        askers,
        names[order].searchsorted(wanted),
        np.array(wanted),
        articles.sources,
        articles.category_starts,
        articles.category_keys,
    )


@kernel
def _best_candidates(
    names: Array,
    kinds: Array,
    owners: Array,
    askers: Array,
    firsts: Array,
    wanted: Array,
    sources: Array,
    category_starts: Array,
    categories: Array,
) -> Array:
    """Among names of the best kind: most shared categories, then same source, then first."""
    chosen = np.full(len(wanted), -1, np.int32)
    for link in range(len(wanted)):
        asker, first, best = askers[link], firsts[link], -1
        for at in range(first, min(first + _MAX_CANDIDATES, len(names))):
            if names[at] != wanted[link] or kinds[at] != kinds[first]:
                break
            owner = owners[at]
            merit = int(sources[owner] == sources[asker])
            for ours in range(category_starts[asker], category_starts[asker + 1]):
                for theirs in range(category_starts[owner], category_starts[owner + 1]):
                    merit += 2 * (categories[ours] == categories[theirs])
            if merit > best:
                best, chosen[link] = merit, owner
    return chosen
