"""The same token stream, written twice: to Lucene, and to the position table."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from communities.compiled import Array
from indexing.lucene.writer import Document, write_index
from indexing.stages.analyse import Text
from indexing.store.arrays import ranges
from indexing.store.partition import Partition
from indexing.store.segment import write_segment
from indexing.store.vocabulary import Vocabulary


def segment_ranges(partition: Partition, most_words: int) -> Iterator[tuple[int, int]]:
    """Runs of whole communities; only a community that exceeds the cap alone passes it."""
    first = words = 0
    for community, size in enumerate(partition.words.tolist()):
        if words + size > most_words and community > first:
            yield first, community
            first, words = community, 0
        words += size
    yield first, len(partition.words)


def build_segment(
    folder: Path, first: int, end: int, partition_part: Path, text_part: Path, vocabulary: Path
) -> None:
    partition, text = Partition(partition_part), Text(text_part)
    rows = slice(partition.member_starts[first], partition.member_starts[end])
    numbers = partition.members[rows]
    lengths = text.starts[numbers + 1] - text.starts[numbers]
    tokens = text.tokens[ranges(text.starts[numbers], lengths)]
    term_of = Vocabulary(vocabulary).term_of_surface
    write_segment(folder, numbers, partition.member_places[rows], lengths, tokens, term_of)


def build_lucene(
    folder: Path, community: int, partition_part: Path, text_part: Path, vocabulary: Path
) -> None:
    text, terms = Text(text_part), _terms_by_surface(vocabulary)

    def document(number: int) -> Document:
        tokens = text.tokens[text.starts[number] : text.starts[number + 1]]
        return Document(number, " ".join(terms[tokens].tolist()), text.texts[number])

    numbers = Partition(partition_part).members_of(community, community + 1)
    write_index(folder, map(document, numbers.tolist()))


@lru_cache(maxsize=1)
def _terms_by_surface(vocabulary_part: Path) -> Array:
    vocabulary = Vocabulary(vocabulary_part)
    terms: Array = np.array(list(vocabulary.terms), object)[vocabulary.term_of_surface]
    return terms
