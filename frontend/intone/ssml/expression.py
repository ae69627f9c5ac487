"""Spells planned prosody in a dialect's units, and a vendor's style as its element."""

from functools import lru_cache

from intone.data import Prosody
from intone.ssml.dialect import Dialect
from intone.ssml.elements import Element, Elements
from intone.write import Scale, Style

_text = lru_cache(maxsize=1024)(Scale.text)


@lru_cache(maxsize=4096)  # plans come in steps, so a book has some hundreds
def prosody_element(dialect: Dialect, plan: Prosody) -> Elements:
    """Without what the dialect lacks, or rounds to no change. Empty if that leaves nothing."""
    semitones, factor, decibels = plan.pitch_st, plan.rate, plan.volume_db
    to_rate, to_volume = dialect.rate_per_semitone, dialect.decibels_per_semitone
    if to_rate or to_volume or dialect.semitones_per_range:
        factor = round((factor + to_rate * semitones) * 100) / 100
        decibels = round((decibels + to_volume * semitones) * 100) / 100
        semitones = round((semitones - dialect.semitones_per_range * (plan.range - 1)) * 100) / 100
    planned = {"pitch": semitones, "rate": factor, "volume": decibels, "range": plan.range}
    attributes = {
        name: text
        for name, value in planned.items()
        if (scale := dialect.prosody.get(name)) and (text := _text(scale, name, value))
    }
    return (Element("prosody", attributes),) if attributes else ()


def style_element(style: Style, degree: float) -> Element:
    """An attribute without a value takes the style's name."""
    name = style.names[0] if style.names else ""
    attributes = {key: value or name for key, value in style.attributes.items()}
    if style.degree:
        attributes[style.degree] = f"{min(max(round(degree * 10), 1), 20) / 10:g}"
    return Element(style.tag, attributes)
