"""Cuts a sentence into stretches that are sentences themselves, with their markup and parts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

from intone.data import Edge, Part, Sentence, Tag
from intone.write.markup import INDIVISIBLE, is_wordless

Atom = str | Edge  # one character, or one edge

_SPEECH_TAG = Sentence("", 0, 0, "", vendor_style="")  # the feeling of "he said"


class Cutter:
    """Gives one sentence's stretches from left to right. Its places are those between atoms."""

    def __init__(self, sentence: Sentence) -> None:
        self.atoms: list[Atom] = []
        done = 0
        for edge in sentence.markup:
            self.atoms += sentence.text[done : edge.offset]
            self.atoms.append(edge)
            done = edge.offset
        self.atoms += sentence.text[done:]
        self._offsets = [0, *accumulate(isinstance(atom, str) for atom in self.atoms)]
        self._start = 0
        self._opened: list[Tag] = []

    def place(self, offset: int) -> int:
        """The place at that offset in the text, after the elements that end there."""
        first = best = bisect_left(self._offsets, offset)
        depth = least = 0
        for at in range(first, bisect_right(self._offsets, offset) - 1):
            atom = self.atoms[at]
            depth += 1 if isinstance(atom, Edge) and atom.opens else -1
            if depth < least:
                best, least = at + 1, depth
        return best

    def peek(self, model: Sentence, end: int) -> Sentence:
        """The next stretch, if it ended at that place. Its other fields are the model's."""
        return self._stretch(model, end, self._opened.copy())

    def take(self, model: Sentence, end: int) -> Sentence:
        """As `peek`, and the next stretch then starts there."""
        stretch = self._stretch(model, end, self._opened)
        self._start = end
        return stretch

    def _stretch(self, model: Sentence, end: int, opened: list[Tag]) -> Sentence:
        edges = [Edge(0, tag, True) for tag in opened]
        characters: list[str] = []
        first = self._offsets[self._start]
        for atom in self.atoms[self._start : end]:
            if isinstance(atom, Edge):
                edges.append(atom._replace(offset=len(characters)))
                if atom.opens:
                    opened.append(atom.tag)
                else:
                    opened.pop()
            elif characters or atom != " ":
                characters.append(atom)
            else:
                first += 1
        text = "".join(characters).rstrip(" ")
        size = len(text)
        edges += [Edge(size, tag, False) for tag in reversed(opened)]
        markup = tuple(edge._replace(offset=min(edge.offset, size)) for edge in edges)
        parts = tuple(
            replace(part, start=max(part.start - first, 0), end=min(part.end - first, size))
            for part in model.parts
            if part.start < first + size and part.end > first
        )
        return replace(model, text=text, markup=markup, parts=parts)


def cut(sentence: Sentence, offsets: Iterable[int]) -> list[Sentence]:
    """The stretches between those offsets. Only the first has the sentence's pause."""
    places = {_outside_elements(sentence, offset) for offset in offsets}
    inner = sorted(offset for offset in places if 0 < offset < len(sentence.text))
    if not inner:
        return [sentence]
    sentence = with_spoken_parts(sentence)
    cutter = Cutter(sentence)
    found = []
    for place in (*map(cutter.place, inner), len(cutter.atoms)):
        found.append(cutter.take(sentence, place))
        sentence = continuation(sentence)
    return found


def with_spoken_parts(sentence: Sentence) -> Sentence:
    """A copy whose parts keep their feeling when they are cut off from the others."""
    return replace(sentence, parts=tuple(spoken_parts(sentence)))


def continuation(sentence: Sentence) -> Sentence:
    """The model for a stretch that is not the first."""
    return replace(sentence, pause_ms=0, follows="clause", chapter=None)


def stretches(sentence: Sentence) -> list[Sentence]:
    """A sentence for each of `spoken_parts`, with that as its only part, and with its prosody."""
    if not (parts := spoken_parts(sentence)):
        return [sentence]
    found = cut(replace(sentence, parts=tuple(parts)), [part.start for part in parts])
    return [replace(each, prosody=part.prosody) for each, part in zip(found, parts, strict=True)]


def spoken_parts(sentence: Sentence) -> list[Part]:
    """The sentence's parts, as a synthesizer can take them.

    They cover the text and each holds a word. None ends inside a `sub` or the like, and each has
    its feeling as `alone`.
    """
    text, markup = sentence.text, sentence.markup
    found: list[Part] = []
    done = 0
    parts = _covering(sentence)
    has_speech = "speech" in [part.role for part in parts]
    for part in parts:
        end = part.end
        # The comma in `"No", he said` stays with the word before it.
        while end < len(text) and text[end] in ",.;:!?…" and text[end - 1] != " ":
            end += 1
        if markup:
            end = _outside_elements(sentence, end)
        if end <= done:
            continue
        if not is_wordless(text[done:end]):
            is_tag = has_speech and part.role != "speech"
            alone = part.alone or (_SPEECH_TAG if is_tag else sentence)
            start = done if found else 0
            found.append(Part(start, end, part.role, part.manner, part.prosody, alone))
        elif found:
            found[-1].end = end
        done = end
    return found


def _covering(sentence: Sentence) -> list[Part]:
    """Its parts, and one like the sentence for any text that a stage left between them."""
    found = []
    done, size = 0, len(sentence.text)
    for part in sentence.parts:
        if part.start > done:
            found.append(
                Part(done, min(part.start, size), prosody=sentence.prosody, alone=sentence)
            )
        found.append(part if part.end <= size else replace(part, end=size))
        done = part.end
    if found and done < size:
        found.append(Part(done, size, prosody=sentence.prosody, alone=sentence))
    return found


def _outside_elements(sentence: Sentence, offset: int) -> int:
    """The first offset from there on at which no indivisible element is open."""
    depth = 0
    for at, tag, opens in sentence.markup:
        if tag.name in INDIVISIBLE:
            if at >= offset and not depth:
                break
            depth += 1 if opens else -1
            offset = max(offset, at)
    return offset
