"""How a stretch of speech is to sound, in the fields and cues of a vendor's JSON."""

import json
import logging
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from intone.data import Sentence
from intone.settings import Settings
from intone.write import Style, StylePicker, as_planned, is_partial
from intone_plugins.writers.json_dialect import JsonDialect

logger = logging.getLogger("intone")

AS_JSON = json.JSONEncoder(ensure_ascii=False).encode


class Delivery(NamedTuple):
    """Neighbours with the same delivery can share a request."""

    cue: str
    voice: str | None
    language: str | None
    style: str | None
    degree: float | None
    rate: float | None
    volume: float | None


_PLACEHOLDERS = [f"${name}" for name in (*Delivery._fields, "text")]


class Delivering:
    def __init__(self, dialect: JsonDialect, settings: Settings) -> None:
        self._dialect = dialect
        self._voice, self._dialogue_voice = settings.voice, settings.dialogue_voice
        self._styles = StylePicker(
            dialect.styles, settings, other=Style() if dialect.open_styles else None
        )
        written = json.dumps(dialect.request)
        # What the request has no field for must not keep neighbours apart.
        self._unused: dict[str, Any] = {
            name: None for name in Delivery._fields if name != "cue" and f"${name}" not in written
        }
        self._warn = lru_cache(maxsize=8)(logger.warning)  # each warning once
        self._delivery = lru_cache(maxsize=1024)(self._new_delivery)
        if settings.dialogue_voice and "voice" in self._unused:
            self._warn(f"a request of {dialect.name} names no voice, so dialogue gets none")

    def delivery(self, stretch: Sentence) -> Delivery:
        """For one of a sentence's `stretches`."""
        part = stretch.parts[0] if stretch.parts else None
        rate, volume, authored = self._planned(stretch)
        picked = None if authored else self._styles.pick(stretch, part)
        is_speech = part is not None and part.role == "speech"
        return self._delivery(picked, rate, volume, stretch.lang, is_speech)

    def _new_delivery(
        self,
        picked: tuple[Style, float] | None,
        rate: float,
        volume: float,
        lang: str,
        is_speech: bool,
    ) -> Delivery:
        dialect, planned = self._dialect, {"rate": rate, "volume": volume}
        words = [picked[0].names[0]] if picked else []
        # A whisper or a shout already says how loud it is.
        has_manner = picked and picked[0].manners
        for name, each in dialect.words.items():
            if not (has_manner and name == "volume") and (word := each.of(planned[name])):
                words.append(word)
        cues = words if dialect.cues_apart or not words else [", ".join(words)]
        numbers = {
            name: scale.number(name, planned[name]) for name, scale in dialect.prosody.items()
        }
        language = lang.partition("-")[0].lower()
        is_known = language in dialect.languages if dialect.languages else len(language) == 2
        return Delivery(
            "".join(map(dialect.cue.format, cues)),
            (self._dialogue_voice if is_speech else None) or self._voice,
            language if is_known else None,
            ", ".join(words) or None,
            (round(dialect.normal_degree * min(picked[1], 2), 1) or None) if picked else None,
            numbers.get("rate"),
            numbers.get("volume"),
        )._replace(**self._unused)

    def _planned(self, stretch: Sentence) -> tuple[float, float, bool]:
        """Rate and volume with those of its `prosody` tags, and whether an author set any."""
        rate, volume = stretch.prosody.rate, stretch.prosody.volume_db
        authored = False
        for _, tag, opens in stretch.markup:
            if not opens or tag.name != "prosody" or not self._dialect.request:
                continue
            if is_partial(tag, stretch):
                name = self._dialect.name
                self._warn(f"{name} takes prosody only on whole sentences: a tag is left out")
                continue
            if tag.authored and not authored:
                authored, rate, volume = True, stretch.speed, 0
            rate *= _value("rate", tag.attributes) or 1
            volume += _value("volume", tag.attributes) or 0
        return rate, volume, authored

    def line(self, delivery: Delivery, text: str) -> str:
        """The request as it is written."""
        if self._dialect.request is None:
            return text
        values = dict(zip(_PLACEHOLDERS, (*delivery, text), strict=True))
        return AS_JSON(_filled(self._dialect.request, values))


_NAMED_VALUES = {
    "rate": {"x-slow": 0.6, "slow": 0.8, "fast": 1.2, "x-fast": 1.5},
    "volume": {"silent": -40.0, "x-soft": -6.0, "soft": -3.0, "loud": 4.0, "x-loud": 6.0},
}


def _value(name: str, attributes: Mapping[str, str]) -> float | None:
    value = attributes.get(name, "")
    return _NAMED_VALUES[name].get(value) or as_planned(name, value)


def _filled(template: Any, values: Mapping[str, Any]) -> Any:
    """None for a field with nothing to say, and for a table of only such."""
    if isinstance(template, str):
        return values.get(template, template)
    if isinstance(template, Mapping):
        fields = ((name, _filled(each, values)) for name, each in template.items())
        return {name: each for name, each in fields if each is not None} or None
    if isinstance(template, list):
        return [_filled(each, values) for each in template]
    return template
