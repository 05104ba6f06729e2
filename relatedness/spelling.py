"""What the writer of an unknown word may have meant."""

import numpy as np

from communities.compiled import Array, count_bits, kernel
from indexing.analyser import MAX_TERM_CHARACTERS, normalise
from indexing.store.reader import Store

_SHORTEST = 3
_SHORTEST_FOR_TWO_EDITS = 5
_SAMPLE = 8  # bytes of each spelling that the first, rough test reads
_BEYOND_ASCII = 1 << _SAMPLE


def suggest(store: Store, word: str, k: int = 3) -> tuple[str, ...]:
    """The corpus's nearest spellings, one for each term; of equally near ones, the commonest.

    An edit adds, drops or changes a letter, or swaps two neighbours. Letter case is ignored.
    """
    word = normalise(word).strip().lower()
    if not _SHORTEST <= len(word) <= MAX_TERM_CHARACTERS or not any(map(str.isalpha, word)):
        return ()
    vocabulary, statistics = store.vocabulary, store.statistics
    surfaces, edits = _within(
        np.array([ord(letter) for letter in word]),
        np.array([ord(letter.upper()[0] if letter != "ß" else letter) for letter in word]),
        2 if len(word) >= _SHORTEST_FOR_TWO_EDITS else 1,
        vocabulary.arrays["surfaces.utf8"],
        vocabulary.arrays["surfaces.starts"],
    )
    terms = vocabulary.term_of_surface[surfaces]
    counts = statistics.term_counts[terms]
    # A word that occurs once may be a slip itself, so it must be nearer than all that recur.
    kept = (counts > 1) | ((counts == 1) & (edits < edits[counts > 1].min(initial=len(word))))
    order = np.lexsort((surfaces != statistics.usual_surface[terms], terms, -counts, edits))
    found: dict[int, str] = {}
    for at in order[kept[order]].tolist():
        if len(found) >= k:
            break
        usual, spelling = store.spelling(terms[at]), vocabulary.surfaces[surfaces[at]]
        # "Began" and "Beginning" may both open sentences; the usual spelling shows the real case.
        found.setdefault(terms[at], spelling.lower() if usual.islower() else spelling)
    return tuple(found.values())


@kernel
def _within(
    lower: Array, upper: Array, most: int, utf8: Array, starts: Array
) -> tuple[Array, Array]:
    """The strings that are at most this many edits from a word, and their numbers of edits."""
    # A letter that the word lacks at about the same place costs an edit: bit i is for place i.
    strays = np.full(256, _BEYOND_ASCII, np.uint16)
    strays[:128] = _BEYOND_ASCII - 1
    for at in range(len(lower)):
        for place in range(max(0, at - most), min(_SAMPLE, at + most + 1)):
            for letter in (lower[at], upper[at]):
                if letter < 128:
                    strays[letter] &= ~(1 << place)
    found, edits = np.empty((2, len(starts)), np.int32)
    table = np.empty((len(lower) + most + 1, len(lower) + 1), np.int64)
    letters = np.empty(len(table), np.int64)
    size = 0
    for string in range(len(starts) - 1):
        start, length = starts[string], starts[string + 1] - starts[string]
        if start + _SAMPLE <= len(utf8):
            bits = 0
            for place in range(_SAMPLE):
                bits |= strays[utf8[np.uint64(start + place)]] & (_BEYOND_ASCII | 1 << place)
            least = count_bits(bits & (1 << min(length, _SAMPLE)) - 1) + max(0, len(lower) - length)
            if (least > most) & (bits < _BEYOND_ASCII):
                continue
        length = _decode(utf8, start, start + length, letters)
        if abs(length - len(lower)) <= most:
            found[size], edits[size] = string, _edits(lower, upper, letters, length, most, table)
            size += edits[size] <= most
    return found[:size], edits[:size]


@kernel
def _decode(utf8: Array, start: int, end: int, letters: Array) -> int:
    """Fill `letters` with as many code points as fit, and return their number."""
    size = 0
    for at in range(start, end):
        byte = utf8[at]
        if byte >> 6 == 2:
            letters[size - 1] = letters[size - 1] << 6 | byte & 63
        elif size == len(letters):
            break
        else:
            letters[size] = byte & (127 if byte < 128 else 31 if byte < 240 else 7)
            size += 1
    return size


@kernel
def _edits(lower: Array, upper: Array, letters: Array, length: int, most: int, table: Array) -> int:
    """The optimal string alignment distance, or some number above `most`."""
    for j in range(len(lower) + 1):
        table[0, j] = j
    for i in range(length):
        table[i + 1, 0] = least = i + 1
        for j in range(len(lower)):
            differs = (letters[i] != lower[j]) & (letters[i] != upper[j])
            cost = min(table[i, j] + differs, table[i, j + 1] + 1, table[i + 1, j] + 1)
            if (
                min(i, j) > 0
                and letters[i] in (lower[j - 1], upper[j - 1])
                and letters[i - 1] in (lower[j], upper[j])
            ):
                cost = min(cost, table[i - 1, j - 1] + 1)
            table[i + 1, j + 1] = cost
            least = min(least, cost)
        if least > most:
            return least
    return int(table[length, len(lower)])
