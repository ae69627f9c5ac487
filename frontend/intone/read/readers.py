"""Chooses the reader for a file."""

from pathlib import PurePath

from intone.events import ReaderKind
from intone.registry import blaming, installed
from intone_lexica.errors import IntoneError

AUTO = "auto"
PLAIN = "text"

# Data, whose brackets and commas nobody wants to hear.
_NOT_PROSE = {
    ".json": "JSON: give --from jsonl for an analysis",
    ".csv": "a table: pipe in the column to speak",
    ".tsv": "a table: pipe in the column to speak",
}


def reader_kind(name: str) -> ReaderKind:
    """What is registered under that name. `auto` is plain text, until a file tells better."""
    factory = installed().get("reader", PLAIN if name == AUTO else name)
    return factory if isinstance(factory, ReaderKind) else ReaderKind(factory)


def reader_for(file_name: str, head: bytes) -> str:
    """The reader that claims the extension, or else the first bytes, or else plain text."""
    kinds = {
        entry.name: entry.factory
        for entry in installed().entries
        if isinstance(entry.factory, ReaderKind)
    }
    extension = PurePath(file_name).suffix.lower()
    claims = [name for name, kind in kinds.items() if extension in kind.extensions]
    if len(claims) > 1:
        raise IntoneError(f"{' and '.join(claims)} both read {extension}: choose one with --from")
    if claims:
        return claims[0]
    if extension in _NOT_PROSE:
        raise IntoneError(
            f"{file_name} is {_NOT_PROSE[extension]}, or --from text to hear it as it is"
        )
    for name, kind in kinds.items():
        with blaming("reader", name):
            if head and kind.recognises and kind.recognises(head):
                return name
    return PLAIN
