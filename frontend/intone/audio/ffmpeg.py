"""Runs ffmpeg, which does all encoding but that of WAV."""

import shutil
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from intone_lexica.errors import IntoneError


def check_encoder(encoder: str, format: str) -> None:
    if not (program := shutil.which("ffmpeg")):
        raise IntoneError(
            f"{format} needs ffmpeg, which is not installed: apt install ffmpeg, "
            "or brew install ffmpeg"
        )
    if encoder.encode() not in _encoders(program):
        raise IntoneError(f"{format} needs the encoder {encoder}, which this ffmpeg lacks")


@cache
def _encoders(program: str) -> list[bytes]:
    command = [program, "-hide_banner", "-encoders"]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).stdout.split()


def named(path: Path) -> str:
    """So that no name is taken for an option or an address."""
    return f"file:{path}"


def feed(pipe: IO[bytes], chunks: Iterable[bytes]) -> None:
    with suppress(BrokenPipeError), pipe:  # if ffmpeg has ended, its status says why
        for chunk in chunks:
            pipe.write(chunk)
            pipe.flush()


def run(arguments: Sequence[str], chunks: Iterable[bytes] = ()) -> bytes:
    """What it prints, once it has taken all the chunks."""
    with running(arguments) as (source, output):
        feed(source, chunks)
        return output.read()


@contextmanager
def running(arguments: Sequence[str]) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Its standard input and output. It is awaited at the block's end, or killed by an error."""
    with TemporaryFile() as log:
        process = subprocess.Popen(
            ["ffmpeg", "-nostdin", "-y", "-loglevel", "error", *arguments],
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
