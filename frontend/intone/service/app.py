"""The service's routes."""

import io
import os
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from anyio import from_thread
from fastapi import FastAPI, HTTPException, Request, Response, WebSocket
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel
from pydantic_core import to_json

from intone.audio import Engine, load_engine, pcm_chunks, write_wav
from intone.data import Sentence
from intone.frontend import Frontend
from intone.rate import word_contributions
from intone.registry import installed
from intone.service import schemas
from intone.service.frontends import Batches, Frontends
from intone.service.limits import Limits, Workers, read_body
from intone.service.streaming import serve_stream
from intone_lexica.errors import IntoneError

_STATIC = Path(__file__).parent / "static"
_PAGE_POLICY = "default-src 'self'; media-src blob:; base-uri 'none'; frame-ancestors 'none'"
_DESCRIPTION = """Text in, expressive SSML out.

The WebSocket `/stream` takes the options of `/ssml` and `first_clause` as query parameters.
Send it `{"text": "a piece"}` or `{"event": "flush" | "close" | "reset"}`.
It sends `{"ssml": "..."}` for each sentence, `{"done": "<event>"}`, or `{"error": "..."}`."""
_PROBLEMS = {
    400: "The body is not JSON.",
    413: "The body or the text is over a limit.",
    415: "The Content-Type is not application/json.",
    422: "A field is missing, unknown or wrong, or the text cannot be read.",
    503: "The service is busy, or has no speech engine.",
}


def _documented(body: type[BaseModel], answer: dict[str, Any]) -> dict[str, Any]:
    """OpenAPI for a route that reads its own body, which it does to bound it."""
    content = {"application/json": {"schema": body.model_json_schema()}}
    problems = {
        code: {"model": schemas.Problem, "description": text} for code, text in _PROBLEMS.items()
    }
    return {
        "openapi_extra": {"requestBody": {"required": True, "content": content}},
        "responses": {200: answer, **problems},
    }


def _json(content: bytes, status: int = 200) -> Response:
    return Response(content, status, media_type="application/json")


def _described(sentence: Sentence, with_words: bool) -> dict[str, Any]:
    described = sentence.as_dict()
    if with_words:
        words = sentence.words
        pulls = word_contributions(sentence) if words else []
        described["words"] = [
            asdict(word) | {"contribution": pull} for word, pull in zip(words, pulls, strict=True)
        ]
    return described


def _analysis(batches: Batches, with_words: bool) -> bytes:
    sentences = (each for batch in batches for each in batch if each.text)
    return b'{"sentences":[%s]}' % b",".join(
        to_json(_described(each, with_words)) for each in sentences
    )


def _while_wanted(batches: Batches, request: Request) -> Iterator[Sentence]:
    """In a worker thread: the sentences, until the client hangs up."""
    for batch in batches:
        for sentence in batch:
            if from_thread.run(request.is_disconnected):
                return
            yield sentence


def create_app(
    frontend: Frontend | None = None, engine: Engine | None = None, limits: Limits | None = None
) -> FastAPI:
    """The ASGI application. Without an engine it speaks with eSpeak NG, if that is installed."""
    base, bounds = frontend or Frontend(), limits or Limits()
    frontends = Frontends(base, bounds)
    speakers = Workers(max(2, (os.cpu_count() or 1) // 2), bounds.waiting)
    no_engine = ""
    try:
        speaker = engine or load_engine()
    except IntoneError as error:
        no_engine = str(error)
    state = schemas.Health(
        version=version("intone"),
        audio=not no_engine,
        languages=installed().names("language"),
        dialects=installed().names("dialect"),
        dialect=base.settings.dialect,
    )
    # FastAPI's own documentation pages load their scripts from another site.
    app = FastAPI(
        title="intone",
        version=state.version,
        description=_DESCRIPTION,
        docs_url=None,
        redoc_url=None,
    )

    @app.exception_handler(IntoneError)
    async def refuse(request: Request, error: IntoneError) -> Response:
        return _json(to_json({"detail": str(error)}), 422)

    @app.post("/ssml", **_documented(schemas.SsmlRequest, {"model": schemas.Documents}))
    async def ssml(request: Request) -> Response:
        """SSML for a text: one document, or several if the dialect or `max_bytes` limits them."""
        body = await read_body(request, schemas.SsmlRequest, bounds)
        chosen = await frontends.get(body)
        documents = await frontends.answer(
            chosen, body.text, lambda batches: list(chosen.writer.requests(batches))
        )
        return _json(to_json({"documents": documents}))

    @app.post("/analyze", **_documented(schemas.AnalysisRequest, {"model": schemas.Sentences}))
    async def analyze(request: Request) -> Response:
        """Each sentence's feeling, label and prosody."""
        body = await read_body(request, schemas.AnalysisRequest, bounds)
        chosen = await frontends.get(body)
        write = partial(_analysis, with_words=body.words)
        return _json(await frontends.answer(chosen, body.text, write, 10 if body.words else 1))

    @app.post(
        "/audio",
        response_class=Response,
        **_documented(schemas.AudioRequest, {"content": {"audio/wav": {}}}),
    )
    async def audio(request: Request) -> Response:
        """A WAV of the text, spoken by the server's engine and voice."""
        body = await read_body(request, schemas.AudioRequest, bounds)
        if no_engine:
            raise HTTPException(503, no_engine)
        if len(body.text) > bounds.audio_characters:
            raise HTTPException(413, f"audio is limited to {bounds.audio_characters} characters")
        chosen = await frontends.get(body)

        def speak() -> bytes:
            wav = io.BytesIO()
            chunks = pcm_chunks([_while_wanted(chosen.batches(body.text), request)], speaker)
            write_wav(wav, chunks, speaker.sample_rate, max_seconds=bounds.audio_seconds)
            return wav.getvalue()

        return Response(await speakers.run(speak), media_type="audio/wav")

    @app.websocket("/stream")
    async def stream(socket: WebSocket) -> None:
        await serve_stream(socket, frontends, bounds)

    @app.get("/health")
    async def health() -> schemas.Health:
        """Answers once the models are loaded, and lists what this server offers."""
        return state

    @app.get("/", include_in_schema=False)
    async def playground() -> FileResponse:
        policy = {"Content-Security-Policy": _PAGE_POLICY}
        return FileResponse(_STATIC / "index.html", headers=policy)

    app.mount("/static", StaticFiles(directory=_STATIC))
    return app
