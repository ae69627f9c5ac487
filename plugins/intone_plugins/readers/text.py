"""Plain text."""

from intone.events import Event, Text
from intone.settings import Settings
from intone_plugins.readers.scanning import Scanner, trigger_pattern


class TextReader:
    """Keeps every word, unless asked not to. The chain finds the paragraphs."""

    def __init__(self, settings: Settings) -> None:
        self._offset = 0
        self._scanner = None
        urls, skips_emoji = settings.urls or "keep", settings.emoji == "skip"
        if urls != "keep" or skips_emoji:
            self._scanner = Scanner(urls, trigger_pattern("", urls != "keep", skips_emoji))

    def feed(self, piece: str) -> list[Event]:
        if self._scanner:
            self._scanner.scan(piece)
            return self._scanner.take()
        start = self._offset
        self._offset += len(piece)
        return [Text(piece, start)] if piece else []

    def flush(self, final: bool) -> list[Event]:
        if self._scanner is None:
            return []
        self._scanner.scan("", final=True)
        return self._scanner.take()
