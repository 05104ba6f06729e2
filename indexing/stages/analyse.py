"""Text is analysed once: each batch becomes a shard, and the shards are then joined."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from pathlib import Path

import numpy as np

from communities.compiled import Array
from indexing.analyser import WORD, analyser_for, normalise
from indexing.article import Article, Batch
from indexing.keys import keys_of
from indexing.store.arrays import (
    Part,
    Strings,
    joined,
    packed_strings,
    ranges,
    read_arrays,
    starts_of,
    write_arrays,
)
from indexing.store.articles import Articles, packed_articles
from indexing.store.vocabulary import Vocabulary, write_vocabulary

SKIPPED = "skipped.json"


class Text(Part):
    """The articles' text, which a build needs until Lucene and the position table hold it."""

    texts: Strings
    starts: Array
    tokens: Array  # surface ids


class Shard(Text, Articles):
    """One batch, with surface ids of its own."""

    surfaces: Strings
    surface_keys: Array
    terms: Strings  # of each surface


def write_shard(folder: Path, batch: Batch, source: int, language: str) -> None:
    analyser = analyser_for(language)
    records = list(batch())
    articles = [record for record in records if isinstance(record, Article)]
    skipped = [record for record in records if not isinstance(record, Article)]
    (folder / SKIPPED).write_text(json.dumps(skipped))

    surfaces, tokens, lengths = tokenise([article.text for article in articles])
    write_arrays(
        folder,
        {
            **packed_articles(articles, analyser),
            "lengths": lengths,
            "sources": np.full(len(articles), source, np.int32),
            **packed_strings("texts", (article.text for article in articles)),
            "starts": starts_of(lengths),
            "tokens": tokens,
            **packed_strings("surfaces", surfaces),
            "surface_keys": keys_of(surfaces),
            **packed_strings("terms", map(analyser.term, surfaces)),
        },
    )


def tokenise(texts: Sequence[str]) -> tuple[list[str], Array, Array]:
    """The distinct words, all the texts' words as indexes into those, and each text's length.

    No word spans a space, so the slow pattern runs only once on each distinct stretch between two.
    """
    split = [normalise(text).split() for text in texts]
    stretches, stretch_at = _numbered(chain.from_iterable(split))
    inside = list(map(WORD.findall, stretches))
    surfaces, word_at = _numbered(chain.from_iterable(inside))
    firsts = starts_of([len(row) for row in inside])
    sizes = np.diff(firsts)[stretch_at]
    lengths = np.diff(starts_of(sizes)[starts_of([len(row) for row in split])])
    return surfaces, word_at[ranges(firsts[stretch_at], sizes)], lengths.astype(np.int32)


def _numbered(items: Iterable[str]) -> tuple[list[str], Array]:
    numbers: dict[str, int] = defaultdict(count().__next__)
    found = np.fromiter(map(numbers.__getitem__, items), np.int32)
    return list(numbers), found


def join_vocabulary(folder: Path, shards: Sequence[Path]) -> None:
    write_vocabulary(folder, _new_entries(shards))


def join_articles(folder: Path, shards: Sequence[Path]) -> None:
    names = [name for name in read_arrays(shards[0]) if _belongs_to(Articles, name)]
    digests = np.concatenate(list(joined(shards, "digests")))
    repeated = np.ones(len(digests), bool)
    repeated[np.unique(digests, return_index=True)[1]] = False
    ids = chain.from_iterable(Shard(shard).ids for shard in shards)
    write_arrays(
        folder,
        {
            **{name: joined(shards, name) for name in names},
            **packed_strings("ids", _distinct(list(ids), repeated)),
            "repeated": repeated,
        },
    )


def join_text(folder: Path, shards: Sequence[Path], vocabulary: Path) -> None:
    surface_ids = Vocabulary(vocabulary).surface_ids
    tokens = (
        surface_ids.find_all(shard.surface_keys).astype(np.int32)[shard.tokens]
        for shard in map(Shard, shards)
    )
    copied = {name: joined(shards, name) for name in ("texts.utf8", "texts.starts", "starts")}
    write_arrays(folder, {**copied, "tokens": tokens})


def _belongs_to(part: type[Part], array_name: str) -> bool:
    return array_name.partition(".")[0] in part.__annotations__


def _new_entries(shards: Sequence[Path]) -> Iterator[tuple[str, str]]:
    seen: set[int] = set()
    for shard in map(Shard, shards):
        keys = shard.surface_keys.tolist()
        yield from (
            (shard.surfaces[at], shard.terms[at]) for at, key in enumerate(keys) if key not in seen
        )
        seen.update(keys)


def _distinct(ids: list[str], repeated: Array) -> Iterator[str]:
    """Different articles with one id are all kept: the second becomes "id#2"."""
    taken, uses = set(ids), Counter[str]()
    for given, is_copy in zip(ids, repeated.tolist(), strict=True):
        uses[given] += not is_copy
        if is_copy or uses[given] == 1:
            yield given
            continue
        while f"{given}#{uses[given]}" in taken:
            uses[given] += 1
        yield f"{given}#{uses[given]}"
