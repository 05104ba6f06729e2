"""What the writer of an unknown word may have meant."""

import numpy as np

from communities.compiled import Array, kernel
from indexing.analyser import MAX_WORD_CHARACTERS, normalise
from indexing.store.reader import Store

_SHORTEST = 3
_SHORTEST_FOR_TWO_EDITS = 5
_BLOCK = 4  # bytes that one round of the rough test reads
_ROUNDS = 3


def suggest(store: Store, word: str, k: int = 3) -> tuple[str, ...]:
    """The corpus's nearest spellings, one for each term; of equally near ones, the commonest.

    An edit adds, drops or changes a letter, or swaps two neighbours. Letter case is ignored.
    """
    word = normalise(word).strip().lower()
    if not _SHORTEST <= len(word) <= MAX_WORD_CHARACTERS or not any(map(str.isalpha, word)):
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
        # A capital may only open a sentence: the term's usual spelling shows the real case.
        found.setdefault(terms[at], spelling.lower() if usual.islower() else spelling)
    return tuple(found.values())


@kernel
def _within(
    lower: Array, upper: Array, most: int, utf8: Array, starts: Array
) -> tuple[Array, Array]:
    """The strings that are at most this many edits from a word, and their numbers of edits."""
    found, edits = np.empty((2, len(starts)), np.int32)
    table = np.empty((len(lower) + most + 1, len(lower) + 1), np.int64)
    letters = np.empty(len(table), np.int64)
    size = 0
    for string in _candidates(lower, upper, most, utf8, starts):
        length = _decode(utf8, starts[string], starts[string + 1], letters)
        if abs(length - len(lower)) <= most:
            found[size], edits[size] = string, _edits(lower, upper, letters, length, most, table)
            size += edits[size] <= most
    return found[:size], edits[:size]


@kernel
def _candidates(lower: Array, upper: Array, most: int, utf8: Array, starts: Array) -> Array:
    """A rough test with no branch to mispredict, which each round applies to fewer strings.

    A letter that the word lacks at about the same place costs an edit. Past a letter of several
    bytes the places are unknown, so such a letter lets its string through.
    """
    costs = np.ones((_ROUNDS * _BLOCK, 256), np.int8)
    costs[:, 128:] = -len(costs)
    for at in range(len(lower)):
        for letter in (lower[at], upper[at]):
            if letter < 128:
                costs[max(0, at - most) : at + most + 1, letter] = 0
    # The last strings are not tested, since a block could pass the end of the bytes.
    count = tested = len(starts) - 1
    while tested and starts[tested - 1] + len(costs) > len(utf8):
        tested -= 1
    strings, spent, size = np.empty(count, np.uint32), np.empty(count, np.int8), np.uint64(0)
    for string in range(tested):
        start, length = starts[string], starts[string + 1] - starts[string]
        cost = max(0, len(lower) - length) + _block_cost(costs, utf8, start, length, 0)
        strings[size], spent[size] = string, cost
        size += np.uint64(cost <= most)
    for first in range(_BLOCK, len(costs), _BLOCK):
        survivors, size = size, np.uint64(0)
        for at in range(survivors):
            string = strings[at]
            start, length = starts[string], starts[string + 1] - starts[string]
            cost = max(-len(costs), spent[at] + _block_cost(costs, utf8, start, length, first))
            strings[size], spent[size] = string, cost
            size += np.uint64(cost <= most)
    for string in range(tested, count):
        strings[size] = string
        size += np.uint64(1)
    return strings[:size]


@kernel
def _block_cost(costs: Array, utf8: Array, start: int, length: int, first: int) -> int:
    cost = 0
    for step in range(_BLOCK):
        place = np.uint64(first + step)
        cost += costs[place, utf8[np.uint64(start) + place]] * (first + step < length)
    return cost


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
