"""The front door: the command, the service and the matchers all call this."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, count, repeat
from pathlib import Path
from typing import Any, Self

import numpy as np

from communities.compiled import Array
from indexing.analyser import adjacent_words
from indexing.errors import InputError
from indexing.store import generations
from indexing.store.reader import Store
from indexing.store.segment import PLACE_SHIFT
from relatedness.config import Config, default_store, load_config
from relatedness.context import Context, Selection, Selector, texts_of
from relatedness.counting import checked_window, counts_of_pair, counts_of_pairs
from relatedness.npmi import npmi, npmi_of_each, rescale
from relatedness.results import Bigram, Coherence, Score, Status
from relatedness.terms import Term, Terms

MAX_TOPIC_WORDS = 1_000
_LOWEST = {"score": 0.0, "npmi": -1.0}

Pair = Sequence[str]
Contexts = str | Iterable[Context] | None  # one text for all pairs, or a context for each


def build(
    sources: Sequence[str | Path] | str | Path,
    store: str | Path | None = None,
    *,
    replace: bool = False,
    config: Config | None = None,
) -> str:
    """Build a store from paths and presets, and return the build id."""
    from indexing import pipeline

    config = config or load_config()
    names = [sources] if isinstance(sources, str | Path) else sources
    root = Path(store or config.store or default_store()).expanduser()
    build_id = pipeline.build([str(name) for name in names], root, config, replace)
    with Relatedness.open(root, "table", config=config) as built:
        built._compile()
    return build_id


class Relatedness:
    """One generation of a store. It may be shared between threads."""

    def __init__(self, store: Store, config: Config) -> None:
        self.store, self.config, self.build_id = store, config, store.manifest.id
        postings = store.lucene_postings if config.engine == "lucene" else store.table_postings
        self._terms = Terms(store, postings)
        self._selector = Selector(store, config.selection)

    @classmethod
    def open(
        cls,
        store: str | Path | None = None,
        engine: str | None = None,
        *,
        config: Config | None = None,
        build_starter: bool = True,
    ) -> Self:
        """With no store named, open the default one, after building the starter if need be."""
        config = load_config(**(config.model_dump() if config else {}) | _given(store, engine))
        root = (config.store or default_store()).expanduser()
        if build_starter and config.store is None and not generations.exists(root):
            from indexing.progress import note

            note(f"There is no store yet, so the starter corpus is built first, in {root}.")
            build("starter", root, config=config)
        return cls(Store(root), config)

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def score(
        self,
        a: str,
        b: str,
        context: Context = None,
        window: int | None = None,
        scale: tuple[float, float] | None = None,
    ) -> Score:
        """`scale` maps NPMI from -1..1 onto another range."""
        return self._score(a, b, self._selector.select(context), self._window(window), scale)

    def score_many(
        self,
        pairs: Iterable[Pair],
        contexts: Contexts = None,
        window: int | None = None,
        scale: tuple[float, float] | None = None,
    ) -> Iterator[Score]:
        """`score` for a stream of pairs."""
        window = self._window(window)
        last, selection = texts_of(None), self._selector.everything
        for (a, b), texts in _with_contexts(pairs, contexts):
            if texts != last:
                last, selection = texts, self._selector.select(texts)
            yield self._score(a, b, selection, window, scale)

    def score_pairs(
        self,
        pairs: Iterable[Pair],
        contexts: Contexts = None,
        measure: str = "score",
        window: int | None = None,
    ) -> Array:
        """One number for each pair, NaN where there is none."""
        _check_measure(measure)
        window = self._window(window)
        groups: dict[tuple[str, str], list[tuple[int, Pair]]] = defaultdict(list)
        for row, (pair, texts) in enumerate(_with_contexts(pairs, contexts)):
            groups[texts].append((row, pair))
        values = np.empty(sum(map(len, groups.values())))
        for texts, group in groups.items():
            rows, own = zip(*group, strict=True)
            values[list(rows)], _ = self._values(own, self._selector.select(texts), measure, window)
        return values

    def coherence(
        self,
        topics: Iterable[Sequence[str]],
        measure: str = "score",
        window: int = 10,
        epsilon: float = 0.0,
    ) -> list[Coherence]:
        """The mean over each topic's pairs. A pair with an unknown word has the lowest value."""
        _check_measure(measure)
        if not 0 <= epsilon < 1:
            raise InputError(f"Epsilon must be at least 0 and below 1, not {epsilon!r}.")
        listed = [_checked_topic(topic) for topic in topics]
        if not listed:
            return []
        pairs = [pair for topic in listed for pair in combinations(topic, 2)]
        values, unknown = self._values(
            pairs, self._selector.everything, measure, checked_window(window), float(epsilon)
        )
        sizes = np.array([math.comb(len(topic), 2) for topic in listed])
        sums = np.add.reduceat(np.nan_to_num(values, nan=_LOWEST[measure]), sizes.cumsum() - sizes)
        return [
            Coherence(topic, mean, tuple(word for word in topic if word in unknown))
            for topic, mean in zip(listed, (sums / sizes).tolist(), strict=True)
        ]

    def bigrams(self, text: str, window: int | None = None) -> list[Bigram]:
        """A document's pairs of adjacent content words, scored in its own context, best first."""
        window, selection = self._window(window), self._selector.select(text)
        written = Counter(adjacent_words(text))
        words = list({word for pair in written for word in pair})
        term_of = dict(zip(words, self.store.term_ids(words).tolist(), strict=True))
        idf = self.store.statistics.idf
        content = [term for term in set(term_of.values()) if term >= 0 and idf[term] > 0]
        row_of = {term: row for row, term in enumerate(content)}
        uses = Counter[tuple[int, int]]()
        phrases: dict[tuple[int, int], str] = {}
        for (first, second), times in written.most_common():
            a, b = term_of[first], term_of[second]
            if a != b and a in row_of and b in row_of:
                uses[row_of[a], row_of[b]] += times
                phrases.setdefault((row_of[a], row_of[b]), f"{first} {second}")
        if not uses:
            return []
        terms = [Term((term,), self._terms.postings((term,))) for term in content]
        left, right = np.array(list(uses)).T.copy()
        counts = counts_of_pairs(terms, left, right, selection, window)
        values = npmi_of_each(int(selection.windows[window]), counts, 0.0)
        # One meeting can fill `window` windows, and would be worth half its NPMI.
        weights = values * counts[2] / (counts[2] + window)
        found = map(Bigram, phrases.values(), values.tolist(), weights.tolist(), uses.values())
        return sorted((bigram for bigram in found if bigram.npmi > 0), key=lambda one: -one.weight)

    def document_counts(self, a: str, b: str) -> tuple[int, int, int, int]:
        """Articles in the store, those with each term, and those with both."""
        partition = self.store.partition
        with_a, with_b = (
            np.unique(partition.rows_at(self._terms.find(term).postings >> PLACE_SHIFT))
            for term in (a, b)
        )
        both = np.intersect1d(with_a, with_b, assume_unique=True)
        return len(partition.members), len(with_a), len(with_b), len(both)

    def info(self) -> dict[str, Any]:
        manifest, partition = self.store.manifest, self.store.partition
        sizes = zip(
            np.diff(partition.member_starts).tolist(), partition.words.tolist(), strict=True
        )
        return {
            "build_id": manifest.id,
            "created": manifest.created,
            "format": manifest.format,
            "sources": manifest.sources,
            "settings": manifest.settings,
            "articles": len(partition.members),
            "words": int(partition.words.sum()),
            "terms": int(np.count_nonzero(self.store.statistics.term_counts)),
            "bytes": sum(size for part in manifest.checksums.values() for size, _ in part.values()),
            "communities": [
                {"id": number, "name": partition.names[number], "articles": size, "words": words}
                for number, (size, words) in enumerate(sizes)
            ],
        }

    def _window(self, window: int | None) -> int:
        return self.config.window if window is None else checked_window(window)

    def _score(
        self, a: str, b: str, selection: Selection, window: int, scale: tuple[float, float] | None
    ) -> Score:
        first, second = self._terms.find(a), self._terms.find(b)
        counts = counts_of_pair(first, second, selection, window)
        found = {a: first, b: second}
        unknown = tuple(text for text, term in found.items() if not len(term.postings))
        value = npmi(*counts, 0.0) if counts.a and counts.b else None
        status: Status = "ok" if counts.both else "never_together"
        if value is None:
            status = "unknown" if unknown else "not_in_context"
        score = None if unknown else max(0.0, value or 0.0)
        value = rescale(value, scale) if scale else value
        return Score(a, b, score, value, status, counts, selection.communities, unknown)

    def _values(
        self,
        pairs: Sequence[Pair],
        selection: Selection,
        measure: str,
        window: int,
        epsilon: float = 0.0,
    ) -> tuple[Array, set[str]]:
        """The measure for each pair, and the terms that the corpus lacks."""
        rows: dict[str, int] = defaultdict(count().__next__)
        left, right = np.array([[rows[a] for a, _ in pairs], [rows[b] for _, b in pairs]])
        terms = [self._terms.find(text) for text in rows]
        counts = counts_of_pairs(terms, left, right, selection, window)
        values = npmi_of_each(int(selection.windows[window]), counts, epsilon)
        known = np.array([len(term.postings) > 0 for term in terms])
        if measure == "score":
            values = np.where(known[left] & known[right], np.fmax(values, 0), np.nan)
        return values, {text for text, row in rows.items() if not known[row]}

    def _compile(self) -> None:
        """Run each kernel once, so that later processes find it in numba's cache."""
        word = self.store.spelling(0)
        self.score(word, f"{word} {word}", word)
        self.score(word, word)
        self.score_pairs([(word, word)])


def _given(store: str | Path | None, engine: str | None) -> dict[str, Any]:
    return {name: value for name, value in [("store", store), ("engine", engine)] if value}


def _check_measure(measure: str) -> None:
    if measure not in _LOWEST:
        raise InputError(f"The measure must be 'score' or 'npmi', not {measure!r}.")


def _checked_topic(topic: Sequence[str]) -> tuple[str, ...]:
    if isinstance(topic, str):
        raise InputError(f"A topic is a list of words, not the text {topic[:50]!r}.")
    if not 2 <= len(topic) <= MAX_TOPIC_WORDS:
        raise InputError(
            f"A topic needs from 2 to {MAX_TOPIC_WORDS:,} words, and "
            f"{list(topic)[:3]} has {len(topic):,}."
        )
    return tuple(topic)


def _with_contexts(
    pairs: Iterable[Pair], contexts: Contexts
) -> Iterator[tuple[Pair, tuple[str, str]]]:
    shared = contexts is None or isinstance(contexts, str)
    if contexts is None or isinstance(contexts, str):
        texts: Iterator[tuple[str, str]] = repeat(texts_of(contexts))
    else:
        texts = map(texts_of, contexts)
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2:
            raise InputError(f"A pair is two terms, not {pair!r}.")
        if (own := next(texts, None)) is None:
            raise InputError("There are fewer contexts than pairs.")
        yield pair, own
    if not shared and next(texts, None):
        raise InputError("There are more contexts than pairs.")
