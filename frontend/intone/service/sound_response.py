"""Sound as an HTTP answer."""

import asyncio
import io
import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain, takewhile

from anyio import from_thread
from fastapi import Request, Response
from fastapi.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from intone.audio import FORMATS, Speaker, encode, write_wav
from intone.service.bodies import Posted
from intone.service.voices import Voices, sound_of
from intone_lexica.errors import IntoneError

logger = logging.getLogger("intone")


async def whole_wav(voices: Voices, speaker: Speaker, source: Posted, client: Request) -> Response:
    """For players that need the length in the header. It is held in memory, and so is limited."""

    def speak() -> bytes:
        wav, seconds = io.BytesIO(), voices.limits.audio_seconds
        chunks = sound_of(speaker, source)
        wanted = takewhile(lambda _: not from_thread.run(client.is_disconnected), chunks)
        write_wav(wav, wanted, speaker.sample_rate, max_seconds=seconds)
        return wav.getvalue()

    with voices.place():
        return Response(await voices.workers.run(speak), media_type=FORMATS["wav"].media_type)


class SoundResponse(StreamingResponse):
    """Sound is made only as fast as the client takes it, and only while the client stays."""

    def __init__(self, pieces: Iterator[bytes], media_type: str, voices: Voices, held: ExitStack):
        super().__init__((), media_type=media_type)
        self._pieces, self._voices, self._held = pieces, voices, held

    @classmethod
    async def begin(
        cls, voices: Voices, speaker: Speaker, source: Posted, format: str
    ) -> "SoundResponse":
        """The first sentence is spoken now, so that a fault in it still gets its status."""
        with ExitStack() as held:
            held.enter_context(voices.place())
            chunks = sound_of(speaker, source)

            def start() -> Iterator[bytes]:
                encoded = encode(chain([next(chunks)], chunks), speaker.sample_rate, format)
                return held.enter_context(closing(encoded))

            pieces = await voices.workers.run(start)
            return cls(pieces, FORMATS[format].media_type, voices, held.pop_all())

    def wrap(self, media_type: str, carry: Callable[[Iterator[bytes]], Iterator[bytes]]) -> None:
        """Carry the sound's pieces in another kind of body."""
        self.headers["Content-Type"] = media_type
        self._pieces = carry(self._pieces)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        client, following = Request(scope, receive), partial(next, self._pieces, None)
        with self._held:
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            try:
                while (piece := await self._voices.workers.run(following)) is not None:
                    if await client.is_disconnected():
                        return
                    async with asyncio.timeout(self._voices.limits.stalled_seconds):
                        await send({"type": "http.response.body", "body": piece, "more_body": True})
            except (IntoneError, TimeoutError) as error:
                # The body is left without its end, by which the client knows that it is not whole.
                logger.warning("a sound was cut off: %s", str(error) or "its client took no more")
                return
        await send({"type": "http.response.body"})
