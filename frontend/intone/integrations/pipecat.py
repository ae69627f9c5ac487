"""Expressive speech in a pipecat pipeline."""

from asyncio import to_thread
from collections.abc import AsyncGenerator
from dataclasses import replace
from typing import Any, TypeVar

from intone.frontend import Frontend
from intone.integrations.services import (
    Frontends,
    Service,
    Utterance,
    elevenlabs_dialect,
    polly_dialect,
    vendor_of,
    without_azure_style,
)
from intone.settings import File
from intone.stream import Item, Stream

try:
    from pipecat.frames import frames
    from pipecat.processors.frame_processor import FrameDirection
    from pipecat.services.tts_service import TTSService
    from pipecat.utils.text.base_text_aggregator import TextType
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("this needs pipecat: pip install 'intone[pipecat]'") from error

AnyService = TypeVar("AnyService", bound=TTSService)

_NOT_TO_SPEAK = (
    frames.TranscriptionFrame,
    frames.InterimTranscriptionFrame,
    frames.EagerTranscriptionFrame,
)
_SLOT = "\ufdd0"  # a noncharacter, which marks where a service puts its text


def expressive(tts: AnyService, *, config: File | None = None, **options: Any) -> AnyService:
    """The same service, now speaking through intone. Keywords are those of a `Frontend`."""
    _Adapter(tts, Frontends(config, options))
    return tts


class _Adapter:
    """Gives the service plain sentences, and adds the markup only as each request is built."""

    def __init__(self, tts: Any, frontends: Frontends) -> None:
        self._tts, self._frontends = tts, frontends
        self._vendor = vendor_of(tts, "pipecat.services")
        self._frontend = frontends.for_service(self._service())
        self._stream: Stream[Item] | None = None  # of the turn
        self._speaking: tuple[str, str] | None = None  # a sentence, and the same with markup
        self._process, tts.process_frame = tts.process_frame, self._process_frame
        self._construct = getattr(tts, "_construct_ssml", None)
        if self._construct:
            tts._construct_ssml = self._construct_ssml
        self._run, tts.run_tts = tts.run_tts, self._run_tts
        self._in_tag = False
        if self._vendor == "elevenlabs":
            self._add_times, tts.add_word_timestamps = tts.add_word_timestamps, self._add_words

    def _service(self) -> Service:
        settings = self._tts._settings
        voice, model, lang = (
            value if isinstance(value, str) else None
            for value in (settings.voice, settings.model, settings.language)
        )
        takes_ssml = hasattr(self._tts, "_construct_ssml")
        match self._vendor:
            case "aws":
                return Service(polly_dialect(settings.engine), voice, lang, fragments=True)
            case "azure":
                return Service("azure", voice, lang, fragments=True)
            # The service sends these voices plain text.
            case "google" if takes_ssml and not {"chirp", "chirp3", "journey"} & set(
                (voice or "").lower().split("-")
            ):
                return Service("google", voice, lang, fragments=True)
            case "cartesia":
                return Service("cartesia", lang=lang)
            case "elevenlabs":
                return Service(elevenlabs_dialect(model), lang=lang)
        return Service(lang=lang)

    async def _process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        if isinstance(frame, frames.InterruptionFrame):
            self._stream, self._in_tag = None, False
        elif getattr(frame, "skip_tts", False) or isinstance(frame, _NOT_TO_SPEAK):
            pass
        elif isinstance(frame, frames.AggregatedTextFrame | frames.TTSSpeakFrame):
            if frame.text_type not in self._tts._skip_text_types:
                await self._say_whole(frame, direction)
                return
        elif isinstance(frame, frames.TextFrame):
            self._stream = self._stream or self._current().open_item_stream()
            await self._say(await self._stream.afeed(frame.text), direction)
            return
        elif isinstance(frame, frames.LLMFullResponseEndFrame | frames.EndFrame) and self._stream:
            stream, self._stream = self._stream, None
            await self._say(await to_thread(stream.close), direction)
        await self._process(frame, direction)

    def _current(self) -> Frontend:
        self._frontend = self._frontends.for_service(self._service())
        return self._frontend

    async def _say_whole(
        self, frame: frames.AggregatedTextFrame | frames.TTSSpeakFrame, direction: FrameDirection
    ) -> None:
        async for item in self._current().aitems(frame.text):
            sentence = replace(frame, text=item.text)
            sentence.interruptible = frame.interruptible
            await self._send(item, sentence, direction)

    async def _say(self, items: list[Item], direction: FrameDirection) -> None:
        for item in items:
            frame = frames.AggregatedTextFrame(item.text, TextType.SENTENCE, raw_text=item.text)
            await self._send(item, frame, direction)

    async def _send(self, item: Item, frame: frames.Frame, direction: FrameDirection) -> None:
        tts = self._tts
        speaking = Utterance.of(item, self._frontend)
        self._speaking = item.text, speaking.text
        if self._vendor == "cartesia":
            own = tts._settings.generation_config
            tts._expression_settings = speaking.generation_config(
                own.model_dump(exclude_none=True) if own else {}
            )
        elif self._vendor == "elevenlabs" and not hasattr(tts, "_websocket"):
            # A socket's settings are fixed for the whole turn.
            tts._voice_settings = speaking.voice_settings(tts._set_voice_settings() or {})
        try:
            await self._process(frame, direction)
        finally:
            self._speaking = None

    def _marked(self, text: str) -> str | None:
        """None if the agent's own transforms changed the sentence, since theirs must be heard."""
        return self._speaking[1] if self._speaking and self._speaking[0] == text.strip() else None

    def _run_tts(self, text: str, context_id: str) -> AsyncGenerator[frames.Frame | None, None]:
        if not self._frontend.settings.fragments and (marked := self._marked(text)):
            text = marked + text[len(text.rstrip()) :]  # a socket joins sentences by their space
        sound: AsyncGenerator[frames.Frame | None, None] = self._run(text, context_id)
        return sound

    async def _add_words(self, timed: list[tuple[str, float]], *rest: Any, **how: Any) -> None:
        """ElevenLabs times its tags as if they were words, and they would reach the transcript."""
        words = []
        for word, time in timed:
            is_tag = self._in_tag or word.startswith(("[", "<"))
            self._in_tag = is_tag and not any(end in word for end in "]>")
            words += [] if is_tag else [(word, time)]
        await self._add_times(words, *rest, **how)

    def _construct_ssml(self, text: str) -> str:
        """The service's own document, with its settings, around our fragment."""
        assert self._construct
        fragment = self._marked(text)
        if not (fragment and self._frontend.settings.fragments):
            return str(self._construct(text))
        before, _, after = str(self._construct(_SLOT)).partition(_SLOT)
        if any(tag in before for tag in ("<mstts:express-as", "<prosody", "<emphasis")):
            fragment = without_azure_style(fragment)
        return before + fragment + after
