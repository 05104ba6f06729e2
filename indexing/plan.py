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
        self._store, self._articles, every = store, store.articles, list(chain(*shards))
        self._live = live = ~store.articles.gone
        self._number_of = {
            id: number for number, id in enumerate(store.articles.ids) if live[number]
        }
        self._kept, self._gone = self._unchanged(every), np.zeros(len(live), bool)
        self.sources = [source | {"fingerprint": ""} for source in store.manifest.sources]

        given = [Counter(id for shard in map(Shard, own) for id in shard.ids) for own in shards]
        new_ids = set(chain(*given))
        numbers, copies = [], self._copies(new_ids)
        for own, ids, summary in zip(shards, given, summaries, strict=True):
            numbers.append(number := self._continued(own, ids, summary))
            self._replace(ids, number, copies)
            if number == len(self.sources):
                self.sources.append(summary)
            elif sync:
                self.sources[number] = summary
        self._gone &= ~self._kept  # two records may have one id
        self.replaced, self.unchanged = int(self._gone.sum()), int(self._kept.sum())
        self.added = len(np.unique(_all(every, "digests"))) - self.replaced

        for id in delete:
            self._delete(id, new_ids)
        synced = _synced(store, summaries, numbers) if sync else []
        for number in synced:
            self._sync(number, force)
        self.removed = int(self._gone.sum()) - self.replaced
        if not (live & ~self._gone).any() and not self.added + self.replaced:
            raise InputError("That would leave the store with no articles. Nothing changed.")

        gone, stale = np.flatnonzero(self._gone).tolist(), self._stale_redirects(every, synced)
        self.is_empty = not (self.added or gone or stale or len(_all(every, "redirect_keys")))
        self.revision = Revision(store.articles.folder, gone, stale, numbers)

    def _unchanged(self, shards: list[Path]) -> Array:
        unchanged: Array = self._live & np.isin(self._articles.digests, _all(shards, "unchanged"))
        return unchanged

    def _copies(self, new_ids: set[str]) -> dict[str, list[int]]:
        """The articles "id#2" and so on, which their sources know as "id"."""
        copies = defaultdict(list)
        for id, number in self._number_of.items():
            first, _, suffix = id.rpartition("#")
            if (
                suffix.isdigit()
                and first in new_ids
                and id not in new_ids
                and not self._kept[number]
            ):
                copies[first].append(number)
        return copies

    def _continued(self, shards: list[Path], ids: Counter[str], summary: dict[str, Any]) -> int:
        """The number of the stored source that a given one continues, or else the next free one."""
        sources, same = self._articles.sources, np.flatnonzero(self._unchanged(shards))
        known = [self._number_of[id] for id in ids if id in self._number_of]
        shared, sizes = Counter(sources[[*same, *known]].tolist()), np.bincount(sources[self._live])
        namesakes = [n for n, old in enumerate(self.sources) if _where(old) == _where(summary)]
        # A renamed source shares most of its articles. Strangers may share a README.md.
        size = len(same) + ids.total()
        renamed = [n for n, count in shared.items() if 2 * count > min(size, sizes[n])]
        return max(namesakes or renamed, key=shared.__getitem__, default=len(self.sources))

    def _replace(self, ids: Counter[str], source: int, copies: dict[str, list[int]]) -> None:
        """Of several articles with one id, the source's own go first."""
        sources, strangers = self._articles.sources, []
        for id, count in ids.items():
            first = self._number_of.get(id)  # it may have been deleted, and left its copies
            held = copies[id] if first is None else [first, *copies[id]]
            own = [n for n in held if sources[n] == source and not self._kept[n]]
            self._gone[own[:count]] = True
            if not own and first is not None:
                self._gone[first] = True
                if not self._kept[first] and sources[first] != source:
                    strangers.append(id)
        if strangers:
            note(f"Replacing {len(strangers):,} of another source's, such as {strangers[0]}")

    def _delete(self, id: str, new_ids: set[str]) -> None:
        number = self._number_of.get(id)
        if id in new_ids or (number is not None and self._kept[number]):
            raise InputError(f"{id!r} is both in the source and to be deleted. Choose one.")
        if number is None:
            raise InputError(f"The store has no article with the id {id!r}. Nothing changed.")
        self._gone[number] = True

    def _sync(self, source: int, force: bool) -> None:
        held = self._live & (self._articles.sources == source)
        lost = held & ~self._kept & ~self._gone
        if not force:
            before = self._store.manifest.sources[source]
            _check_loss(int(lost.sum()), int(held.sum()), before, self.sources[source])
        self._gone |= lost

    def _stale_redirects(self, shards: list[Path], synced: list[int]) -> list[int]:
        articles = self._articles
        stale = np.isin(articles.redirect_keys, _all(shards, "redirect_keys"))
        stale |= np.isin(articles.redirect_sources, synced)
        stale &= ~articles.redirect_gone
        stale &= ~np.isin(articles.redirect_digests, _all(shards, "unchanged_redirects"))
        return list(map(int, np.flatnonzero(stale)))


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
