"""HTML, as a listener would have it read. EPUB and DOCX files come through here too."""

from collections.abc import Iterable, Iterator

from intone.events import Break, Chapter, Event, SetLanguage
from intone.settings import Settings
from intone_plugins.readers.html.blocks import Block
from intone_plugins.readers.html.front_matter import FrontMatter, LeftOut
from intone_plugins.readers.html.page import Page

_LONGEST_TITLE_PAGE = 1500  # characters; a longer opening is a chapter of its own


class HtmlReader:
    """Reads one page, block by block."""

    def __init__(self, settings: Settings) -> None:
        self._narration = Narration(settings)
        self._page = Page(settings, self._narration.left_out)

    def feed(self, piece: str) -> list[Event]:
        return list(self._narration.events(self._page.feed(piece)))

    def flush(self, final: bool) -> list[Event]:
        if not final:
            return list(self._narration.events(self._page.flush(), waits=False))
        events = list(self._narration.events(self._page.close(), waits=False))
        self._narration.left_out.announce(marks_alone=False)
        return events


class Narration:
    """Turns the blocks of one page, or of a book's pages, into events."""

    def __init__(self, settings: Settings, title: str | None = None) -> None:
        """Only a book with contents has a `title`. Elsewhere, headings begin the chapters."""
        self.left_out = LeftOut(keeps=settings.front_matter == "keep")
        self._front_matter = FrontMatter(self.left_out)
        self._by_headings = title is None
        self._title = title  # while the first chapter is awaited
        self._held: list[Block] = []
        self._held_length = 0
        self._lang: str | None = None

    def events(self, blocks: Iterable[Block], waits: bool = True) -> Iterator[Event]:
        """Unless it `waits`, their page has ended or paused."""
        for block in self._front_matter.without(blocks, waits):
            self._held.append(block)
            self._held_length += len(block.text)
            may_wait = self._held_length <= _LONGEST_TITLE_PAGE
            if self._by_headings:
                if not (block.heading and may_wait):
                    yield from self.release()
            elif self._title is None or block.chapter or not may_wait:
                yield from self.release()
        if self._by_headings and not waits:
            yield from self.release()

    def release(self) -> Iterator[Event]:
        """What is held: a title page joins the first chapter, and headings name theirs."""
        held, self._held, self._held_length = self._held, [], 0
        if held:
            title = _title_of(held) if self._by_headings else held[-1].chapter or self._title
            self._title = None
            if title:
                yield Chapter(" ".join(title.split()))
        for block in held:
            if block.follows:
                yield Break(block.follows)
            if block.lang != self._lang:
                self._lang = block.lang
                yield SetLanguage(block.lang)
            yield from block.events


def _title_of(blocks: list[Block]) -> str:
    """Of a book's title and its first chapter's heading in a row, the chapter's."""
    if not blocks[0].heading:
        return ""
    level = max((block.heading for block in blocks if block.heading in (1, 2)), default=None)
    return " ".join(block.text for block in blocks if block.heading == level)
