"""Reads ratings in context, by rule: negation, degree and contrast.

The sentence network is told of negation alone. The rest serves where ratings are averaged.
Cues are rare, so they are found with NumPy and then followed in plain loops.
"""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from intone.words import cues as flag
from intone.words.cues import AFFECTIVE, CLAUSE_END, CONTENT, FIRST, OPENER, PAUSE
from intone.words.skimming import Skim, skim
from intone.words.word_table import Tokens

_UTMOST, _STRONGER, _WEAKER, _STRESSED = 1.9, 1.4, 0.6, 1.2
_BEST, _WORST = (0.9, 0.45, 0.35), (-0.9, 0.4, -0.35)
_BEFORE_CONTRAST, _AFTER_CONTRAST, _CONCEDED = 0.3, 1.2, 0.35
# How many content words a negator reaches, and a verb such as "lose" or "avoid".
_NEGATOR_REACH, _VERB_REACH = 4, 2
_NEGATING = flag.NEGATOR | flag.NEAR_NEGATOR | flag.NEGATIVE_VERB
_DEGREE = flag.INTENSIFIER | flag.DIMINISHER
_ACTIVE = _NEGATING | _DEGREE | flag.CONTRAST | flag.CONCESSION


@dataclass
class Reading:
    """How each token counts. Lists hold places in `tokens.rows`."""

    tokens: Tokens
    codes: NDArray[np.int32]
    raised: NDArray[np.float64]  # by sentence: arousal from exclamation, capitals and elongation
    idioms: list[int]  # the last word stands for the whole
    idiom_values: list[tuple[float, float, float]]
    negated: list[int] = field(default_factory=list)
    reversed: list[int] = field(default_factory=list)  # by a negative verb
    idle: list[int] = field(default_factory=list)  # what denies nothing: "could not be" better
    muted: list[int] = field(default_factory=list)  # what leaves its meaning to another word

    @cached_property
    def shares(self) -> NDArray[np.float32]:
        """Of each token's clause in the sentence; 0 for a name or within a phrase."""
        return np.ones(len(self.codes), np.float32)

    @cached_property
    def degrees(self) -> NDArray[np.float32]:
        """Above 1 if intensified, below 1 if softened."""
        stressed = self.codes & (flag.SHOUTED | flag.STRETCHED)
        return np.where(stressed, np.float32(_STRESSED), np.float32(1))


def read(tokens: Tokens) -> Reading:
    """How each token counts, by all the rules."""
    found = skim(tokens)
    reading = _read(found, _ACTIVE)
    reading.shares[found.names + found.in_idioms + found.in_cues + reading.muted] = 0
    return reading


def read_negation(found: Skim) -> Reading:
    """The same by negators alone, whose scope is too long for the network to learn."""
    return _read(found, flag.NEGATOR | flag.NEAR_NEGATOR)


def _read(found: Skim, followed: int) -> Reading:
    codes = found.codes
    idioms = list(found.idioms), list(found.idiom_values)
    reading = Reading(found.tokens, codes, found.raised, *idioms)
    scan = _Scan(reading, found.padded_codes, found.denials)
    for at in (codes & followed > 0).nonzero()[0].tolist():
        scan.cue(at)
    reading.negated = list(scan.negated)
    reading.reversed = list(scan.reversed - scan.negated)
    return reading


class _Scan:
    """Follows the cues of one batch, from left to right."""

    def __init__(self, reading: Reading, codes: "memoryview[int]", denials: set[int]) -> None:
        self._reading = reading
        self._codes = codes
        self._starts: list[int] = []
        self._spent_until = 0  # negators before this place are dealt with
        self._last_contrast = 0
        self._denials = denials
        self.negated: set[int] = set()
        self.reversed: set[int] = set()

    def cue(self, at: int) -> None:
        code = self._codes[at]
        if code & flag.NEGATOR:
            if at >= self._spent_until:
                self._negate(at, code)
        elif code & flag.NEAR_NEGATOR:
            if self._codes[at + 1] & (CONTENT | FIRST) == CONTENT:
                self.negated.add(at + 1)
        elif code & flag.NEGATIVE_VERB:
            if at not in self.negated:
                self.reversed.update(self._scope(at, _VERB_REACH)[0])
        elif code & _DEGREE:
            self._grade(at, code)
        elif code & flag.CONTRAST:
            self._contrast(at)
        else:
            self._concede(at)

    def _scope(self, at: int, reach: int) -> tuple[list[int], int, int]:
        """The next content words of the clause, the place after them, and all flags passed."""
        codes, words, seen = self._codes, [], 0
        at += 1
        # "So" opens a clause, but not in "not so good".
        while reach and (not (code := codes[at]) & CLAUSE_END or self._is_degree(at)):
            seen |= code
            if code & CONTENT:
                words.append(at)
                reach -= 1
            at += 1
        return words, at, seen

    def _is_degree(self, at: int) -> bool:
        return (
            self._codes[at] & (FIRST | flag.INTENSIFIER) == flag.INTENSIFIER
            and self._codes[at + 1] & (FIRST | CONTENT) == CONTENT
        )

    def _negate(self, at: int, code: int) -> None:
        codes = self._codes
        words, end, ahead = self._scope(at, _NEGATOR_REACH)
        start, behind = at, code
        while not codes[start] & CLAUSE_END and at - start < 12:
            start -= 1
            behind |= codes[start]
        if (behind | ahead) & (flag.COMPARATIVE | flag.EQUATIVE):
            peak = self._superlative(start, at, end, behind | ahead)
            if peak is not None:
                self._extol(at, peak, end)
                modals = (place for place in range(start, at) if codes[place] & flag.MODAL)
                self._reading.idle += modals
                return
        if denial := self._denials.intersection(words):
            # The idiom has taken the negation into account: "no estuvo nada mal".
            words = words[: words.index(min(denial))]
            if not self._felt(words):
                self._reading.muted.append(at)
                self._reading.idle.append(at)
                return
        felt = self._felt(words) if ahead & AFFECTIVE else []
        if code & flag.TRAILING_NEGATOR and not felt:
            words += [
                place
                for place in range(start, at)
                if codes[place] & CONTENT and codes[place] & (flag.LOWER | flag.UPPER | FIRST)
            ]
            felt = self._felt(words)
        # A second negator in the scope only agrees with the first: "no me gusta nada".
        self.negated.update(felt or words)
        if felt:
            # The turned word says it all, with no help from "not" or "anyone could ever".
            for place in range(at, max(at + 1, felt[0])):
                if not codes[place] & CONTENT:
                    self._reading.muted.append(place)

    def _extol(self, negator: int, peak: int, end: int) -> None:
        """There is no denial in "could not be happier" or in "never so glad"."""
        codes, reading = self._codes, self._reading
        self._spent_until = end
        reading.idle += range(negator, peak) if negator < peak else range(peak + 1, end)
        for at in range(negator, end):
            if codes[at] & flag.NEGATOR or (codes[at] & CONTENT and at < peak):
                reading.muted.append(at)
        if codes[peak] & (AFFECTIVE | flag.OWN | flag.EQUATIVE) == AFFECTIVE:
            # "Better" alone is mild, but here it means "best".
            reading.idioms.append(peak)
            reading.idiom_values.append(_WORST if codes[peak] & flag.UNPLEASANT else _BEST)
        else:
            reading.degrees[peak : min(peak + 2, end)] = _UTMOST

    def _felt(self, places: list[int]) -> list[int]:
        """The words of feeling that a negator turns: those on the side of the first.

        Not "awful" in "never enjoy this awful", nor "lovely" in "never tired of this lovely".
        """
        codes = self._codes
        felt = [at for at in places if codes[at] & (AFFECTIVE | _DEGREE) == AFFECTIVE]
        return [at for at in felt if not (codes[at] ^ codes[felt[0]]) & flag.UNPLEASANT]

    def _superlative(self, start: int, negator: int, end: int, clause: int) -> int | None:
        """The place of the comparative or equative that turns a negation into emphasis."""
        codes = self._codes
        if clause & (flag.MODAL | flag.ABSOLUTE):
            for at in range(start, end):
                # Straight after the modal it means "no longer": "não consigo mais".
                if codes[at] & flag.COMPARATIVE and (at == start or not codes[at - 1] & flag.MODAL):
                    return at
                equates = clause & flag.ABSOLUTE and codes[at] & flag.EQUATIVE and at > negator
                if equates and any(code & AFFECTIVE for code in codes[at + 1 : min(at + 3, end)]):
                    return at
        return None

    def _grade(self, at: int, code: int) -> None:
        codes, reading = self._codes, self._reading
        following = codes[at + 1]
        if following & (CONTENT | FIRST) == CONTENT:
            target = at + 1
            # It only grades: "terribly" is not terrible in "terribly kind".
            if following & (AFFECTIVE | flag.CAPITAL) == AFFECTIVE and not code & flag.OWN:
                reading.muted.append(at)
        elif not code & FIRST and codes[at - 1] & CONTENT and not code & OPENER:
            target = at - 1
        elif not following & CLAUSE_END and codes[at + 2] & (CONTENT | FIRST) == CONTENT:
            target = at + 2
        else:
            return
        if target not in self.negated:
            reading.degrees[target] *= _STRONGER if code & flag.INTENSIFIER else _WEAKER

    def _bounds(self, at: int) -> tuple[int, int]:
        if not self._starts:
            self._starts = [*self._reading.tokens.starts.tolist(), len(self._reading.codes)]
        after = bisect_right(self._starts, at)
        return self._starts[after - 1], self._starts[after]

    def _contrast(self, at: int) -> None:
        start, end = self._bounds(at)
        shares = self._reading.shares
        if at - start > 1 and end - at > 2:
            if self._last_contrast <= start:
                shares[at:end] *= _AFTER_CONTRAST
            shares[max(start, self._last_contrast) : at] *= _BEFORE_CONTRAST
            self._last_contrast = at

    def _concede(self, at: int) -> None:
        codes, end = self._codes, at + 1
        while not codes[end] & (FIRST | PAUSE | flag.CONTRAST | flag.CONCESSION):
            end += 1
        if codes[at] & FIRST and (codes[end] | codes[min(end + 1, len(codes) - 1)]) & FIRST:
            # No comma ends it, as in "Trotz des Regens war es schön": take the first noun phrase.
            end = self._scope(at, 1)[1]
        self._reading.shares[at:end] *= _CONCEDED
