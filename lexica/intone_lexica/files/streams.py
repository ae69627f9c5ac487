"""Large text files, plain or compressed, read a block at a time."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from intone_lexica.decoding import decode_pieces
from intone_lexica.errors import IntoneError

_BLOCK_BYTES = 1 << 23


def read_blocks(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    advance: Callable[[int], None] = lambda done: None,
) -> Iterator[str]:
    """Yield whole lines, some megabytes at a time, calling `advance` with the bytes read.

    The file may be .gz, .bz2, .xz or .zst. A line longer than a block is cut at a space.
    """
    pending = ""
    for text in decode_pieces(_unpacked(Path(path), advance), name=str(path), encoding=encoding):
        pending += text
        if len(pending) >= _BLOCK_BYTES // 2:
            line_end = max(pending.rfind("\n"), pending.rfind("\r"))
            cut = line_end + 1 or pending.rfind(" ") + 1 or len(pending)
            yield pending[:cut]
            pending = pending[cut:]
    if pending:
        yield pending


def _unpacked(path: Path, advance: Callable[[int], None]) -> Iterator[bytes]:
    from smart_open.compression import compression_wrapper

    with ExitStack() as files:
        stored = files.enter_context(path.open("rb"))
        position = 0
        try:
            file = files.enter_context(compression_wrapper(stored, "rb", filename=path.name))
            while chunk := file.read(_BLOCK_BYTES):
                reached = stored.tell() if stored.seekable() else position + len(chunk)
                advance(reached - position)
                position = reached
                yield chunk
        except Exception as error:  # each decompressor has its own
            raise IntoneError(f"{path} cannot be unpacked: {error}") from None
