"""Divides a sentence that is too long for a request by itself."""

import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise, product

from intone.data import FLAT, Edge, Part, Sentence
from intone.write.cutting import Atom, Cutter, continuation, with_spoken_parts
from intone.write.markup import INDIVISIBLE, is_wordless

Fits = Callable[[Sentence, bool], bool]
"""Whether a part fits in a request, with or without our mark."""

_NEVER, _IN_A_WORD, _SPACE, _CLAUSE = range(4)
_CLAUSE_ENDS = frozenset(",;:·.!?…—–")
_LONGEST_WORD = 64
_JOINER = "\u200d"


def divide(
    sentence: Sentence, fits: Fits, too_small: Callable[[Sentence], Exception]
) -> Iterator[tuple[Sentence, bool]]:
    """Parts that fit, each with whether it carries the mark. Cuts fall at clauses if they can.

    `too_small` makes the error, from the least that can be cut off, if that does not fit.
    """
    sentence = with_spoken_parts(sentence)
    cutter = Cutter(sentence)
    ranks = _ranks(cutter.atoms())
    cuts = [at for at, rank in enumerate(ranks) if rank]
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
        reach = 64
        while first + reach < len(cuts) and not too_long(first + reach):
            reach *= 2
        stop = min(first + reach, len(cuts))
        last = bisect_left(range(stop), True, first + 1, stop, key=too_long) - 1
        if goes_on := last < len(cuts) - 1:
            half = (first + last) // 2
            best = max(
                range(first, last + 1),
                key=lambda at: (min(ranks[cuts[at]], _CLAUSE if at >= half else _SPACE), at),
            )
            last = last if too_long(best) else best
        yield cutter.take(replace(model, unfinished=True) if goes_on else model, cuts[last]), marked
        first = last + 1
        sentence = continuation(sentence)


def _ranks(atoms: list[Atom]) -> list[int]:
    """How good a cut would be before each atom, and after the last."""
    ranks = [_NEVER]
    depth = 0  # in elements that cannot be divided
    previous = ""  # the last character that is not a space
    for left, right in pairwise(atoms):
        if isinstance(left, str):
            previous = previous if left == " " else left
        elif left.tag.name in INDIVISIBLE:
            depth += 1 if left.opens else -1
        hollow = (isinstance(left, Edge) and left.opens) or (
            isinstance(right, Edge) and not right.opens
        )  # it would leave an empty element behind
        if depth or hollow or right == " ":
            rank = _NEVER
        elif left == " ":
            rank = _CLAUSE if previous in _CLAUSE_ENDS else _SPACE
        elif left == _JOINER or (isinstance(right, str) and _extends(right)):
            rank = _NEVER
        else:
            rank = _IN_A_WORD
        ranks.append(rank)
    # A last part of punctuation alone could not be sent, so it takes a word along if it can.
    for at in range(len(atoms) - 1, 0, -1):
        if isinstance(atom := atoms[at], str) and not is_wordless(atom):
            break
        ranks[at] = min(ranks[at], _IN_A_WORD)
    return [*ranks, _CLAUSE]


def _extends(character: str) -> bool:
    """Whether it is part of the character before it: an accent, a joiner or a skin tone."""
    return character == _JOINER or unicodedata.category(character) in ("Mn", "Mc", "Me", "Sk")
