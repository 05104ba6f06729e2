"""What an update will do, worked out and checked before anything is written."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from communities.compiled import Array
from indexing.errors import InputError
from indexing.progress import note
from indexing.stages.analyse import Shard
from indexing.stages.join import Revision
from indexing.store.arrays import joined
from indexing.store.reader import Store


class Plan:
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
            namesakes = [n for n, old in enumerate(self.sources) if _where(old) == _where(summary)]
            # A renamed source shares most of its articles. Strangers may share a README.md.
            size = len(same) + ids.total()
            renamed = [n for n, count in shared.items() if 2 * count > min(size, sizes[n])]
            numbers.append(
                max(namesakes or renamed, key=shared.__getitem__, default=len(self.sources))
            )
            for id, number in known_ids.items():
                holders = [n for n in (number, *copies[id]) if articles.sources[n] == numbers[-1]]
                gone[[n for n in holders if not kept[n]][: ids[id]] or [number]] = True
            if strangers := [
                id for id, n in known_ids.items() if gone[n] and articles.sources[n] != numbers[-1]
            ]:
                note(f"Replacing {len(strangers):,} of another source's, such as {strangers[0]}")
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
        synced = _synced(store, summaries, numbers) if sync else []
        for source in synced:
            held = live & (articles.sources == source)
            lost = held & ~kept & ~gone
            if not force:
                _check_loss(
                    int(lost.sum()),
                    int(held.sum()),
                    store.manifest.sources[source],
                    self.sources[source],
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


def _where(source: dict[str, Any]) -> tuple[str, str]:
    return source["name"], source["place"]


def _synced(store: Store, given: list[dict[str, Any]], numbers: list[int]) -> list[int]:
    """The stored sources that the given ones continue, or that their folders once held."""
    stored, places = store.manifest.sources, {source["place"] for source in given}
    synced = [n for n, old in enumerate(stored) if n in numbers or old["place"] in places]
    if not synced and len(stored) > 1:
        names = ", ".join(source["name"] for source in stored)
        raise InputError(
            f"{given[0]['name']} continues none of the store's sources ({names}), so there is "
            "nothing to --sync it with. Leave that out to add it. Nothing changed."
        )
    return synced or [0]


def _check_loss(lost: int, held: int, before: dict[str, Any], now: dict[str, Any]) -> None:
    if 2 * lost > held:
        doubt = "Check that the source is whole"
    elif lost and now["unreadable"] > before["unreadable"]:
        doubt = "Some may only be among the records that could not be read; check those"
    else:
        return
    raise InputError(
        f"--sync would remove {lost:,} of the {held:,} articles from {before['name']}. "
        f"Nothing changed. {doubt}, and then add --force."
    )


def _all(shards: Sequence[Path], name: str) -> Array:
    """One array of keys from every shard."""
    return np.concatenate([np.empty(0, np.uint64), *map(np.array, joined(shards, name))])
