"""Plain text."""

from intone.events import Event, Text
from intone.settings import Settings


class TextReader:
    """Passes every piece on. The chain finds the paragraphs and removes control characters."""

    def __init__(self, settings: Settings) -> None:
        self._offset = 0

    def feed(self, piece: str) -> list[Event]:
        start = self._offset
        self._offset += len(piece)
        return [Text(piece, start)] if piece else []

    def flush(self, final: bool) -> list[Event]:
        return []
