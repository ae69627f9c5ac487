"""Names outputs so that none replaces an input or another output."""

import os
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from pathlib import Path
from unicodedata import normalize

from intone.settings import File, Settings
from intone_lexica.errors import IntoneError

_SPELLINGS: tuple[Callable[[Path], str], ...] = (
    lambda path: path.stem,
    lambda path: path.name,
    lambda path: f"{path.absolute().parent.name}-{path.stem}",
)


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
    return [f"{names[index]}.{extension}" for index in range(len(paths))]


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
    """The files that a run reads."""

    def __init__(self, inputs: Iterable[File | int], settings: Settings) -> None:
        named = (settings.lexicon, settings.model, settings.styles)
        files = [*inputs, *(each for each in named if isinstance(each, str | os.PathLike))]
        self._identities = set(map(identity, files)) - {None}

    def check(self, output: File | int) -> None:
        if identity(output) in self._identities:
            name = "standard output" if isinstance(output, int) else output
            raise IntoneError(f"{name} is also an input: name another output")
