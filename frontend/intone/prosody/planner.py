"""Turns each sentence's label and feeling into pitch, rate, volume and range."""

from collections.abc import Mapping, Sequence

from intone.data import FLAT, Prosody, Sentence
from intone.prosody.styles import Style
from intone.segment.quoted_speech import QuoteTracker
from intone.settings import Settings

UNPLANNED = Prosody()
"""Stands in a sentence read from an analysis whose prosody is to be planned again."""

PITCH_LIMIT_ST = 4.0
RATE_LIMITS = (0.7, 1.4)
VOLUME_LIMIT_DB = 6.0
RANGE_LIMITS = (0.5, 1.8)

# How much of the step from the last sentence of the same label is taken.
_FOLLOW = 0.6

# A neutral sentence shows only the arousal above this.
_PLAIN_AROUSAL = 0.3

_Change = tuple[float, float, float, float]  # from flat, in the order of Prosody's fields


class Planner:
    """Plans one input's sentences, in order."""

    def __init__(self, styles: Mapping[str, Style], settings: Settings) -> None:
        self._styles = styles
        self._narration = settings.expressiveness * settings.narration
        self._dialogue = settings.expressiveness * settings.dialogue
        self._quotes = QuoteTracker() if self._narration != self._dialogue else None
        self._label: str | None = None
        self._last: _Change = (0, 0, 0, 0)

    def process(self, sentences: Sequence[Sentence]) -> None:
        styles, quotes = self._styles, self._quotes
        for sentence in sentences:
            scale = self._dialogue if quotes and quotes.is_speech(sentence) else self._narration
            label, confidence = sentence.label, sentence.confidence
            style = styles.get(label.casefold())
            if style is not None:
                change = _change(
                    style, sentence.valence, sentence.arousal, sentence.dominance, confidence
                )
                if label == self._label and sentence.follows != "utterance":
                    change = _between(self._last, change)
                self._label, self._last = label, change
            else:
                self._label = None
                if label != "neutral" or sentence.arousal <= _PLAIN_AROUSAL or confidence == 1:
                    sentence.prosody = FLAT
                    continue
                # Doubt about whether a shout is glad or angry is no doubt that it is a shout.
                excess = sentence.arousal - _PLAIN_AROUSAL
                change = _change(_FEELING_ONLY, 0, excess, 0, min(1, 4 * (1 - confidence)))
            sentence.prosody = _bounded(change, scale)


_FEELING_ONLY = Style(feeling=1.0)


def _change(
    style: Style, valence: float, arousal: float, dominance: float, weight: float
) -> _Change:
    """Schröder's rules in their own proportions, made gentle enough for long listening."""
    feeling = style.feeling
    return (
        weight * (style.pitch_st + feeling * (2.7 * arousal + 0.9 * valence - 0.9 * dominance)),
        weight * (style.rate - 1 + feeling * (0.15 * arousal + 0.06 * valence)),
        weight * (style.volume_db + feeling * 3.0 * arousal),
        weight * (style.range - 1 + feeling * 0.45 * arousal),
    )


def _between(last: _Change, target: _Change) -> _Change:
    return (
        last[0] + _FOLLOW * (target[0] - last[0]),
        last[1] + _FOLLOW * (target[1] - last[1]),
        last[2] + _FOLLOW * (target[2] - last[2]),
        last[3] + _FOLLOW * (target[3] - last[3]),
    )


def _bounded(change: _Change, scale: float) -> Prosody:
    """Rounded to steps that can be heard, and flat if nothing is left."""
    pitch = round(change[0] * scale * 10) / 10
    rate = round(100 + change[1] * scale * 100) / 100
    volume = round(change[2] * scale * 10) / 10
    span = round(100 + change[3] * scale * 100) / 100
    if (
        -0.15 < pitch < 0.15
        and 0.985 < rate < 1.015
        and -0.35 < volume < 0.35
        and 0.955 < span < 1.045
    ):
        return FLAT
    return Prosody(
        max(-PITCH_LIMIT_ST, min(PITCH_LIMIT_ST, pitch)),
        max(RATE_LIMITS[0], min(RATE_LIMITS[1], rate)),
        max(-VOLUME_LIMIT_DB, min(VOLUME_LIMIT_DB, volume)),
        max(RANGE_LIMITS[0], min(RANGE_LIMITS[1], span)),
    )
