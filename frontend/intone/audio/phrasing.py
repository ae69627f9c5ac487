"""Cuts sentences into phrases and decides the silences, so that every engine pauses alike."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from intone.data import Sentence, Tag
from intone.write import cut, is_wordless, milliseconds, spoken_parts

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

_LONGEST_PHRASE = 1000  # characters: an engine's memory grows with it
_SAID_OTHERWISE = ("sub", "phoneme")


def phrases(sentence: Sentence, *, by_role: bool = False) -> Iterator[Phrase]:
    """What to speak, and the silence before, between and after.

    `by_role` keeps speech and narration apart even where they have the same prosody.
    """
    rate = sentence.prosody.rate
    yield min(max(sentence.pause_ms / 1000, 0.0), _LONGEST_PAUSE)
    if sentence.follows in _PARAGRAPH_STARTS:
        yield _BEFORE_PARAGRAPH / rate
    sentence = replace(sentence, parts=tuple(spoken_parts(sentence)))
    owed = 0.0
    for stretch in cut(sentence, _cuts(sentence, by_role)):
        breaks = _breaks(stretch)
        if leading := [seconds for offset, seconds in breaks if not offset]:
            yield from leading
            owed = 0.0
        markup = tuple(edge for edge in stretch.markup if edge.tag.name != "break")
        if not is_wordless(stretch.text) or any(e.tag.name in _SAID_OTHERWISE for e in markup):
            prosody = stretch.parts[0].prosody if stretch.parts else stretch.prosody
            yield owed
            yield replace(stretch, markup=markup, prosody=prosody)
            owed = _AFTER_CLAUSE / prosody.rate
        yield from (seconds for offset, seconds in breaks if offset)
    if sentence.text:
        yield (_AFTER_CLAUSE if sentence.text[-1] in ",;:—–" else _AFTER_SENTENCE) / rate


def _breaks(sentence: Sentence) -> list[tuple[int, float]]:
    """The offset and the seconds of each that is heard."""
    found = (edge for edge in sentence.markup if edge.opens and edge.tag.name == "break")
    return [(edge.offset, seconds) for edge in found if (seconds := _seconds(edge.tag))]


def _seconds(pause: Tag) -> float:
    if (time := milliseconds(pause.attributes.get("time", ""))) is not None:
        return min(time / 1000, _LONGEST_PAUSE)
    return _BY_STRENGTH.get(pause.attributes.get("strength", ""), _MEDIUM_BREAK)


def _cuts(sentence: Sentence, by_role: bool) -> Iterator[int]:
    """At each break, wherever the delivery changes, and in what is still too long."""
    text = sentence.text
    offsets = [offset for offset, _ in _breaks(sentence)] + [
        after.start
        for before, after in pairwise(sentence.parts)
        if (before.prosody, before.manner) != (after.prosody, after.manner)
        or (by_role and before.role != after.role)
    ]
    yield from offsets
    for start, end in pairwise([0, *sorted(offsets), len(text)]):
        while end - start > _LONGEST_PHRASE:
            window = text[start : start + _LONGEST_PHRASE]
            clause = max(window.rfind(f"{mark} ") for mark in ".,;:!?")
            start += clause + 2 if clause > 0 else window.rfind(" ") + 1 or _LONGEST_PHRASE
            yield start
