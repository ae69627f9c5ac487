"""What a speech engine has to offer."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from intone.data import Sentence
from intone.registry import installed

Samples = NDArray[np.float32]
"""Mono sound. Full scale is 1."""


class Engine(Protocol):
    """Speaks one sentence at a time, and may be called from several threads at once.

    An engine may also have `check_language(tag)`, which raises `IntoneError` for a language that
    it cannot speak. `intone speak` then refuses a text before it has spent any time on it.
    """

    sample_rate: int

    def synthesize(self, sentence: Sentence) -> Samples:
        """The sentence with its prosody. Pauses and breaks are the caller's to add."""


def load_engine(name: str = "espeak", voice: str | None = None) -> Engine:
    """The engine that a plugin registered under that name."""
    engine: Engine = installed().get("engine", name)(voice=voice)
    return engine
