"""Names outputs so that none replaces an input or another output."""

import os
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import BinaryIO
from unicodedata import normalize

from intone.read.pieces import STDIN
from intone.settings import File, Settings
from intone.write import writer_for
from intone_lexica.errors import IntoneError

_SPELLINGS: tuple[Callable[[Path], str], ...] = (
    lambda path: path.stem,
    lambda path: path.name,
    lambda path: f"{path.absolute().parent.name}-{path.stem}",
)

_WRITTEN = {".ssml": ".ssml", ".xml": ".ssml", ".jsonl": ".jsonl", ".ndjson": ".jsonl"}
_NOT_WRITTEN = {
    **dict.fromkeys(
        ".wav .mp3 .opus .ogg .flac .m4a .m4b .aac .aiff .mp4 .pcm .vtt .srt".split(),
        "`intone speak` writes sound and its timings",
    ),
    **dict.fromkeys(
        ".epub .docx .pdf .html .htm .csv .tsv .xlsx".split(),
        "intone writes .ssml, .jsonl and a dialect's own text",
    ),
    ".json": "intone writes one JSON object a line, so name it .jsonl",
}


def has_known_extension(path: Path) -> bool:
    """Whether the name is surely a file's, and not a new folder's."""
    return path.suffix.lower() in _WRITTEN | _NOT_WRITTEN


def writer_by_name(output: str, to: str | None, settings: Settings) -> str | None:
    """The writer that gives the output what its name says, unless `to` has chosen one."""
    extension = Path(output).suffix.lower()
    written = writer_for(settings, to).extension
    if extension == written or (extension, written) == (".json", ".jsonl"):
        return to
    if extension in _NOT_WRITTEN:
        raise IntoneError(f"{output}: {_NOT_WRITTEN[extension]}")
    if to or _WRITTEN.get(extension, written) == written:
        return to
    if _WRITTEN[extension] == ".jsonl":
        return "jsonl"
    raise IntoneError(f"{output}: the dialect {settings.dialect!r} is not SSML; name it {written}")


def output_names(paths: Sequence[Path], extension: str) -> list[str]:
    """A name for each. Those that share a stem keep their extension, or get their folder's name."""
    names: dict[int, str] = {}
    taken: set[str] = set()
    for spell in _SPELLINGS:
        wanted = {index: spell(path) for index, path in enumerate(paths) if index not in names}
        claims = Counter(map(_as_stored, wanted.values()))
        for index, name in wanted.items():
            if claims[_as_stored(name)] == 1 and _as_stored(name) not in taken:
                names[index] = name
                taken.add(_as_stored(name))
    numbers = count(1)
    for index, path in enumerate(paths):
        while index not in names:
            if _as_stored(name := f"{path.stem}-{next(numbers)}") not in taken:
                names[index] = name
                taken.add(_as_stored(name))
    return [names[index] + extension for index in range(len(paths))]


def _as_stored(name: str) -> str:
    """Many file systems ignore case, and how accents are composed."""
    return normalize("NFC", name).casefold()


def identity(file: File | int) -> tuple[int, int] | None:
    """The same for every path, link and descriptor of one regular file; otherwise None."""
    try:
        status = os.stat(file)  # noqa: PTH116 (pathlib takes no descriptor)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


class Protected:
    """The files that a run reads. Standard input, named `-`, may be one."""

    def __init__(self, inputs: Iterable[File | int], settings: Settings) -> None:
        files = [0 if each == STDIN else each for each in inputs]
        files += [file for _, file in settings.files()]
        self._identities = set(map(identity, files)) - {None}

    def check(self, output: File | int) -> None:
        if identity(output) in self._identities:
            name = "standard output" if isinstance(output, int) else output
            raise IntoneError(f"{name} is also an input: name another output")


class GrowingFile:
    """A file that is read while it grows. It is not emptied before there is something to write."""

    def __init__(self, path: File) -> None:
        self._path = Path(path)
        self._file: BinaryIO | None = None

    def write(self, data: bytes) -> int:
        self._file = self._file or self._path.open("wb")
        return self._file.write(data)

    def flush(self) -> None:
        if self._file:
            self._file.flush()

    def close(self) -> None:
        if self._file:
            self._file.close()
