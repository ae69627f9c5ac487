import asyncio
from contextlib import asynccontextmanager

import pytest

pytest.importorskip("livekit.plugins.aws", reason="needs the extra dev-agents")

import aiohttp
from livekit.agents import Agent, AgentSession
from livekit.agents.voice import io
from livekit.plugins import aws, azure, cartesia, elevenlabs, google

from intone.integrations.livekit import expressive
from tests.integrations.vendors import REPLY, SILENCE, SPOKEN, tokens, vendor_server, words_of


class Loudspeaker(io.AudioOutput):
    """Plays everything at once."""

    def __init__(self):
        super().__init__(label="test", capabilities=io.AudioOutputCapabilities(pause=False))
        self.seconds = 0

    async def capture_frame(self, frame):
        await super().capture_frame(frame)
        if not self.seconds:
            self.on_playback_started(created_at=0)
        self.seconds += frame.duration

    def flush(self):
        super().flush()
        self.clear_buffer(interrupted=False)

    def clear_buffer(self, interrupted=True):
        if self.seconds:
            self.on_playback_finished(playback_position=self.seconds, interrupted=interrupted)
        self.seconds = 0


@asynccontextmanager
async def running(tts, adapt=expressive, **options):
    tts.prewarm = lambda: None
    session = AgentSession(tts=tts, vad=None, turn_handling={"turn_detection": "manual"}, **options)
    session.output.audio = Loudspeaker()
    await session.start(adapt(Agent(instructions="")))
    try:
        yield session
    finally:
        await session.aclose()


async def arriving(text=REPLY):
    for token in tokens(text):
        yield token
        await asyncio.sleep(0)


def history_of(session):
    return " ".join(item.text_content for item in session.history.items if item.type == "message")


@pytest.fixture
def recorded(monkeypatch):
    """The requests of the services whose clients cannot be pointed at loopback."""
    streams = []

    async def run(self, emitter):
        streams.append(self)
        emitter.initialize(request_id="r", sample_rate=16000, num_channels=1, mime_type="audio/pcm")
        emitter.push(SILENCE)

    for plugin in (aws, google):
        monkeypatch.setattr(plugin.tts.ChunkedStream, "_run", run)
    return streams


def polly():
    return aws.TTS(voice="Joanna", speech_engine="neural", api_key="k", api_secret="s", region="r")


def say(service, **options):
    async def run():
        async with running(service(), **options) as session:
            await session.say(arriving())
            return history_of(session)

    return asyncio.run(run())


@pytest.mark.parametrize("aligned", [False, True])
def test_polly_gets_whole_documents_and_the_history_none_of_them(recorded, aligned):
    history = say(polly, use_tts_aligned_transcript=aligned)
    assert [words_of(each.input_text) for each in recorded] == SPOKEN
    assert {each._opts.text_type for each in recorded} == {"ssml"}
    assert "<prosody" in recorded[2].input_text
    assert history.strip() == (" ".join(SPOKEN) if aligned else REPLY)


def test_google_gets_fragments_for_its_own_root(recorded):
    say(lambda: google.TTS(voice_name="en-US-Wavenet-D", use_streaming=False, enable_ssml=True))
    assert [words_of(each._build_ssml()) for each in recorded] == SPOKEN
    assert "<prosody" in recorded[0].input_text


def test_a_gemini_voice_gets_a_prompt(recorded):
    say(google.TTS)
    glad, plain, sorry, _ = (each._opts.prompt for each in recorded)
    assert recorded[0].input_text == SPOKEN[0]
    assert glad and sorry and glad != sorry
    assert not plain


def through_http(service):
    async def run():
        async with (
            vendor_server(requests) as url,
            aiohttp.ClientSession() as http,
            running(service(url, http)) as session,
        ):
            await session.say(arriving())
            assert history_of(session) == REPLY

    requests = []
    asyncio.run(run())
    return requests


def test_azure_gets_one_root_and_one_voice():
    requests = through_http(
        lambda url, http: azure.TTS(speech_key="k", speech_endpoint=url, http_session=http)
    )
    assert list(map(words_of, requests)) == SPOKEN
    assert {(each.count("<speak"), each.count("<voice")) for each in requests} == {(1, 1)}
    assert "<prosody" in requests[0]


def test_cartesia_gets_its_controls_for_each_sentence_alone():
    glad, plain, sorry, _ = through_http(
        lambda url, http: cartesia.TTS(api_key="k", base_url=url, http_session=http)
    )
    assert glad["generation_config"]["emotion"] != sorry["generation_config"]["emotion"]
    assert "generation_config" not in plain


@pytest.mark.parametrize(
    ("model", "sign"), [("eleven_v3", "'["), ("eleven_flash_v2_5", "'speed': 0.9")]
)
def test_elevenlabs_gets_what_its_model_takes(model, sign):
    _, plain, sorry, _ = through_http(
        lambda url, http: elevenlabs.TTS(
            api_key="k", model=model, encoding="pcm_24000", base_url=url, http_session=http
        )
    )
    assert sign in str(sorry)
    assert sign not in str(plain)


def test_an_interruption_drops_what_is_pending(recorded):
    async def stalling():
        yield "The bus is late. And the secret is"
        await asyncio.Event().wait()

    async def run():
        async with running(polly()) as session:
            session.say(stalling())
            while not recorded:
                await asyncio.sleep(0.01)
            await session.interrupt()
            await session.say("Go on.")

    asyncio.run(run())
    assert [words_of(each.input_text) for each in recorded] == ["The bus is late.", "Go on."]


def test_the_first_request_needs_no_more_tokens_than_without_intone(recorded):
    async def tokens_needed(adapt):
        recorded.clear()
        needed = 0

        async def slowly():
            nonlocal needed
            for token in tokens("That is really wonderful news! The parcel will come later today."):
                needed += not recorded
                yield token
                await asyncio.sleep(0 if recorded else 0.1)

        async with running(polly(), adapt) as session:
            await session.say(slowly())
        return needed

    assert asyncio.run(tokens_needed(expressive)) <= asyncio.run(tokens_needed(lambda same: same))
