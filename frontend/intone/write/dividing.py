"""Divides a sentence that is too long for a request by itself."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import compress, count, product
from math import inf

from intone.data import FLAT, Part, Sentence
from intone.write.cutting import CLOSES, OPENS, Cutter, continuation, with_spoken_parts
from intone.write.markup import INDIVISIBLE, is_wordless

Fits = Callable[[Sentence, bool], bool]
"""Whether a part fits in a request, with or without our mark."""

_NEVER, _IN_A_WORD, _SPACE, _CLAUSE = range(4)
_AFTER_CLAUSE = re.compile(f"[,;:·.!?…—–]([ {OPENS}{CLOSES}]+)")
_LONGEST_WORD = 64
_JOINER = "\u200d"


def divide(
    sentence: Sentence,
    fits: Fits,
    too_small: Callable[[Sentence], Exception],
    longest: float = inf,
) -> Iterator[tuple[Sentence, bool]]:
    """Parts that fit, each with whether it carries the mark. Cuts fall at clauses if they can.

    `too_small` makes the error, from the least that can be cut off, if that does not fit.
    No text of over `longest` characters is tried.
    """
    sentence = with_spoken_parts(sentence)
    cutter = Cutter(sentence)
    ranks = _ranks(cutter)
    cuts = list(compress(count(), ranks))
    first = 0
    part = cutter.peek
    while first < len(cuts):
        # Our additions give way before a word is cut.
        near = cuts[first : first + _LONGEST_WORD]
        word = next((cut for cut in near if ranks[cut] >= _SPACE), near[0])
        parts = tuple(Part(each.start, each.end, each.role) for each in sentence.parts)
        plain = replace(sentence, prosody=FLAT, pause_ms=0, parts=parts, vendor_style="")
        for end, (model, marked) in product(
            (word, near[0]), ((sentence, not first), (plain, False))
        ):
            if fits(part(model, end), marked):
                break
        else:
            raise too_small(part(plain, cuts[first]))

        def too_long(at: int, model: Sentence = model, marked: bool = marked) -> bool:
            return not fits(part(model, cuts[at]), marked)

        # Gallop, so that the work for a part depends on the limit and not on what remains.
        reach, stop = 512, bisect_right(cuts, longest, first + 1, key=cutter.length)
        while first + reach < stop and not too_long(first + reach):
            reach *= 2
        if too_long(last := min(first + reach, stop) - 1):
            last = bisect_left(range(last), True, first + 1, last, key=too_long) - 1
        if goes_on := last < len(cuts) - 1:
            start, half, end = cuts[first], cuts[(first + last) // 2], cuts[last] + 1
            best = ranks.rfind(_CLAUSE, half, end)
            if best < 0:
                best = max(ranks.rfind(_CLAUSE, start, end), ranks.rfind(_SPACE, start, end))
            if best >= 0 and not too_long(better := bisect_left(cuts, best)):
                last = better
        yield cutter.take(replace(model, unfinished=True) if goes_on else model, cuts[last]), marked
        first = last + 1
        sentence = continuation(sentence)


def _ranks(cutter: Cutter) -> bytearray:
    """How good a cut would be before each atom, and after the last."""
    atoms = cutter.atoms()
    ranks = bytearray([_NEVER, *map(_rank, atoms, atoms[1:]), _CLAUSE])
    for found in _AFTER_CLAUSE.finditer(atoms):
        for at in range(found.start(1) + 1, found.end() + 1):
            if ranks[at] == _SPACE:
                ranks[at] = _CLAUSE
    opened = []  # elements that cannot be divided
    for place, edge in cutter.edges():
        if edge.tag.name in INDIVISIBLE and edge.opens:
            opened.append(place + 1)
        elif edge.tag.name in INDIVISIBLE:
            start = opened.pop()
            ranks[start : place + 1] = bytes(place + 1 - start)
    # A last part of punctuation alone could not be sent, so it takes a word along if it can.
    for at in range(len(atoms) - 1, 0, -1):
        if atoms[at] not in (OPENS, CLOSES) and not is_wordless(atoms[at]):
            break
        ranks[at] = min(ranks[at], _IN_A_WORD)
    return ranks


@lru_cache(maxsize=4096)
def _rank(left: str, right: str) -> int:
    if left == OPENS or right in (CLOSES, " "):  # the first two would leave an empty element
        return _NEVER
    if left == " ":
        return _SPACE
    is_accent = unicodedata.category(right) in ("Mn", "Mc", "Me", "Sk")  # or a skin tone
    return _NEVER if is_accent or _JOINER in (left, right) else _IN_A_WORD
