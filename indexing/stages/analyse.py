"""Text is analysed once: each batch becomes a shard, and the shards are then joined."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress, count
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from communities.compiled import Array
from indexing.analyser import WORD, analyser_for, normalise
from indexing.article import Article, Batch, Redirect, Skipped
from indexing.keys import keys_of
from indexing.store.arrays import (
    KeyIndex,
    Part,
    Strings,
    joined,
    packed_index,
    packed_strings,
    ranges,
    read_arrays,
    starts_of,
    write_arrays,
)
from indexing.store.articles import Articles, digests_of, packed_articles, packed_redirects
from indexing.store.vocabulary import Vocabulary, write_vocabulary

SKIPPED = "skipped.json"

Record = TypeVar("Record", Article, Redirect)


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
    unchanged: Array  # the digests of records that were left out, since the store has them
    unchanged_redirects: Array


class Revision(NamedTuple):
    """What an update does to the articles that a store has."""

    base: Path
    gone: list[int]
    gone_redirects: list[int]
    sources: list[int]  # the store's number for each source of the update


def write_shard(folder: Path, batch: Batch, source: int, language: str, base: Path | None) -> None:
    analyser = analyser_for(language)
    records = list(batch())
    (folder / SKIPPED).write_text(json.dumps([one for one in records if isinstance(one, Skipped)]))
    articles, unchanged = _new([one for one in records if isinstance(one, Article)], base)
    redirects, unchanged_redirects = _new(
        [one for one in records if isinstance(one, Redirect)], base
    )
    surfaces, tokens, lengths = tokenise([article.text for article in articles])
    write_arrays(
        folder,
        {
            **packed_articles(articles, analyser),
            **packed_redirects(redirects, analyser),
            "redirect_sources": np.full(len(redirects), source, np.int32),
            "unchanged": unchanged,
            "unchanged_redirects": unchanged_redirects,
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


def _new(records: list[Record], base: Path | None) -> tuple[list[Record], Array]:
    """The records that the base lacks, and the digests of the others."""
    if base is None:
        return records, np.empty(0, np.uint64)
    digests = digests_of(records)
    held = _digests_in(base).find_all(digests) >= 0
    return list(compress(records, ~held)), digests[held]


@lru_cache(maxsize=1)
def _digests_in(base: Path) -> KeyIndex:
    old = Articles(base)
    live = np.append(old.digests[~old.gone], old.redirect_digests[~old.redirect_gone])
    return KeyIndex(*packed_index("", live).values())


def join_vocabulary(folder: Path, shards: Sequence[Path], base: Path | None = None) -> None:
    write_vocabulary(folder, _new_entries(shards), Vocabulary(base) if base else None)


def join_articles(folder: Path, shards: Sequence[Path], revision: Revision | None = None) -> None:
    parts = [revision.base, *shards] if revision else shards
    names = [name for name in read_arrays(parts[0]) if _belongs_to(Articles, name)]
    arrays: dict[str, Any] = {name: joined(parts, name) for name in names}
    for prefix in ("", "redirect_"):
        digests, sources = (
            np.concatenate([np.array(chunk) for chunk in joined(parts, prefix + name)])
            for name in ("digests", "sources")
        )
        old = np.empty(0, bool)
        if revision:
            old = np.array(read_arrays(revision.base)[f"{prefix}gone"])
            old[revision.gone_redirects if prefix else revision.gone] = True
            sources[len(old) :] = np.array(revision.sources, np.int32)[sources[len(old) :]]
        copies = np.ones(len(digests) - len(old), bool)
        copies[np.unique(digests[len(old) :], return_index=True)[1]] = False
        arrays |= {f"{prefix}sources": sources, f"{prefix}gone": np.append(old, copies)}
    ids = [id for part in parts for id in Articles(part).ids]
    write_arrays(folder, arrays | packed_strings("ids", _distinct(ids, arrays["gone"])))


def join_text(folder: Path, shards: Sequence[Path], vocabulary: Path, first: int = 0) -> None:
    """The articles before `first`, which a store holds already, are given no text."""
    surface_ids = Vocabulary(vocabulary).surface_ids
    tokens = (
        surface_ids.find_all(shard.surface_keys).astype(np.int32)[shard.tokens]
        for shard in map(Shard, shards)
    )
    write_arrays(
        folder,
        {
            "texts.utf8": chain([np.empty(0, np.uint8)], joined(shards, "texts.utf8")),
            "texts.starts": chain([np.zeros(first, np.int64)], joined(shards, "texts.starts")),
            "starts": chain([np.zeros(first, np.int64)], joined(shards, "starts")),
            "tokens": chain([np.empty(0, np.int32)], tokens),
        },
    )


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


def _distinct(ids: list[str], gone: Array) -> Iterator[str]:
    """Different articles with one id are all kept: the second becomes "id#2"."""
    taken, uses = set(compress(ids, ~gone)), Counter[str]()
    for given, is_gone in zip(ids, gone.tolist(), strict=True):
        uses[given] += not is_gone
        if is_gone or uses[given] == 1:
            yield given
            continue
        while f"{given}#{uses[given]}" in taken:
            uses[given] += 1
        yield f"{given}#{uses[given]}"
