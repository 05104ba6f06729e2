"""An update: add, replace and remove articles, and share the rest with the last generation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace as changed
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from communities.compiled import Array
from indexing.errors import InputError
from indexing.pipeline import Parts, inherited, publish
from indexing.progress import progress
from indexing.reading import origin_of, read
from indexing.runner import Runner, digest, running
from indexing.settings import BuildSettings
from indexing.sources import open_sources
from indexing.stages import analyse, index, profile
from indexing.stages.analyse import Revision, Shard
from indexing.stages.names import write_names
from indexing.stages.place import place_articles
from indexing.store import generations
from indexing.store.arrays import joined
from indexing.store.partition import Partition
from indexing.store.reader import Store
from indexing.store.statistics import write_statistics


class Update(NamedTuple):
    build_id: str
    added: int
    replaced: int
    removed: int
    unchanged: int


def update(
    names: Sequence[str],
    root: Path,
    settings: BuildSettings,
    delete: Sequence[str] = (),
    sync: bool = False,
    force: bool = False,
) -> Update:
    if not names and (sync or not delete):
        raise InputError("Name a source to update from, or an article to --delete.")
    generations.current_id(root)  # a missing store is not created
    with generations.writing(root), Store(root) as store:
        last = store.manifest
        settings = inherited(settings, last)
        if settings.language != store.analyser.language:
            raise InputError(
                f"The store's language is {store.analyser.language!r}, not {settings.language!r}. "
                "To change it, run build --recluster --language."
            )
        sources = open_sources(names, settings, store.root) if names else []
        with running(store.root, settings) as runner:
            shards, summaries = read(runner, sources, settings.language, store.articles.folder)
            plan = _Plan(store, shards, summaries, delete, sync, force)
            if plan.is_empty:
                return Update(last.id, 0, 0, 0, plan.unchanged)
            with progress("Updating the indexes"):
                parts = _apply(runner, store, list(chain(*shards)), plan.revision, settings)
        origin = origin_of(names, sources, store.root)
        manifest = changed(
            last,
            id=digest(last.id, [part.name for part in parts["articles"]]),
            parent=last.id,
            sources=plan.sources,
            # A build from the first sources alone would now lose something, so it needs --replace.
            origin=origin if origin == last.origin and not delete else digest(last.origin, origin),
            changed=last.changed + plan.added + plan.replaced + plan.removed,
        )
        store.close()
        publish(store.root, manifest, parts)
    return Update(manifest.id, plan.added, plan.replaced, plan.removed, plan.unchanged)


class _Plan:
    """Which of the store's articles go, and which of its sources each given one continues."""

    def __init__(
        self,
        store: Store,
        shards: list[list[Path]],
        summaries: list[dict[str, Any]],
        delete: Sequence[str],
        sync: bool,
        force: bool,
    ) -> None:
        articles, every = store.articles, list(chain(*shards))
        live = ~articles.gone
        number_of = {id: number for number, id in enumerate(articles.ids) if live[number]}
        kept, gone = np.zeros((2, len(live)), bool)
        self.sources = [source | {"fingerprint": ""} for source in store.manifest.sources]
        kept |= live & np.isin(articles.digests, _all(every, "unchanged"))
        sizes = Counter(articles.sources[live].tolist())
        given = [Counter(id for shard in map(Shard, own) for id in shard.ids) for own in shards]
        numbers, new_ids = [], set(chain(*given))
        copies = defaultdict(list)  # "id#2" and so on, which their sources know as "id"
        for id, number in number_of.items():
            first, _, suffix = id.rpartition("#")
            if suffix.isdigit() and first in new_ids and id not in new_ids and not kept[number]:
                copies[first].append(number)
        for own, ids, summary in zip(shards, given, summaries, strict=True):
            same = np.flatnonzero(live & np.isin(articles.digests, _all(own, "unchanged")))
            known_ids = {id: number_of[id] for id in ids if id in number_of}
            shared = Counter(articles.sources[[*same, *known_ids.values()]].tolist())
            namesakes = [n for n, old in enumerate(self.sources) if old["name"] == summary["name"]]
            # A renamed source shares most of its articles. Strangers may share a README.md.
            size = len(same) + ids.total()
            renamed = [n for n, count in shared.items() if 2 * count > min(size, sizes[n])]
            numbers.append(
                max(namesakes or renamed, key=shared.__getitem__, default=len(self.sources))
            )
            for id, number in known_ids.items():
                holders = [n for n in (number, *copies[id]) if articles.sources[n] == numbers[-1]]
                gone[[n for n in holders if not kept[n]][: ids[id]] or [number]] = True
            if numbers[-1] == len(self.sources):
                self.sources.append(summary)
            elif sync:
                self.sources[numbers[-1]] = summary
        gone &= ~kept  # two records may have one id
        self.replaced, self.unchanged = int(gone.sum()), int(kept.sum())
        self.added = len(np.unique(_all(every, "digests"))) - self.replaced

        for id in delete:
            if id in new_ids or (id in number_of and kept[number_of[id]]):
                raise InputError(f"{id!r} is both in the source and to be deleted. Choose one.")
            if id not in number_of:
                raise InputError(f"The store has no article with the id {id!r}. Nothing changed.")
            gone[number_of[id]] = True
        synced: list[int] = []
        if sync:
            known = [number for number in numbers if number < len(store.manifest.sources)]
            synced = known or list(range(len(store.manifest.sources)))
            for source in synced:
                held = live & (articles.sources == source)
                lost = held & ~kept & ~gone
                if 2 * lost.sum() > held.sum() and not force:
                    raise InputError(
                        f"--sync would remove {lost.sum():,} of the {held.sum():,} articles from "
                        f"{store.manifest.sources[source]['name']}. Nothing changed. Check that "
                        "the source is whole; if it is, add --force."
                    )
                gone |= lost
        self.removed = int(gone.sum()) - self.replaced
        if not (live & ~gone).any() and not self.added + self.replaced:
            raise InputError("That would leave the store with no articles. Nothing changed.")

        stale = np.isin(articles.redirect_keys, _all(every, "redirect_keys"))
        stale |= np.isin(articles.redirect_sources, synced)
        stale &= ~articles.redirect_gone
        stale &= ~np.isin(articles.redirect_digests, _all(every, "unchanged_redirects"))
        self.is_empty = not (
            self.added or gone.any() or stale.any() or len(_all(every, "redirect_keys"))
        )
        self.revision = Revision(
            articles.folder, np.flatnonzero(gone).tolist(), np.flatnonzero(stale).tolist(), numbers
        )


def _all(shards: Sequence[Path], name: str) -> Array:
    """One array of keys from every shard."""
    return np.concatenate([np.empty(0, np.uint64), *map(np.array, joined(shards, name))])


def _apply(
    runner: Runner, store: Store, shards: list[Path], revision: Revision, settings: BuildSettings
) -> Parts:
    old, first = store.partition, len(store.articles.ids)
    vocabulary = store.vocabulary.folder
    if shards:
        vocabulary = runner.run("vocabulary", analyse.join_vocabulary, shards, vocabulary)
    articles = runner.run("articles", analyse.join_articles, shards, revision)
    text = runner.run("text", analyse.join_text, shards, vocabulary, first)
    partition = runner.run(
        "partition", place_articles, articles, text, vocabulary, old.folder, store.statistics.folder
    )
    layout, inputs = Partition(partition), (partition, text, vocabulary)
    touched = set(np.append(old.community_of[revision.gone], layout.community_of[first:]).tolist())
    touched.discard(-1)
    lucene = store.parts("lucene")
    lucene_tasks = {
        one: runner.submit("lucene", index.revise_lucene, one, lucene[one], old.folder, *inputs)
        for one in sorted(touched)
    }
    segments = []
    for segment in store.segments:
        start, end = segment.communities.tolist()
        if touched.isdisjoint(range(start, end)):
            segments.append(segment.folder)
            continue
        for run in index.segment_ranges(layout.words[start:end], start, settings.segment_words):
            segments.append(
                runner.run("segment", index.build_segment, *run, *inputs, segment.folder)
            )
    statistics = runner.run(
        "statistics", write_statistics, segments, vocabulary, articles, partition, settings.language
    )
    vectors = store.profiles.folder, store.senses.folder
    senses = runner.run(
        "senses", profile.extend_senses, *vectors, vocabulary, articles, text, statistics
    )
    names = runner.run("names", write_names, articles)
    for community, task in lucene_tasks.items():
        lucene[community] = task.result()
    return {
        "vocabulary": [vocabulary],
        "articles": [articles],
        "partition": [partition],
        "statistics": [statistics],
        "names": [names],
        "profiles": [store.profiles.folder],
        "senses": [senses],
        "segments": segments,
        "lucene": lucene,
    }
