"""Files and standard input, as pieces of text."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from intone_lexica.decoding import Lookahead, decode_pieces
from intone_lexica.errors import IntoneError

STDIN = "-"
_PIECE_BYTES = 1 << 16
_READERS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".ssml": "ssml",
    ".xml": "ssml",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}


def reader_for(path: str | Path) -> str:
    """The reader that a file's extension asks for."""
    return _READERS.get(Path(path).suffix.lower(), "text")


def input_name(path: str | Path) -> str:
    """What messages call an input."""
    return "standard input" if path == STDIN else str(path)


def read_pieces(
    path: str | Path = STDIN,
    *,
    encoding: str | None = None,
    live: bool = False,
    lines: bool = False,
) -> Iterator[str]:
    """The text of a file, or of standard input for `-`.

    The choice of an encoding holds back no byte of a pipe if `live`, and no line if `lines`.
    """
    if path == STDIN and sys.stdin is None:
        raise IntoneError("standard input is closed")
    with nullcontext(sys.stdin.buffer) if path == STDIN else Path(path).open("rb") as file:
        lookahead: Lookahead = "window"
        if not file.seekable():
            lookahead = "none" if live else "line" if lines else "window"
        chunks = iter(partial(file.read1, _PIECE_BYTES), b"")  # type: ignore[union-attr]
        yield from decode_pieces(
            chunks, name=input_name(path), encoding=encoding, lookahead=lookahead
        )
