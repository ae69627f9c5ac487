"""The `openai` SDK against the service, on loopback."""

import json
import shutil
from base64 import b64decode
from contextlib import contextmanager

import pytest

from intone import Frontend
from tests.audio.measuring import Tone, decoded, probe
from tests.service.in_thread import Gated, hosting

openai = pytest.importorskip("openai")
httpx = pytest.importorskip("httpx2")
service = pytest.importorskip("intone.service", reason="needs the serve extra")

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # of OpenAI's own models

FRONTEND = Frontend()
TEXT = "The shop opens at nine. It closes at five."


def speech_at(url):
    session = httpx.Client(trust_env=False)
    sdk = openai.OpenAI(base_url=f"{url}/v1", api_key="none", max_retries=0, http_client=session)
    return sdk.audio.speech


@contextmanager
def speaking(engine, frontend=FRONTEND, **how):
    with hosting(service.create_app(frontend, engine, **how)) as url:
        yield speech_at(url)


def say(speech, text=TEXT, **how):
    return speech.create(**{"model": "tts-1", "voice": "alloy", "input": text} | how)


def pcm(speech, text=TEXT, **how):
    return say(speech, text, response_format="pcm", **how).content


@pytest.mark.parametrize(
    ("format", "codec"),
    [(None, "mp3"), ("opus", "opus"), ("aac", "aac"), ("flac", "flac"), ("wav", "pcm_s16le")],
)
def test_every_format_holds_the_whole_sound(url, audible, tmp_path, format, codec):
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    speech = speech_at(url)
    how = {"response_format": format} if format else {}
    say(speech, **how).write_to_file(path := tmp_path / "sound")
    assert probe(path)["streams"][0]["codec_name"] == codec
    seconds = len(pcm(speech)) / 2 / 24_000
    assert len(decoded(path)) / Tone.sample_rate == pytest.approx(seconds, abs=0.15)
    say(speech, "```\ncode\n```", **how).write_to_file(path)
    assert 0 < len(decoded(path)) < Tone.sample_rate / 2


def test_speed_is_heard_within_what_a_voice_can_do(url, audible):
    speech = speech_at(url)
    size = {speed: len(pcm(speech, speed=speed)) for speed in (0.25, 0.5, 1, 1.5, 2, 4)}
    assert size[1] / size[1.5] == pytest.approx(1.5, rel=0.1)
    assert size[0.25] == size[0.5] > size[1] > size[2] == size[4]


def test_a_reply_is_markdown_in_the_assistants_styles_unless_the_server_says_otherwise():
    reply = "## Order\n\nI am **furious** and I hate this!\n\n```sh\nrm x\n```"
    for frontend, like in [
        (FRONTEND, FRONTEND.with_options(from_="markdown", styles="assistant")),
        (own := FRONTEND.with_options(from_="text", styles={"anger": {"rate": 1.3}}), own),
    ]:
        with speaking(engine := Tone(), frontend) as speech:
            pcm(speech, reply, instructions="Be brief.", extra_body={"user": "someone"})
        expected = like.analyze(reply).sentences
        assert [(s.text, s.prosody) for s in engine.asked] == [
            (s.text, s.prosody) for s in expected
        ]


def test_a_voice_is_one_that_the_server_offers_or_a_language_or_the_default(tmp_path):
    (file := tmp_path / "voice.onnx").touch()
    default, other = Tone(), Tone()
    with speaking(default, voices={"anna": other}) as speech:
        for voice in ("ash", str(file), "../anna", "de-../x", {"id": "voice_1"}, "pt_br", "de"):
            pcm(speech, "It is nine in the morning.", voice=voice)
        pcm(speech, "One.", voice="anna")
        pcm(speech, "Two.", voice={"id": "anna"})
    assert [each.lang for each in default.asked] == [*["en"] * 5, "pt-BR", "de"]
    assert [each.text for each in other.asked] == ["One.", "Two."]


@pytest.mark.parametrize(
    ("wrong", "status", "cause"),
    [
        ({"speed": 9}, 400, "speed: "),
        ({"response_format": "m4b"}, 400, "response_format: "),
        ({"input": None}, 400, "input: "),
        ({"input": "a" * 300_000}, 413, "over the limit"),
    ],
)
def test_the_sdk_reads_the_cause_of_an_error(url, wrong, status, cause):
    with pytest.raises(openai.APIStatusError) as raised:
        say(speech_at(url), **wrong)
    assert (raised.value.status_code, raised.value.type) == (status, "invalid_request_error")
    assert cause in raised.value.body["message"]


def test_server_sent_events_carry_the_same_sound():
    with speaking(Tone()) as speech:
        lines = pcm(speech, stream_format="sse").decode().split("\n\n")[:-1]
        *deltas, last = (json.loads(line.removeprefix("data: ")) for line in lines)
        assert b"".join(b64decode(each["audio"]) for each in deltas) == pcm(speech)
    assert last == {"type": "speech.audio.done"}


@pytest.mark.parametrize("format", ["pcm", "mp3"])
def test_the_first_sentence_is_heard_before_the_second_is_spoken(format):
    if format == "mp3" and not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    asked = {
        "input": "The shop opens at nine in the morning. Wait here.",
        "response_format": format,
    }
    with (
        speaking(engine := Gated()) as speech,
        speech.with_streaming_response.create(model="any", voice="any", **asked) as response,
    ):
        pieces = response.iter_bytes(3000)
        assert any(next(pieces)) and len(engine.said) == 1
        engine.released.set()
        assert list(pieces) and engine.said[1] == "Wait here."
