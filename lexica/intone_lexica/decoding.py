"""Bytes to text: the one place where an encoding is chosen.

Bytes that mean the same in every encoding still in question are passed on at once. The choice
falls at the first byte that does not, so it needs a window of the input and never all of it.
"""

import codecs
import re
from collections.abc import Generator, Iterable, Iterator
from itertools import chain
from typing import Literal

from intone_lexica.errors import IntoneError

Lookahead = Literal["window", "line", "none"]
"""What the choice of an encoding may wait for. With `none`, bytes without a mark are UTF-8."""

_WINDOW = 1 << 16
_HEAD = 512
_CONTEXT = 4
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
_GREEK_OR_WESTERN = re.compile(rb"[\xa1\xa2\xaa\xaf\xb4\xb8-\xba\xbc\xbe-\xff]")
_WHOLLY_NOT_ASCII = re.compile(rb"(?<![A-Za-z\xb8-\xff])[\xa2\xb8-\xfe]{2,}(?![A-Za-z\xb8-\xff])")
_IN_CONTEXT = re.compile(rb"(?s).{0,%d}[\x80-\xff]+.{0,%d}" % (_CONTEXT, _CONTEXT))
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def refuse_binary(start: bytes, *, name: str) -> None:
    """Raise if a file or a stream that begins with `start` is a known format that is not text."""
    for signature, what in _NOT_TEXT.items():
        if start.startswith(signature):
            raise IntoneError(f"{name} is {what}, not text: save it as plain text first")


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
        self._before = b""  # and the last of them

    def pieces(self, encoding: str | None) -> Iterator[str]:
        encoding = self._from_head(encoding and codec_name(encoding))
        if not encoding:
            if not (yield from self._pass_until(_NOT_ASCII, "ascii")):
                return
            if self._is_utf8():
                encoding = "utf-8"
            elif (yield from self._pass_until(_GREEK_OR_WESTERN, "cp1252")):
                encoding = _code_page(self._before + self._window(_WINDOW))
            else:
                return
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
        refuse_binary(head, name=self._name)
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

    def _pass_until(self, doubt: re.Pattern[bytes], encoding: str) -> Generator[str, None, bool]:
        """Decode up to the first byte in doubt, and tell whether there is one."""
        decoder = codecs.getincrementaldecoder(encoding)()
        while self._held or self._read():
            found = None if self._held.isascii() else doubt.search(self._held)
            certain = bytes(self._held[: found.start() if found else None])
            del self._held[: len(certain)]
            self._before = (self._before + certain[-_CONTEXT:])[-_CONTEXT:]
            yield self._decode(decoder, certain, encoding)
            if found:
                return True
        return False

    def _is_utf8(self) -> bool:
        """Whether the bytes held begin UTF-8, be it damaged. Raises if they are not text at all."""
        if self._lookahead == "none":
            return True
        if self._lookahead == "line" and _reads_as_utf8(self._window(_WINDOW, or_line=True)):
            return True
        window = self._window(_WINDOW)
        if _reads_as_utf8(window):
            return True
        if len(_CONTROL.findall(window)) > 1 + len(window) / 50:
            raise IntoneError(f"{self._name} is binary, not text")
        return False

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


def _code_page(window: bytes) -> str:
    """Windows-1252 or Windows-1253. Unrestricted, the detector misreads short Portuguese files."""
    from charset_normalizer import from_bytes

    # The detector samples a long input and guesses at a short one, so it gets the bytes in doubt,
    # as often as it takes.
    sample = b" ".join(_IN_CONTEXT.findall(window))[:2000] + b" "
    best = from_bytes(
        sample * (1 + 200 // len(sample)),
        cp_isolation=["cp1252", "cp1253"] if _WHOLLY_NOT_ASCII.search(window) else ["cp1252"],
        threshold=9,
        preemptive_behaviour=False,
    ).best()
    return best.encoding if best else "cp1252"
