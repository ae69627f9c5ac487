"""A plugin's extra steps."""

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Any, Protocol

from intone.data import EMOTIONS, Prosody, Sentence
from intone.dialogue.refitting import parts_following
from intone.registry import blaming, installed


class Stage(Protocol):
    """An extra step. It changes the sentences in place."""

    def process(self, sentences: Sequence[Sentence]) -> None: ...


class CheckedStage:
    """The stage of that name, for one input. What it does wrong is laid at its door."""

    def __init__(self, name: str, options: Mapping[str, Any]) -> None:
        self._name = name
        self._stage: Stage = installed().build("stage", name, **options)

    def process(self, sentences: Sequence[Sentence]) -> None:
        verdicts = [(each.label, each.emotion) for each in sentences]
        with blaming("stage", self._name):
            with parts_following(sentences):
                self._stage.process(sentences)
            for sentence, (label, emotion) in zip(sentences, verdicts, strict=True):
                if sentence.label != label and sentence.emotion == emotion:
                    # The emotion's style would hide that of the new label.
                    sentence.emotion, sentence.intensity = "neutral", 0.0
                check_sentence(sentence)


def check_sentence(sentence: Sentence) -> None:
    """Raise if someone else's code left a value that no later step could use."""
    for name in ("text", "lang", "label"):
        if not isinstance(value := getattr(sentence, name), str):
            raise TypeError(f"{name} must be text, not {value!r}")
    if sentence.emotion not in EMOTIONS:
        raise ValueError(f"unknown emotion {sentence.emotion!r}")
    _check_numbers(
        sentence, "valence", "arousal", "dominance", "confidence", "intensity", "pause_ms"
    )
    covered = 0
    for part in sentence.parts:
        covered = part.end if part.start == covered else -1
    if sentence.parts and covered != len(sentence.text):
        raise ValueError("parts must cover the text, in order")
    for prosody in (sentence.prosody, *(part.prosody for part in sentence.parts)):
        if not isinstance(prosody, Prosody):
            raise TypeError(f"prosody must be a Prosody, not {prosody!r}")
        _check_numbers(prosody, "pitch_st", "rate", "volume_db", "range")


def _check_numbers(holder: object, *names: str) -> None:
    for name in names:
        if not isfinite(value := getattr(holder, name)):
            raise ValueError(f"{name} must be a finite number, not {value}")
