"""The WebSocket of a real server."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest

from intone import Frontend

pytest.importorskip("websockets", reason="needs the serve extra")

from websockets.asyncio.client import connect as aconnect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect


@pytest.fixture
def open_stream(url):
    address = url.replace("http", "ws", 1)
    return lambda query="", **how: connect(f"{address}/stream?{query}", proxy=None, **how)


def send(socket, **message):
    socket.send(json.dumps(message))


def receive(socket):
    return json.loads(socket.recv(30))


def until_done(socket, event):
    send(socket, event=event)
    documents = []
    while (message := receive(socket)) != {"done": event}:
        documents.append(message["ssml"])
    return documents


def test_interleaved_streams_each_get_the_librarys_documents(open_stream):
    texts = [
        "What a wonderful day! Dr. Li left. The end",
        "Das ist furchtbar. Wir gehen jetzt heim.",
    ]
    with open_stream("dialect=polly") as first, open_stream() as second:
        for at in range(0, 50, 3):
            send(first, text=texts[0][at : at + 3])
            send(second, text=texts[1][at : at + 3])
        assert until_done(first, "close") == list(Frontend(dialect="polly").stream(texts[:1]))
        assert until_done(second, "close") == list(Frontend().stream(texts[1:]))


def test_a_sentence_leaves_early_and_reset_drops_the_rest(open_stream):
    with open_stream("lang=en") as socket:
        send(socket, text="It opens at nine. Forget about ")
        assert "It opens at nine." in receive(socket)["ssml"]
        assert until_done(socket, "reset") == []
        send(socket, text="Keep this")
        [document] = until_done(socket, "flush")
        assert "Keep this" in document and "Forget" not in document


@pytest.mark.parametrize(
    ("query", "message", "cause"),
    [
        ("model=own.npz", None, "model: not an option"),
        ("dialect=none", None, "unknown dialect 'none'"),
        ("", "Hello", "Invalid JSON"),
        ("", b"\xff", "Invalid JSON"),
        ("", '{"text": "\\ud83d"}', "Invalid JSON"),
        ("", '{"event": "stop"}', "event: Input should be 'flush', 'close' or 'reset'"),
    ],
)
def test_a_fault_is_named_and_closes_the_stream(open_stream, query, message, cause):
    with open_stream(query) as socket:
        if message:
            socket.send(message)
        assert cause in receive(socket)["error"]
        with pytest.raises(ConnectionClosed, match="1008"):
            receive(socket)


def test_an_oversized_message_closes_the_stream(open_stream):
    with open_stream() as socket, pytest.raises(ConnectionClosed):
        send(socket, text="Go. " * 70_000)
        receive(socket)


def test_pending_text_is_bounded_but_spoken_text_is_not(open_stream):
    with open_stream("lang=en", max_queue=None) as socket:
        for _ in range(3):
            send(socket, text=f"And so {'on and ' * 30}on. " * 1000)
        assert len(until_done(socket, "close")) == 3000
    with open_stream("from=ssml") as socket:
        for piece in ("<speak><!--", "a" * 200_000, "a" * 200_000):
            send(socket, text=piece)
        assert "pending" in receive(socket)["error"]


def test_only_the_services_own_pages_may_connect(open_stream, url):
    with open_stream(origin=url) as socket:
        assert until_done(socket, "flush") == []
    with pytest.raises(InvalidStatus, match="403"), open_stream(origin="https://example.org"):
        pass


def test_the_stated_number_of_streams_holds_and_leaves_room_for_requests(client):
    resource = pytest.importorskip("resource")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    address = f"ws://{client.base_url.host}:{client.base_url.port}/stream"

    async def crowd():
        async with AsyncExitStack() as sockets:
            opened = []
            with pytest.raises(InvalidStatus, match="503"):
                while len(opened) < 1100:
                    opened.append(await sockets.enter_async_context(aconnect(address, proxy=None)))
            assert len(opened) == 1024
            assert client.get("/health").status_code == 200
            assert client.post("/ssml", json={"text": "Go."}).status_code == 200
        async with aconnect(address, proxy=None) as socket:
            await socket.send('{"event": "flush"}')
            assert json.loads(await socket.recv()) == {"done": "flush"}

    asyncio.run(crowd())
