"""What the network is shown of a sentence, in training as in prediction.

It never sees who is meant: articles are left out, and each run of names, groups of people and
gendered words is one `PERSON`.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray

from intone.words.cues import AFFECTIVE, CAPITAL, LITERAL, OWN, cues_in
from intone.words.in_context import read_negation
from intone.words.skimming import Skim
from intone.words.word_table import IS_GROUP, IS_NAME, IS_NUMBER, IS_PUNCTUATION, WordTable

# Entries that stand for many words. They index the network's vectors from the end. A `RARE` word
# is known by its rating in the lexicon alone, and so is a `STATED` one: an idiom, or the user's.
SKIPPED, PERSON, NUMBER, STATED, RARE = SHARED_ENTRIES = range(-5, 0)
_NO_NAME_VALENCE = 0.5


def rating_terms(values: NDArray[Any]) -> NDArray[np.float64]:
    """(n, 6): the terms of a VAD from which a word without a vector gets one."""
    valence, arousal, dominance = np.asarray(values, float).reshape(-1, 3).T
    good, bad, strength = np.maximum(valence, 0), np.maximum(-valence, 0), np.abs(valence)
    return np.array([good, bad, good**2, bad**2, strength * arousal, strength * dominance]).T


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
        values, _, kinds = (column[rows] for column in table.ratings())
        number = self.trie.get
        numbers = np.array([number(key, -1) for key in table.keys[rows]], np.intp)
        entries = np.where((numbers >= 0) & (codes & LITERAL > 0), self.entries[numbers], RARE)
        rare = entries == RARE
        maybe_name = np.where(
            rare,
            np.abs(values[:, 0]) < _NO_NAME_VALENCE,
            (entries >= self.common) & (codes & AFFECTIVE == 0),
        )
        entries[maybe_name & (codes & CAPITAL > 0) | (kinds == IS_NAME) | (kinds == IS_GROUP)] = (
            PERSON
        )
        entries[rare & (kinds == IS_PUNCTUATION)] = SKIPPED
        entries[kinds == IS_NUMBER] = NUMBER
        entries[codes & OWN > 0] = STATED
        return entries


class Shown(NamedTuple):
    """The tokens that the network reads, end to end."""

    places: NDArray[np.intp]  # in `tokens.rows`
    entries: NDArray[np.int32]
    owners: NDArray[np.intp]  # the sentence of each
    negated: NDArray[np.bool_]
    idioms: NDArray[np.intp]  # among these tokens
    idiom_values: list[tuple[float, float, float]]


def shown(found: Skim, word_entries: NDArray[np.int32]) -> Shown:
    """`word_entries` is `Vocabulary.look_up` for the whole table."""
    tokens, reading = found.tokens, read_negation(found)
    entries = word_entries.take(tokens.rows)
    if found.names:
        entries[found.names] = PERSON
    if skipped := found.in_idioms + reading.idle:
        entries[skipped] = SKIPPED
    if reading.idioms:
        entries[reading.idioms] = STATED
    negated = np.zeros(len(entries), bool)
    if reading.negated:
        negated[reading.negated] = entries[reading.negated] != PERSON
    owners = np.zeros(len(entries), np.intp)
    owners[tokens.starts[1:]] = 1
    owners = owners.cumsum()
    places = (entries != SKIPPED).nonzero()[0]
    people = (entries.take(places) == PERSON) * (owners.take(places) + 1)
    new = people == 0
    new[:1] = True
    new[1:] |= people[1:] != people[:-1]
    places = places.compress(new)
    entries, owners, negated = entries.take(places), owners.take(places), negated.take(places)
    idioms = places.searchsorted(reading.idioms)
    return Shown(places, entries, owners, negated, idioms, reading.idiom_values)
