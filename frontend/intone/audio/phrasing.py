"""Decides the silences, so that every engine pauses alike."""

import re
from collections.abc import Iterator
from dataclasses import replace

from intone.data import Edge, Sentence, Tag

# Seconds. A voice's own pauses shrink and grow with its rate, so these do too.
_AFTER_SENTENCE = 0.35
_AFTER_CLAUSE = 0.15
_BEFORE_PARAGRAPH = 0.3
_PARAGRAPH_STARTS = ("paragraph", "heading", "scene")

_BY_STRENGTH = {"none": 0, "x-weak": 0.05, "weak": 0.15, "strong": 0.6, "x-strong": 1.0}
_MEDIUM_BREAK = 0.35
_LONGEST_PAUSE = 60.0
_TIME = re.compile(r"\s*\+?([0-9]*\.?[0-9]+)(ms|s)\s*")


def phrases(sentence: Sentence) -> Iterator[Sentence | float]:
    """What to speak, and the seconds of silence before, between and after."""
    rate = sentence.prosody.rate
    yield min(max(sentence.pause_ms / 1000, 0.0), _LONGEST_PAUSE)
    if sentence.follows in _PARAGRAPH_STARTS:
        yield _BEFORE_PARAGRAPH / rate
    if any(edge.tag.name == "break" for edge in sentence.markup):
        yield from _between_breaks(sentence)
    elif sentence.text:
        yield sentence
    if sentence.text:
        yield (_AFTER_CLAUSE if sentence.text[-1] in ",;:—–" else _AFTER_SENTENCE) / rate


def _seconds(pause: Tag) -> float:
    if time := _TIME.fullmatch(pause.attributes.get("time", "")):
        return min(float(time[1]) / (1000 if time[2] == "ms" else 1), _LONGEST_PAUSE)
    return _BY_STRENGTH.get(pause.attributes.get("strength", ""), _MEDIUM_BREAK)


def _between_breaks(sentence: Sentence) -> Iterator[Sentence | float]:
    start = 0
    opened: list[Tag] = []
    edges: list[Edge] = []

    def up_to(end: int) -> Iterator[Sentence]:
        text = sentence.text[start:end]
        if text.strip(" .,;:!?"):  # a stop by itself would be read out
            closing = [Edge(len(text), tag, False) for tag in reversed(opened)]
            yield replace(sentence, text=text, markup=(*edges, *closing))

    for offset, tag, opens in sentence.markup:
        if tag.name != "break":
            edges.append(Edge(offset - start, tag, opens))
            opened = [*opened, tag] if opens else opened[:-1]
        elif opens and (seconds := _seconds(tag)):
            yield from up_to(offset)
            yield seconds
            start, edges = offset, [Edge(0, each, True) for each in opened]
    yield from up_to(len(sentence.text))
