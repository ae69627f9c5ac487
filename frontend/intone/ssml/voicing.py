"""How a dialect names the language and the voice of a sentence."""

import re

from intone.settings import Settings
from intone.ssml.dialect import Dialect
from intone.ssml.expression import Styles
from intone.ssml.tags import Wrappers, wrapper

_LOCALE_IN_NAME = re.compile(r"[a-z]{2,3}-[A-Z]{2}(?=-)")


def _language(tag: str) -> str:
    return tag.partition("-")[0].lower()


def voice_locale(dialect: Dialect, voice: str | None) -> str | None:
    """The locale that a voice speaks, if its name or the dialect tells."""
    named = _LOCALE_IN_NAME.match(voice or "")
    return named[0] if named else dialect.voice_locales.get(voice or "")


def locale(dialect: Dialect, lang: str, voice: str | None = None) -> str | None:
    """A language tag as the synthesizer knows it, or None if it lacks the language."""
    known = dialect.locales or [each for each in dialect.voices if each != "*"]
    if not known:
        return lang
    own = voice_locale(dialect, voice)
    same = [each for each in (own, *known) if each and _language(each) == _language(lang)]
    return next((each for each in same if each.lower() == lang.lower()), same[0] if same else None)


class Voicing:
    """The tags around sentences in `lang`, in a document whose language is `home`."""

    def __init__(self, dialect: Dialect, settings: Settings, lang: str, home: str) -> None:
        voice = settings.voice
        tag = locale(dialect, lang, voice)
        foreign = tag != locale(dialect, home, voice)
        switch = dialect.switch if foreign and tag else None
        if dialect.switch == "voices":
            speaks = _language(voice_locale(dialect, voice) or home) == _language(lang)
            if not voice or (foreign and not speaks and not _is_multilingual(dialect, voice)):
                voice = dialect.voices.get(tag or "*", voice)
            switch = "lang" if switch and _is_multilingual(dialect, voice) else None

        named = {"name": voice} if voice and "voice" in dialect.tags else {}
        language = {"xml:lang": tag or lang}
        if switch == "voice":
            named = language
        elif switch == "s":
            named = {}  # a voice that is named would outweigh the language
        self.voice: Wrappers = (wrapper("voice", named),) if named else ()
        self.attributes = language if switch == "s" else {}
        self.start, self.end = "", ""
        if "s" in dialect.tags:
            self.start, self.end, _ = wrapper("s", self.attributes)
        self.lang = wrapper("lang", language) if switch == "lang" else None
        self.styles: Styles | None = None
        if not self.lang and (not foreign or dialect.switch == "voices"):
            styles = Styles(dialect, voice, tag, settings.expressiveness)
            self.styles = styles if styles.available else None


def _is_multilingual(dialect: Dialect, voice: str | None) -> bool:
    return any(part in (voice or "") for part in dialect.multilingual)
