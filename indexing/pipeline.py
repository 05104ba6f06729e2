"""A build: sources in, a new generation of the store out."""

from collections.abc import Sequence
from dataclasses import replace as changed
from itertools import chain
from pathlib import Path

from indexing.analyser import analyser_for
from indexing.errors import InputError, StoreError
from indexing.progress import progress
from indexing.reading import origin_of, read
from indexing.runner import Runner, digest, running
from indexing.settings import BuildSettings
from indexing.sources import open_sources
from indexing.sources.stored import stored_sources
from indexing.stages import analyse, index, profile
from indexing.stages.link import write_links
from indexing.stages.names import write_names
from indexing.stages.partition import find_communities
from indexing.store import generations
from indexing.store.folders import sealed_checksums
from indexing.store.manifest import Manifest, NewerStoreError, now
from indexing.store.partition import Partition
from indexing.store.reader import Store
from indexing.store.statistics import write_statistics

Parts = dict[str, list[Path]]  # by role

# An update reads its sources as the build did, unless it is told otherwise.
_REMEMBERED = {"language", "resolution", "segment_words", "text", "category"}


def build(names: Sequence[str], root: Path, settings: BuildSettings, replace: bool = False) -> str:
    """Build the sources with these names (paths or presets), and return the build id."""
    if not names:
        raise InputError("Name at least one source, such as: starter")
    analyser_for(settings.language).term("a")  # an unknown language fails before any work
    root = root.absolute()
    sources = open_sources(names, settings, root)
    fingerprints = [source.fingerprint for source in sources]
    origin = origin_of(names, sources, root)
    build_id = digest(fingerprints, settings.recorded())
    with generations.writing(root):
        last = _last_generation(root, replace)
        if last and not replace:
            _check_same_sources(root, last, origin, fingerprints)
        with running(root, settings) as runner:
            shards, summaries = read(runner, sources, settings.language)
            parts = _index(runner, list(chain(*shards)), settings)
        parent = (last.parent if last.id == build_id else last.id) if last else None
        remembered = settings.model_dump(include=_REMEMBERED)
        publish(root, Manifest(build_id, parent, remembered, summaries, origin), parts)
    return build_id


def recluster(root: Path, settings: BuildSettings) -> str:
    """Build again from the store's own articles, for fresh communities and profiles."""
    generations.current_id(root)  # a missing store is not created
    with generations.writing(root):
        with Store(root) as store:
            last, settings = store.manifest, inherited(settings, store.manifest)
            analyser_for(settings.language).term("a")
            sources = stored_sources(store)
        with running(store.root, settings) as runner:
            shards, summaries = read(runner, list(sources.values()), settings.language)
            parts = _index(runner, list(chain(*shards)), settings)
        manifest = changed(
            last,
            id=digest(last.id, settings.recorded()),
            parent=last.id,
            settings=settings.model_dump(include=_REMEMBERED),
            sources=[
                last.sources[number] | {"articles": summary["articles"]}
                for number, summary in zip(sources, summaries, strict=True)
            ],
            changed=0,
        )
        publish(root, manifest, parts)
    return manifest.id


def inherited(settings: BuildSettings, last: Manifest) -> BuildSettings:
    given = settings.model_fields_set
    return settings.model_copy(
        update={name: value for name, value in last.settings.items() if name not in given}
    )


def by_role(single: Sequence[Path], segments: list[Path], lucene: list[Path]) -> Parts:
    """The role of a single part is the kind in its folder's name, <kind>-<hash>."""
    parts = {part.name.partition("-")[0]: [part] for part in single}
    return parts | {"segments": segments, "lucene": lucene}


def publish(root: Path, manifest: Manifest, parts: Parts) -> None:
    names = {role: [part.name for part in group] for role, group in parts.items()}
    checksums = {part.name: sealed_checksums(part) for part in chain(*parts.values())}
    generations.publish(root, changed(manifest, created=now(), parts=names, checksums=checksums))


def _check_same_sources(root: Path, last: Manifest, origin: str, fingerprints: list[str]) -> None:
    """The same files may have changed, or the same content may have moved."""
    if last.origin != origin and [source["fingerprint"] for source in last.sources] != fingerprints:
        held = ", ".join(source["name"] for source in last.sources)
        raise InputError(
            f"The store {root} was built or updated from other sources ({held}). "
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


def _index(runner: Runner, shards: list[Path], settings: BuildSettings) -> Parts:
    language = settings.language
    with progress("Linking articles"):
        vocabulary = runner.run("vocabulary", analyse.join_vocabulary, shards)
        articles = runner.run("articles", analyse.join_articles, shards)
        text = runner.run("text", analyse.join_text, shards, vocabulary)
        links = runner.run("links", write_links, articles, text, vocabulary, language)
    with progress("Finding communities"):
        partition = runner.run("partition", find_communities, links, articles, settings.resolution)
    layout = Partition(partition)
    inputs = partition, text, vocabulary
    with progress("Indexing and profiling"):
        segment_tasks = [
            runner.submit("segment", index.build_segment, first, end, *inputs)
            for first, end in index.segment_ranges(layout.words, 0, settings.segment_words)
        ]
        lucene_tasks = [
            runner.submit("lucene", index.build_lucene, community, *inputs)
            for community in range(len(layout.names))
        ]
        segments = [task.result() for task in segment_tasks]
        statistics = runner.run(
            "statistics", write_statistics, segments, vocabulary, articles, partition, language
        )
        corpus = vocabulary, articles, text, links, statistics
        names = runner.run("names", write_names, articles)
        profiles = runner.run("profiles", profile.write_profiles, names, *corpus)
        senses = runner.run("senses", profile.write_senses, profiles, *corpus)
        lucene = [task.result() for task in lucene_tasks]
    single = vocabulary, articles, partition, statistics, names, profiles, senses
    return by_role(single, segments, lucene)
