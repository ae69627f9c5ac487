"""Joins recorded passages into one file, with its chapter marks, title, author and cover."""

import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from intone.audio import ffmpeg
from intone.audio.encoding import FORMATS, encoder_of, samples_from, write_wav
from intone.audio.recording import Recording
from intone.audio.script import Passage
from intone.audio.timings import clock
from intone_lexica.errors import IntoneError
from intone_lexica.storage import atomic_write, discard_unfinished

STDOUT = Path("/dev/stdout")
_SPECIAL = re.compile(r"[=;#\\]")  # in ffmpeg's file of metadata
_PICTURES = {b"\xff\xd8\xff": "jpeg_pipe", b"\x89PNG": "png_pipe"}


class Mark(NamedTuple):
    """A chapter."""

    title: str
    passages: list[Passage]


@dataclass(frozen=True)
class Volume:
    """One file of sound."""

    path: Path
    chapters: list[Mark]
    tags: dict[str, str]  # by ffmpeg's names
    cover: bytes = field(default=b"", repr=False)

    @property
    def passages(self) -> list[Passage]:
        return [passage for chapter in self.chapters for passage in chapter.passages]


def is_picture(cover: bytes) -> bool:
    """Whether it is a JPEG or PNG that ffmpeg can read."""
    try:
        ffmpeg.run([*_picture_from("pipe:0", cover), "-f", "null", "-"], [cover])
    except IntoneError:
        return False
    return True


def _picture_from(source: str, cover: bytes) -> list[str]:
    for start, kind in _PICTURES.items():
        if cover.startswith(start):
            return ["-f", kind, "-i", source]
    raise IntoneError("the cover is no JPEG or PNG")


def bind(volume: Volume, recording: Recording) -> None:
    """Headers are written by seeking back, so the file is made beside the passages first."""
    whole, sound = recording.folder / "whole.tmp", recording.sound(volume.passages)
    try:
        if recording.format.encoder:
            ffmpeg.run([*_arguments(volume, recording), ffmpeg.named(whole)], sound)
        else:
            with whole.open("wb") as file:
                if recording.format is FORMATS["wav"]:
                    write_wav(file, sound, recording.sample_rate)
                else:
                    file.writelines(sound)
        discard_unfinished(volume.path)
        output = (
            nullcontext(sys.stdout.buffer) if volume.path == STDOUT else atomic_write(volume.path)
        )
        with whole.open("rb") as source, output as target:
            shutil.copyfileobj(source, target)
    finally:
        for temporary in recording.folder.glob("whole*.tmp"):
            temporary.unlink()


def _arguments(volume: Volume, recording: Recording) -> list[str]:
    format = recording.format
    if format.frames:
        inputs, options = ["-f", format.frames, "-i", "pipe:0"], ["-c:a", "copy"]
    else:
        inputs, options = samples_from("pipe:0", recording.sample_rate), encoder_of(format)
    metadata = recording.folder / "whole-metadata.tmp"
    metadata.write_bytes("\n".join(_metadata(volume, recording)).encode(errors="replace"))
    # With several inputs, ffmpeg sleeps 10 ms whenever a pipe's queue is empty, and it holds 8.
    inputs = ["-thread_queue_size", "4096", *inputs]
    inputs += ["-f", "ffmetadata", "-i", ffmpeg.named(metadata)]
    options += "-map 0:a -map_metadata 1 -map_chapters 1".split()
    if volume.cover:
        (cover := recording.folder / "whole-cover.tmp").write_bytes(volume.cover)
        inputs += _picture_from(ffmpeg.named(cover), volume.cover)
        options += "-map 2:v -c:v copy -disposition:v attached_pic -metadata:s:v".split()
        options.append("comment=Cover (front)")
    return [*inputs, *options, "-f", *format.container.split()]


def _metadata(volume: Volume, recording: Recording) -> Iterator[str]:
    yield ";FFMETADATA1"
    yield from (_entry(*tag) for tag in volume.tags.items() if tag[1])
    end = 0.0
    for number, (title, passages) in enumerate(volume.chapters):
        start, end = end, end + sum(recording.take(passage).seconds for passage in passages)
        if recording.format.marks_in_tags:
            yield _entry(f"CHAPTER{number:03}", clock(start))
            yield _entry(f"CHAPTER{number:03}NAME", title)
        else:
            yield f"[CHAPTER]\nTIMEBASE=1/1000\nSTART={start * 1000:.0f}\nEND={end * 1000:.0f}"
            yield _entry("title", title)


def _entry(name: str, text: str) -> str:
    # ffmpeg takes a backslash at a line's end for a continuation, even if it is escaped.
    return f"{name}=" + _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()).rstrip("\\"))
