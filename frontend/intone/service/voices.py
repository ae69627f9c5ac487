"""The server's speech engine, the voices that a client may choose, and their sound."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from functools import lru_cache
from typing import Any

from fastapi import HTTPException

from intone.audio import Engine, Speaker, load_engine, pcm_chunks
from intone.audio.engine import check_language
from intone.frontend import Frontend
from intone.language import primary_code
from intone.registry import installed
from intone.service.bodies import Posted, Upload
from intone.service.frontends import Frontends
from intone.service.limits import Limits, Places, Workers
from intone.write import Batches
from intone_lexica.errors import IntoneError

# Characters analysed at once, so that the first sentence does not wait for the rest.
_SLICE = 200
_NEVER_MALFORMED = ("auto", "text", "markdown")
_TAG = re.compile(r"([A-Za-z]{2,3})(?:[-_](?:[A-Za-z]{2}|[0-9]{3}))?")


class Voices:
    """A client's name for a voice is only ever looked up: it reaches no engine and no file."""

    def __init__(
        self,
        frontends: Frontends,
        engine: Engine | None,
        others: Mapping[str, Engine],
        limits: Limits,
    ) -> None:
        self.missing = ""  # why there is no engine
        try:
            self._engine = engine or load_engine()
        except IntoneError as error:
            self.missing = str(error)
        else:
            for each in (self._engine, *others.values()):
                getattr(each, "plain_level", None)  # measured now, not at the first request
        self.limits, self.settings = limits, frontends.base.settings
        self._frontends = frontends
        self._others = others
        self.languages = installed().names("language")
        self.named = list(others)
        self._speaker = lru_cache(maxsize=64)(self._new_speaker)
        self._places = Places(limits.sounds, "sounds")
        self.workers = Workers(max(2, (os.cpu_count() or 1) // 2), limits.sounds)

    def place(self) -> AbstractContextManager[None]:
        """To be held for as long as a sound is spoken."""
        return self._places.taken()

    async def speaker(
        self, options: Mapping[str, Any], voice: str = "", sample_rate: int | None = None
    ) -> Speaker:
        if self.missing:
            raise HTTPException(503, self.missing)
        frontend = await self._frontends.get(options)
        return self._speaker(frontend, voice if voice in self._others else "", sample_rate)

    def _new_speaker(self, frontend: Frontend, voice: str, sample_rate: int | None) -> Speaker:
        return Speaker(frontend, self._others.get(voice, self._engine), sample_rate=sample_rate)

    def spoken_by(self, voice: str = "") -> list[str]:
        """Those of the languages that a voice does not refuse."""
        spoken = []
        for code in self.languages:
            with suppress(IntoneError):
                check_language(self._others.get(voice, self._engine), code)
                spoken.append(code)
        return spoken

    def for_chat(self, voice: str) -> dict[str, Any]:
        """The options for a model's reply. A voice that is a language's tag sets the language."""
        options: dict[str, Any] = {}
        if self.settings.from_ == "auto":
            options["from_"] = "markdown"
        if self.settings.styles is None:
            options["styles"] = "assistant"
        is_tag = (tag := _TAG.fullmatch(voice)) and tag[1].lower() in self.languages
        if is_tag and voice != primary_code(self.settings.lang):  # which keeps its region
            options["lang"] = voice
        return options


def slices(text: str) -> list[str]:
    return [text[at : at + _SLICE] for at in range(0, len(text), _SLICE)]


def silence(speaker: Speaker) -> bytes:
    """For a text with nothing to say, since players take an empty sound for a broken one."""
    return bytes(2 * (speaker.sample_rate // 10))


def sound_of(speaker: Speaker, source: Posted) -> Iterator[bytes]:
    """At least one chunk of samples."""
    batches = _batches(speaker.frontend, source)
    chunks = pcm_chunks(batches, speaker.engine, sample_rate=speaker.sample_rate)
    yield next(chunks, None) or silence(speaker)
    yield from chunks


def _batches(frontend: Frontend, source: Posted) -> Batches:
    """What can be malformed is read to its end first, while a status can still say so."""
    if isinstance(source, Upload):
        return list(source.batches(frontend))
    batches = frontend.batches(slices(source))
    return batches if frontend.settings.from_ in _NEVER_MALFORMED else list(batches)
