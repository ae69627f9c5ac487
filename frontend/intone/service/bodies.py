"""Receives what a request asks to be read: the text in its JSON, or a whole file."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, TypeVar, cast

from fastapi import HTTPException, Request
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect

from intone.data import Sentence
from intone.frontend import Frontend
from intone.service.limits import Limits
from intone.service.schemas import FileOptions, TextBody, causes

# No other site's page can send either type without the browser asking us first.
JSON = "application/json"
FILE = "application/octet-stream"

Body = TypeVar("Body", bound=BaseModel)
WithText = TypeVar("WithText", bound=TextBody)


class _Spool(SpooledTemporaryFile[bytes]):
    name = ""  # the client's: it chooses the reader, and is never opened


@dataclass(frozen=True)
class Upload:
    file: BinaryIO
    encoding: str | None
    limits: Limits

    def batches(self, frontend: Frontend) -> Iterator[list[Sentence]]:
        """A small archive can hold a long text, so that is counted as it is read."""
        characters, sentences = self.limits.file_characters, self.limits.file_sentences
        refusal = f"the file holds over {characters:,} characters or {sentences:,} sentences"
        for batch in frontend.read(self.file, encoding=self.encoding):
            characters -= sum(len(each.text) for each in batch)
            sentences -= len(batch)
            if min(characters, sentences) < 0:
                raise HTTPException(413, f"{refusal}: convert it with the intone command")
            yield batch


Posted = str | Upload


@asynccontextmanager
async def posted(
    request: Request, model: type[WithText], limits: Limits
) -> AsyncIterator[tuple[WithText, Posted]]:
    """The options, and what to read. A file's options are in the query."""
    if not _has_type(request, FILE):
        body = await read_json(request, model, limits)
        yield body, body.text
        return
    query = dict(request.query_params)
    of_file = {name: query.pop(name) for name in FileOptions.model_fields if name in query}
    described, body = read_query(of_file, FileOptions), read_query(query | {"text": ""}, model)
    with _Spool(limits.body_bytes) as file:
        file.name = described.name
        await _receive(request, file.write, limits.file_bytes, limits.body_seconds)
        file.seek(0)
        yield body, Upload(cast(BinaryIO, file), described.encoding, limits)


def read_query(query: Mapping[str, str], model: type[Body]) -> Body:
    with _refusing():
        return model.model_validate(dict(query))


async def read_json(request: Request, model: type[Body], limits: Limits) -> Body:
    if not _has_type(request, JSON):
        raise HTTPException(415, f"send JSON with Content-Type: {JSON}")
    body = bytearray()
    await _receive(request, body.extend, limits.body_bytes, limits.body_seconds)
    with _refusing():
        return model.model_validate_json(body.removeprefix(b"\xef\xbb\xbf"))


def _has_type(request: Request, media_type: str) -> bool:
    return request.headers.get("content-type", "").lower().startswith(media_type)


async def _receive(
    request: Request, keep: Callable[[bytes], object], most_bytes: int, seconds: float
) -> None:
    """No more than the limit is ever read or held."""

    def check(size: int) -> None:
        if size > most_bytes:
            raise HTTPException(413, f"the body is over the limit of {most_bytes} bytes")

    check(int(request.headers.get("content-length", 0)))
    size = 0
    try:
        async with asyncio.timeout(seconds):
            async for chunk in request.stream():
                check(size := size + len(chunk))
                keep(chunk)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "the body did not arrive in time") from None


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        unreadable = error.errors(include_input=False)[0]["type"] == "json_invalid"
        raise HTTPException(400 if unreadable else 422, causes(error)) from None
