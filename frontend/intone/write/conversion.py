"""Inputs to the text that `intone convert` writes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Protocol

from intone.chain import BATCH
from intone.data import Sentence
from intone.frontend import Frontend
from intone.read.inputs import open_input
from intone.read.pieces import STDIN
from intone.registry import blaming
from intone.write import writer_for
from intone.write.chapters import chapters_of
from intone_lexica.errors import IntoneError
from intone_lexica.storage import atomic_write

Batch = list[Sentence]
Report = Callable[[Exception], None]

_BLOCK = 1 << 16  # characters written at once


class Output(Protocol):
    def write(self, data: bytes, /) -> object: ...
    def flush(self) -> None: ...


@dataclass(frozen=True)
class Format:
    """How files are read and written, beyond a front end's settings."""

    to: str | None = None  # a writer's name; by default the dialect's
    stream: bool = False
    encoding: str | None = None


class Conversion:
    """Writes the result for one input, or for several as if they were one."""

    def __init__(self, frontend: Frontend, form: Format) -> None:
        self._frontend, self._form = frontend, form
        self.writer = writer_for(frontend.settings, form.to) if form.to else frontend.writer
        self._in_line = False  # the last piece ended inside a line

    def write(
        self, paths: Sequence[str | Path], output: Output, report: Report | None = None
    ) -> None:
        """With `report`, a bad input is passed to it and the rest go on."""
        self._write(self._texts([self._batches(path, report) for path in paths]), output)

    def write_chapters(
        self, paths: Sequence[str | Path], folder: Path, check: Callable[[Path], None]
    ) -> None:
        """A file for each chapter. `check` raises for one that may not be written."""
        titles = ("" if path == STDIN else Path(path).stem for path in paths)
        for chapter in chapters_of(zip(titles, map(self._batches, paths), strict=True)):
            check(target := folder / chapter.file_name(self.writer.extension))
            folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(target) as output:
                self._write(self._texts([chapter.batches]), output)

    def _write(self, texts: Iterable[str], output: Output) -> None:
        prompt = self._form.stream or self._frontend.settings.lines
        block: list[str] = []
        size = 0
        # Since output leaves in blocks, an input that fails early leaves none behind.
        for text in texts:
            block.append(text)
            size += len(text)
            if prompt or size >= _BLOCK:
                output.write("".join(block).encode(errors="backslashreplace"))
                output.flush()
                block, size = [], 0
        output.write("".join(block).encode(errors="backslashreplace"))
        output.flush()

    def _texts(self, inputs: Sequence[Iterator[Batch]]) -> Iterator[str]:
        writer, form = self.writer, self._form
        by_line = writer.limited or form.stream or self._frontend.settings.lines
        with blaming("writer", form.to or self._frontend.settings.dialect, but=OSError):
            if writer.live:
                for batches in inputs:
                    yield from writer.document(batches)
            elif by_line:
                for batches in inputs:
                    yield from self._requests(batches)
            else:
                last = ""
                for text in writer.document(chain.from_iterable(inputs)):
                    last = text or last
                    yield text
                yield "" if last.endswith("\n") else "\n"

    def _requests(self, batches: Iterator[Batch]) -> Iterator[str]:
        """Complete requests, one a line."""
        lang = None
        for batch in batches:
            lang = lang or batch[0].lang
            if self._form.stream:
                yield "".join([f"{request}\n" for request in self.writer.each(batch, lang)])
                continue
            for request in self.writer.requests(self._to_line_end(batch, batches), lang):
                yield f"{request}\n"

    def _to_line_end(self, first: Batch, following: Iterator[Batch]) -> Iterator[Batch]:
        """Stops where all lines are answered, since to ask for more would wait for the next."""
        yield first
        while self._in_line or not self._frontend.settings.lines:
            if (batch := next(following, None)) is None:
                return
            yield batch

    def _batches(self, path: str | Path, report: Report | None = None) -> Iterator[Batch]:
        settings, form = self._frontend.settings, self._form
        try:
            with open_input(
                path, settings, encoding=form.encoding, live=form.stream, in_bulk=True
            ) as source:
                if settings.lines:
                    source = replace(source, pieces=self._cut_at_line_ends(source.pieces))
                yield from self._frontend.batches(source)
        except (IntoneError, OSError) as error:
            if report is None:
                raise naming(path, error) from None
            report(naming(path, error))

    def _cut_at_line_ends(self, pieces: Iterable[str]) -> Iterator[str]:
        for piece in pieces:
            for start in range(0, len(piece), BATCH):
                part = piece[start : start + BATCH]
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
