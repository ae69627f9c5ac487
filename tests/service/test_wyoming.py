"""The `wyoming` client against the service, on loopback."""

import asyncio
import socket
from contextlib import ExitStack

import pytest

from intone import Frontend, IntoneError
from tests.service.in_thread import Gated, hosting

pytest.importorskip("wyoming", reason="needs the serve extra")

from wyoming.audio import AudioChunk
from wyoming.client import AsyncClient
from wyoming.event import Event
from wyoming.info import Describe, Info
from wyoming.ping import Ping
from wyoming.tts import (
    Synthesize,
    SynthesizeChunk,
    SynthesizeStart,
    SynthesizeStop,
    SynthesizeVoice,
)

from intone.service import Limits, create_app

FRONTEND = Frontend()


@pytest.fixture
def engine():
    return Gated()


@pytest.fixture
def host(engine):
    def start(limits=None, **how):
        listener = running.enter_context(socket.create_server(("127.0.0.1", 0)))
        address = f"tcp://127.0.0.1:{listener.getsockname()[1]}"
        app = create_app(FRONTEND, engine, limits, wyoming=listener, **how)
        running.enter_context(hosting(app))
        return address

    with ExitStack() as running:
        yield start


async def exchange(client, messages, until):
    """Send the messages, and receive up to an event of that type."""
    for message in messages:
        await client.write_event(message if isinstance(message, Event) else message.event())
    events = [await asyncio.wait_for(client.read_event(), 30)]
    while events[-1].type != until:
        events.append(await asyncio.wait_for(client.read_event(), 30))
    return events


def ask(address, *messages, until):
    async def connected():
        async with AsyncClient.from_uri(address) as client:
            return await exchange(client, messages, until)

    return asyncio.run(connected())


def sound(events):
    return b"".join(each.payload for each in events if each.type == "audio-chunk")


def test_the_command_describes_a_streaming_voice_and_speaks(addresses, audible):
    [program] = Info.from_event(*ask(addresses[1], Describe(), until="info")).tts
    assert program.installed and program.supports_synthesize_streaming
    assert {voice.name: voice.languages for voice in program.voices}["de"] == ["de"]
    start, *chunks, _ = ask(addresses[1], Synthesize("The light is on."), until="audio-stop")
    first = AudioChunk.from_event(chunks[0])
    assert (start.type, first.rate, first.width, first.channels) == ("audio-start", 22050, 2, 1)
    assert 0.8 < len(sound(chunks)) / 2 / first.rate < 2.5
    assert ask(addresses[1], Ping("a"), until="pong")[0].data == {"text": "a"}


def test_only_languages_that_the_engine_speaks_are_offered(host, engine):
    def check_language(tag):
        if tag != "es":
            raise IntoneError("no such voice")

    engine.check_language = check_language
    [program] = Info.from_event(*ask(host(), Describe(), until="info")).tts
    assert {voice.name: voice.languages for voice in program.voices} == {
        "es": ["es"],
        "auto": ["es"],
    }


def test_a_stream_is_spoken_as_it_arrives_and_only_once(host, engine):
    pieces = ["The **light** is", " on in the hall. It is", " warm.\n```\ncode\n```"]

    async def as_home_assistant(address):
        async with AsyncClient.from_uri(address) as client:
            opening = [SynthesizeStart(), *map(SynthesizeChunk, pieces[:2])]
            events = await exchange(client, opening, "audio-chunk")
            assert engine.said == ["The light is on in the hall."]
            whole = Synthesize("".join(pieces))
            rest = [SynthesizeChunk(pieces[2]), whole, SynthesizeStop()]
            events += await exchange(client, rest, "synthesize-stopped")
            assert engine.said[1:] == ["It is warm."]
            return events, await exchange(client, [whole], "audio-stop")

    streamed, whole = asyncio.run(as_home_assistant(host()))
    others = [each.type for each in streamed if each.type != "audio-chunk"]
    assert others == ["audio-start", "audio-stop", "synthesize-stopped"]
    assert sound(streamed) == sound(whole)


def test_voices_languages_and_ssml(host, engine):
    address = host(voices={"anna": (other := Gated())})
    for voice in [{"name": "de"}, {"language": "pt_BR"}, {"name": "/a/file"}, {"name": "anna"}]:
        ask(address, Synthesize("It is on.", SynthesizeVoice(**voice)), until="audio-stop")
    assert [each.lang for each in engine.asked] == ["de", "pt-BR", "en"]
    assert other.said == ["It is on."]
    ask(address, Synthesize("<speak>A &amp; B</speak>", text_format="ssml"), until="audio-stop")
    assert engine.said[-1] == "A & B"
    assert sound(ask(address, Synthesize(""), until="audio-stop"))


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        ([Event("synthesize", {"text": 5})], "text: "),
        ([Synthesize("Fail now.")], "no voice left"),
        ([Synthesize("<speak>a", text_format="ssml")], "SSML"),
        ([Synthesize("a" * 2000)], "limit of 1000 bytes"),
        ([SynthesizeStart(), *[SynthesizeChunk("a" * 600)] * 2], "limit of 1000 characters"),
    ],
)
def test_a_fault_is_named_and_the_next_client_is_served(host, messages, cause):
    address = host(Limits(body_bytes=1000, sounds=1))
    assert cause in ask(address, *messages, until="error")[-1].data["text"]
    assert sound(ask(address, Synthesize("Go."), until="audio-stop"))


def test_a_client_that_leaves_in_mid_sentence_has_nothing_more_spoken(host, engine):
    address = host()
    ask(address, SynthesizeStart(), SynthesizeChunk("Forget about"), until="audio-start")
    ask(address, Synthesize("Go."), until="audio-stop")
    assert engine.said == ["Go."]
