"""Signs that two labels are the same words. A store is optional, and prevents wrong matches."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from indexing.analyser import LONGEST_CAPITALS, analyser_for
from indexing.keys import key_of
from relatedness.matchers.covering import EITHER, LONG, SHORT, Covering, Sign, Table, table_of_signs
from relatedness.matchers.labels import is_english, plain, remembered, singular, verb, words_of
from relatedness.plurals import own_sense
from relatedness.terms import MAX_TERM_CHARACTERS

if TYPE_CHECKING:
    from relatedness.api import Relatedness

_SMALL_WORDS = frozenset(["a", "an", "and", "for", "in", "of", "on", "the", "to"])
# Punctuation with a meaning: -5, .5, 1/5, 1:5 and the grade A-.
_MARK = re.compile(r"[-.](?<!\S.)(?=\d)|[,/:](?<=\d.)(?=\d)|-(?<=\b\w-)(?=\s*$)")
_DASH = re.compile("[\u2010-\u2015\u2212]")
_LEADING_DOT = re.compile(r"\s*\.(?=[^\W\d])")
_ADDS_NOTHING = re.compile(r"s(?<=[A-Z]{2}s)(?<![A-Z]{4}s)\b|\.(?<=\d\.)[xX]\b")  # CDs, 3.x
_DIGIT = re.compile(r"\d")
_GAP = re.compile(r"(?<!\d) | (?!\d)")
_LEAST_NPMI = 0.3  # of an acronym with its phrase
_LONGEST_ACRONYM = 8
_KNOWN_USES = 3  # an acronym used this often has met its phrase


@dataclass(frozen=True)
class Variant(Covering):
    """The same words but for case and punctuation (1), number and spelling (0.95) or form (0.9).

    What may be either another form or another word gets 0.8.
    """

    relatedness: "Relatedness | None" = None
    reason = "another form of the same words"

    def table(self, labels: Sequence[str]) -> Table:
        return table_of_signs(map(self._signs, labels))

    def _signs(self, label: str) -> list[Sign]:
        if not label.strip():
            return []
        if not label.isascii():
            label = _DASH.sub("-", label)
        label = label.replace("&", " and ")
        if dot := _LEADING_DOT.match(label):  # it is spoken: .net is no net
            label = f"dot {label[dot.end() :]}"
        written = words_of(label) or (label,)
        bare = _ADDS_NOTHING.sub("", label)
        words = written if bare is label else words_of(bare) or written
        if self.relatedness and len(words) == 1 and _is_capitals_plural(self.relatedness, words[0]):
            words = (words[0][:-1],)
        plains, sure_verbs, verbs = zip(*map(_forms, words), strict=True)
        if words[0] == "the" and len(words) > 1:
            verbs = verbs[1:]
        forms = [(written, 1.0), (verbs, 0.8), (plains, 0.95), (sure_verbs, 0.9)]
        if len(words) == 1 and words[0][-1] == "s" and _has_own_sense(self.relatedness, label):
            forms = [(written, 1.0), (verbs, 0.8), (plains, 0.8)]
        marks = "".join(_MARK.findall(label))
        join = _joined if _DIGIT.search(label) else "".join
        return [((value, marks, join(form)), EITHER, value) for form, value in forms]


@dataclass(frozen=True)
class Acronym(Covering):
    """One label is the initials of the other: 0.9 if that is unlikely to be chance, else less."""

    relatedness: "Relatedness | None" = None
    reason = "acronym"

    def table(self, labels: Sequence[str]) -> Table:
        return table_of_signs(map(self._signs, labels))

    def _signs(self, label: str) -> list[Sign]:
        words = words_of(label)
        if len(words) == 1 or max(map(len, words), default=0) == 1:
            return self._as_short("".join(words), label)
        return self._as_long(words, label) if len(words) > 2 else []

    def _as_short(self, short: str, label: str) -> list[Sign]:
        if not short.isalpha() or not 2 < len(short) <= _LONGEST_ACRONYM:
            return []
        is_word = is_english(short) or label.strip() == short.title()  # Bono is a name
        if is_word and not label.isupper():
            return [(("word", short), SHORT, 0.6)]
        signs: list[Sign] = [(("chance", short), SHORT, 0.7), (("together", short), SHORT, 0.9)]
        if self._uses(short) < _KNOWN_USES:  # or else the corpus alone says what it stands for
            signs.append((("capitals", short), SHORT, 0.9))
            if len(short) > 3 and not is_word:  # three letters fit many phrases
                signs.append((("long", short), SHORT, 0.9))
        return signs

    def _as_long(self, words: Sequence[str], label: str) -> list[Sign]:
        signs: list[Sign] = []
        for kept in {words, tuple(word for word in words if word not in _SMALL_WORDS)}:
            if 2 < len(kept) <= _LONGEST_ACRONYM and all(map(str.isalpha, kept)):
                short = "".join([word[0] for word in kept])
                signs += (("word", short), LONG, 0.6), (("chance", short), LONG, 0.7)
                signs.append((("long", short), LONG, 0.9))
                if sum(map(str.isupper, label)) >= len(kept):
                    signs.append((("capitals", short), LONG, 0.9))
                if self._together(short, label):
                    signs.append((("together", short), LONG, 0.9))
        return signs

    def _uses(self, short: str) -> int:
        """How often the corpus has these letters, if it ever writes them in capitals."""
        if self.relatedness is None:
            return 0
        store = self.relatedness.store
        surface = store.vocabulary.surface_ids.find(key_of(short.upper()))
        terms, counts = store.vocabulary.term_of_surface, store.statistics.term_counts
        return int(counts[terms[surface]]) if surface >= 0 else 0

    def _together(self, short: str, label: str) -> bool:
        r = self.relatedness
        if r is None or len(label) > MAX_TERM_CHARACTERS or not self._uses(short):
            return False
        return r.store.term_id(words_of(label)[-1]) >= 0 and bool(
            r.score_pairs([(short.upper(), label)], measure="npmi")[0] > _LEAST_NPMI
        )


@remembered
def _forms(word: str) -> tuple[str, str, str]:
    """The word in its plain form, as a verb where that is safe, and as a verb."""
    made = verb(word)
    # A verb with no ending of its own is often a noun too: porting is not about ports, nor a
    # projection about projects.
    unmarked = len(made) <= 6 or word == f"{made}ion"
    sure = made.endswith(("ize", "ify")) or not unmarked
    return plain(word), made if sure else plain(word), made


def _has_own_sense(r: "Relatedness | None", label: str) -> bool:
    """Whether a label of one word should be kept apart from its singular."""
    label = label.strip()
    if label.isupper() and len(label) <= LONGEST_CAPITALS:  # AIDS
        return True
    if singular(label.lower()) == label.lower():
        return False
    if label.istitle() and is_english(label) and analyser_for("en").root(label) == label:
        return True  # the lemmatiser lists a few names
    return r is not None and own_sense(r.store, label) is not None


def _is_capitals_plural(r: "Relatedness", word: str) -> bool:
    """The corpus writes DVDs, but not HTTPs."""
    if word[-1] != "s" or not word.isalpha() or not 2 < len(word) <= LONGEST_CAPITALS:
        return False
    find = r.store.vocabulary.surface_ids.find
    written = find(key_of(f"{word[:-1].upper()}s")) >= 0 > find(key_of(word.upper()))
    return written and not is_english(word)


def _joined(words: Sequence[str]) -> str:
    """Run together, except between digits: 1-1 is not 11."""
    return _GAP.sub("", " ".join(words))
