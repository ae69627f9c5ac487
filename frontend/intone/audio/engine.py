"""What a speech engine has to offer."""

from typing import Protocol

import numpy as np

from intone.audio.signals import Samples, amplified, resampled
from intone.data import Sentence
from intone.registry import blaming, installed

_SAMPLE_RATES = range(1, 384_001)


class Engine(Protocol):
    """Speaks one phrase at a time, and may be called from several threads at once.

    An engine may also have:
    - `check_language(tag)`, which raises `IntoneError` for a language that it cannot speak.
      `intone speak` then refuses a text before it has spent any time on it.
    - `plain_level`, the `level` of its plain speech. Its sound then gets an audiobook's loudness.
    - `spells_out = True`, to be given numbers and dates as words, in `sub` elements.
    """

    sample_rate: int

    def synthesize(self, sentence: Sentence) -> Samples:
        """The sentence with its prosody. Pauses and breaks are the caller's to add."""


def load_engine(
    name: str = "espeak", voice: str | None = None, dialogue_voice: str | None = None
) -> Engine:
    """The engine that a plugin registered under that name, with a second voice for quotes."""
    engine: Engine = installed().build("engine", name, voice=voice)
    with blaming("engine", name):
        if engine.sample_rate not in _SAMPLE_RATES:
            raise ValueError(f"its sample_rate is {engine.sample_rate!r}")
    return TwoVoices(engine, load_engine(name, dialogue_voice)) if dialogue_voice else engine


def check_language(engine: Engine, tag: str) -> None:
    if check := getattr(engine, "check_language", None):
        with blaming("engine", type(engine).__name__):
            check(tag)


def synthesized(engine: Engine, phrase: Sentence) -> Samples:
    """What the engine makes of the phrase, if that is sound."""
    with blaming("engine", type(engine).__name__):
        samples = np.asarray(engine.synthesize(phrase))
        if samples.dtype.kind != "f" or samples.ndim == 0 or np.squeeze(samples).ndim > 1:
            raise TypeError("it gave no array of mono float samples")
        if not np.isfinite(samples).all():
            raise ValueError("its samples hold NaN or infinity")
    return samples.astype(np.float32, copy=False).ravel()


class TwoVoices:
    """One engine narrates, and another says what is quoted, at the same level."""

    def __init__(self, narrator: Engine, character: Engine) -> None:
        self._narrator, self._character = narrator, character
        self.sample_rate = narrator.sample_rate
        self.spells_out = getattr(narrator, "spells_out", False)
        self.plain_level = getattr(narrator, "plain_level", None)
        own = getattr(character, "plain_level", None)
        self._gain = 0.0 if own is None or self.plain_level is None else self.plain_level - own

    def check_language(self, tag: str) -> None:
        check_language(self._narrator, tag)
        check_language(self._character, tag)

    def synthesize(self, sentence: Sentence) -> Samples:
        if not any(part.role == "speech" for part in sentence.parts):
            return synthesized(self._narrator, sentence)
        speech = amplified(synthesized(self._character, sentence), self._gain)
        return resampled(speech, self._character.sample_rate, self.sample_rate)
