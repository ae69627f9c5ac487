"""Plain text."""

from intone.events import Event, Text
from intone.settings import Settings
from intone_plugins.readers.scanning import ESCAPE, Scanner, trigger_pattern


class TextReader:
    """Keeps every word, unless asked not to. The chain finds the paragraphs."""

    def __init__(self, settings: Settings) -> None:
        self._urls, self._skips_emoji = settings.urls or "keep", settings.emoji == "skip"
        self._offset = 0
        self._scanner: Scanner | None = None  # most texts never need one

    def feed(self, piece: str) -> list[Event]:
        if self._scanner is None:
            if self._urls == "keep" and not self._skips_emoji and ESCAPE not in piece:
                start = self._offset
                self._offset += len(piece)
                return [Text(piece, start)] if piece else []
            trigger = trigger_pattern("", self._urls != "keep", self._skips_emoji)
            self._scanner = Scanner(self._urls, trigger)
            self._scanner.begin(self._offset)
        self._scanner.scan(piece)
        return self._scanner.take()

    def flush(self, final: bool) -> list[Event]:
        if self._scanner is None:
            return []
        self._scanner.scan("", final=True)
        return self._scanner.take()
