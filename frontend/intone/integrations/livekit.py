"""Expressive speech in a LiveKit agent."""

import asyncio
import re
from collections.abc import AsyncGenerator, AsyncIterable
from contextlib import aclosing
from dataclasses import asdict
from typing import Any, TypeVar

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

try:
    from livekit import rtc
    from livekit.agents import Agent, ModelSettings, tts, utils
    from livekit.agents.types import USERDATA_TIMED_TRANSCRIPT
    from livekit.agents.voice.io import TimedString
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("this needs LiveKit: pip install 'intone[livekit]'") from error

AnyAgent = TypeVar("AnyAgent", bound=Agent)

_GOOGLE_SSML_VOICE = re.compile("-(Standard|Wavenet|Neural2|News|Polyglot|Studio|Casual)-", re.I)


def expressive(agent: AnyAgent, *, config: File | None = None, **options: Any) -> AnyAgent:
    """The same agent, now speaking through intone. Keywords are those of a `Frontend`."""
    _Adapter(agent, Frontends(config, options))
    return agent


class _Adapter:
    """Takes the agent's `tts_node`, since the default one would cut requests apart again."""

    def __init__(self, agent: Any, frontends: Frontends) -> None:
        self._agent, self._frontends = agent, frontends
        self._default_node, agent.tts_node = agent.tts_node, self._tts_node
        self._on_enter, agent.on_enter = agent.on_enter, self._enter
        self._on_exit, agent.on_exit = agent.on_exit, self._exit
        self._transforms: Any = None

    async def _enter(self) -> None:
        # The session's named filters would strip the Markdown that we read, and hold tokens back.
        options = self._agent.session.options
        self._transforms = options.tts_text_transforms
        options.tts_text_transforms = [each for each in self._transforms or () if callable(each)]
        if service := self._tts():
            await asyncio.to_thread(self._frontends.for_service, _described(service))
        await self._on_enter()

    async def _exit(self) -> None:
        await self._on_exit()
        self._agent.session.options.tts_text_transforms = self._transforms

    def _tts(self) -> Any:
        agent = self._agent
        return agent.tts if utils.is_given(agent.tts) else agent.session.tts

    async def _tts_node(
        self, text: AsyncIterable[str], model_settings: ModelSettings
    ) -> AsyncGenerator[rtc.AudioFrame, None]:
        service = self._tts()
        frontend = self._frontends.for_service(_described(service))
        async with aclosing(frontend.aitems(text)) as items:
            if frontend.settings.dialect == "plain" and (
                not service or service.capabilities.streaming
            ):
                # There is no markup to keep whole, and some services can only stream.
                sentences = (f"{item.request} " async for item in items)
                async for frame in self._default_node(sentences, model_settings):
                    yield frame
                return
            seconds = 0.0
            async for item in items:
                said = [TimedString(f"{item.text} ", start_time=seconds)]
                async with self._synthesized(service, Utterance.of(item, frontend)) as sound:
                    async for audio in sound:
                        audio.frame.userdata[USERDATA_TIMED_TRANSCRIPT], said = said, []
                        seconds += audio.frame.duration
                        yield audio.frame

    def _synthesized(self, service: Any, utterance: Utterance) -> tts.ChunkedStream:
        vendor, text = vendor_of(service, "livekit.plugins"), utterance.text
        if vendor == "azure" and (service._opts.style or service._opts.prosody):
            text = without_azure_style(text)
        connection = self._agent.session.conn_options.tts_conn_options
        sound = service.synthesize(text, conn_options=connection)
        # Each request has its own copy of the options, and reads it only once we wait.
        _direct(vendor, getattr(sound, "_opts", None), utterance)
        stream: tts.ChunkedStream = sound
        return stream


def _described(service: Any) -> Service:
    own: Any = getattr(service, "_opts", None)
    lang = getattr(own, "language", None)
    lang = str(lang) if lang and isinstance(lang, str) else None
    match vendor_of(service, "livekit.plugins"):
        case "aws":
            return Service(polly_dialect(own.speech_engine), own.voice, lang)
        case "azure":
            return Service("azure", own.voice, lang, fragments=True)
        case "google" if _takes_google_ssml(own):
            return Service("google", own.voice.name, own.voice.language_code, fragments=True)
        case "google":
            dialect = "gemini" if str(own.model_name).startswith("gemini") else "plain"
            return Service(dialect, lang=own.voice.language_code)
        case "cartesia":
            return Service("cartesia", lang=lang)
        case "elevenlabs":
            return Service(elevenlabs_dialect(own.model), lang=lang)
    return Service()


def _takes_google_ssml(own: Any) -> bool:
    return bool(own.enable_ssml or _GOOGLE_SSML_VOICE.search(own.voice.name))


def _direct(vendor: str | None, own: Any, utterance: Utterance) -> None:
    """Put what the text cannot hold into one request's options."""
    match vendor:
        case "aws":
            own.text_type = "ssml"
        case "google" if _takes_google_ssml(own):
            own.enable_ssml, own.use_markup = True, False
        case "google" if style := utterance.fields.get("speechMetadata", {}).get("style"):
            own.prompt = f"{own.prompt or ''} Speak this way: {style}.".lstrip()
        case "cartesia":
            config = utterance.generation_config({"speed": own.speed, "volume": own.volume})
            own.speed, own.volume = config["speed"], config["volume"]
            own.emotion = [config["emotion"]] if "emotion" in config else own.emotion
        case "elevenlabs" if "voice_settings" in utterance.fields:
            from livekit.plugins.elevenlabs import VoiceSettings

            given = asdict(own.voice_settings) if own.voice_settings else {}
            unset: dict[str, Any] = dict.fromkeys(
                ("stability", "similarity_boost")
            )  # the voice's own
            own.voice_settings = VoiceSettings(**unset | utterance.voice_settings(given))
