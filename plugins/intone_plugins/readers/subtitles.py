"""Subtitles, by pysubs2. Cues are cut to fit a screen, so they are joined into sentences again."""

import re
from collections.abc import Iterator
from html import unescape

import pysubs2

from intone import IntoneError
from intone.events import Break, Event, Text
from intone.settings import Settings

_LONGEST = 20_000_000  # characters, since a file is held whole
_LONG_SILENCE_MS = 2500
_WORD_TIME = re.compile(r"<[\d:]+\.\d{3}>")
_NEW_SPEAKER = re.compile(r"(?:[-–—](?!\d)|>>)+\s*")
_MUSIC = "♪♫ "


class SubtitleReader:
    """Nothing is certain before the end, where the cues are put in the order of their times."""

    def __init__(self, settings: Settings) -> None:
        self._pieces: list[str] = []
        self._length = 0

    def feed(self, piece: str) -> list[Event]:
        self._pieces.append(piece)
        self._length += len(piece)
        if self._length > _LONGEST:
            raise IntoneError(f"subtitles are limited to {_LONGEST:,} characters")
        return []

    def flush(self, final: bool) -> list[Event]:
        if not final:
            return []
        source, self._pieces = "".join(self._pieces), []
        return list(_events(source)) if source.strip() else []


def _events(source: str) -> Iterator[Event]:
    # Only captions that roll up the screen time each word, and they show each line twice.
    text, rolls = _WORD_TIME.subn("", re.sub(r"\r\n?", "\n", source))
    try:
        file = pysubs2.SSAFile.from_string(text)
    except (pysubs2.Pysubs2Error, ValueError):
        raise IntoneError("no subtitles found: expected SubRip, WebVTT or SubStation") from None
    at, last_end, last_line = 0, 0, ""
    for cue in sorted(file.get_text_events(), key=lambda cue: cue.start):
        if cue.start - last_end >= _LONG_SILENCE_MS:
            yield Break("paragraph")
        last_end = max(last_end, cue.end)
        # A blank line ends a WebVTT cue. What follows is a comment, or the next cue's name.
        shown = cue.plaintext.partition("\n\n")[0] if file.format == "vtt" else cue.plaintext
        for line in filter(None, map(str.strip, shown.splitlines())):
            if rolls and line == last_line:
                continue
            last_line, words = line, unescape(line)
            if dash := _NEW_SPEAKER.match(words):
                yield Break("paragraph")
                words = words[dash.end() :]
            if spoken := words.strip(_MUSIC):
                start, at = _place(spoken, source, at)
                yield Text(spoken, start, None if at - start == len(spoken) else at)
                yield Break("line") if spoken != words else Text(" ", at, at)


def _place(line: str, source: str, at: int) -> tuple[int, int]:
    """Where a line stands in the source, which may have tags between its words."""
    start = end = at
    for index, word in enumerate(line.split()):
        if (found := source.find(word, end, end + 4000)) >= 0:
            start, end = start if index else found, found + len(word)
    return start, end
