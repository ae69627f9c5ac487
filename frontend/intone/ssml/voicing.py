"""How a dialect names the language and the voice of a sentence."""

import re
from collections.abc import Sequence

from intone.settings import Settings
from intone.ssml.dialect import Dialect
from intone.ssml.elements import Element, Elements
from intone.write import StylePicker

_LOCALE_IN_NAME = re.compile(r"[a-z]{2,3}-[A-Z]{2}(?=-)")


def _language(tag: str) -> str:
    return tag.partition("-")[0].lower()


def voice_locale(voice: str | None) -> str | None:
    """The locale that a voice speaks, if its name tells."""
    named = _LOCALE_IN_NAME.match(voice or "")
    return named[0] if named else None


def locale(dialect: Dialect, lang: str, voice: str | None) -> str | None:
    """A language tag as the synthesizer knows it, or None if it lacks the language."""
    known = dialect.locales or dialect.voices
    if not known:
        return dialect.regions.get(lang, lang)
    same = [
        tag for tag in (voice_locale(voice), *known) if tag and _language(tag) == _language(lang)
    ]
    return next((tag for tag in same if tag.lower() == lang.lower()), same[0] if same else None)


class Voicing:
    """The elements around sentences in `lang`, in a document whose language is `home`."""

    def __init__(
        self, dialect: Dialect, settings: Settings, voice: str | None, lang: str, home: str
    ) -> None:
        self.home = home
        tag = locale(dialect, lang, voice)
        foreign = tag != locale(dialect, home, voice)
        switch = dialect.switch if foreign and tag else "none"
        if dialect.switch == "every s" and (foreign or not voice):
            switch = "s"
        writes_voice = "voice" in dialect.tags and not dialect.voice_in_request
        if dialect.switch == "voices" and settings.fragments:
            # A client that adds the root adds the voice too, and no other may stand in that.
            voice = voice or dialect.voices.get(locale(dialect, home, None) or "*")
            switch, writes_voice = "none", False
        elif dialect.switch == "voices" and not (voice and _speaks(dialect, voice, lang, home)):
            voice = dialect.voices.get(tag or "*", voice)

        language = {"xml:lang": tag or lang}
        named = {"name": voice} if voice and writes_voice else {}
        if switch == "voices":
            named |= language
        elif switch in ("s", "voice"):  # a voice that is named would outweigh the language
            named = language if switch == "voice" else {}
        selecting: Sequence[dict[str, str]] = [named] if named else []
        if dialect.select_voice and "name" in named:
            selecting = dialect.select_voice(named["name"])
        self.voice: Elements = tuple(Element("voice", each) for each in selecting)
        self.attributes = language if switch == "s" else {}
        self.s: Elements = (Element("s", self.attributes),) if "s" in dialect.tags else ()
        self.lang: Elements = (Element("lang", language),) if switch == "lang" else ()

        self.styles = None
        if (dialect.styles or dialect.other_style) and (switch == "voices" or not foreign):
            known_as = lang if "-" in lang else tag
            self.styles = StylePicker(
                dialect.styles, settings, voice, known_as, dialect.other_style
            )


def _speaks(dialect: Dialect, voice: str, lang: str, home: str) -> bool:
    """Whether the user's voice keeps a sentence. It was chosen for the document's language."""
    return _language(lang) in (_language(home), _language(voice_locale(voice) or home)) or any(
        part in voice for part in dialect.multilingual
    )
