"""The service's routes."""

import socket
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response, WebSocket
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel
from pydantic_core import to_json

from intone.audio import Engine
from intone.frontend import Frontend
from intone.registry import installed
from intone.service import schemas
from intone.service.analyses import analysis, explained_analysis
from intone.service.bodies import FILE, JSON, posted, read_query
from intone.service.describing import in_force
from intone.service.frontends import Frontends
from intone.service.limits import Limits, Places
from intone.service.openai_speech import SpeechRequest, create_speech
from intone.service.sound_response import SoundResponse, whole_wav
from intone.service.streaming import serve_stream
from intone.service.voices import Voices
from intone_lexica.errors import IntoneError

_STATIC = Path(__file__).parent / "static"
_PAGE_POLICY = "default-src 'self'; media-src blob:; base-uri 'none'; frame-ancestors 'none'"
_DESCRIPTION = f"""Text in, expressive SSML out.

A file is posted as `{FILE}`, with its `name` and the options in the query.

The WebSocket `/stream` takes the options of `/ssml` and `first_clause` as query parameters.
Send it `{{"text": "a piece"}}` or `{{"event": "flush" | "close" | "reset"}}`.
It sends `{{"ssml": "..."}}` for each sentence, `{{"done": "<event>"}}`, or `{{"error": "..."}}`."""
_PROBLEMS = {
    400: "The body is not JSON.",
    413: "The body or the text is over a limit.",
    415: f"The Content-Type is neither {JSON} nor {FILE}.",
    422: "A field is missing, unknown or wrong, or the text cannot be read.",
    503: "The service is busy, or has no speech engine.",
}


class _Revalidated(StaticFiles):
    """Or a browser would run one version's script in another's page."""

    def file_response(self, *arguments: Any, **named: Any) -> Response:
        response = super().file_response(*arguments, **named)
        response.headers["Cache-Control"] = "no-cache"
        return response


def _body(model: type[BaseModel], *other_types: str) -> dict[str, Any]:
    """OpenAPI for a route that reads its own body, which it does to bound it."""
    content: dict[str, Any] = {each: {} for each in other_types}
    content[JSON] = {"schema": model.model_json_schema()}
    return {"requestBody": {"required": True, "content": content}}


def _documented(body: type[BaseModel], answer: dict[str, Any]) -> dict[str, Any]:
    problems = {
        code: {"model": schemas.Problem, "description": text} for code, text in _PROBLEMS.items()
    }
    return {"openapi_extra": _body(body, FILE), "responses": {200: answer, **problems}}


def _json(content: bytes, status: int = 200) -> Response:
    return Response(content, status, media_type=JSON)


def create_app(
    frontend: Frontend | None = None,
    engine: Engine | None = None,
    limits: Limits | None = None,
    *,
    voices: Mapping[str, Engine] | None = None,
    wyoming: socket.socket | None = None,
) -> FastAPI:
    """The ASGI application. Without an engine it speaks with eSpeak NG, if that is installed.

    Chat applications and Home Assistant may choose among `voices` by name. While the application
    runs, it also answers the Wyoming protocol on that listening socket.
    """
    bounds = limits or Limits()
    frontends = Frontends(frontend or Frontend(), bounds)
    speech = Voices(frontends, engine, voices or {}, bounds)
    streams = Places(bounds.streams, "streams")

    def lifespan(app: FastAPI) -> AbstractAsyncContextManager[None]:
        if wyoming is None:
            return nullcontext()
        from intone.service.wyoming_voice import serving

        return serving(wyoming, speech, streams)

    # FastAPI's own documentation pages load their scripts from another site.
    app = FastAPI(
        title="intone",
        version=version("intone"),
        description=_DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )

    @app.exception_handler(IntoneError)
    async def refuse(request: Request, error: IntoneError) -> Response:
        return _json(to_json({"detail": str(error)}), 422)

    @app.websocket("/stream")
    async def stream(client: WebSocket) -> None:
        await serve_stream(client, frontends, streams, bounds)

    _add_text_routes(app, frontends, bounds)
    _add_sound_routes(app, speech)
    _add_descriptions(app, frontends, speech)
    return app


def _add_text_routes(app: FastAPI, frontends: Frontends, limits: Limits) -> None:
    @app.post("/ssml", **_documented(schemas.SsmlRequest, {"model": schemas.Documents}))
    async def ssml(request: Request) -> Response:
        """A text's requests in a dialect: as few as the dialect or `max_bytes` allows."""
        async with posted(request, schemas.SsmlRequest, limits) as (body, source):
            chosen = await frontends.get(body.options())
            documents = await frontends.answer(
                chosen, source, lambda batches: list(chosen.writer.requests(batches))
            )
        return _json(to_json({"documents": documents}))

    @app.post("/analyze", **_documented(schemas.AnalysisRequest, {"model": schemas.Sentences}))
    async def analyze(request: Request) -> Response:
        """Each sentence's feeling, label and prosody."""
        async with posted(request, schemas.AnalysisRequest, limits) as (body, source):
            chosen = await frontends.get(body.options())
            if body.words:
                return _json(await explained_analysis(frontends, chosen, source, request))
            return _json(await analysis(frontends, chosen, source))


def _add_sound_routes(app: FastAPI, voices: Voices) -> None:
    @app.post(
        "/audio",
        response_class=Response,
        **_documented(schemas.AudioRequest, {"content": {"audio/wav": {}}}),
    )
    async def audio(request: Request) -> Response:
        """A WAV of the text in the server's voice. It leaves sentence by sentence."""
        async with posted(request, schemas.AudioRequest, voices.limits) as (body, source):
            speaker = await voices.speaker(body.options())
            if not body.stream:
                return await whole_wav(voices, speaker, source, request)
            return await SoundResponse.begin(voices, speaker, source, "wav")

    @app.post("/v1/audio/speech", response_class=Response, openapi_extra=_body(SpeechRequest))
    async def speech(request: Request) -> Response:
        """A chat reply as sound, for the `openai` SDK. Errors have that SDK's shape."""
        return await create_speech(request, voices)


def _add_descriptions(app: FastAPI, frontends: Frontends, voices: Voices) -> None:
    state = schemas.Health(
        version=app.version,
        audio=not voices.missing,
        languages=voices.languages,
        dialects=installed().names("dialect"),
        dialect=frontends.base.settings.dialect,
        voices=[*voices.named, *voices.languages],
        file_bytes=voices.limits.file_bytes,
    )

    @app.get("/health")
    async def health() -> schemas.Health:
        """Answers once the models are loaded, and lists what this server offers."""
        return state

    @app.get("/options")
    async def options(request: Request) -> schemas.InForce:
        """The server's options, with those of `/ssml` in the query over them."""
        asked = read_query(request.query_params, schemas.Rendering)
        return in_force(await frontends.get(asked.options()))

    @app.get("/", include_in_schema=False)
    async def playground() -> FileResponse:
        headers = {"Content-Security-Policy": _PAGE_POLICY, "Cache-Control": "no-cache"}
        return FileResponse(_STATIC / "index.html", headers=headers)

    app.mount("/static", _Revalidated(directory=_STATIC))
