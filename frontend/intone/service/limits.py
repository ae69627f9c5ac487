"""How much one client, and all of them together, may ask for."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import HTTPException, Request
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect

from intone.service.schemas import causes

Body = TypeVar("Body", bound=BaseModel)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 262_144  # also of a WebSocket message, and of a stream's pending text
    body_seconds: float = 30  # for a body to arrive
    audio_characters: int = 5_000
    audio_seconds: float = 600
    waiting: int = 256  # jobs in the queue of one kind of worker


class Workers:
    """A few threads behind a bounded queue, for work that would hold up the event loop."""

    def __init__(self, threads: int, waiting: int) -> None:
        self._limiter = CapacityLimiter(threads)
        self._room = threads + waiting

    async def run(self, job: Callable[[], Result]) -> Result:
        if not self._room:
            raise HTTPException(503, "the service is busy: try again", {"Retry-After": "1"})
        self._room -= 1
        try:
            return await to_thread.run_sync(job, limiter=self._limiter)
        finally:
            self._room += 1


async def read_body(request: Request, model: type[Body], limits: Limits) -> Body:
    """The request's JSON, validated. No more than the limit is ever read or held."""

    def check_size(size: int) -> None:
        if size > limits.body_bytes:
            raise HTTPException(413, f"the body is over the limit of {limits.body_bytes} bytes")

    check_size(int(request.headers.get("content-length", 0)))
    # No other site's page can send this type without the browser asking us first.
    if not request.headers.get("content-type", "").lower().startswith("application/json"):
        raise HTTPException(415, 'send {"text": "..."} with Content-Type: application/json')
    body = bytearray()
    try:
        async with asyncio.timeout(limits.body_seconds):
            async for chunk in request.stream():
                check_size(len(body) + len(chunk))
                body += chunk
        return model.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "the body did not arrive in time") from None
    except ValidationError as error:
        unreadable = error.errors(include_input=False)[0]["type"] == "json_invalid"
        raise HTTPException(400 if unreadable else 422, causes(error)) from None
