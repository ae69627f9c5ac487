"""Picks the vendor's speaking style for a sentence or a part of one."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from intone.data import URGENT, Part, Prosody, Sentence
from intone.settings import Settings

_PLAIN_NAME = re.compile(r"[\w ,'-]+")  # which can close no bracket or tag that it stands in


@dataclass(frozen=True, eq=False)
class Style:
    """A vendor's speaking style, and when it is used. Of a dialect's styles the first fit wins."""

    tag: str = ""  # the element of an SSML dialect
    attributes: Mapping[str, str] = field(default_factory=dict)  # "" stands for its first name
    labels: Collection[str] = ()
    voices: Collection[str] = ()  # any, if empty; "" is the default voice
    locales: Collection[str] = ()
    strength: float = 0.0  # the least size of valence, times expressiveness
    arousal: Sequence[float] = (-1.0, 1.0)
    dominance: Sequence[float] = (-1.0, 1.0)
    degree: str | None = None  # an attribute that takes the intensity, with 1 as normal
    names: Sequence[str] = ()  # by which `vendor_style` asks for it, the vendor's own first
    manners: Collection[str] = ()  # these outweigh an emotion
    emotions: Collection[str] = ()
    confidence: float = 0.6  # the least in the emotion
    intensity: float = 0.3  # the least, times expressiveness
    urgent: bool = False  # it is for alarms and urgent commands


class StylePicker:
    """The styles that one voice has in one locale."""

    def __init__(
        self,
        styles: Sequence[Style],
        settings: Settings,
        voice: str | None = None,
        locale: str | None = None,
        other: Style | None = None,
    ) -> None:
        """`other` stands for any name that no style has, where the vendor takes any."""
        self._narration = settings.expressiveness * settings.narration
        self._dialogue = settings.expressiveness * settings.dialogue
        self._known = {name for style in styles for name in style.names}
        self._other = other
        self._available = [
            style
            for style in styles
            if (not style.voices or (voice or "") in style.voices)
            and (not style.locales or locale in style.locales)
        ]
        self._by_label = any(style.labels for style in self._available)

    def pick(self, sentence: Sentence, part: Part | None) -> tuple[Style, float] | None:
        """The style and its degree, with 1 as normal. `part` is one of `spoken_parts`."""
        scale = self._dialogue if part and part.role == "speech" else self._narration
        if not scale:
            return None
        feeling = part.alone or sentence if part else sentence
        if (name := feeling.vendor_style) is not None:
            named = self._named(name, feeling.intensity * scale) if name else None
            return (named, scale) if named else None
        if part and part.manner:
            for style in self._available:
                if part.manner in style.manners:
                    return style, scale
        if feeling.emotion == "neutral" and feeling.urgency <= URGENT and not self._by_label:
            return None
        heard = _is_noticeable(part.prosody if part else sentence.prosody, sentence.speed)
        for style in self._available:
            if degree := _degree(style, feeling, scale, heard):
                return style, degree
        return None

    def _named(self, name: str, intensity: float) -> Style | None:
        if name not in self._known:
            other = self._other
            return replace(other, names=[name]) if other and _PLAIN_NAME.fullmatch(name) else None
        # Of a style in several strengths, the mildest is listed last.
        named = [style for style in self._available if name in style.names]
        strong_enough = (style for style in named if intensity >= style.intensity)
        return next(strong_enough, named[-1]) if named else None


def _is_noticeable(plan: Prosody, speed: float) -> bool:
    """A style is acting, so it is not for a feeling that the plan holds back, as in narration."""
    return abs(plan.pitch_st) >= 1 or abs(plan.rate / speed - 1) >= 0.05 or abs(plan.volume_db) >= 1


def _degree(style: Style, feeling: Sentence, scale: float, heard: bool) -> float:
    """0 if the style does not fit. A valence or intensity of 0.5 gets the normal degree."""
    is_sure = heard and feeling.emotion_confidence >= style.confidence
    if is_sure and feeling.emotion in style.emotions:
        size, least = feeling.intensity * scale, style.intensity
    elif style.urgent and feeling.urgency > URGENT:
        return scale
    elif feeling.label in style.labels:
        size, least = abs(feeling.valence) * scale, style.strength
    else:
        return 0
    fits = (
        size >= least
        and style.arousal[0] <= feeling.arousal <= style.arousal[1]
        and style.dominance[0] <= feeling.dominance <= style.dominance[1]
    )
    return max(2 * size, 0.1) if fits else 0
