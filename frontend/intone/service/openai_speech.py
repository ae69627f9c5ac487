"""`POST /v1/audio/speech`, as the `openai` SDK and chat applications call it."""

from base64 import b64encode
from collections.abc import Iterator
from typing import Literal

from fastapi import HTTPException, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from intone.service.bodies import read_json
from intone.service.sound_response import SoundResponse
from intone.service.voices import Voices
from intone_lexica.errors import IntoneError

_SAMPLE_RATE = 24_000  # bare samples do not name theirs, and clients take it to be this
_SLOWEST, _FASTEST = 0.5, 2.0


class SpeechRequest(BaseModel):
    """Other fields, such as `model` and `instructions`, are ignored."""

    input: str = Field(examples=["**Good news:** your parcel has arrived!"])
    voice: str | dict[str, str] | None = Field(None, description='A name, or {"id": name}.')
    response_format: Literal["mp3", "opus", "aac", "flac", "wav", "pcm"] | None = None
    speed: float | None = Field(None, ge=0.25, le=4, description="Heard from 0.5 to 2.")
    stream_format: Literal["audio", "sse"] | None = None


async def create_speech(request: Request, voices: Voices) -> Response:
    try:
        return await _speech(await read_json(request, SpeechRequest, voices.limits), voices)
    except IntoneError as error:
        return _refusal(HTTPException(400, str(error)))
    except HTTPException as error:
        return _refusal(error)


async def _speech(body: SpeechRequest, voices: Voices) -> Response:
    voice = body.voice.get("id", "") if isinstance(body.voice, dict) else body.voice or ""
    speed = round(voices.settings.speed * (body.speed or 1), 2)
    options = voices.for_chat(voice) | {"speed": min(max(speed, _SLOWEST), _FASTEST)}
    speaker = await voices.speaker(options, voice, _SAMPLE_RATE)
    response = await SoundResponse.begin(voices, speaker, body.input, body.response_format or "mp3")
    if body.stream_format == "sse":
        response.wrap("text/event-stream", _events)
    return response


def _events(pieces: Iterator[bytes]) -> Iterator[bytes]:
    for piece in pieces:
        yield b'data: {"type":"speech.audio.delta","audio":"%s"}\n\n' % b64encode(piece)
    yield b'data: {"type":"speech.audio.done"}\n\n'


def _refusal(error: HTTPException) -> Response:
    status = 400 if error.status_code == 422 else error.status_code
    kind = "invalid_request_error" if status < 500 else "server_error"
    described = {"message": error.detail, "type": kind, "param": None, "code": None}
    return JSONResponse({"error": described}, status, error.headers)
