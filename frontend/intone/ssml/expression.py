"""Spells planned prosody in a dialect's units, and a vendor's style as its element."""

from collections.abc import Callable
from functools import lru_cache, partial

from intone.data import Prosody
from intone.ssml.dialect import Dialect
from intone.ssml.elements import Element, Elements
from intone.write import Style

_QUANTITIES = ("pitch", "rate", "volume", "range")


def _attribute(dialect: Dialect, name: str, planned: float) -> dict[str, str]:
    """Nothing if the dialect lacks it, or it rounds to no change."""
    scale = dialect.prosody.get(name)
    text = scale and scale.text(name, planned)
    return {name: text} if text else {}


@lru_cache(maxsize=32)
def prosody_speller(dialect: Dialect) -> Callable[[Prosody], Elements]:
    """A function that gives the `prosody` element, if it has any attribute."""
    pitch, rate, volume, span = (
        lru_cache(maxsize=4096)(partial(_attribute, dialect, name)) for name in _QUANTITIES
    )
    to_rate, to_volume = dialect.rate_per_semitone, dialect.decibels_per_semitone
    lift = dialect.semitones_per_range

    def spell(plan: Prosody) -> Elements:
        semitones, factor, decibels = plan.pitch_st, plan.rate, plan.volume_db
        if to_rate or to_volume or lift:
            # Sums are rounded to a hundredth, so that the caches meet them again.
            factor = round((factor + to_rate * semitones) * 100) / 100
            decibels = round((decibels + to_volume * semitones) * 100) / 100
            semitones = round((semitones - lift * (plan.range - 1)) * 100) / 100
        attributes = {**pitch(semitones), **rate(factor), **volume(decibels), **span(plan.range)}
        return (Element("prosody", attributes),) if attributes else ()

    return spell


def style_element(style: Style, degree: float) -> Element:
    """An attribute without a value takes the style's name."""
    name = style.names[0] if style.names else ""
    attributes = {key: value or name for key, value in style.attributes.items()}
    if style.degree:
        attributes[style.degree] = f"{min(max(round(degree * 10), 1), 20) / 10:g}"
    return Element(style.tag, attributes)
