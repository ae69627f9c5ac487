"""Finds idioms and other phrases in a batch of tokens.

A pattern is a row of slots. A slot lists its words with `|`, a word that ends in `*` stands for
all that begin so, and the slot `_` lets up to three other words pass.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from itertools import pairwise, product, repeat
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from intone_lexica import fold

Meaning = TypeVar("Meaning")

_GAP = "_"
_LONGEST_GAP = 3
_STEM_START = 2
_ALWAYS = 1 << 62


class _Pattern(NamedTuple):
    """Matching spreads both ways from one slot, the anchor."""

    before: tuple[str, ...]  # from the anchor backward
    after: tuple[str, ...]
    rank: int


@dataclass(slots=True, eq=False)
class _Roles:
    """What one word can be in the patterns.

    Trying patterns is slow, so each is filed under a bit that two of its neighbouring slots
    share, and only tokens whose `opens` meets the next token's `closes` are tried.
    """

    slots: set[str] = field(default_factory=set)
    opens: int = 0
    closes: int = _ALWAYS

    def __or__(self, other: "_Roles") -> "_Roles":
        return _Roles(
            self.slots | other.slots,
            self.opens | other.opens,
            self.closes | other.closes,
        )


_NO_ROLES = _Roles()


class Phrases(Generic[Meaning]):
    """Patterns and their meanings. Of two that overlap the longer wins, and then the earlier."""

    def __init__(self, entries: Iterable[tuple[str, Meaning]], literal: bool = False) -> None:
        """If `literal`, an entry is a row of words in which `|` and `*` mean nothing more."""
        self._literal = literal
        self._meanings: list[Meaning] = []
        self._words: dict[str, _Roles] = {}
        self._stems: dict[str, dict[str, _Roles]] = {}
        self._members: dict[str, list[_Roles]] = {}
        self._numbers: dict[str, int] = {}
        # By the slot of their anchor and the next, which is the gap if any word may follow.
        self._patterns: dict[tuple[str, str], list[_Pattern]] = {}
        for written, meaning in entries:
            self._add(tuple(fold(written).strip("_ ").split()))
            self._meanings.append(meaning)
        self._stem_lists = {start: tuple(stems) for start, stems in self._stems.items()}
        self._anchored_at = lru_cache(maxsize=4096)(self._anchored)

    def _add(self, slots: tuple[str, ...]) -> None:
        rarity = {slot: self._file(slot) for slot in slots if slot != _GAP}
        pairs = [at for at, pair in enumerate(pairwise(slots)) if _GAP not in pair]
        if pairs:
            anchor = max(pairs, key=lambda at: rarity[slots[at]] + rarity[slots[at + 1]])
            first, second = slots[anchor : anchor + 2]
            # By the commoner slot, so that a word such as "the" holds few bits.
            if rarity[first] < rarity[second]:
                bit = 1 << self._numbers[first] % 31
            else:
                bit = 1 << 31 + self._numbers[second] % 31
            for roles in self._members[second]:
                roles.closes |= bit
        else:
            anchor, bit = slots.index(max(rarity, key=rarity.__getitem__)), _ALWAYS
            second = _GAP
        pattern = _Pattern(slots[:anchor][::-1], slots[anchor + 1 :], len(self._meanings))
        for roles in self._members[slots[anchor]]:
            roles.opens |= bit
        self._patterns.setdefault((slots[anchor], second), []).append(pattern)

    def _file(self, slot: str) -> int:
        """Enter a slot's words. Returns the length of the shortest, as a sign of rarity."""
        words = [slot] if self._literal else slot.split("|")
        if slot not in self._members:
            self._numbers[slot] = len(self._numbers)
            members = self._members[slot] = []
            for word in words:
                stem = word if self._literal else word.removesuffix("*")
                is_stem = stem != word and len(stem) >= _STEM_START
                home = self._stems.setdefault(stem[:_STEM_START], {}) if is_stem else self._words
                roles = home.setdefault(stem, _Roles())
                roles.slots.add(slot)
                members.append(roles)
        return min(map(len, words))

    def columns(self, keys: Sequence[str]) -> tuple[NDArray[Any], ...]:
        """For each folded word, what `find` needs to know of it."""
        found, lists = list(map(self._words.get, keys, repeat(_NO_ROLES))), self._stem_lists
        for row, key in enumerate(keys):
            if key[:_STEM_START] in lists and key.startswith(lists[key[:_STEM_START]]):
                stems = self._stems[key[:_STEM_START]]
                matching = (roles for stem, roles in stems.items() if key.startswith(stem))
                found[row] = reduce(_Roles.__or__, matching, found[row])
        return (
            np.fromiter(found, object, len(found)),
            np.array([roles.opens for roles in found], np.int64),
            np.array([roles.closes for roles in found], np.int64),
        )

    def _anchored(self, word: _Roles, following: _Roles) -> list[_Pattern]:
        pairs = product(word.slots, (*following.slots, _GAP))
        return [pattern for pair in pairs for pattern in self._patterns.get(pair, ())]

    def find(
        self, columns: Sequence[NDArray[Any]], rows: NDArray[np.intp], stops: "Stops"
    ) -> list[tuple[list[int], Meaning]]:
        """The places of each match's words in `rows`, and its meaning. No two overlap."""
        roles, opens, closes = columns
        bits = opens.take(rows)
        bits[:-1] &= closes.take(rows[1:])
        matches, row_at = [], rows.data
        for at in (bits != 0).nonzero()[0].tolist():
            following = roles[row_at[at + 1]] if at + 1 < len(rows) else _NO_ROLES
            for backward, forward, rank in self._anchored_at(roles[row_at[at]], following):
                before = _spread(backward, at, -1, roles, row_at, stops) if backward else []
                if before is None:
                    continue
                after = _spread(forward, at, 1, roles, row_at, stops)
                if after is not None:
                    places = [*reversed(before), at, *after]
                    matches.append((-len(places), rank, places))
        taken: set[int] = set()
        kept = []
        for _, rank, places in sorted(matches):
            if taken.isdisjoint(places):
                taken.update(places)
                kept.append((places, self._meanings[rank]))
        return kept


class Stops(NamedTuple):
    """Which flags of each token's code a match may not pass."""

    codes: "memoryview[int]"  # with one more at the end, which begins a sentence
    first: int  # the token begins a sentence
    pause: int  # no gap holds the token


def _spread(
    slots: tuple[str, ...],
    at: int,
    step: int,
    roles: NDArray[Any],
    rows: "memoryview[int]",
    stops: Stops,
) -> list[int] | None:
    """The places at which `slots` follow `at` (or precede it, if `step` is -1), if they do."""
    codes, first, pause = stops
    places = []
    spare = 0
    for slot in slots:
        if slot == _GAP:
            spare += _LONGEST_GAP
            continue
        while True:
            if codes[at + (step > 0)] & first:
                return None
            at += step
            if slot in roles[rows[at]].slots:
                break
            if not spare or codes[at] & pause:
                return None
            spare -= 1
        spare = 0
        places.append(at)
    return places
