"""An engine's sentences as 16-bit sound, in chunks or in a WAV file."""

import wave
from collections.abc import Iterable, Iterator
from typing import IO

import numpy as np

from intone.audio.engine import Engine
from intone.audio.phrasing import phrases
from intone.audio.signals import limited
from intone.data import Sentence
from intone_lexica.errors import IntoneError

SAMPLE_BYTES = 2
_WAV_BYTES = 2**32 - 64  # the format's sizes have 32 bits


def pcm_chunks(batches: Iterable[Iterable[Sentence]], engine: Engine) -> Iterator[bytes]:
    """The speech and pauses of `Frontend.batches`, as signed 16-bit mono samples."""
    for batch in batches:
        for sentence in batch:
            for phrase in phrases(sentence):
                if isinstance(phrase, Sentence):
                    speech = limited(engine.synthesize(phrase), engine.sample_rate)
                    yield (speech * 32767).round().astype(np.int16).tobytes()
                elif phrase:
                    yield bytes(round(phrase * engine.sample_rate) * SAMPLE_BYTES)


def wav_seconds(sample_rate: int) -> float:
    """How long a WAV file can be."""
    return _WAV_BYTES / SAMPLE_BYTES / sample_rate


def write_wav(
    file: IO[bytes], chunks: Iterable[bytes], sample_rate: int, *, max_seconds: float | None = None
) -> None:
    """Write the chunks of `pcm_chunks` to a file that can seek, one at a time."""
    limit = max_seconds or wav_seconds(sample_rate)
    with wave.open(file, "wb") as wav:
        wav.setparams((1, SAMPLE_BYTES, sample_rate, 0, "NONE", ""))
        for chunk in chunks:
            if wav.tell() + len(chunk) / SAMPLE_BYTES > limit * sample_rate:
                raise IntoneError(f"the speech is over the limit of {limit:,.0f} seconds: split it")
            wav.writeframesraw(chunk)
