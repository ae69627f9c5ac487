"""Opens an input for its reader."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import BinaryIO

from intone.read.pieces import Readable, input_name, lookahead_of, opened, pieces_of
from intone.read.readers import AUTO, reader_for, reader_kind
from intone.settings import Settings

_HEAD_BYTES = 2048


@dataclass(frozen=True)
class Input:
    """An open input. Its reader takes either the pieces of its text, or its `file`."""

    reader: str
    pieces: Iterable[str] = ()
    file: BinaryIO | None = None


@contextmanager
def open_input(
    source: Readable,
    settings: Settings,
    *,
    encoding: str | None = None,
    live: bool = False,
    in_bulk: bool = False,
) -> Iterator[Input]:
    """If `live`, no byte of a pipe waits for the choice of a reader or an encoding.

    Otherwise, `in_bulk` waits for a pipe to fill each piece, since large batches are faster.
    """
    with opened(source) as file, ExitStack() as copies:
        name, lookahead = input_name(source), lookahead_of(file, live=live, lines=settings.lines)
        reader, head = settings.from_, b""
        if reader == AUTO:
            head = file.read(_HEAD_BYTES) if lookahead == "window" else b""
            reader = reader_for(name, head)
        if reader_kind(reader).takes_bytes:
            yield Input(reader, file=_rewound(file, head, copies))
        else:
            yield Input(reader, pieces_of(file, name, encoding, lookahead, head, in_bulk))


def _rewound(file: BinaryIO, head: bytes, files: ExitStack) -> BinaryIO:
    """An archive's index is at its end, so a pipe is first copied to disk."""
    if not file.seekable():
        from tempfile import TemporaryFile

        pipe, file = file, files.enter_context(TemporaryFile())  # noqa: SIM115
        file.write(head)
        shutil.copyfileobj(pipe, file)
    file.seek(0)
    return file
