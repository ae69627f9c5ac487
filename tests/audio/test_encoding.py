"""Sound as it streams: chunks, and their formats."""

import asyncio
from threading import Event

import numpy as np
import pytest

from intone import Frontend, IntoneError
from intone.audio import Speaker, encode
from tests.audio.measuring import Tone, decoded, probe

TEXT = "We won the cup! Then it rained. Everyone went home."
STREAMED = {"mp3": "mp3", "opus": "opus", "aac": "aac", "flac": "flac", "wav": "pcm_s16le"}


def test_asyncio_gets_the_same_chunks_before_the_pieces_end():
    speaker, taken = Speaker(Frontend(lang="en"), Tone()), []

    async def pieces():
        for piece in TEXT:
            taken.append(piece)
            yield piece

    async def listen():
        return [(len(taken), chunk) async for chunk in speaker.achunks(pieces())]

    heard = asyncio.run(listen())
    assert [chunk for _, chunk in heard] == list(speaker.chunks(TEXT))
    assert heard[0][0] < len(TEXT) / 2


def test_another_sample_rate_keeps_the_length():
    own, other = (Speaker(engine=Tone(), sample_rate=rate) for rate in (None, 24_000))
    seconds = [len(b"".join(each.chunks(TEXT))) / 2 / each.sample_rate for each in (own, other)]
    assert seconds[0] == pytest.approx(seconds[1], abs=0.001)
    assert other.sample_rate == 24_000


@pytest.mark.parametrize("format", STREAMED)
def test_a_stream_leaves_before_its_sound_ends(ffmpeg, format, tmp_path):
    chunks, has_left = list(Speaker(engine=Tone()).chunks(TEXT)), Event()

    def hesitating():
        yield from chunks[:-2]
        assert has_left.wait(30)
        yield from chunks[-2:]

    with (path := tmp_path / "sound").open("wb") as file:
        for encoded in encode(hesitating(), Tone.sample_rate, format):
            file.write(encoded)
            file.flush()
            if file.tell() > 1000 and decoded(path, check=False).any():
                has_left.set()
    assert probe(path)["streams"][0]["codec_name"] == STREAMED[format]
    assert len(decoded(path)) == pytest.approx(len(b"".join(chunks)) / 2, abs=2500)


def test_pcm_is_the_chunks_themselves():
    assert b"".join(encode([b"ab", b"cd"], 8000, "pcm")) == b"abcd"


def test_a_failure_of_the_engine_ends_the_stream(ffmpeg):
    def chunks():
        yield np.zeros(8000, np.int16).tobytes()
        raise IntoneError("broke")

    with pytest.raises(IntoneError, match="broke"):
        list(encode(chunks(), 8000, "mp3"))


def test_what_cannot_be_streamed_is_refused_at_once(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(IntoneError, match="mp3 needs ffmpeg"):
        encode([], 8000, "mp3")
    with pytest.raises(IntoneError, match="'wma' is no sound format"):
        encode([], 8000, "wma")
