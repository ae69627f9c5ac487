"""An engine's sentences as chunks of 16-bit sound."""

from collections.abc import Iterable, Iterator

import numpy as np

from intone.audio.engine import Engine, TwoVoices, synthesized
from intone.audio.phrasing import Phrase, phrases
from intone.audio.signals import amplified, compressed, limited, resampled
from intone.data import Sentence

SAMPLE_BYTES = 2
_BOOK_LEVEL = -18.3  # of plain speech. With its pauses, that measures -19 LUFS.
_BOOK_CEILING = 10 ** (-3 / 20)  # a lossy encoder overshoots it, and must stay under -1 dB
_CEILING = 0.98


def pcm_chunks(
    batches: Iterable[Iterable[Sentence]], engine: Engine, *, sample_rate: int | None = None
) -> Iterator[bytes]:
    """The speech and pauses of `Frontend.batches`, as signed 16-bit mono samples.

    They are at the engine's own sample rate unless another is given.
    """
    for batch in batches:
        for sentence in batch:
            for phrase in phrases_for(engine, sentence):
                yield pcm(phrase, engine, sample_rate or engine.sample_rate)


def phrases_for(engine: Engine, sentence: Sentence) -> Iterator[Phrase]:
    return filter(None, phrases(sentence, by_role=isinstance(engine, TwoVoices)))


def pcm(phrase: Phrase, engine: Engine, sample_rate: int) -> bytes:
    if not isinstance(phrase, Sentence):
        return bytes(round(phrase * sample_rate) * SAMPLE_BYTES)
    speech = resampled(synthesized(engine, phrase), engine.sample_rate, sample_rate)
    if (plain_level := getattr(engine, "plain_level", None)) is None:
        speech = limited(speech, sample_rate, _CEILING)
    else:
        speech = amplified(speech, _BOOK_LEVEL - plain_level)
        speech = compressed(speech, sample_rate, _BOOK_CEILING)
    return (speech * 32767).round().astype(np.int16).tobytes()
