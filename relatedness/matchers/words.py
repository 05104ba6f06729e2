"""Matchers that read labels as words. They need no store."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from indexing.analyser import LONGEST_CAPITALS
from relatedness.matchers.covering import BITS, Covering, Pieces, graded, sided
from relatedness.matchers.labels import is_english, label_words, plain, stem, verb

if TYPE_CHECKING:
    from relatedness.api import Relatedness

_SMALL_WORDS = frozenset(["a", "an", "and", "for", "in", "of", "on", "the", "to"])
# Punctuation with a meaning: -5, .5, 1/5, 1:5 and the grade A-.
_SIGN = re.compile(r"(?<!\S)[-.](?=\d)|(?<=\d)[,/:](?=\d)|(?<=\b\w)-(?=\s*$)")
_DASH = re.compile("[\u2010-\u2015\u2212]")
_NUMBER_OR_NOT = re.compile(r"\d[\d.]*|\D+")
_GAP = re.compile(r"(?<!\d) | (?!\d)")
_LEAST_NPMI = 0.3  # of an acronym with its phrase
_LONGEST_ACRONYM = 8


@dataclass(frozen=True)
class Variant(Covering):
    """The same words but for case and punctuation (1), number and spelling (0.95) or form (0.9)."""

    reason = "another form of the same words"

    def pieces(self, label: str) -> Pieces:
        label = _DASH.sub("-", label)
        words = label_words(label.replace("&", " and ")) or [label]
        sign = "".join(_SIGN.findall(label))
        keys = {
            f"action{sign}{_joined(list(map(verb, words)))}": graded(0.8),
            f"verb{sign}{_joined(list(map(_sure_verb, words)))}": graded(0.9),
            f"plain{sign}{_joined(list(map(plain, words)))}": graded(0.95),
            f"same{sign}{_joined(words)}": graded(1),
        }
        if label.isupper() and label.endswith("S") and len(label) <= LONGEST_CAPITALS:
            # AIDS is no plural of aid.
            keys = {key: grade for key, grade in keys.items() if key.startswith(("same", "action"))}
        return Pieces(BITS, keys, keys)


@dataclass(frozen=True)
class Acronym(Covering):
    """One label is the initials of the other: 0.9 if that is unlikely to be chance, else 0.7."""

    relatedness: "Relatedness | None" = None
    reason = "acronym"

    def pieces(self, label: str) -> Pieces:
        words = label_words(label)
        if len(words) == 1 or all(len(word) == 1 for word in words):
            short = "".join(words)
            if not short.isalpha() or not 2 < len(short) <= _LONGEST_ACRONYM:
                return Pieces(BITS, {}, {})
            # ? may be chance, = is sure from the short form, and ! if the phrase bears it out.
            grades = {f"?{short}": 0.7}
            if label.isupper() or not is_english(short):
                grades[f"!{short}"] = 0.9
                if label.isupper() or len(short) > 3:
                    grades[f"={short}"] = 0.9
            return sided("short", "long", grades)
        grades = {}
        for kept in (words, [word for word in words if word not in _SMALL_WORDS]):
            if 2 < len(kept) <= _LONGEST_ACRONYM and all(word.isalpha() for word in kept):
                short = "".join(word[0] for word in kept)
                grades |= {f"?{short}": 0.7, f"={short}": 0.9}
                # Three small letters fit many phrases, so those need capitals or the corpus.
                if sum(map(str.isupper, label)) >= len(kept) or self._go_together(short, label):
                    grades[f"!{short}"] = 0.9
        return sided("long", "short", grades)

    def _go_together(self, short: str, label: str) -> bool:
        r = self.relatedness
        if r is None or len(label) > 100 or r.store.typed_term(short) < 0:
            return False
        return (r.score(short, label).npmi or 0) > _LEAST_NPMI


@dataclass(frozen=True)
class WordAlignment(Covering):
    """The share of words with a counterpart: by stem, abbreviated, as initials or run together."""

    reason = "shared words"

    def pieces(self, label: str) -> Pieces:
        words = [part for word in label_words(label) for part in _NUMBER_OR_NOT.findall(word)]
        size, masks = _spans([_weight(word) for word in words])
        offers: dict[str, int] = {}
        seeks: dict[str, int] = {}

        def add(offered: str, sought: str, mask: int) -> None:
            offers[offered] = offers.get(offered, 0) | mask
            seeks[sought] = seeks.get(sought, 0) | mask

        for at, (word, mask) in enumerate(zip(words, masks, strict=True)):
            lowest, bits = mask & -mask, mask.bit_count()
            for offered, sought, share in _word_pieces(word):
                add(offered, sought, (lowest << (int(share * bits) or 1)) - lowest)
            initials = word[0]  # > marks a long form, and < a short one
            for last in range(at + 1, min(at + 5, len(words))):
                mask |= masks[last]
                initials += words[last][0]
                add(f">{initials}", f"<{initials}", mask)
                if last < at + 3:
                    add(root := "".join(words[at:last]) + stem(words[last]), root, mask)
                if last == at + 1:
                    add(f">{word[0]}{words[last]}", f"<{word[0]}{words[last]}", mask)
        return Pieces(size, offers, seeks)


@dataclass(frozen=True)
class Fragments(Covering):
    """The share of trigrams in common, whatever the case and punctuation."""

    def pieces(self, label: str) -> Pieces:
        text = f" {''.join(map(plain, label_words(label)))} "
        grams = dict.fromkeys(text[at : at + 3] for at in range(len(text) - 2))
        keys = {gram: 1 << at % BITS for at, gram in enumerate(grams)}
        return Pieces(min(len(keys), BITS) or 1, keys, keys)


@lru_cache(maxsize=20_000)
def _word_pieces(word: str) -> list[tuple[str, str, float]]:
    """What a word offers and seeks, and the share of the word that each piece accounts for."""
    root, size = stem(word), len(word)
    pieces = [(root, root, 1.0)]
    if word[0].isdigit():
        major = word.partition(".")[0]
        return [*pieces, (major, major, 0.5)]
    pieces += [(f"<{short}", f">{short}", 1) for short in {word, plain(word)}]
    pieces += [
        (f">{word[:cut]}", f"<{word[:cut]}", cut / size) for cut in range(3, min(size - 1, 12))
    ]
    if size > 5:
        pieces.append((f"~{word[:5]}", f"~{word[:5]}", 0.7))
    return pieces


def _sure_verb(word: str) -> str:
    """A short verb is often a noun with other senses: porting is not about ports."""
    made = verb(word)
    return made if len(made) > 6 or made.endswith(("ize", "ify")) else plain(word)


def _weight(word: str) -> int:
    """A name or a number says more than an everyday word."""
    return 3 if not word[0].isdigit() and is_english(word) else 6


def _joined(words: list[str]) -> str:
    """Run together, except between digits: 1-1 is not 11."""
    return _GAP.sub("", " ".join(words))


def _spans(weights: list[int]) -> tuple[int, list[int]]:
    """A run of bits for each weight, shrunk to fit if need be, and the number of bits."""
    total = sum(weights)
    size = min(total, BITS)
    edges = [0, *(edge * size // total for edge in accumulate(weights))]
    return size or 1, [(1 << max(end, start + 1)) - (1 << start) for start, end in pairwise(edges)]
