"""Spells planned prosody in a dialect's units, and picks the vendor's style."""

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from math import log2, log10

from intone.data import Prosody, Sentence
from intone.ssml.dialect import Dialect, Scale
from intone.ssml.tags import Wrapper, attribute, wrapper

_AS_FACTOR: dict[str, Callable[[float], float]] = {
    "pitch": lambda semitones: 2 ** (semitones / 12),
    "rate": float,
    "volume": lambda decibels: 10 ** (decibels / 20),
    "range": float,
}
# From a factor to a number in the unit, and how that number is written.
_UNITS: dict[str, tuple[Callable[[float], float], str]] = {
    "st": (lambda factor: 12 * log2(factor), "{:+g}st"),
    "dB": (lambda factor: 20 * log10(factor), "{:+g}dB"),
    "change": (lambda factor: 100 * (factor - 1), "{:+g}%"),
    "percent": (lambda factor: 100 * factor, "{:g}%"),
}


def _interpolate(curve: Sequence[Sequence[float]], planned: float) -> float:
    after = min(max(bisect([point[0] for point in curve], planned), 1), len(curve) - 1)
    (x0, y0), (x1, y1) = curve[after - 1], curve[after]
    return y0 + (y1 - y0) * (planned - x0) / (x1 - x0)


def _spell(name: str, scale: Scale | None, planned: float) -> str:
    """One attribute, or nothing if the dialect lacks it or it rounds to no change."""
    if scale is None:
        return ""
    convert, form = _UNITS[scale.unit]
    if scale.curve:
        value = _interpolate(scale.curve, planned)
    else:
        value = convert(max(_AS_FACTOR[name](planned), 0.01))
    value = min(max(round(value / scale.step) * scale.step, scale.low), scale.high)
    return "" if value == convert(1) else attribute(name, form.format(value))


@lru_cache(maxsize=32)
def prosody_speller(dialect: Dialect) -> Callable[[Prosody], str]:
    """A function that gives the attributes of `prosody`: an empty string if there are none."""
    pitch, rate, volume, span = (
        lru_cache(maxsize=4096)(partial(_spell, name, dialect.prosody.get(name)))
        for name in _AS_FACTOR
    )
    to_rate, to_volume = dialect.rate_per_semitone, dialect.decibels_per_semitone
    lift = dialect.semitones_per_range

    def directly(plan: Prosody) -> str:
        return f"{pitch(plan.pitch_st)}{rate(plan.rate)}{volume(plan.volume_db)}{span(plan.range)}"

    def compensated(plan: Prosody) -> str:
        # Sums are rounded to a hundredth, so that the caches meet them again.
        semitones = plan.pitch_st
        return (
            f"{pitch(round((semitones - lift * (plan.range - 1)) * 100) / 100)}"
            f"{rate(round((plan.rate + to_rate * semitones) * 100) / 100)}"
            f"{volume(round((plan.volume_db + to_volume * semitones) * 100) / 100)}"
            f"{span(plan.range)}"
        )

    return compensated if to_rate or to_volume or lift else directly


class Styles:
    """The vendor styles that one voice has in one locale."""

    def __init__(
        self, dialect: Dialect, voice: str | None, locale: str | None, expressiveness: float
    ) -> None:
        self._expressiveness = expressiveness
        self._spelled: dict[tuple[int, int], Wrapper] = {}
        self.available = [
            style
            for style in dialect.styles
            if (not style.voices or (voice or "") in style.voices)
            and (not style.locales or locale in style.locales)
        ]

    def pick(self, sentence: Sentence) -> Wrapper | None:
        strength = abs(sentence.valence) * self._expressiveness
        for style in self.available:
            if (
                sentence.label in style.labels
                and strength >= style.strength
                and style.arousal[0] <= sentence.arousal <= style.arousal[1]
                and style.dominance[0] <= sentence.dominance <= style.dominance[1]
            ):
                # A valence of 0.5 is a clear feeling, and gets the style's normal degree.
                tenths = min(max(round(strength * 20), 1), 20)
                if (found := self._spelled.get((id(style), tenths))) is None:
                    degree = {style.degree: f"{tenths / 10:g}"} if style.degree else {}
                    found = wrapper(style.tag, {**style.attributes, **degree})
                    self._spelled[id(style), tenths] = found
                return found
        return None
