"""Opens files and standard input for their readers."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from intone.read.readers import AUTO, PLAIN, reader_for, reader_kind
from intone.settings import File, Settings
from intone_lexica.decoding import Lookahead, decode_pieces
from intone_lexica.errors import IntoneError

STDIN = "-"
_PIECE_BYTES = 1 << 16
_HEAD_BYTES = 2048


@dataclass(frozen=True)
class Input:
    """An open input. Its reader takes either the pieces of its text, or its `file`."""

    reader: str
    pieces: Iterable[str] = ()
    file: BinaryIO | None = None


def input_name(source: File | BinaryIO) -> str:
    """What messages call an input."""
    if isinstance(source, str | PathLike):
        return "standard input" if source == STDIN else str(source)
    return str(getattr(source, "name", "the input"))


@contextmanager
def open_input(
    source: File | BinaryIO, settings: Settings, *, encoding: str | None = None, live: bool = False
) -> Iterator[Input]:
    """A path, `-` for standard input, or a binary file.

    No choice of a reader or an encoding holds back a byte of a pipe if `live`, or a line if the
    settings ask for `lines`.
    """
    with ExitStack() as files:
        name, file = input_name(source), _binary(source, files)
        lookahead: Lookahead = "window"
        if not file.seekable():
            lookahead = "none" if live else "line" if settings.lines else "window"
        reader, head = settings.from_, b""
        if reader == AUTO:
            head = file.read(_HEAD_BYTES) if lookahead == "window" else b""
            reader = reader_for(name, head)
        if reader_kind(reader).takes_bytes:
            yield Input(reader, file=_rewound(file, head, files))
        else:
            rest = iter(partial(getattr(file, "read1", file.read), _PIECE_BYTES), b"")
            chunks = chain([head], rest)
            yield Input(
                reader, decode_pieces(chunks, name=name, encoding=encoding, lookahead=lookahead)
            )


def read_pieces(
    source: File = STDIN, *, encoding: str | None = None, lines: bool = False
) -> Iterator[str]:
    """The text of a file as it stands, whatever its name."""
    with open_input(source, Settings(from_=PLAIN, lines=lines), encoding=encoding) as opened:
        yield from opened.pieces


def _binary(source: File | BinaryIO, files: ExitStack) -> BinaryIO:
    if not isinstance(source, str | PathLike):
        return source
    if source != STDIN:
        return files.enter_context(Path(source).open("rb"))
    if sys.stdin is None:
        raise IntoneError("standard input is closed")
    return sys.stdin.buffer


def _rewound(file: BinaryIO, head: bytes, files: ExitStack) -> BinaryIO:
    """An archive's index is at its end, so a pipe is first copied to disk."""
    if not file.seekable():
        from tempfile import TemporaryFile

        pipe, file = file, files.enter_context(TemporaryFile())  # noqa: SIM115
        file.write(head)
        shutil.copyfileobj(pipe, file)
    file.seek(0)
    return file
