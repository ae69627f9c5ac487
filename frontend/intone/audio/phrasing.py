"""Cuts sentences into phrases and decides the silences, so that every engine pauses alike."""

import re
from collections.abc import Iterator
from dataclasses import replace

from intone.data import Edge, Part, Sentence, Tag

Phrase = Sentence | float
"""Words that are spoken in one way, or seconds of silence."""

# Seconds. A voice's own pauses shrink and grow with its rate, so these do too.
_AFTER_SENTENCE = 0.35
_AFTER_CLAUSE = 0.15
_BEFORE_PARAGRAPH = 0.3
_PARAGRAPH_STARTS = ("paragraph", "heading", "section", "scene")

_BY_STRENGTH = {"none": 0, "x-weak": 0.05, "weak": 0.15, "strong": 0.6, "x-strong": 1.0}
_MEDIUM_BREAK = 0.35
_LONGEST_PAUSE = 60.0
_TIME = re.compile(r"\s*\+?([0-9]*\.?[0-9]+)(ms|s)\s*")

_LONGEST_PHRASE = 1000  # characters: an engine's memory grows with it
_SAID_AS_ONE = ("sub", "phoneme")  # each half would be spoken as the whole
_SILENT_MARKS = " .,;:!?…—–-\"'“”„‘’‚«»‹›()"  # by themselves some would be read out
_TRAILING = re.compile(r"[ .,;:!?…]*")


def phrases(sentence: Sentence, *, by_role: bool = False) -> Iterator[Phrase]:
    """What to speak, and the silence before, between and after.

    `by_role` keeps speech and narration apart even where they have the same prosody.
    """
    rate = sentence.prosody.rate
    yield min(max(sentence.pause_ms / 1000, 0.0), _LONGEST_PAUSE)
    if sentence.follows in _PARAGRAPH_STARTS:
        yield _BEFORE_PARAGRAPH / rate
    if sentence.parts or sentence.markup or len(sentence.text) > _LONGEST_PHRASE:
        yield from _pieces(sentence, by_role)
    elif sentence.text:
        yield sentence
    if sentence.text:
        yield (_AFTER_CLAUSE if sentence.text[-1] in ",;:—–" else _AFTER_SENTENCE) / rate


def _seconds(pause: Tag) -> float:
    if time := _TIME.fullmatch(pause.attributes.get("time", "")):
        return min(float(time[1]) / (1000 if time[2] == "ms" else 1), _LONGEST_PAUSE)
    return _BY_STRENGTH.get(pause.attributes.get("strength", ""), _MEDIUM_BREAK)


def _cuts(sentence: Sentence, by_role: bool) -> Iterator[tuple[int, Part]]:
    """Where each phrase ends, with the part that it belongs to."""
    text, start = sentence.text, 0
    parts = sentence.parts or (Part(0, len(text), prosody=sentence.prosody),)
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        if following and _delivery(part, by_role) == _delivery(following, by_role):
            continue
        # Punctuation after a closing quote gives the speech its tune.
        trailing = _TRAILING.match(text, part.end)
        end = trailing.end() if following and trailing else len(text)
        while end - start > _LONGEST_PHRASE:
            window = text[start : start + _LONGEST_PHRASE]
            clause = max(window.rfind(f"{mark} ") for mark in ".,;:!?")
            start += clause + 2 if clause > 0 else window.rfind(" ") + 1 or _LONGEST_PHRASE
            yield start, part
        yield end, part
        start = end


def _delivery(part: Part, by_role: bool) -> object:
    return part.prosody, part.manner, by_role and part.role


def _stretch(sentence: Sentence, start: int, end: int, part: Part, edges: list[Edge]) -> Sentence:
    """That much of a sentence, as a sentence."""
    text = sentence.text[start:end].lstrip()
    start, text = end - len(text), text.rstrip()
    return replace(
        sentence,
        text=text,
        markup=tuple(
            edge._replace(offset=min(max(edge.offset - start, 0), len(text))) for edge in edges
        ),
        prosody=part.prosody,
        parts=(replace(part, start=0, end=len(text)),) if sentence.parts else (),
        words=sentence.words if text == sentence.text else (),
    )


def _pieces(sentence: Sentence, by_role: bool) -> Iterator[Phrase]:
    start, owed = 0, 0.0
    opened: list[Tag] = []
    edges: list[Edge] = []

    def up_to(end: int, part: Part) -> Iterator[Phrase]:
        nonlocal start, edges, owed
        text = sentence.text[start:end]
        if text.strip(_SILENT_MARKS) or any(edge.tag.name in _SAID_AS_ONE for edge in edges):
            yield owed
            closing = [Edge(end, tag, False) for tag in reversed(opened)]
            yield _stretch(sentence, start, end, part, [*edges, *closing])
            owed = _AFTER_CLAUSE / part.prosody.rate
        start, edges = end, [Edge(end, each, True) for each in opened]

    markup = list(reversed(sentence.markup))
    for end, part in _cuts(sentence, by_role):
        is_last = end == len(sentence.text)
        while markup and (is_last or (markup[-1].offset, markup[-1].opens) <= (end, False)):
            offset, tag, opens = markup.pop()
            if tag.name != "break":
                edges.append(Edge(offset, tag, opens))
                opened = [*opened, tag] if opens else opened[:-1]
            elif opens and (seconds := _seconds(tag)):
                yield from up_to(offset, part)
                yield seconds
                owed = 0.0
        if not any(tag.name in _SAID_AS_ONE for tag in opened):
            yield from up_to(end, part)
