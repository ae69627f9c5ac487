"""Chunks of 16-bit sound in a format. All but WAV and bare samples are encoded by ffmpeg."""

import shutil
import struct
import subprocess
import wave
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from os import read
from pathlib import Path
from tempfile import TemporaryFile
from threading import Thread
from typing import IO

from intone.audio.pcm import SAMPLE_BYTES
from intone_lexica.errors import IntoneError

_WAV_BYTES = 2**32 - 64  # the format's sizes have 32 bits
_UNKNOWN_SIZE = 2**32 - 1


@dataclass(frozen=True)
class Format:
    media_type: str
    encoder: str = ""  # ffmpeg's
    options: str = ""


# The bit rates suit one voice.
_AAC = "-b:a 64k -aac_coder fast"
_OPUS = Format("audio/ogg", "libopus", "-b:a 40k -compression_level 5 -f ogg -page_duration 100000")
FORMATS = {
    "wav": Format("audio/wav"),
    "pcm": Format("audio/pcm"),
    "mp3": Format("audio/mpeg", "libmp3lame", "-b:a 64k -f mp3 -id3v2_version 3"),
    "opus": _OPUS,
    "ogg": _OPUS,
    "flac": Format("audio/flac", "flac", "-f flac"),
    "aac": Format("audio/aac", "aac", f"{_AAC} -f adts"),
    "m4a": Format("audio/mp4", "aac", f"{_AAC} -f ipod"),
    "m4b": Format("audio/mp4", "aac", f"{_AAC} -f ipod"),
}
MP4 = ("m4a", "m4b")


def check_format(format: str) -> None:
    """Raise `IntoneError` unless that format can be written on this machine."""
    if format not in FORMATS:
        raise IntoneError(f"{format!r} is no sound format (known: {', '.join(FORMATS)})")
    if not (encoder := FORMATS[format].encoder):
        return
    if not shutil.which("ffmpeg"):
        raise IntoneError(
            f"{format} needs ffmpeg, which is not installed: apt install ffmpeg, "
            "or brew install ffmpeg"
        )
    listed = subprocess.run(["ffmpeg", "-hide_banner", "-encoders"], capture_output=True).stdout
    if encoder.encode() not in listed.split():
        raise IntoneError(f"{format} needs the encoder {encoder}, which this ffmpeg lacks")


def encode(chunks: Iterable[bytes], sample_rate: int, format: str) -> Generator[bytes, None, None]:
    """The chunks of `pcm_chunks` as a stream in that format, which leaves as they arrive.

    A format that cannot be written is refused by this call, before any chunk is asked for.
    """
    check_format(format)
    if format in MP4:
        raise IntoneError(f"{format} cannot be streamed: aac is the same sound")
    if FORMATS[format].encoder:
        return _encoded(chunks, sample_rate, format)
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
    chunks: Iterable[bytes], sample_rate: int, format: str
) -> Generator[bytes, None, None]:
    failures: list[BaseException] = []

    def feed(pipe: IO[bytes]) -> None:
        try:
            _feed(pipe, chunks)
        except BaseException as error:
            failures.append(error)

    with ffmpeg([*_encoding(sample_rate, format), "-flush_packets", "1", "pipe:1"]) as pipes:
        # In a thread, so that what is encoded leaves while the next chunk is still awaited.
        Thread(target=feed, args=[pipes[0]], daemon=True).start()
        while encoded := read(pipes[1].fileno(), 1 << 16):
            yield encoded
        if failures:
            raise failures[0]


def write_sound(path: Path, chunks: Iterable[bytes], sample_rate: int, format: str) -> None:
    """`encode` into a file, whose header then tells its length."""
    if FORMATS[format].encoder:
        with ffmpeg([*_encoding(sample_rate, format), "-y", f"file:{path}"]) as (pipe, _):
            _feed(pipe, chunks)
        return
    with path.open("wb") as file:
        if format == "wav":
            write_wav(file, chunks, sample_rate)
        else:
            file.writelines(chunks)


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


def _encoding(sample_rate: int, format: str) -> list[str]:
    # Left to probe its input, ffmpeg would wait for seconds of it.
    source = f"-probesize 32 -f s16le -ar {sample_rate} -ac 1 -i pipe:0"
    return f"{source} -c:a {FORMATS[format].encoder} {FORMATS[format].options}".split()


def _feed(pipe: IO[bytes], chunks: Iterable[bytes]) -> None:
    with suppress(BrokenPipeError), pipe:  # if ffmpeg has ended, its status says why
        for chunk in chunks:
            pipe.write(chunk)
            pipe.flush()


@contextmanager
def ffmpeg(arguments: Sequence[str]) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Its standard input and output. It is awaited at the block's end, or killed by an error."""
    with TemporaryFile() as log:
        process = subprocess.Popen(
            ["ffmpeg", "-nostdin", "-loglevel", "error", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
        )
        assert process.stdin and process.stdout
        try:
            yield process.stdin, process.stdout
            process.wait()
        finally:
            process.kill()
            process.wait()
            process.stdout.close()
        log.seek(0)
        # It may exit with 0 though a full disk kept it from finishing the file.
        complaint = " ".join(log.read(500).decode(errors="replace").split())
        if process.returncode or "Error writing" in complaint or "Error closing" in complaint:
            raise IntoneError(f"ffmpeg failed (status {process.returncode}): {complaint}")
