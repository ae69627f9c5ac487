"""EPUB 2 and 3: each document of the spine goes through the HTML reader."""

from collections.abc import Iterator
from functools import partial
from typing import BinaryIO
from zipfile import ZipInfo

from intone.events import BookInfo, Event
from intone.settings import Settings
from intone_lexica.decoding import decode_pieces
from intone_plugins.readers.archives import opened
from intone_plugins.readers.epub.package import Package
from intone_plugins.readers.html import Narration
from intone_plugins.readers.html.page import Page
from intone_plugins.readers.html.roles import MATTER

_PIECE = 16_384  # bytes
_LONGEST_MATTER = 8000  # bytes


class EpubReader:
    """Offsets count through the spine's documents, laid end to end."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def info(self, file: BinaryIO) -> BookInfo:
        with opened(file, "an EPUB") as archive:
            package = Package(archive)
            package.spine()  # a book that cannot be read is refused before any work starts
            return package.info()

    def read(self, file: BinaryIO) -> Iterator[Event]:
        with opened(file, "an EPUB") as archive:
            package = Package(archive)
            spine, chapters, guide = package.spine(), package.chapters(), package.guide()
            narration = Narration(self._settings, package.title if chapters else None)
            left_out, offset = narration.left_out, 0
            waiting: dict[str, str] = {}
            for document in spine:
                titles = waiting | chapters.get(document.filename, {})
                kind, waiting = guide.get(document.filename), {}
                if kind == "title-page":
                    titles = titles if left_out.keeps else {}
                elif (
                    kind
                    and _is_all(kind, document, titles)
                    and left_out.drops(titles.get("", MATTER[kind]))
                ):
                    continue
                page = Page(
                    self._settings, left_out, offset=offset, lang=package.lang, chapters=titles
                )
                with archive.open(document) as member:
                    chunks = iter(partial(member.read, _PIECE), b"")
                    for piece in decode_pieces(chunks, name=document.filename):
                        yield from narration.events(page.feed(piece))
                yield from narration.events(page.close(), waits=False)
                offset = page.source.end
                # A chapter may open with a page that is only a picture. So does the book.
                if page.chapter and document is not spine[0]:
                    waiting = {"": page.chapter}
            yield from narration.release()
            left_out.announce(marks_alone=True)


def _is_all(kind: str, document: ZipInfo, titles: dict[str, str]) -> bool:
    """Whether a document can be nothing but what the guide calls it. Some name the whole book."""
    return len(titles) < 2 and document.file_size < _LONGEST_MATTER * (5 if kind == "toc" else 1)
