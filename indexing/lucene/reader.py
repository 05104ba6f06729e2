"""Read the communities' indexes, alone or merged."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexing.errors import StoreError
from indexing.lucene import NUMBER, TERMS, TEXT
from indexing.lucene.jvm import in_java_thread, java_path, lucene

_NO_MORE_DOCUMENTS = 2**31 - 1
_DELETED = -1


class _Index(NamedTuple):
    reader: Any
    numbers: NDArray[np.int64]  # the article of each Lucene document, or _DELETED


class Indexes:
    """One index for each community, opened on first use. Any thread may call any method."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = [folder.absolute() for folder in folders]
        self._opened: dict[int, _Index] = {}
        self._merged: _Index | None = None

    @in_java_thread
    def positions(self, term: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The article number and word position of each occurrence, in no set order."""
        reader, numbers = self._merge()
        postings = lucene("index.MultiTerms").getTermPostingsEnum(
            reader,
            TERMS,
            lucene("index.Term")(TERMS, term).bytes(),
            lucene("index.PostingsEnum").POSITIONS,
        )
        documents, counts, positions = [], [], []
        while postings is not None and (document := postings.nextDoc()) != _NO_MORE_DOCUMENTS:
            documents.append(document)
            counts.append(postings.freq())
            positions += [postings.nextPosition() for _ in range(counts[-1])]
        articles = numbers[documents].repeat(counts)
        live = articles != _DELETED
        return articles[live], np.array(positions, np.int64)[live]

    @in_java_thread
    def texts(self, community: int, numbers: Iterable[int]) -> list[str]:
        """The stored texts of these articles of one community, in the order asked for."""
        index = self._open(community)
        wanted = list(numbers)
        found = np.flatnonzero(np.isin(index.numbers, wanted)).tolist()
        stored = index.reader.storedFields()
        texts = {index.numbers[document]: _text(stored.document(document)) for document in found}
        return [texts[number] for number in wanted]

    def close(self) -> None:
        if self._opened:  # otherwise, do not start Java for nothing
            self._close()

    @in_java_thread
    def _close(self) -> None:
        if self._merged is not None:
            self._merged.reader.close()
            self._merged = None
        while self._opened:
            self._opened.popitem()[1].reader.close()

    def _merge(self) -> _Index:
        if self._merged is None:
            indexes = [self._open(community) for community in range(len(self._folders))]
            reader = lucene("index.MultiReader")([index.reader for index in indexes], False)
            numbers = [np.empty(0, np.int64), *(index.numbers for index in indexes)]
            self._merged = _Index(reader, np.concatenate(numbers))
        return self._merged

    def _open(self, community: int) -> _Index:
        if community not in self._opened:
            folder = self._folders[community]
            if not folder.is_dir():  # Lucene would create it
                raise StoreError(f"The index {str(folder)!r} is missing. Build the store again.")
            # Mapped files hold no descriptors, so hundreds of indexes can be open at once.
            directory = lucene("store.MMapDirectory")(java_path(folder))
            reader = lucene("index.DirectoryReader").open(directory)
            self._opened[community] = _Index(reader, _article_numbers(reader))
        return self._opened[community]


def _text(document: Any) -> str:
    value = document.getBinaryValue(TEXT)
    return str(value.bytes.tostring(), "utf-8") if value.length else ""


def _article_numbers(reader: Any) -> NDArray[np.int64]:
    values = lucene("index.MultiDocValues").getNumericValues(reader, NUMBER)
    live = lucene("index.MultiBits").getLiveDocs(reader)
    numbers = np.full(reader.maxDoc(), _DELETED, np.int64)
    for document in range(len(numbers)):
        if (live is None or live.get(document)) and values.advanceExact(document):
            numbers[document] = values.longValue()
    return numbers
