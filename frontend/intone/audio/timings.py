"""When each sentence is heard, as WebVTT."""

from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import NamedTuple

from intone_lexica.storage import atomic_write


class Cue(NamedTuple):
    start: float  # seconds
    end: float
    text: str

    def later(self, seconds: float) -> "Cue":
        return Cue(self.start + seconds, self.end + seconds, self.text)


def write_timings(path: Path, cues: Iterable[Cue]) -> None:
    with atomic_write(path) as file:
        file.write(b"WEBVTT\n")
        for start, end, text in cues:
            line = escape(" ".join(text.split()), quote=False)
            file.write(f"\n{clock(start)} --> {clock(end)}\n{line}\n".encode(errors="replace"))


def clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
