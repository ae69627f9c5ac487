"""Files and standard input, as bytes or as pieces of text."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from intone_lexica.decoding import Lookahead, decode_pieces
from intone_lexica.errors import IntoneError

Readable = str | PathLike[str] | BinaryIO
"""A path, `-` for standard input, or a binary file."""

STDIN = "-"
_PIECE_BYTES = 1 << 19  # a whole batch of the chain


def input_name(source: Readable) -> str:
    """What messages call an input."""
    if isinstance(source, str | PathLike):
        return "standard input" if source == STDIN else str(source)
    return str(getattr(source, "name", "the input"))


def opened(source: Readable) -> AbstractContextManager[BinaryIO]:
    if not isinstance(source, str | PathLike):
        return nullcontext(source)
    if source != STDIN:
        return Path(source).open("rb")
    if sys.stdin is None:
        raise IntoneError("standard input is closed")
    return nullcontext(sys.stdin.buffer)


def lookahead_of(file: BinaryIO, *, live: bool = False, lines: bool = False) -> Lookahead:
    """No choice may hold back a byte of a pipe if `live`, or a line of one if `lines`."""
    if file.seekable():
        return "window"
    return "none" if live else "line" if lines else "window"


def pieces_of(
    file: BinaryIO,
    name: str,
    encoding: str | None,
    lookahead: Lookahead,
    head: bytes = b"",
    in_bulk: bool = False,
) -> Iterator[str]:
    """The text of a file, of which `head` has been read already."""
    read = file.read if in_bulk and lookahead == "window" else getattr(file, "read1", file.read)
    rest = iter(partial(read, _PIECE_BYTES), b"")
    return decode_pieces(chain([head], rest), name=name, encoding=encoding, lookahead=lookahead)
