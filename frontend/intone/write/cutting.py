"""Cuts a sentence into stretches that are sentences themselves, with their markup and parts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import fields
from operator import attrgetter

from intone.data import Edge, Part, Sentence, Tag
from intone.write.markup import INDIVISIBLE, is_wordless

# An atom is one character, or one of these for an edge. No text holds them.
OPENS, CLOSES = "\x02", "\x03"

_SPEECH_TAG = Sentence("", 0, 0, "", vendor_style="")  # the feeling of "he said"
_FIELDS = attrgetter(*(each.name for each in fields(Sentence)))
_OFFSET = attrgetter("offset")


class Cutter:
    """Gives one sentence's stretches from left to right. Its places are those between atoms."""

    def __init__(self, sentence: Sentence) -> None:
        self._text, self._edges = sentence.text, sentence.markup
        self._edge_places = [edge.offset + before for before, edge in enumerate(self._edges)]
        self.end = len(self._text) + len(self._edges)
        self._start = 0
        self._opened: list[Tag] = []

    def atoms(self) -> str:
        atoms, done = "", 0
        for offset, _, opens in self._edges:
            atoms += self._text[done:offset] + (OPENS if opens else CLOSES)
            done = offset
        return atoms + self._text[done:]

    def edges(self) -> Iterator[tuple[int, Edge]]:
        """Each with the place before it."""
        return zip(self._edge_places, self._edges, strict=True)

    def place(self, offset: int) -> int:
        """The place at that offset in the text, after the elements that end there."""
        best = first = bisect_left(self._edges, offset, key=_OFFSET)
        depth = least = 0
        for at in range(first, bisect_right(self._edges, offset, key=_OFFSET)):
            depth += 1 if self._edges[at].opens else -1
            if depth < least:
                best, least = at + 1, depth
        return offset + best

    def length(self, end: int) -> int:
        """Of the next stretch's text, if it ended at that place."""
        start, end = (at - bisect_left(self._edge_places, at) for at in (self._start, end))
        return len(self._text[start:end].strip(" "))

    def peek(self, model: Sentence, end: int) -> Sentence:
        """The next stretch, if it ended at that place. Its other fields are the model's."""
        return self._stretch(model, end, self._opened.copy())

    def take(self, model: Sentence, end: int) -> Sentence:
        """As `peek`, and the next stretch then starts there."""
        stretch = self._stretch(model, end, self._opened)
        self._start = end
        return stretch

    def _stretch(self, model: Sentence, end: int, opened: list[Tag]) -> Sentence:
        edges_before = bisect_left(self._edge_places, self._start)
        edges_until = bisect_left(self._edge_places, end)
        words = self._text[self._start - edges_before : end - edges_until].lstrip(" ")
        first = end - edges_until - len(words)
        stretch = _copied(model)
        stretch.text = words.rstrip(" ")
        size = len(stretch.text)
        edges = [Edge(0, tag, True) for tag in opened]
        for offset, tag, opens in self._edges[edges_before:edges_until]:
            edges.append(Edge(min(max(offset - first, 0), size), tag, opens))
            if opens:
                opened.append(tag)
            else:
                opened.pop()
        stretch.markup = (*edges, *[Edge(size, tag, False) for tag in reversed(opened)])
        stretch.parts = tuple(
            _moved(part, max(part.start - first, 0), min(part.end - first, size))
            for part in model.parts
            if part.start < first + size and part.end > first
        )
        return stretch


def _copied(sentence: Sentence) -> Sentence:
    """Five times as fast as `replace`."""
    return Sentence(*_FIELDS(sentence))


def _moved(part: Part, start: int, end: int) -> Part:
    return Part(start, end, part.role, part.manner, part.prosody, part.alone)


def cut(sentence: Sentence, offsets: Iterable[int]) -> list[Sentence]:
    """The stretches between those offsets. Only the first has the sentence's pause."""
    places = {_outside_elements(sentence, offset) for offset in offsets}
    inner = sorted(offset for offset in places if 0 < offset < len(sentence.text))
    return _cut_at(with_spoken_parts(sentence), inner) if inner else [sentence]


def _cut_at(sentence: Sentence, offsets: list[int]) -> list[Sentence]:
    if not offsets:
        return [sentence]
    cutter, later = Cutter(sentence), continuation(sentence)
    first, *rest = *map(cutter.place, offsets), cutter.end
    return [cutter.take(sentence, first), *[cutter.take(later, place) for place in rest]]


def with_spoken_parts(sentence: Sentence) -> Sentence:
    """A copy whose parts keep their feeling when they are cut off from the others."""
    copy = _copied(sentence)
    copy.parts = tuple(spoken_parts(sentence))
    return copy


def continuation(sentence: Sentence) -> Sentence:
    """The model for a stretch that is not the first."""
    model = _copied(sentence)
    model.pause_ms, model.follows, model.chapter = 0, "clause", None
    return model


def stretches(sentence: Sentence) -> list[Sentence]:
    """A sentence for each of `spoken_parts`, with that as its only part, and with its prosody."""
    spoken = with_spoken_parts(sentence) if sentence.parts else sentence
    if not (parts := spoken.parts):
        return [sentence]
    found = _cut_at(spoken, [part.start for part in parts[1:]])
    for stretch, part in zip(found, parts, strict=True):
        stretch.prosody = part.prosody
    return found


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
        found.append(part if part.end <= size else _moved(part, part.start, size))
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
