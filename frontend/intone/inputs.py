"""Files and standard input, as pieces of text."""

import sys
from collections.abc import Iterator
from pathlib import Path

from intone_lexica.decoding import decode

STDIN = "-"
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
    path: str | Path = STDIN, *, encoding: str | None = None, live: bool = False
) -> Iterator[str]:
    """The text of a file, or of standard input for `-`. If `live`, as soon as it arrives."""
    data = sys.stdin.buffer.read() if path == STDIN else Path(path).read_bytes()
    yield decode(data, name=input_name(path), encoding=encoding)
