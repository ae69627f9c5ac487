"""What the network is shown of a sentence, in training as in prediction.

It never sees who is meant: articles are left out, and each run of names, groups of people and
gendered words is one `PERSON`.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from marisa_trie import Trie
from numpy.typing import ArrayLike, NDArray

from intone.words.cues import AFFECTIVE, CAPITAL, LITERAL, OWN, cues_in
from intone.words.in_context import read_negation
from intone.words.skimming import Skim
from intone.words.word_table import IS_NUMBER, IS_PUNCTUATION, PERSONAL, WordTable

# Entries that stand for many words. They index the network's vectors from the end. A `RARE` word
# is known by its rating in the lexicon alone, and so is a `STATED` one: an idiom, or the user's.
SKIPPED, PERSON, NUMBER, STATED, RARE = SHARED_ENTRIES = range(-5, 0)
_NO_NAME_VALENCE = 0.5
_NOWHERE = np.empty(0, np.intp)


def rating_terms(values: ArrayLike) -> NDArray[np.float64]:
    """(n, 6): the terms of a VAD from which a word without a vector gets one."""
    valence, arousal, dominance = np.asarray(values, float).reshape(-1, 3).T
    strength = np.abs(valence)
    good = np.maximum(valence, 0)
    bad = strength - good
    return np.array([good, bad, good * good, bad * bad, strength * arousal, strength * dominance]).T


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Entries are numbered by frequency. The forms of a word in all genders share theirs."""

    trie: Trie
    entries: NDArray[np.int32]  # by the trie's number
    common: int  # from this entry on, a word with a capital may be a name that no list has

    def look_up(self, table: WordTable, rows: slice) -> NDArray[np.int32]:
        """The entry of each of those words of a table."""
        cues = cues_in(table.language.cues)
        codes = table.columns(cues, cues.columns)[0][rows]
        values, _, kinds = table.ratings()
        number, entry_of, entries = self.trie.get, self.entries.item, []
        words = table.keys[rows], codes.tolist(), kinds[rows].tolist(), values[rows, 0].tolist()
        for key, code, kind, valence in zip(*words, strict=True):
            if code & OWN:
                entry = STATED
            elif kind == IS_NUMBER:
                entry = NUMBER
            elif kind in PERSONAL:
                entry = PERSON
            else:
                found = number(key) if code & LITERAL else None
                entry = RARE if found is None else entry_of(found)
                if entry == RARE and kind == IS_PUNCTUATION:
                    entry = SKIPPED
                elif code & CAPITAL and self._may_be_name(entry, code, valence):
                    entry = PERSON
            entries.append(entry)
        return np.array(entries, np.int32)

    def _may_be_name(self, entry: int, code: int, valence: float) -> bool:
        if entry == RARE:
            return abs(valence) < _NO_NAME_VALENCE
        return entry >= self.common and not code & AFFECTIVE


class Shown(NamedTuple):
    """The tokens that the network reads, end to end."""

    places: NDArray[np.intp]  # in `tokens.rows`
    entries: NDArray[np.int32]
    owners: NDArray[np.intp]  # the sentence of each
    negated: NDArray[np.intp]  # among these tokens
    idioms: NDArray[np.intp]  # likewise
    idiom_values: list[tuple[float, float, float]]


def shown(found: Skim, word_entries: NDArray[np.int32]) -> Shown:
    """`word_entries` is `Vocabulary.look_up` for the whole table."""
    tokens, reading = found.tokens, read_negation(found)
    entries = word_entries.take(tokens.rows)
    skipped = found.in_idioms + reading.idle
    for some, entry in (found.names, PERSON), (skipped, SKIPPED), (reading.idioms, STATED):
        if some:
            entries.put(some, entry)
    owners = np.arange(len(tokens.starts)).repeat(tokens.lengths)
    places = (entries != SKIPPED).nonzero()[0]
    people = entries.take(places) == PERSON
    if len(again := (people[1:] & people[:-1]).nonzero()[0]):
        earlier, later = places.take(again), places.take(again + 1)
        entries[later.compress(owners.take(earlier) == owners.take(later))] = SKIPPED
        places = (entries != SKIPPED).nonzero()[0]
    negated = [at for at in reading.negated if entries.item(at) not in (PERSON, SKIPPED)]
    return Shown(
        places,
        entries.take(places),
        owners.take(places),
        places.searchsorted(negated) if negated else _NOWHERE,
        places.searchsorted(reading.idioms) if reading.idioms else _NOWHERE,
        reading.idiom_values,
    )
