"""A first pass over the tokens, which every model needs: phrases, names and the raised voice."""

from dataclasses import dataclass, field
from functools import lru_cache, reduce
from operator import or_

import numpy as np
from numpy.typing import NDArray

from intone.words import cues as flag
from intone.words.cues import CONTENT, FIRST, OWN, PAUSE, Meaning, cues_in, own_phrases
from intone.words.phrases import Stops
from intone.words.word_table import Tokens

# The arousal that each way of raising the written voice adds.
_EXCLAIMED, _EXCLAIMED_AGAIN, _SHOUTED, _STRETCHED = 0.12, 0.06, 0.15, 0.12
_CASES = flag.UPPER | flag.LOWER | flag.CAPITAL | flag.SHOUTED | flag.STRETCHED


@dataclass(slots=True)
class Skim:
    """Lists hold places in `tokens.rows`. The last word of a phrase stands for the whole."""

    tokens: Tokens
    codes: NDArray[np.int32]
    # For loops. It has one more, so that a scan to the right always meets a sentence's start.
    padded_codes: "memoryview[int]"
    raised: NDArray[np.float64]  # by sentence: arousal from exclamation, capitals and elongation
    has_own_words: bool
    names: list[int] = field(default_factory=list)  # known by their capital alone
    idioms: list[int] = field(default_factory=list)  # the user's own phrases too
    idiom_values: list[tuple[float, float, float]] = field(default_factory=list)
    in_idioms: list[int] = field(default_factory=list)  # their other words
    in_cues: list[int] = field(default_factory=list)  # words that only signal, as in "a bit"
    denials: set[int] = field(default_factory=set)  # idioms that hold a negator


def skim(tokens: Tokens) -> Skim:
    table, count = tokens.table, len(tokens.rows)
    cues = cues_in(table.language.cues)
    word_codes, *phrase_columns = table.columns(cues, cues.columns)
    padded = np.empty(count + 1, np.int32)
    codes = word_codes.take(tokens.rows, out=padded[:count], mode="clip")  # `raise` would copy
    present = np.bitwise_or.reduceat(codes, tokens.starts).tolist()
    anywhere = reduce(or_, present)
    padded[tokens.starts] |= FIRST
    padded[count] = FIRST
    found = Skim(tokens, codes, padded.data, np.zeros(len(present)), bool(anywhere & OWN))
    stops = Stops(found.padded_codes, FIRST, PAUSE)
    matches = cues.phrases.find(phrase_columns, tokens.rows, stops)
    own = own_phrases(table.lexicon, table.split)
    if own.phrases and (
        stated := own.phrases.find(table.columns(own, own.columns), tokens.rows, stops)
    ):
        found.has_own_words = True
        taken = {at for places, _ in stated for at in places}
        matches = stated + [match for match in matches if taken.isdisjoint(match[0])]
    for places, meaning in matches:
        _take_phrase(found, stops.codes, places, meaning)
    if anywhere & flag.CAPITAL and not cues.capitalized_nouns:
        _drop_names(found, present)
    if anywhere & (flag.EXCLAMATION | flag.UPPER | flag.STRETCHED):
        _raise_voice(found, present)
    return found


def _take_phrase(
    found: Skim, codes: "memoryview[int]", places: list[int], meaning: Meaning
) -> None:
    last = places[-1]
    if not (meaning.code or meaning.vad):
        for at in places:
            if codes[at] & flag.NEGATOR:
                found.in_cues.append(at)
            codes[at] &= ~flag.CUE
        return
    seen = 0
    for at in places:
        seen |= codes[at]
    if meaning.vad and seen & OWN and not meaning.code & OWN:
        return
    for at in places:
        codes[at] &= FIRST | flag.WORD | flag.SHOUTED | flag.STRETCHED
    codes[last] |= meaning.code
    if not meaning.vad:
        found.in_cues += places
        return
    codes[last] |= CONTENT | flag.AFFECTIVE * any(meaning.vad)
    codes[last] |= flag.UNPLEASANT * (meaning.vad[0] < 0)
    found.idioms.append(last)
    found.idiom_values.append(meaning.vad)
    found.in_idioms += places[:-1]
    if seen & flag.NEGATOR:
        found.denials.add(last)


def _drop_names(found: Skim, present: list[int]) -> None:
    """A capital in mid-sentence makes a name of any word, unless all long words have one."""
    codes, mask = found.padded_codes, flag.CAPITAL | CONTENT | FIRST | OWN
    places = (found.codes & mask == flag.CAPITAL | CONTENT).nonzero()[0]
    following = found.tokens.starts.searchsorted(places, "right")
    for at, sentence in zip(places.tolist(), following.tolist(), strict=True):
        if present[sentence - 1] & (flag.LONG_LOWER | flag.PERIOD) and codes[at - 1] & flag.WORD:
            codes[at] = flag.WORD
            found.names.append(at)


def _raise_voice(found: Skim, present: list[int]) -> None:
    marks = np.add.reduceat(found.codes & flag.EXCLAMATION, found.tokens.starts).tolist()
    found.raised = np.array(list(map(_raised, map(_CASES.__and__, present), marks)))


@lru_cache(maxsize=256)
def _raised(cases: int, marks: int) -> float:
    """`cases` are a sentence's flags, and `marks` is the sum of its `EXCLAMATION`s."""
    all_upper = cases & (flag.UPPER | flag.LOWER | flag.CAPITAL) == flag.UPPER
    return (
        _EXCLAIMED * (marks > 0)
        + _EXCLAIMED_AGAIN * (marks > flag.EXCLAMATION)
        + _SHOUTED * (all_upper or cases & flag.SHOUTED > 0)
        + _STRETCHED * (cases & flag.STRETCHED > 0)
    )
