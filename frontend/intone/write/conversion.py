"""Inputs to the text that `intone convert` writes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from intone.data import Sentence
from intone.frontend import Frontend
from intone.read.inputs import STDIN, read_pieces, reader_for
from intone.write.json_lines import json_lines
from intone_lexica.errors import IntoneError

Batch = list[Sentence]
Report = Callable[[Exception], None]

_BLOCK = 1 << 16  # characters written at once, and at most in one batch of the chain


@dataclass(frozen=True)
class Format:
    """How files are read and written, beyond a front end's settings."""

    to: str = "ssml"
    stream: bool = False
    encoding: str | None = None
    by_extension: bool = True  # whether a file's extension chooses its reader


class Conversion:
    """Writes the result for one input, or for several as if they were one."""

    def __init__(self, frontend: Frontend, form: Format) -> None:
        self._frontends = {frontend.settings.from_: frontend}
        self._frontend, self._form = frontend, form
        self._in_line = False  # the last piece ended inside a line

    def write(
        self, paths: Sequence[str | Path], output: BinaryIO, report: Report | None = None
    ) -> None:
        """With `report`, a bad input is passed to it and the rest go on."""
        prompt = self._form.stream or self._frontend.settings.lines
        block: list[str] = []
        size = 0
        # Since output leaves in blocks, an input that fails early leaves none behind.
        for text in self._texts(paths, report):
            block.append(text)
            size += len(text)
            if prompt or size >= _BLOCK:
                output.write("".join(block).encode(errors="backslashreplace"))
                output.flush()
                block, size = [], 0
        output.write("".join(block).encode(errors="backslashreplace"))
        output.flush()

    def _texts(self, paths: Sequence[str | Path], report: Report | None) -> Iterator[str]:
        renderer = self._frontend_for(paths[0]).renderer
        if self._form.to == "jsonl":
            for path in paths:
                yield from json_lines(self._batches(path, report))
        elif self._form.stream or self._frontend.settings.lines or renderer.limited:
            for path in paths:
                yield from self._documents(path, report)
        else:
            yield from renderer.document(
                chain.from_iterable(self._batches(path, report) for path in paths)
            )
            yield "\n"

    def _documents(self, path: str | Path, report: Report | None) -> Iterator[str]:
        """Complete documents, one a line."""
        renderer = self._frontend_for(path).renderer
        batches = self._batches(path, report)
        lang = None
        for batch in batches:
            lang = lang or batch[0].lang
            if self._form.stream:
                yield "".join([f"{document}\n" for document in renderer.each(batch, lang)])
                continue
            for document in renderer.requests(self._to_line_end(batch, batches), lang):
                yield f"{document}\n"

    def _to_line_end(self, first: Batch, following: Iterator[Batch]) -> Iterator[Batch]:
        """Stops where all lines are answered, since to ask for more would wait for the next."""
        yield first
        while self._in_line or not self._frontend.settings.lines:
            if (batch := next(following, None)) is None:
                return
            yield batch

    def _frontend_for(self, path: str | Path) -> Frontend:
        if not self._form.by_extension:
            return self._frontend
        if (reader := reader_for(path)) not in self._frontends:
            self._frontends[reader] = self._frontend.with_options(from_=reader)
        return self._frontends[reader]

    def _batches(self, path: str | Path, report: Report | None) -> Iterator[Batch]:
        frontend, form = self._frontend_for(path), self._form
        lines = frontend.settings.lines
        pieces = read_pieces(path, encoding=form.encoding, live=form.stream, lines=lines)
        try:
            yield from frontend.batches(self._cut_at_line_ends(pieces) if lines else pieces)
        except (IntoneError, OSError) as error:
            if report is None:
                raise naming(path, error) from None
            report(naming(path, error))

    def _cut_at_line_ends(self, pieces: Iterable[str]) -> Iterator[str]:
        for piece in pieces:
            for start in range(0, len(piece), _BLOCK):
                part = piece[start : start + _BLOCK]
                end = max(part.rfind("\n"), part.rfind("\r")) + 1
                self._in_line = False
                yield part[:end]
                self._in_line = True
                yield part[end:]


def naming(path: str | Path, error: Exception) -> Exception:
    """The error, with a message that says which file it is about."""
    if path == STDIN or not isinstance(error, IntoneError) or str(error).startswith(str(path)):
        return error
    return IntoneError(f"{path}: {error}")
