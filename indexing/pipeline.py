"""A build: sources in, a new generation of the store out."""

import json
import pickle
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from xxhash import xxh3_64_hexdigest

from indexing.analyser import analyser_for
from indexing.article import Source
from indexing.errors import InputError, StoreError
from indexing.progress import note, progress
from indexing.runner import Runner, digest, running
from indexing.settings import BuildSettings
from indexing.sources import open_sources
from indexing.stages import analyse, index, profile
from indexing.stages.link import write_links
from indexing.stages.names import write_names
from indexing.stages.partition import find_communities
from indexing.store import generations
from indexing.store.folders import sealed_checksums
from indexing.store.manifest import Manifest, NewerStoreError
from indexing.store.partition import Partition
from indexing.store.statistics import write_statistics

_PLACES_SHOWN = 5


def build(names: Sequence[str], root: Path, settings: BuildSettings, replace: bool = False) -> str:
    """Build the sources with these names (paths or presets), and return the build id."""
    if not names:
        raise InputError("Name at least one source, such as: starter")
    analyser_for(settings.language).term("a")  # an unknown language fails before any work
    root = root.absolute()
    sources = open_sources(names)
    fingerprints = [source.fingerprint for source in sources]
    origin = digest(sorted(_origin(name, fingerprints) for name in names))
    build_id = digest(fingerprints, settings.recorded())
    with generations.writing(root):
        last = _last_generation(root, replace)
        if last and not replace:
            _check_same_sources(root, last, origin, fingerprints)
        with running(root, settings) as runner:
            shards, summaries = _read(runner, sources, settings.language)
            parts = _index(runner, shards, settings)
        manifest = Manifest(
            id=build_id,
            parent=(last.parent if last.id == build_id else last.id) if last else None,
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            settings=settings.recorded(),
            sources=summaries,
            origin=origin,
            parts={role: [part.name for part in group] for role, group in parts.items()},
            checksums={
                part.name: sealed_checksums(part) for group in parts.values() for part in group
            },
        )
        generations.publish(root, manifest)
    return build_id


def _origin(name: str, fingerprints: list[str]) -> str:
    if name == "-":
        return digest(fingerprints)
    return str(Path(name).resolve()) if Path(name).exists() else name


def _check_same_sources(root: Path, last: Manifest, origin: str, fingerprints: list[str]) -> None:
    """The same files may have changed, or the same content may have moved."""
    if last.origin != origin and [source["fingerprint"] for source in last.sources] != fingerprints:
        held = ", ".join(source["name"] for source in last.sources)
        raise InputError(
            f"The store {root} was built from other sources ({held}). "
            "Add --replace to build over it, or name another with --store."
        )


def _last_generation(root: Path, replace: bool) -> Manifest | None:
    if not generations.exists(root):
        return None
    try:
        return generations.manifest_of(root, generations.current_id(root))
    except StoreError as error:
        if replace and not isinstance(error, NewerStoreError):
            return None
        raise


def _read(
    runner: Runner, sources: Sequence[Source], language: str
) -> tuple[list[Path], list[dict[str, Any]]]:
    shards: list[Path] = []
    summaries = []
    for number, source in enumerate(sources):
        with progress(f"Reading {source.name}"):
            own = list(
                runner.in_order(
                    runner.submit(
                        "shard",
                        analyse.write_shard,
                        batch,
                        number,
                        language,
                        # The batch counts too, since a file may change while it is read.
                        key=[
                            source.fingerprint,
                            xxh3_64_hexdigest(pickle.dumps(batch)),
                            number,
                            language,
                        ],
                    )
                    for batch in source.batches()
                )
            )
        summaries.append(_summarise(source, own))
        shards += own
    return shards, summaries


def _summarise(source: Source, shards: Sequence[Path]) -> dict[str, Any]:
    skipped = Counter[str]()
    places: dict[str, list[str]] = {}
    for shard in shards:
        for place, reason in json.loads((shard / analyse.SKIPPED).read_text()):
            skipped[reason] += 1
            if skipped[reason] <= _PLACES_SHOWN:
                places.setdefault(reason, []).append(place)
    for reason, count in skipped.items():
        more = "; ..." if count > _PLACES_SHOWN else ""
        note(f"Skipped {count:,} ({reason}): {'; '.join(places[reason])}{more}")
    lengths = [analyse.Shard(shard).lengths.copy() for shard in shards]
    if not any(row.any() for row in lengths):
        raise InputError(f"{source.name} gave no articles with any words in them.")
    return {
        "name": source.name,
        "fingerprint": source.fingerprint,
        "articles": sum(map(len, lengths)),
        "skipped": skipped.total(),
    }


def _index(runner: Runner, shards: list[Path], settings: BuildSettings) -> dict[str, list[Path]]:
    with progress("Linking articles"):
        vocabulary = runner.run("vocabulary", analyse.join_vocabulary, shards)
        articles = runner.run("articles", analyse.join_articles, shards)
        text = runner.run("text", analyse.join_text, shards, vocabulary)
        links = runner.run("links", write_links, articles, text, vocabulary)
    with progress("Finding communities"):
        partition = runner.run("partition", find_communities, links, articles, settings.resolution)
    layout = Partition(partition)
    inputs = partition, text, vocabulary
    with progress("Indexing and profiling"):
        segment_tasks = [
            runner.submit("segment", index.build_segment, first, end, *inputs)
            for first, end in index.segment_ranges(layout, settings.segment_words)
        ]
        lucene_tasks = [
            runner.submit("lucene", index.build_lucene, community, *inputs)
            for community in range(len(layout.names))
        ]
        segments = [task.result() for task in segment_tasks]
        statistics = runner.run(
            "statistics",
            write_statistics,
            segments,
            vocabulary,
            articles,
            partition,
            settings.language,
        )
        corpus = vocabulary, articles, text, links, statistics
        names = runner.run("names", write_names, articles)
        profiles = runner.run("profiles", profile.write_profiles, names, *corpus)
        senses = runner.run("senses", profile.write_senses, profiles, *corpus)
        lucene = [task.result() for task in lucene_tasks]
    return {
        "vocabulary": [vocabulary],
        "articles": [articles],
        "partition": [partition],
        "statistics": [statistics],
        "names": [names],
        "profiles": [profiles],
        "senses": [senses],
        "segments": segments,
        "lucene": lucene,
    }
