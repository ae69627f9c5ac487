"""Divides a sentence that is too long for a request by itself."""

import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise, product

from intone.data import FLAT, Edge, Sentence, Tag
from intone.ssml.tree import INDIVISIBLE

Atom = str | Edge  # one character, or one edge
Fits = Callable[[Sentence, bool], bool]
"""Whether a part fits in a request, with or without our mark."""

_NEVER, _IN_A_WORD, _SPACE, _CLAUSE = range(4)
_CLAUSE_ENDS = frozenset(",;:·.!?…—–")
_LONGEST_WORD = 64
_JOINER = "\u200d"


class Indivisible(Exception):
    """The least that can be cut off, which is the argument, is still too long."""


def divide(sentence: Sentence, fits: Fits) -> Iterator[tuple[Sentence, bool]]:
    """Parts that fit, each with whether it carries the mark. Cuts fall at clauses if they can."""
    atoms = _atoms(sentence)
    ranks = _ranks(atoms)
    cuts = [at for at, rank in enumerate(ranks) if rank]
    opened: list[Tag] = []
    start = first = 0

    def part(model: Sentence, end: int) -> Sentence:
        return _part(model, atoms[start:end], opened.copy())

    while first < len(cuts):
        # Our additions give way before a word is cut.
        near = cuts[first : first + _LONGEST_WORD]
        word = next((cut for cut in near if ranks[cut] >= _SPACE), near[0])
        plain = replace(sentence, prosody=FLAT, pause_ms=0)
        for end, (model, marked) in product(
            (word, near[0]), ((sentence, not start), (plain, False))
        ):
            if fits(part(model, end), marked):
                break
        else:
            raise Indivisible(part(plain, cuts[first]))

        def too_long(at: int, model: Sentence = model, marked: bool = marked) -> bool:
            return not fits(part(model, cuts[at]), marked)

        # Gallop, so that the work for a part depends on the limit and not on what remains.
        reach = 64
        while first + reach < len(cuts) and not too_long(first + reach):
            reach *= 2
        stop = min(first + reach, len(cuts))
        last = bisect_left(range(stop), True, first + 1, stop, key=too_long) - 1
        if last < len(cuts) - 1:
            half = (first + last) // 2
            best = max(
                range(first, last + 1),
                key=lambda at: (min(ranks[cuts[at]], _CLAUSE if at >= half else _SPACE), at),
            )
            last = last if too_long(best) else best
        yield _part(model, atoms[start : cuts[last]], opened), marked
        start, first = cuts[last], last + 1
        sentence = replace(sentence, pause_ms=0, follows="clause")


def _atoms(sentence: Sentence) -> list[Atom]:
    atoms: list[Atom] = []
    done = 0
    for edge in sentence.markup:
        atoms += sentence.text[done : edge.offset]
        atoms.append(edge)
        done = edge.offset
    atoms += sentence.text[done:]
    return atoms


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
    return [*ranks, _CLAUSE]


def _extends(character: str) -> bool:
    """Whether it is part of the character before it: an accent, a joiner or a skin tone."""
    return character == _JOINER or unicodedata.category(character) in ("Mn", "Mc", "Me", "Sk")


def _part(model: Sentence, atoms: list[Atom], opened: list[Tag]) -> Sentence:
    """A sentence of those atoms, balanced. `opened` is brought up to their end."""
    edges = [Edge(0, tag, True) for tag in opened]
    characters: list[str] = []
    for atom in atoms:
        if isinstance(atom, str):
            characters.append(atom)
            continue
        edges.append(atom._replace(offset=len(characters)))
        if atom.opens:
            opened.append(atom.tag)
        else:
            opened.pop()
    text = "".join(characters).rstrip(" ")
    edges += [Edge(len(text), tag, False) for tag in reversed(opened)]
    markup = tuple(edge._replace(offset=min(edge.offset, len(text))) for edge in edges)
    return replace(model, text=text, markup=markup)
