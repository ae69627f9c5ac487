"""A streaming voice for Home Assistant, in the Wyoming protocol."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from importlib.metadata import version
from typing import Any, cast

from fastapi import HTTPException
from pydantic import BaseModel, ValidationError
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.error import Error
from wyoming.event import Event, Eventable, async_read_event, async_write_event
from wyoming.info import Attribution, Describe, Info, TtsProgram, TtsVoice
from wyoming.ping import Ping, Pong
from wyoming.tts import (
    Synthesize,
    SynthesizeChunk,
    SynthesizeStart,
    SynthesizeStop,
    SynthesizeStopped,
)

from intone.frontend import Pieces
from intone.service.limits import Places
from intone.service.schemas import causes
from intone.service.voices import Voices, silence, slices
from intone_lexica.errors import IntoneError

_CHUNK_BYTES = 4096  # satellites have small buffers


class _Voice(BaseModel):
    name: str | None = None
    language: str | None = None


class _Asked(BaseModel):
    """The data of any event that asks for speech."""

    text: str = ""
    voice: _Voice | None = None
    text_format: str | None = None


class _BoundedReader:
    """The library would read as much as an event says that it holds."""

    def __init__(self, reader: asyncio.StreamReader, most_bytes: int) -> None:
        self.readline = reader.readline
        self._reader, self._most_bytes = reader, most_bytes

    async def readexactly(self, size: int) -> bytes:
        if size > self._most_bytes:
            raise HTTPException(413, f"an event is over the limit of {self._most_bytes} bytes")
        return await self._reader.readexactly(size)


@asynccontextmanager
async def serving(listener: socket.socket, voices: Voices, streams: Places) -> AsyncIterator[None]:
    """Answers connections to the socket, on the running event loop."""
    if voices.missing:
        raise IntoneError(voices.missing)
    most_bytes = voices.limits.body_bytes
    tasks: set[asyncio.Task[None]] = set()

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        bounded = cast(asyncio.StreamReader, _BoundedReader(reader, most_bytes))
        tasks.add(task := asyncio.create_task(_Connection(bounded, writer, voices).serve(streams)))
        task.add_done_callback(tasks.discard)

    server = await asyncio.start_server(accept, sock=listener, limit=most_bytes)
    try:
        yield
    finally:
        server.close()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


class _Connection:
    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, voices: Voices
    ) -> None:
        self._reader, self._writer, self._voices = reader, writer, voices

    async def serve(self, streams: Places) -> None:
        """A fault is named in an `error` event, and ends the connection."""
        try:
            with suppress(OSError, EOFError):
                try:
                    with streams.taken():
                        while True:
                            await self._answer(await self._receive())
                except ValidationError as error:
                    await self._send(Error(causes(error)))
                except HTTPException as error:
                    await self._send(Error(error.detail))
                except IntoneError as error:
                    await self._send(Error(str(error)))
        finally:
            self._writer.close()

    async def _receive(self) -> Event:
        try:
            event = await async_read_event(self._reader)
        except (AttributeError, KeyError, TypeError, RecursionError):
            raise IntoneError("that is no Wyoming event") from None
        if event is None:
            raise EOFError
        return event

    async def _send(self, message: Eventable) -> None:
        if self._writer.is_closing():
            raise ConnectionResetError
        async with asyncio.timeout(self._voices.limits.stalled_seconds):
            await async_write_event(message.event(), self._writer)

    async def _answer(self, event: Event) -> None:
        if Describe.is_type(event.type):
            await self._send(await self._voices.workers.run(lambda: _info(self._voices)))
        elif Ping.is_type(event.type):
            await self._send(Pong(_Asked.model_validate(event.data).text or None))
        elif Synthesize.is_type(event.type):
            asked = _Asked.model_validate(event.data)
            await self._speak(asked, slices(asked.text))
        elif SynthesizeStart.is_type(event.type):
            await self._speak(_Asked.model_validate(event.data), self._streamed_text())
            await self._send(SynthesizeStopped())

    async def _streamed_text(self) -> AsyncIterator[str]:
        """Home Assistant also repeats the whole text, for voices that do not stream."""
        room = most = self._voices.limits.body_bytes
        while True:
            async with asyncio.timeout(self._voices.limits.stalled_seconds):
                event = await self._receive()
            if SynthesizeStop.is_type(event.type):
                return
            if SynthesizeChunk.is_type(event.type):
                text = _Asked.model_validate(event.data).text
                if (room := room - len(text)) < 0:
                    raise HTTPException(413, f"the text is over the limit of {most} characters")
                for piece in slices(text):
                    yield piece

    async def _speak(self, asked: _Asked, pieces: Pieces) -> None:
        voices, voice = self._voices, asked.voice or _Voice()
        options = voices.for_chat(voice.language or "") | voices.for_chat(voice.name or "")
        if asked.text_format == "ssml":
            options["from_"] = "ssml"
        with voices.place():
            speaker = await voices.speaker(options, voice.name or "")
            layout = (speaker.sample_rate, 2, 1)
            await self._send(AudioStart(*layout))
            is_silent = True
            async with aclosing(speaker.achunks(pieces)) as chunks:
                async for chunk in chunks:
                    is_silent = False
                    for at in range(0, len(chunk), _CHUNK_BYTES):
                        await self._send(AudioChunk(*layout, chunk[at : at + _CHUNK_BYTES]))
            if is_silent:
                await self._send(AudioChunk(*layout, silence(speaker)))
            await self._send(AudioStop())


def _info(voices: Voices) -> Info:
    """A voice for each language, since Home Assistant names a voice but not its language."""
    made: dict[str, Any] = {
        "attribution": Attribution("intone", ""),
        "installed": True,
        "version": version("intone"),
    }
    spoken = voices.spoken_by()
    offered = [
        *((code, f"intone ({code})", [code]) for code in spoken),
        ("auto", "intone (any language)", spoken),
        *((name, name, voices.spoken_by(name)) for name in voices.named),
    ]
    program = TtsProgram(
        name="intone",
        description="Expressive speech",
        voices=[
            TtsVoice(name=name, description=description, languages=languages, **made)
            for name, description, languages in offered
        ],
        supports_synthesize_streaming=True,
        **made,
    )
    return Info(tts=[program])
