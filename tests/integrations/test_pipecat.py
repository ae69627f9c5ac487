import asyncio
from contextlib import asynccontextmanager

import pytest

pytest.importorskip("pipecat.services.aws.tts", reason="needs the extra dev-agents")

import aiohttp
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair
from pipecat.services.aws.tts import AWSPollyTTSService
from pipecat.services.azure.tts import AzureHttpTTSService
from pipecat.services.cartesia.tts import CartesiaHttpTTSService, GenerationConfig
from pipecat.services.elevenlabs.tts import ElevenLabsHttpTTSService
from pipecat.services.google.tts import GoogleHttpTTSService
from pipecat.services.settings import TTSSettings
from pipecat.services.tts_service import TTSService
from pipecat.tests.utils import SleepFrame, run_test

from intone.integrations.pipecat import expressive
from tests.integrations.vendors import REPLY, SILENCE, SPOKEN, tokens, vendor_server, words_of


class Recording:
    """In place of a service's connection: keeps the request that it has built."""

    def __init__(self, **options):
        super().__init__(**options)
        self.requests = []

    def _create_client(self, *_):
        return None

    async def setup(self, setup):
        await TTSService.setup(self, setup)

    async def start(self, frame):
        await TTSService.start(self, frame)

    async def run_tts(self, text, context_id):
        self.requests.append(getattr(self, "_construct_ssml", str)(text))
        yield frames.TTSAudioRawFrame(SILENCE, 24000, 1, context_id=context_id)


class Polly(Recording, AWSPollyTTSService):
    def __init__(self, **settings):
        keys = {"api_key": "k", "aws_access_key_id": "i", "region": "r"}
        super().__init__(settings=self.Settings(**settings), **keys)


class Azure(Recording, AzureHttpTTSService):
    def __init__(self, **settings):
        settings = self.Settings(voice="en-US-JennyNeural", **settings)
        super().__init__(api_key="k", region="r", settings=settings)


class Google(Recording, GoogleHttpTTSService):
    def __init__(self, voice="en-US-Wavenet-D"):
        super().__init__(settings=self.Settings(voice=voice))


class Unknown(Recording, TTSService):
    def __init__(self):
        settings = TTSSettings(model=None, voice=None, language=None)
        super().__init__(settings=settings, push_start_frame=True, push_stop_frames=True)


def turn(text=REPLY):
    said = map(frames.LLMTextFrame, tokens(text))
    return [frames.LLMFullResponseStartFrame(), *said, frames.LLMFullResponseEndFrame()]


async def converse(tts, sent):
    """What the model's history holds afterwards, and the transcript."""
    context, transcript = LLMContext(), []
    push = tts.push_frame

    async def watch(frame, *direction):
        if isinstance(frame, frames.TTSTextFrame):
            transcript.append(frame.text)
        await push(frame, *direction)

    tts.push_frame = watch
    pipeline = Pipeline([tts, LLMContextAggregatorPair(context).assistant()])
    await run_test(pipeline, frames_to_send=sent, start_timeout=60)
    return " ".join(each["content"] for each in context.get_messages()), " ".join(transcript)


@pytest.mark.parametrize(
    ("service", "sign"), [(Polly, "<prosody"), (Azure, "<prosody"), (Google, "<prosody")]
)
def test_an_ssml_service_gets_prosody_and_the_history_gets_words(service, sign):
    tts = expressive(service())
    history, transcript = asyncio.run(converse(tts, turn()))
    assert list(map(words_of, tts.requests)) == SPOKEN
    assert sign in tts.requests[0]
    assert sign not in tts.requests[1]
    assert history == transcript == " ".join(SPOKEN)


def test_the_services_own_settings_stay_and_no_style_is_nested_in_them():
    styled, rated = expressive(Azure()), expressive(Azure(rate="1.1"))
    for tts in (styled, rated):
        asyncio.run(converse(tts, turn()))
    assert "express-as" in "".join(styled.requests)
    assert "express-as" not in "".join(rated.requests)
    assert all("rate='1.1'" in request for request in rated.requests)


@pytest.mark.parametrize("service", [Unknown, lambda: Google("en-US-Chirp3-HD-Charon")])
def test_a_service_without_markup_gets_the_cleaned_text(service):
    tts = expressive(service())
    tts.__dict__["_construct_ssml"] = str  # it sends the text as it is
    asyncio.run(converse(tts, turn()))
    assert tts.requests == SPOKEN


def test_a_named_dialect_wins():
    tts = expressive(Unknown(), dialect="w3c", lang="en")
    history, _ = asyncio.run(converse(tts, turn()))
    assert list(map(words_of, tts.requests)) == SPOKEN
    assert history == " ".join(SPOKEN)


def test_the_agents_own_transforms_are_heard():
    async def redact(text, _kind):
        return text.replace("1234", "a secret")

    tts = expressive(Polly())
    tts.add_text_transformer(redact)
    asyncio.run(converse(tts, turn("Your wonderful code is 1234!")))
    assert list(map(words_of, tts.requests)) == ["Your wonderful code is a secret!"]


def test_an_interruption_drops_what_is_pending():
    tts = expressive(Polly())
    cut_off = turn("The bus is late. And the secret is")[:-1]
    sent = [*cut_off, SleepFrame(1), frames.InterruptionFrame(), SleepFrame(), *turn("Go on.")]
    asyncio.run(converse(tts, sent))
    assert list(map(words_of, tts.requests)) == ["The bus is late.", "Go on."]


def test_a_fixed_phrase_is_expressive_too():
    tts = expressive(Polly())
    asyncio.run(converse(tts, [frames.TTSSpeakFrame(REPLY)]))
    assert list(map(words_of, tts.requests)) == SPOKEN
    assert "<prosody" in tts.requests[0]


def test_the_first_request_needs_no_more_tokens_than_without_intone():
    def tokens_needed(tts):
        seen, process = [], tts.process_frame

        async def count(frame, direction):
            if isinstance(frame, frames.LLMTextFrame) and not tts.requests:
                seen.append(frame)
            await process(frame, direction)

        tts.process_frame = count
        asyncio.run(converse(tts, turn("That is wonderful news! The parcel comes today.")))
        return len(seen)

    assert 0 < tokens_needed(expressive(Polly())) <= tokens_needed(Polly())


@asynccontextmanager
async def on_loopback(requests):
    async with vendor_server(requests) as url, aiohttp.ClientSession() as session:
        yield {"api_key": "k", "base_url": url, "aiohttp_session": session}


def through_http(service, **settings):
    async def run():
        async with on_loopback(requests) as connection:
            tts = service(settings=service.Settings(voice="v", **settings), **connection)
            return await converse(expressive(tts), turn(REPLY.partition(" Is 3")[0]))

    requests = []
    history, transcript = asyncio.run(run())
    assert history == transcript == " ".join(SPOKEN[:3])
    return requests


def test_cartesia_gets_its_controls_on_top_of_the_agents_own():
    glad, plain, sorry = (
        request["generation_config"]
        for request in through_http(
            CartesiaHttpTTSService, generation_config=GenerationConfig(speed=1.2)
        )
    )
    assert plain == {"speed": 1.2}
    assert glad["emotion"] != sorry["emotion"]
    assert 1 < sorry["speed"] < 1.2 <= glad["speed"]


def test_elevenlabs_gets_audio_tags_that_its_timestamps_do_not_bring_back():
    glad, plain, _ = through_http(ElevenLabsHttpTTSService, model="eleven_v3")
    assert glad["text"].startswith("[")
    assert plain["text"] == SPOKEN[1]


def test_an_older_elevenlabs_model_gets_voice_settings():
    *_, sorry = through_http(ElevenLabsHttpTTSService, model="eleven_flash_v2_5", stability=0.3)
    assert "[" not in sorry["text"]
    assert sorry["voice_settings"]["speed"] < 1
