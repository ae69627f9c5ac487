"""Plain text."""

import logging

from intone.events import Event
from intone.settings import Settings
from intone_plugins.readers.printed.layout import Layout
from intone_plugins.readers.scanning import LineEnds

logger = logging.getLogger("intone")


class TextReader:
    """Keeps every word but what a printer added. The chain finds the paragraphs."""

    def __init__(self, settings: Settings) -> None:
        self._line_ends = LineEnds()
        self._layout = Layout(settings)

    def feed(self, piece: str) -> list[Event]:
        self._layout.scan(self._line_ends.mended(piece, final=False))
        return self._layout.take()

    def flush(self, final: bool) -> list[Event]:
        self._layout.scan(self._line_ends.mended("", final=True), final=True)
        if final and (parts := self._layout.left_out):
            logger.warning(
                "left out Project Gutenberg's %s: --front-matter keep speaks them",
                " and ".join(", ".join(parts).rsplit(", ", 1)),
            )
        return self._layout.take()
