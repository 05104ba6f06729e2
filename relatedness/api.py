"""The front door: the command, the service and the matchers all call this."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from numbers import Real
from pathlib import Path
from typing import Any, Self

import numpy as np

from communities.compiled import Array
from indexing.analyser import words
from indexing.errors import InputError
from indexing.store import generations
from indexing.store.reader import Store
from indexing.store.segment import MAX_WINDOW, PLACE_SHIFT
from relatedness import checks, coherence, evidence
from relatedness.atlas import Atlas
from relatedness.bigrams import bigrams
from relatedness.checks import Contexts, Pair, checked_number
from relatedness.config import Config, default_store, load_config
from relatedness.context import Context, Reading, Selection, Selector, texts_of
from relatedness.counting import counts_of_pair
from relatedness.npmi import npmi, rescale
from relatedness.related import candidates
from relatedness.results import (
    Bigram,
    Coherence,
    CommunityDetail,
    CommunitySummary,
    Explanation,
    Related,
    Resolution,
    Score,
    Status,
)
from relatedness.scoring import Scorer
from relatedness.stores import build
from relatedness.terms import MAX_TERM_CHARACTERS, Term, Terms, check_term

_CELLS_AT_ONCE = 2_000_000  # a pair needs about 100 bytes while it is scored
_MOST_DRIFT = 0.2  # the share of articles that may change before communities are found again
_SHARED_NEIGHBOURS = 10


class Relatedness:
    """One generation of a store. It may be shared between threads."""

    def __init__(self, store: Store, config: Config) -> None:
        self.store, self.config, self.build_id = store, config, store.manifest.id
        postings = store.lucene_postings if config.engine == "lucene" else store.table_postings
        self._terms = Terms(store, postings)
        self._selector = Selector(store, config.selection)
        self._scorer = Scorer(store, self._terms, self._selector.everything)
        self._atlas = Atlas(store)
        self._no_context = Reading(store, None)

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
        reading = self._read(context)
        first, second = self._terms.find(a), self._terms.find(b)
        selection = self._selector.select(reading)
        return self._score(first, second, reading, selection, self._window(window), scale)

    def score_many(
        self,
        pairs: Iterable[Pair],
        contexts: Contexts = None,
        window: int | None = None,
        scale: tuple[float, float] | None = None,
    ) -> Iterator[Score]:
        """`score` for a stream of pairs."""
        window = self._window(window)
        last, reading, selection = texts_of(None), self._no_context, self._selector.everything
        for (a, b), texts in checks.with_contexts(pairs, contexts):
            if texts != last:
                last, reading = texts, self._read(texts)
                selection = self._selector.select(reading)
            first, second = self._terms.find(a), self._terms.find(b)
            yield self._score(first, second, reading, selection, window, scale)

    def score_pairs(
        self,
        pairs: Iterable[Pair],
        contexts: Contexts = None,
        measure: str = "score",
        window: int | None = None,
    ) -> Array:
        """One number for each pair, NaN where there is none."""
        measure, window = checks.checked_measure(measure), self._window(window)
        groups: dict[tuple[str, str], list[int]] = defaultdict(list)
        texts: list[str] = []
        for row, (pair, context) in enumerate(checks.with_contexts(pairs, contexts)):
            groups[context].append(row)
            texts.extend(pair)
        values = np.empty(len(texts) // 2)
        terms, numbers = self._find_all(texts)
        for context, rows in groups.items():
            left, right = numbers[0::2][rows], numbers[1::2][rows]
            values[rows] = self._values(terms, left, right, self._read(context), measure, window)
        return values

    def matrix(
        self, terms: Iterable[str], others: Iterable[str] | None = None, context: Context = None
    ) -> Array:
        """The score of each term with each of the others, or with each other; NaN if unknown."""
        rows = checks.checked_list("The terms", terms)
        columns = rows if others is None else checks.checked_list("The others", others)
        checked_number("The number of cells", len(rows) * len(columns), 0, checks.MAX_MATRIX_CELLS)
        reading, window = self._read(context), self.config.window
        found, numbers = self._find_all(rows + columns)
        down, across = numbers[: len(rows)], numbers[len(rows) :]
        mirrored = others is None and reading.shared
        scores = np.empty((len(rows), len(columns)))
        step = _CELLS_AT_ONCE // max(len(columns), 1) + 1
        for first in range(0, len(rows), step):
            wanted = np.ones((min(step, len(rows) - first), len(columns)), bool)
            i, j = np.nonzero(np.triu(wanted, first) if mirrored else wanted)
            i = i + first
            scores[i, j] = values = self._values(
                found, down[i], across[j], reading, "score", window
            )
            if mirrored:
                scores[j, i] = values
        return scores

    def related(self, term: str, context: str | None = None, k: int = 10) -> list[Related]:
        """The words and phrases that score highest with a term."""
        k = checked_number("k", k, 1, checks.MAX_RESULTS)
        found, reading = self._terms.find(term), self._read(context)
        if found.how == "unknown":
            options = " or ".join(map(repr, self._terms.describe(found).suggestions))
            raise InputError(
                f"The corpus lacks {term!r}." + (options and f" Did you mean {options}?")
            )
        sense = self._scorer.sense(found, self._scorer.senses.profile(found), reading, 0)
        near = candidates(self.store, self._terms, [found], sense[1:], 2 * k + 10)
        return _ranked(near, self._against(found, near, reading, "score", self.config.window), k)

    def coherence(
        self,
        topics: Iterable[Sequence[str]],
        measure: str = "score",
        window: int = 10,
        epsilon: float = 0.0,
    ) -> list[Coherence]:
        """A mean over each topic's pairs. A pair with an unknown word has the lowest value."""
        measure, window = checks.checked_measure(measure), self._window(window)
        if not isinstance(epsilon, Real) or not 0 <= float(epsilon) < 1:
            raise InputError(f"Epsilon must be at least 0 and below 1, not {epsilon!r}.")
        listed = [checks.checked_topic(topic) for topic in topics]
        if not listed:
            return []
        terms, numbers = self._find_all([word for topic in listed for word in topic])
        sizes = [len(topic) for topic in listed]
        left, right = numbers[coherence.pairs_of(sizes)]
        values = self._values(terms, left, right, self._no_context, measure, window, float(epsilon))
        if measure == "score":
            values = coherence.support(
                values, terms, self.store.statistics.term_counts, left, right
            )
        means = coherence.means(values, sizes, lowest=0 if measure == "score" else -1)
        unknown = {
            term.text
            for term in terms
            if term.how == "unknown" or (measure == "npmi" and not len(term.postings))
        }
        return [
            Coherence(topic, mean, tuple(word for word in topic if word in unknown))
            for topic, mean in zip(listed, means, strict=True)
        ]

    def bigrams(self, text: str, window: int | None = None) -> list[Bigram]:
        """A document's pairs of adjacent content words, scored in its own context, best first."""
        selection = self._selector.select(self._read(checks.checked_text(text)))
        return bigrams(self.store, self._terms, text, selection, self._window(window))

    def explain(
        self, a: str, b: str, context: Context = None, window: int | None = None, k: int = 3
    ) -> Explanation:
        """`score`, with up to k passages where the terms meet, or else neighbours of both."""
        k, window = checked_number("k", k, 1, checks.MAX_RESULTS), self._window(window)
        reading, pair = self._read(context), (self._terms.find(a), self._terms.find(b))
        selection = self._selector.select(reading)
        score = self._score(*pair, reading, selection, window, None)
        if score.status == "unknown":
            return Explanation(*score, [], [])
        # Evidence from outside the selected communities is better than none.
        communities = selection.numbers() if score.counts.both else None
        passages = evidence.passages(self.store, *pair, communities, window, k)
        neighbours = [] if score.counts.both else self._shared_neighbours(pair, reading, window)
        return Explanation(*score, passages, neighbours)

    def search(self, query: str, context: str | None = None, k: int = 10) -> list[evidence.Hit]:
        """Articles by BM25, from the communities that fit the context."""
        k, query = checked_number("k", k, 1, checks.MAX_RESULTS), checks.checked_text(query)
        if len(query) <= MAX_TERM_CHARACTERS:  # "hiphop" finds what `score` takes it for
            typed = (self._terms.find(word) for word in words(query))
            query = " ".join(term.matched if len(term.postings) else term.text for term in typed)
        selection = self._selector.select(self._read(context))
        return evidence.search(self.store, query, selection.numbers(), k)

    def resolve(self, term: str) -> Resolution:
        """What a term is taken to mean."""
        return self._terms.describe(self._terms.find(term))

    def communities(self, context: Context = None) -> list[CommunitySummary]:
        """Every community, with a weight for those that the context selects."""
        return self._atlas.summaries(self._selector.select(self._read(context)))

    def community(self, id: int) -> CommunityDetail:
        return self._atlas.detail(id)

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
        sources = self.store.articles.sources[partition.members]
        sizes = zip(
            np.diff(partition.member_starts).tolist(), partition.words.tolist(), strict=True
        )
        return {
            "build_id": manifest.id,
            "created": manifest.created,
            "format": manifest.format,
            "sources": [
                {name: source[name] for name in ("name", "fingerprint", "skipped")}
                | {"articles": int(np.count_nonzero(sources == number))}
                for number, source in enumerate(manifest.sources)
            ],
            "settings": manifest.settings,
            "articles": len(partition.members),
            "words": int(partition.words.sum()),
            "terms": int(np.count_nonzero(self.store.statistics.term_counts)),
            "bytes": sum(size for part in manifest.checksums.values() for size, _ in part.values()),
            "drift": {
                "changed": manifest.changed,
                "share": (drift := manifest.changed / len(partition.members)),
                "recluster": drift > _MOST_DRIFT,
            },
            "communities": [
                {"id": number, "name": partition.names[number], "articles": size, "words": words}
                for number, (size, words) in enumerate(sizes)
            ],
        }

    def _window(self, window: int | None) -> int:
        if window is None:
            return self.config.window
        return checked_number("The window", window, 2, MAX_WINDOW)

    def _read(self, context: Context) -> Reading:
        return self._no_context if context is None else Reading(self.store, context)

    def _find_all(self, texts: Sequence[str]) -> tuple[list[Term], Array]:
        """The distinct terms, and each text's index among them."""
        rows: dict[str, int] = defaultdict(count().__next__)
        try:
            numbers = np.fromiter(map(rows.__getitem__, texts), np.int64, len(texts))
        except TypeError:
            for text in texts:
                check_term(text)
            raise
        return [self._terms.find(text) for text in rows], numbers

    def _score(
        self,
        a: Term,
        b: Term,
        reading: Reading,
        selection: Selection,
        window: int,
        scale: tuple[float, float] | None,
    ) -> Score:
        score = counts = None
        unknown: tuple[str, ...] = ()
        if a.how == "unknown" or b.how == "unknown":
            unknown = tuple({term.text: 0 for term in (a, b) if term.how == "unknown"})
        else:
            score, counts = self._scorer.one(a, b, reading, window)
        if counts is None or selection is not self._selector.everything:
            counts = counts_of_pair(a, b, selection, window)
        value = npmi(*counts, 0.0) if counts.a and counts.b else None
        status: Status = "ok" if counts.both else "never_together"
        if value is None:
            status = "unknown" if unknown else "not_in_context"
        value = rescale(value, scale) if scale else value
        terms = self._terms.describe(a), self._terms.describe(b)
        return Score(
            a.text, b.text, score, value, status, counts, selection.communities, unknown, terms
        )

    def _values(
        self,
        terms: Sequence[Term],
        left: Array,
        right: Array,
        reading: Reading,
        measure: str,
        window: int,
        epsilon: float = 0.0,
    ) -> Array:
        if not len(left):
            return np.empty(0)
        if 2 * len(left) < len(terms):  # a few pairs of a large batch, in a context of their own
            used, rows = np.unique([left, right], return_inverse=True)
            terms, (left, right) = [terms[row] for row in used.tolist()], rows.reshape(2, -1)
        if measure == "score":
            return self._scorer.many(terms, left, right, reading, window)
        return self._scorer.npmi(
            terms, left, right, self._selector.select(reading), window, epsilon
        )

    def _against(
        self, term: Term, others: list[Term], reading: Reading, measure: str, window: int
    ) -> Array:
        right = np.arange(1, len(others) + 1)
        return self._values([term, *others], np.zeros_like(right), right, reading, measure, window)

    def _shared_neighbours(
        self, pair: tuple[Term, Term], reading: Reading, window: int
    ) -> list[Related]:
        """Words that meet each term more often than by chance, by the lower of the two NPMIs."""
        scorer = self._scorer
        senses = [
            scorer.sense(term, scorer.senses.profile(term), reading, side)[1]
            for side, term in enumerate(pair)
        ]
        near = candidates(self.store, self._terms, pair, np.array(senses), 200)
        first, second = (
            self._against(term, near, self._no_context, "npmi", window) for term in pair
        )
        return _ranked(near, np.minimum(first, second), _SHARED_NEIGHBOURS)

    def warm_up(self) -> None:
        """Run each kernel once, so that later processes find it in numba's cache."""
        spellings = map(self.store.spelling, self.store.profiles.terms[:100].tolist())
        if not (word := next((one for one in spellings if one.isalnum() and len(one) < 50), "")):
            return
        terms = [word, f"{word} {word}", f"{word}qzx"]
        for context in (None, word):
            list(self.score_many([(word, other) for other in terms], context))
            self.matrix(terms, context=context)
        self.score_pairs([(word, word + " " * size) for size in range(20)])
        self.related(word)
        evidence.passages(self.store, self._terms.find(word), self._terms.find(""), None, 2, 1)


def _ranked(terms: Sequence[Term], values: Array, k: int) -> list[Related]:
    best = np.argsort(-values, kind="stable")[:k].tolist()
    return [Related(terms[row].text, float(values[row])) for row in best if values[row] > 0]


def _given(store: str | Path | None, engine: str | None) -> dict[str, Any]:
    return {name: value for name, value in [("store", store), ("engine", engine)] if value}
