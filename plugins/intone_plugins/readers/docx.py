"""Word files: mammoth makes HTML of them, and the HTML reader speaks that."""

import gc
import re
from collections.abc import Iterator
from typing import BinaryIO
from xml.parsers.expat import ExpatError

import mammoth
from lxml.etree import XMLSyntaxError

from intone import IntoneError
from intone.events import BookInfo, Event
from intone.settings import Settings
from intone_plugins.readers.archives import MEGABYTE, opened, parsed, refuse_past, text_of
from intone_plugins.readers.docx_stretches import stretches
from intone_plugins.readers.html import HtmlReader

_LARGEST_TEXT = 30 * MEGABYTE  # of XML, in which a table and the notes are held whole
_PROPERTIES = "docProps/core.xml"
_PIECE = 16_384
_NOTES = re.compile(r'<ol>(<li id="(?:foot|end)note-.*)</ol>\Z', re.DOTALL)
_STYLES = "\n".join(
    [
        "p[style-name='Title'] => h1:fresh",
        "p[style-name='Subtitle'] => h3:fresh",
        "p[style-name^='toc '] => div.toc > p:fresh",
        "p[style-name^='Contents '] => div.toc > p:fresh",
        "p[style-name^='List '] => ul > li:fresh",
        "r[style-name='Emphasis'] => em",
        "strike => del",
    ]
)


class DocxReader:
    """Offsets count through that HTML."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def info(self, file: BinaryIO) -> BookInfo:
        with opened(file, "a Word file") as archive:
            if _PROPERTIES not in archive.namelist():
                return BookInfo()
            root = parsed(archive, archive.getinfo(_PROPERTIES))
            return BookInfo(text_of(root.find("{*}title")), text_of(root.find("{*}creator")))

    def read(self, file: BinaryIO) -> Iterator[Event]:
        reader = HtmlReader(self._settings)
        for html in _as_html(file):
            for at in range(0, len(html), _PIECE):
                yield from reader.feed(html[at : at + _PIECE])
        yield from reader.flush(final=True)


def _as_html(file: BinaryIO) -> Iterator[str]:
    """The stretches of one page. mammoth ends each with its notes, which wait for the last."""
    notes = []
    with opened(file, "a Word file") as archive:
        # Any part but a picture may be one that the others name as text.
        parts = [part for part in archive.infolist() if "/media/" not in part.filename]
        refuse_past(_LARGEST_TEXT, parts, "its text")
        try:
            for stretch in stretches(archive, parts):
                html = mammoth.convert_to_html(
                    stretch,
                    style_map=_STYLES,
                    include_embedded_style_map=False,
                    external_file_access=False,
                    convert_image=lambda image: [],
                ).value
                gc.collect()  # its trees have cycles
                if found := _NOTES.search(html):
                    html = html[: found.start()]
                    notes.append(found[1])
                yield html
        except (OSError, KeyError, ValueError, ExpatError, XMLSyntaxError) as error:
            raise IntoneError(f"it is damaged, or not a Word file: {error}") from None
    if notes:
        yield f"<ol>{''.join(notes)}</ol>"
