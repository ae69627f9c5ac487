"""A token stream over a WebSocket."""

import asyncio
from contextlib import suppress
from functools import partial

from fastapi import HTTPException, WebSocket, WebSocketDisconnect, status
from pydantic import ValidationError

from intone.service.frontends import Frontends
from intone.service.limits import Limits, Places
from intone.service.schemas import StreamMessage, StreamOptions, causes
from intone.stream import Stream
from intone_lexica.errors import IntoneError


async def serve_stream(
    socket: WebSocket, frontends: Frontends, streams: Places, limits: Limits
) -> None:
    """Answer one connection. A fault is named in an `error` message, and ends the connection."""
    # Browsers let any site's page open a WebSocket to loopback, but they name that site.
    origin = socket.headers.get("origin")
    if origin and origin.partition("://")[2] != socket.headers.get("host"):
        await socket.close(status.WS_1008_POLICY_VIOLATION)
        return
    with streams.taken():  # with no room, the handshake gets the 503
        await socket.accept()
        await _answer(socket, frontends, limits)


async def _answer(socket: WebSocket, frontends: Frontends, limits: Limits) -> None:
    with suppress(WebSocketDisconnect):
        try:
            asked = StreamOptions.model_validate(dict(socket.query_params))
            frontend = await frontends.get(asked.options())
            await _converse(socket, frontend.open_stream(), frontends, limits)
            return
        except ValidationError as error:
            cause, code = causes(error), status.WS_1008_POLICY_VIOLATION
        except IntoneError as error:
            cause, code = str(error), status.WS_1008_POLICY_VIOLATION
        except HTTPException as error:
            too_big = error.status_code == 413
            cause = error.detail
            code = status.WS_1009_MESSAGE_TOO_BIG if too_big else status.WS_1013_TRY_AGAIN_LATER
        await socket.send_json({"error": cause})
        await socket.close(code)


async def _converse(
    socket: WebSocket, stream: Stream[str], frontends: Frontends, limits: Limits
) -> None:
    # What the stream may still hold: the last message that finished a sentence, and all since.
    last = since = 0
    while (received := await socket.receive())["type"] == "websocket.receive":
        message = StreamMessage.model_validate_json(
            received.get("text") or received.get("bytes") or ""
        )
        since += len(message.text)
        documents = await frontends.run(last + since, partial(_apply, stream, message))
        for document in documents:
            await socket.send_json({"ssml": document})
        if message.event:
            await socket.send_json({"done": message.event})
        if documents or message.event:
            last, since = len(message.text), 0
        elif since > limits.body_bytes:
            raise HTTPException(413, f"over {limits.body_bytes} characters are pending")
        await asyncio.sleep(0)  # a backlog of messages is received without a pause for others


def _apply(stream: Stream[str], message: StreamMessage) -> list[str]:
    if message.event == "reset":
        stream.reset()
    documents = stream.feed(message.text)
    if message.event == "flush":
        documents += stream.flush()
    elif message.event == "close":
        documents += stream.close()
    return documents
