"""Reads each line as an input of its own."""

from collections.abc import Callable, Iterable, Iterator

from intone.data import Sentence
from intone.events import Break, Event, Reader, Text


class LineReader:
    """Gives each line to a new reader, and keeps offsets counting from the input's start."""

    def __init__(self, new_reader: Callable[[], Reader]) -> None:
        self._new_reader = new_reader
        self._reader: Reader | None = None
        self._line_start = 0
        self._length = 0

    def feed(self, piece: str) -> Iterator[Event | Sentence]:
        for part in piece.replace("\r", "\n").splitlines(keepends=True):
            line = part.removesuffix("\n")
            if line:
                if self._reader is None:
                    self._reader, self._line_start = self._new_reader(), self._length
                yield from self._shifted(self._reader.feed(line))
            self._length += len(part)
            if line != part:
                yield from self.flush(final=True)

    def flush(self, final: bool) -> Iterator[Event | Sentence]:
        if self._reader is not None:
            yield from self._shifted(self._reader.flush(final))
            if final:
                self._reader = None
                yield Break("utterance")

    def _shifted(self, events: Iterable[Event | Sentence]) -> Iterator[Event | Sentence]:
        for event in events:
            if isinstance(event, Text):
                event.start += self._line_start
                if event.end is not None:
                    event.end += self._line_start
            elif isinstance(event, Sentence):
                event.follows = "utterance"
            yield event
