"""Chunks of 16-bit sound in a format."""

import os
import struct
import wave
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from threading import Thread
from typing import IO

from intone.audio import ffmpeg
from intone.audio.pcm import SAMPLE_BYTES
from intone_lexica.errors import IntoneError

_WAV_BYTES = 2**32 - 64  # the format's sizes have 32 bits
_UNKNOWN_SIZE = 2**32 - 1


@dataclass(frozen=True)
class Format:
    """How ffmpeg writes a format. WAV and bare samples need no encoder."""

    media_type: str
    encoder: str = ""
    quality: str = ""  # the encoder's options
    container: str = ""  # ffmpeg's name for it, and its options
    frames: str = ""  # the format of its bare frames, if those can be joined end to end
    has_cover: bool = False
    # As Vorbis comments. ffmpeg 5 writes no chapters to FLAC, and some a second late to Ogg.
    marks_in_tags: bool = False


# The bit rates suit one voice.
_AAC = ("aac", "-b:a 64k -aac_coder fast")
_MP4 = Format("audio/mp4", *_AAC, "ipod -movflags +faststart", "aac", has_cover=True)
_OGG = "ogg -page_duration 100000"  # microseconds: a stream's page leaves only when it is full
_OPUS = Format("audio/ogg", "libopus", "-b:a 40k -compression_level 5", _OGG, marks_in_tags=True)
FORMATS = {
    "wav": Format("audio/wav"),
    "pcm": Format("audio/pcm"),
    "mp3": Format("audio/mpeg", "libmp3lame", "-b:a 64k", "mp3 -id3v2_version 3", "mp3", True),
    "opus": _OPUS,
    "ogg": _OPUS,
    "flac": Format("audio/flac", "flac", "", "flac", has_cover=True, marks_in_tags=True),
    "aac": Format("audio/aac", *_AAC, "adts", "aac"),
    "m4a": _MP4,
    "m4b": _MP4,
}


def check_format(format: str) -> None:
    """Raise `IntoneError` unless that format can be written on this machine."""
    if format not in FORMATS:
        raise IntoneError(f"{format!r} is no sound format (known: {', '.join(FORMATS)})")
    if encoder := FORMATS[format].encoder:
        ffmpeg.check_encoder(encoder, format)


def samples_from(source: str, sample_rate: int) -> list[str]:
    """ffmpeg's arguments to read our chunks. Left to probe them, it would wait for seconds."""
    return [*f"-probesize 32 -f s16le -ar {sample_rate} -ac 1 -i".split(), source]


def encoder_of(format: Format) -> list[str]:
    return f"-c:a {format.encoder} {format.quality}".split()


def encode(chunks: Iterable[bytes], sample_rate: int, format: str) -> Generator[bytes, None, None]:
    """The chunks of `pcm_chunks` as a stream in that format, which leaves as they arrive.

    A format that cannot be written is refused by this call, before any chunk is asked for.
    """
    check_format(format)
    if FORMATS[format] is _MP4:
        raise IntoneError(f"{format} cannot be streamed: aac is the same sound")
    if FORMATS[format].encoder:
        return _encoded(chunks, sample_rate, FORMATS[format])
    return _after(_endless_wav_header(sample_rate) if format == "wav" else b"", chunks)


def _after(header: bytes, chunks: Iterable[bytes]) -> Generator[bytes, None, None]:
    for chunk in chunks:
        yield header + chunk
        header = b""
    if header:
        yield header


def _endless_wav_header(sample_rate: int) -> bytes:
    layout = (1, 1, sample_rate, sample_rate * SAMPLE_BYTES, SAMPLE_BYTES, 8 * SAMPLE_BYTES)
    fields = (b"RIFF", _UNKNOWN_SIZE, b"WAVEfmt ", 16, *layout, b"data", _UNKNOWN_SIZE)
    return struct.pack("<4sI8sIHHIIHH4sI", *fields)


def _encoded(
    chunks: Iterable[bytes], sample_rate: int, format: Format
) -> Generator[bytes, None, None]:
    failures: list[BaseException] = []

    def feed(pipe: IO[bytes]) -> None:
        try:
            ffmpeg.feed(pipe, chunks)
        except BaseException as error:
            failures.append(error)

    target = f"-f {format.container} -flush_packets 1 pipe:1".split()
    arguments = [*samples_from("pipe:0", sample_rate), *encoder_of(format), *target]
    with ffmpeg.running(arguments) as (source, output):
        # In a thread, so that what is encoded leaves while the next chunk is still awaited.
        Thread(target=feed, args=[source], daemon=True).start()
        while encoded := os.read(output.fileno(), 1 << 16):
            yield encoded
        if failures:
            raise failures[0]


def wav_seconds(sample_rate: int) -> float:
    """How long a WAV file can be."""
    return _WAV_BYTES / SAMPLE_BYTES / sample_rate


def write_wav(
    file: IO[bytes], chunks: Iterable[bytes], sample_rate: int, *, max_seconds: float | None = None
) -> None:
    """Write the chunks of `pcm_chunks` to a file that can seek, one at a time."""
    limit = max_seconds or wav_seconds(sample_rate)
    with wave.open(file, "wb") as wav:
        wav.setparams((1, SAMPLE_BYTES, sample_rate, 0, "NONE", ""))
        for chunk in chunks:
            if wav.tell() + len(chunk) / SAMPLE_BYTES > limit * sample_rate:
                raise IntoneError(f"the speech is over the limit of {limit:,.0f} seconds: split it")
            wav.writeframesraw(chunk)
