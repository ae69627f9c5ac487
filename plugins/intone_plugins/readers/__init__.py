"""Built-in readers. Each is imported when it is first asked for."""

import re

from intone.events import ReaderKind
from intone.hookspecs import Register, hookimpl
from intone.lazy import Lazy

_BLANK = rb"(?:\xef\xbb\xbf)?\s*"
_HTML = _BLANK + rb"(?is:(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype html|html|head|body)[\s>])"
_SUBTITLES = _BLANK + rb"(?:WEBVTT\s|\[Script Info\]|\d+\s+\d+:\d\d:\d\d[,.]\d+ *--> *\d)"
# A zip archive begins with the name of its first member.
_EPUB = rb"(?s)PK\x03\x04.*(?:application/epub\+zip|META-INF/container\.xml|\.opf|OEBPS/)"
_DOCX = rb"(?s)PK\x03\x04(?!.*(?:xl|ppt)/).*(?:word/|\[Content_Types\]\.xml|_rels/\.rels)"


def _reader(home: str, extensions: str, start: bytes = b"", binary: bool = False) -> ReaderKind:
    recognises = (lambda head: re.match(start, head) is not None) if start else None
    return ReaderKind(Lazy(f"{__name__}.{home}"), tuple(extensions.split()), recognises, binary)


@hookimpl
def register_readers(register: Register) -> None:
    register("text", _reader("text:TextReader", ".txt"))
    register("markdown", _reader("markdown:MarkdownReader", ".md .markdown"))
    register("ssml", _reader("ssml:SsmlReader", ".ssml .xml"))
    register("jsonl", _reader("jsonl:JsonLinesReader", ".jsonl .ndjson"))
    register("html", _reader("html:HtmlReader", ".html .htm .xhtml", _HTML))
    register("subtitles", _reader("subtitles:SubtitleReader", ".srt .vtt .ass .ssa", _SUBTITLES))
    register("epub", _reader("epub:EpubReader", ".epub .kepub", _EPUB, binary=True))
    register("docx", _reader("docx:DocxReader", ".docx .docm", _DOCX, binary=True))
