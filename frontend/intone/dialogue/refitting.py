"""Keeps a sentence's parts in step when someone changes its text or prosody."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from intone.data import FLAT, Part, Sentence
from intone.dialogue.dividing import Divider
from intone.dialogue.habits import Habits

_ANY_LANGUAGE = Habits(dashes="—―–-")


def refit(sentence: Sentence) -> None:
    """Move the parts to where the marks now stand. If those have changed, divide it anew."""
    old, main = sentence.parts, sentence.speech
    fresh = Sentence(sentence.text, 0, 0, sentence.lang, "utterance")
    Divider(lambda lang: _ANY_LANGUAGE).divide([fresh])
    found = fresh.parts
    if not found and sentence.text and len(old) == 1:
        found = (Part(0, len(sentence.text), old[0].role),)
    if [part.role for part in found] == [part.role for part in old]:
        for part, moved in zip(old, found, strict=True):
            part.start, part.end = moved.start, moved.end
        return
    for part in found:
        part.prosody = sentence.prosody if part.role == "speech" else FLAT
        part.manner = main.manner if main and part.role == "speech" else None
    sentence.parts = found


@contextmanager
def parts_following(sentences: Sequence[Sentence]) -> Iterator[None]:
    """Around code that may know nothing of parts. Those that it has left alone are adjusted."""
    before = [
        (each, each.text, each.prosody, each.parts, [part.prosody for part in each.parts])
        for each in sentences
        if each.parts
    ]
    yield
    for sentence, text, prosody, parts, prosodies in before:
        if sentence.parts is not parts:
            continue
        if sentence.prosody != prosody and prosodies == [part.prosody for part in parts]:
            for part in parts:
                if part.role == "speech":
                    part.prosody = sentence.prosody
        if sentence.text != text and parts[-1].end == len(text) and isinstance(sentence.text, str):
            refit(sentence)
