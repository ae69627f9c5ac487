"""Bytes to text: the one place where an encoding is chosen.

ASCII is passed on at once. The choice falls at the first other byte, and needs only a window of
the input from there.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal

from intone_lexica.errors import IntoneError

Lookahead = Literal["window", "line", "none"]
"""What the choice of an encoding may wait for. With `none`, bytes without a mark are UTF-8."""

_WINDOW = 1 << 16
_HEAD = 512
_CONTEXT = 40  # ASCII bytes before the window; many more would outvote a lone accent
_NOT_TEXT = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a Word, EPUB or other zip-based file",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel file",
    b"{\\rtf": "an RTF (Word) file",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",  # before UTF-16's, with which it begins
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*\sencoding\s*=\s*["'](?!(?i:utf))([\w.-]+)""")


def codec_name(encoding: str) -> str:
    """Python's own name for a text encoding, or an error if there is none."""
    try:
        "a".encode(encoding)  # unlike a lookup, this refuses codecs such as hex
    except (LookupError, ValueError):
        raise IntoneError(f"unknown encoding {encoding!r}") from None
    return codecs.lookup(encoding).name


def decode(data: bytes, *, name: str, encoding: str | None = None) -> str:
    """Return the text of the file `name`, without a byte-order mark and with its own newlines."""
    return "".join(decode_pieces([data], name=name, encoding=encoding))


def decode_pieces(
    chunks: Iterable[bytes],
    *,
    name: str,
    encoding: str | None = None,
    lookahead: Lookahead = "window",
) -> Iterator[str]:
    """`decode` in constant memory. A byte-order mark wins over `encoding`."""
    return filter(None, _Input(iter(chunks), name, lookahead).pieces(encoding))


class _Input:
    """The bytes of one input, some of which are read but not yet decoded."""

    def __init__(self, chunks: Iterator[bytes], name: str, lookahead: Lookahead) -> None:
        self._chunks, self._name, self._lookahead = chunks, name, lookahead
        self._held = bytearray()
        self._passed = 0  # how many bytes came before those held

    def pieces(self, encoding: str | None) -> Iterator[str]:
        encoding = self._from_head(encoding and codec_name(encoding))
        opening = before = b""
        while not encoding and (self._held or self._read()):
            found = None if self._held.isascii() else _NOT_ASCII.search(self._held)
            plain = bytes(self._held[: found.start() if found else None])
            del self._held[: len(plain)]
            self._passed += len(plain)
            opening += plain[: _HEAD - len(opening)]
            before = (before + plain[-_CONTEXT:])[-_CONTEXT:]
            yield plain.decode()
            encoding = found and self._chosen(opening, before)
        encoding = encoding or "utf-8"
        decoder = codecs.getincrementaldecoder(encoding)()
        for chunk in chain([bytes(self._held)], self._chunks):
            yield self._decode(decoder, chunk, encoding)
        yield self._decode(decoder, b"", encoding, final=True)

    def _read(self) -> bool:
        chunk = next(self._chunks, None)
        self._held += chunk or b""
        return chunk is not None

    def _window(self, size: int, *, or_line: bool = False) -> bytes:
        while len(self._held) < size and not (or_line and b"\n" in self._held) and self._read():
            pass
        return bytes(self._held[:size])

    def _from_head(self, encoding: str | None) -> str | None:
        """The encoding, if the first bytes or the caller settle it."""
        self._window(2, or_line=True)
        starts = (*_NOT_TEXT, *_MARKS)
        while any(each.startswith(self._held) for each in starts) and self._read():
            pass
        least = 0 if self._lookahead == "none" else _HEAD
        self._window(least, or_line=self._lookahead == "line")
        head = bytes(self._held[:_HEAD])
        for signature, what in _NOT_TEXT.items():
            if head.startswith(signature):
                raise IntoneError(f"{self._name} is {what}, not text: save it as plain text first")
        for mark, marked in _MARKS.items():
            if head.startswith(mark):
                del self._held[: len(mark)]
                self._passed = len(mark)
                return marked
        if encoding in (None, "utf-16"):
            # In UTF-16, the high byte of our letters and spaces is 0 or 3, and the low one is not.
            even, odd = (half.count(0) + half.count(3) for half in (head[::2], head[1::2]))
            if abs(even - odd) > len(head) / 4 and (len(head) % 2 == 0 or len(head) > 8):
                return "utf-16-be" if even > odd else "utf-16-le"
        return "utf-16-le" if encoding == "utf-16" else encoding

    def _chosen(self, opening: bytes, before: bytes) -> str:
        if declared := _DECLARED.match(opening):
            return codec_name(declared[1].decode())
        if self._lookahead == "none":
            return "utf-8"
        if self._lookahead == "line" and _reads_as_utf8(self._window(_WINDOW, or_line=True)):
            return "utf-8"
        if _reads_as_utf8(window := self._window(_WINDOW)):
            return "utf-8"
        import chardet

        markup = opening if opening.startswith(b"<") else b""  # HTML may name its encoding
        found = chardet.detect(markup + before + window, prefer_superset=True)["encoding"]
        if found is None:
            raise IntoneError(f"{self._name} is binary, not text")
        return found

    def _decode(
        self, decoder: codecs.IncrementalDecoder, chunk: bytes, encoding: str, final: bool = False
    ) -> str:
        self._passed += len(chunk)
        try:
            return decoder.decode(chunk, final)
        except UnicodeError as error:
            place = ""
            if isinstance(error, UnicodeDecodeError):
                place = f" at byte {self._passed - len(error.object) + error.start}"
            raise IntoneError(
                f"{self._name} cannot be decoded as {encoding.upper()}{place}: "
                "it is damaged, or needs its encoding named with --encoding"
            ) from None


def _reads_as_utf8(window: bytes) -> bool:
    """True for a few broken characters among many too: as a code page, all would be garbled."""
    text, _ = codecs.utf_8_decode(window, "surrogateescape", len(window) < _WINDOW)
    valid = text.encode("utf-8", "ignore").decode()
    return len(text) - len(valid) <= (len(valid) - len(valid.encode("ascii", "ignore"))) / 2
