"""The pauses between sentences, and the speed of them all."""

from collections.abc import Sequence
from functools import lru_cache

from intone.data import FLAT, Prosody, Sentence
from intone.settings import Settings


class Pacing:
    """Shared between inputs."""

    def __init__(self, settings: Settings) -> None:
        own = settings.pauses
        # Unless it is set, a pause is no shorter than that of a boundary which it includes.
        paragraph = own.get("paragraph", 0)
        heading = own.get("heading", max(600, paragraph))
        self._pauses_ms = {
            "line": 200,
            "item": 250,
            "heading": heading,
            "section": max(1200, max(heading, paragraph) + 300),
            "scene": max(1500, paragraph),
            **own,
        }
        self._speed = settings.speed

    def process(self, sentences: Sequence[Sentence]) -> None:
        pauses, speed = self._pauses_ms, self._speed
        for sentence in sentences:
            if sentence.follows in pauses and not sentence.pause_ms:
                sentence.pause_ms = pauses[sentence.follows]
        if speed != 1:
            for sentence in sentences:
                set_speed(sentence, speed)


def set_speed(sentence: Sentence, speed: float) -> None:
    """Put this factor into all of a sentence's rates, in place of the one that they have."""
    if speed != sentence.speed:
        factor, sentence.speed = speed / sentence.speed, speed
        sentence.prosody = _faster(sentence.prosody, factor)
        for part in sentence.parts:
            part.prosody = _faster(part.prosody, factor)


@lru_cache(maxsize=1024)
def _faster(prosody: Prosody, factor: float) -> Prosody:
    rate = round(prosody.rate * factor, 3)
    faster = Prosody(prosody.pitch_st, rate, prosody.volume_db, prosody.range)
    return FLAT if faster == FLAT else faster
