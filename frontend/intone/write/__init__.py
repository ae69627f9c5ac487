"""Writes analysed sentences out, through a writer, to a pipe or to files."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

from intone.data import Sentence
from intone.registry import installed
from intone.settings import Settings
from intone.write.cutting import cut, spoken_parts, stretches
from intone.write.dividing import divide
from intone.write.limits import Limit, measure
from intone.write.markup import INDIVISIBLE, Span, is_partial, is_wordless, milliseconds, spans
from intone.write.scales import Scale, as_planned
from intone.write.vendor_styles import Style, StylePicker

__all__ = [
    "INDIVISIBLE",
    "Batches",
    "Limit",
    "Request",
    "Scale",
    "Span",
    "Style",
    "StylePicker",
    "Writer",
    "as_planned",
    "cut",
    "dialect_for",
    "divide",
    "is_partial",
    "is_wordless",
    "measure",
    "milliseconds",
    "requests_of",
    "spans",
    "spoken_parts",
    "stretches",
    "writer_for",
]

Batches = Iterable[list[Sentence]]


class Request(NamedTuple):
    """One line for a synthesizer, and what it speaks."""

    body: str
    sentence: Sentence  # or a stretch of one, as a sentence with that stretch's text and prosody


class Writer(Protocol):
    """Spells sentences. It keeps nothing of any input, so threads may share it.

    A subclass needs only `paired`, and then writes a line for each request.
    """

    extension: str = ".txt"  # of the files that it writes, with the dot
    limited: bool = True  # a file holds `requests`, one a line, rather than one `document`
    live: bool = False  # `document` is whole lines that leave at once, so it serves a pipe too
    spells_out: bool = False  # its synthesizer needs numbers, dates and the like as words

    @abstractmethod
    def paired(self, sentences: list[Sentence], first_lang: str | None = None) -> list[Request]:
        """A request for each sentence, or several if it must be divided.

        `first_lang` is the language that the input began in, which is taken to be the voice's.
        """

    def each(self, sentences: list[Sentence], first_lang: str | None = None) -> list[str]:
        """The bodies of `paired`."""
        return [request.body for request in self.paired(sentences, first_lang)]

    def requests(self, batches: Batches, first_lang: str | None = None) -> Iterator[str]:
        """One-line requests, as few as the synthesizer allows.

        Lines that are written a few at a time pass `first_lang`, as to `paired`.
        """
        for batch in batches:
            yield from self.each(batch, first_lang)

    def document(self, batches: Batches) -> Iterator[str]:
        """The pieces of one whole text. A file ends it with a line end, if it lacks one."""
        return (f"{request}\n" for request in self.requests(batches))


def requests_of(sentence: Sentence, bodies: list[tuple[str, list[Sentence]]]) -> list[Request]:
    """One sentence's requests, from each body and the stretches that it speaks."""
    if len(bodies) == 1:
        return [Request(bodies[0][0], sentence)]
    found = []
    for body, (first, *rest) in bodies:
        text = " ".join(each.text for each in (first, *rest))
        found.append(
            Request(body, replace(first, text=text, markup=(), parts=()) if rest else first)
        )
    return found


def dialect_for(settings: Settings) -> Any:
    """The data of the chosen dialect. Its attribute `writer` names the writer that reads it.

    If it has a method `for_voice`, that gives the data for the chosen voice.
    """
    dialect = installed().build("dialect", settings.dialect)
    return dialect.for_voice(settings.voice) if hasattr(dialect, "for_voice") else dialect


def writer_for(settings: Settings, to: str | None = None) -> Writer:
    """The writer of that name, or else the dialect's own."""
    writer: Writer = installed().get("writer", to or dialect_for(settings).writer)(settings)
    return writer
