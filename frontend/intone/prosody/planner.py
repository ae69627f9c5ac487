"""Turns each sentence's emotion, label and manner into pitch, rate, volume and range."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import sqrt

from intone.data import EMOTIONS, FLAT, URGENT, Prosody, Sentence
from intone.prosody.styles import ALARM, Style
from intone.settings import Settings

PITCH_LIMIT_ST = 4.0
RATE_LIMITS = (0.7, 1.4)
VOLUME_LIMIT_DB = 6.0
RANGE_LIMITS = (0.5, 1.8)

# Factors on an emotion's style: a character acts, and an opening clause may yet be turned round.
_IN_SPEECH = 1.3
_UNFINISHED = 0.35

# Where an emotion's style grows most: with its intensity, and with the confidence in it.
_REPORTED_TO_EXPRESSED = (0.28, 0.5)
_DOUBTFUL_TO_SURE = (0.4, 0.62)

# What it takes to get the vendor's style that a table names.
_CLEAR_CONFIDENCE = 0.6
_CLEAR_INTENSITY = 0.3

# How much of the step from the last sentence of the same label is taken.
_FOLLOW = 0.6

# A neutral sentence shows only the arousal above this.
_PLAIN_AROUSAL = 0.3

_Change = tuple[float, float, float, float]  # from flat, in the order of Prosody's fields
_NO_CHANGE: _Change = (0, 0, 0, 0)
_FEELING_ONLY = Style(feeling=1.0)


class Planner:
    """Plans one input's sentences, in order."""

    def __init__(self, styles: Mapping[str, Style], settings: Settings) -> None:
        self._styles = styles
        self._of_emotion = {name: styles[name] for name in EMOTIONS[1:] if name in styles}
        self._narration = settings.expressiveness * settings.narration
        self._dialogue = settings.expressiveness * settings.dialogue
        self._label: str | None = None
        self._last = _NO_CHANGE

    def has_style(self, sentence: Sentence) -> bool:
        return sentence.emotion in self._of_emotion or sentence.label.casefold() in self._styles

    def process(self, sentences: Sequence[Sentence]) -> None:
        for sentence in sentences:
            if sentence.parts:
                self._plan_parts(sentence)
            else:
                change = self._felt(sentence, 1.0)
                plain = change is _NO_CHANGE
                sentence.prosody = FLAT if plain else _bounded(change, self._narration)

    def _plan_parts(self, sentence: Sentence) -> None:
        main = sentence.speech
        shared = self._felt(sentence, _IN_SPEECH if main else 1.0)
        for part in sentence.parts:
            speaks, own = part.role == "speech", part.alone
            if own:
                self._label = None
                change = self._felt(own, _IN_SPEECH if speaks else 1.0)
                self._label = None
            else:
                change = shared if speaks or not main else _NO_CHANGE
            if part.manner:
                manner = self._styles[part.manner]
                change = _in_manner(change, manner)
                (own or sentence).vendor_style = manner.vendor_style
            scale = self._dialogue if speaks else self._narration
            part.prosody = FLAT if change is _NO_CHANGE else _bounded(change, scale)
        sentence.prosody = main.prosody if main else _bounded(shared, self._narration)

    def _felt(self, sentence: Sentence, acting: float) -> _Change:
        """The change that a sentence's feeling asks for. It also notes the vendor's style."""
        label = sentence.label.casefold()
        # A classifier whose own labels are emotions has decided.
        style = None if label in self._of_emotion else self._of_emotion.get(sentence.emotion)
        if style is not None:
            sure, intensity = _sureness(sentence), sentence.intensity
            change = _change(style, sentence, acting * _strength(intensity, sure))
            is_clear = sure >= _CLEAR_CONFIDENCE and intensity >= _CLEAR_INTENSITY
            self._label = None
        elif (style := self._styles.get(label)) is not None:
            change = _change(style, sentence, sentence.confidence)
            is_clear = sentence.confidence >= _CLEAR_CONFIDENCE
            if label == self._label and sentence.follows != "utterance":
                change = _between(self._last, change)
            self._label, self._last = label, change
        else:
            is_aroused = sentence.arousal > _PLAIN_AROUSAL and label == "neutral"
            change = _aroused(sentence) if is_aroused else _NO_CHANGE
            self._label = None

        if style is not None and style.vendor_style is not None:
            sentence.vendor_style = style.vendor_style if is_clear else ""
        if sentence.unfinished:
            change = _between(_NO_CHANGE, change, _UNFINISHED)
            sentence.vendor_style = ""
        if sentence.urgency > URGENT and label != ALARM and (alarm := self._styles.get(ALARM)):
            least = _change(alarm, sentence, (1 + sentence.urgency) / 2)
            pitch, rate, volume, span = map(max, change, least)
            change = pitch, rate, volume, span
            if alarm.vendor_style is not None:
                sentence.vendor_style = alarm.vendor_style
        return change


def _sureness(sentence: Sentence) -> float:
    """The side is the classifier's verdict, whichever emotion of that side it is."""
    if sentence.emotion == "surprise":  # it goes with either side, so a mistake costs little
        return sqrt(sentence.emotion_confidence)
    if sentence.label not in ("positive", "negative"):
        return sentence.emotion_confidence
    if sentence.emotion == "joy":
        return sentence.confidence
    return (sentence.confidence + sentence.emotion_confidence) / 2


def _strength(intensity: float, sure: float) -> float:
    """How much of its emotion's style a sentence gets, from 0 to 1."""
    return _steep(intensity, *_REPORTED_TO_EXPRESSED) * _steep(sure, *_DOUBTFUL_TO_SURE)


def _steep(share: float, low: float, high: float) -> float:
    """From 0 to 1 as `share` is, but with most of the rise between `low` and `high`."""
    within = 0.0 if share < low else 1.0 if share > high else (share - low) / (high - low)
    return 0.25 * share + 0.75 * within


def _aroused(sentence: Sentence) -> _Change:
    """Doubt about whether a shout is glad or angry is no doubt that it is a shout."""
    excess = Sentence("", 0, 0, "", arousal=sentence.arousal - _PLAIN_AROUSAL)
    return _change(_FEELING_ONLY, excess, min(1, 4 * (1 - sentence.confidence)))


def _change(style: Style, sentence: Sentence, weight: float) -> _Change:
    """`feeling` weighs Schröder's rules, in their own proportions but gentler."""
    feeling, valence, arousal = style.feeling, sentence.valence, sentence.arousal
    return (
        weight
        * (style.pitch_st + feeling * (2.7 * arousal + 0.9 * (valence - sentence.dominance))),
        weight * (style.rate - 1 + feeling * (0.15 * arousal + 0.06 * valence)),
        weight * (style.volume_db + feeling * 3.0 * arousal),
        weight * (style.range - 1 + feeling * 0.45 * arousal),
    )


def _in_manner(change: _Change, manner: Style) -> _Change:
    """The feeling cannot work against a manner's loudness, and a soft voice shows half of it."""
    pitch, rate, volume, span = change
    shown = 0.5 if manner.volume_db < 0 else 1.0
    return (
        manner.pitch_st + shown * pitch,
        manner.rate - 1 + shown * rate,
        manner.volume_db + (shown * volume if volume * manner.volume_db >= 0 else 0),
        manner.range - 1 + shown * span,
    )


def _between(last: _Change, target: _Change, share: float = _FOLLOW) -> _Change:
    return (
        last[0] + share * (target[0] - last[0]),
        last[1] + share * (target[1] - last[1]),
        last[2] + share * (target[2] - last[2]),
        last[3] + share * (target[3] - last[3]),
    )


def _bounded(change: _Change, scale: float) -> Prosody:
    """Rounded to steps that can be heard, and flat if nothing is left."""
    return _within_limits(
        round(change[0] * scale * 10) / 10,
        round(100 + change[1] * scale * 100) / 100,
        round(change[2] * scale * 10) / 10,
        round(100 + change[3] * scale * 100) / 100,
    )


@lru_cache(maxsize=4096)
def _within_limits(pitch: float, rate: float, volume: float, span: float) -> Prosody:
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
