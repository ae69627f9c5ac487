"""Writes requests that are not SSML, one a line: a vendor's JSON, or the spoken text alone."""

from collections.abc import Iterable, Iterator
from itertools import chain
from math import inf
from operator import add, le
from typing import NamedTuple

from intone import IntoneError, Sentence
from intone.settings import Settings
from intone.write import (
    Batches,
    Limit,
    Request,
    Writer,
    dialect_for,
    divide,
    measure,
    requests_of,
    stretches,
)
from intone_plugins.writers.delivery import AS_JSON, Delivering, Delivery
from intone_plugins.writers.json_dialect import JsonDialect
from intone_plugins.writers.transcript import Transcribing, Transcript

_WITHIN_PARAGRAPH = frozenset({"clause", "sentence"})
_LONGEST_PLAIN_LINE = Limit(characters=100_000)  # so that an endless paragraph flows out


class _Size(NamedTuple):
    bytes: float = 0
    characters: float = 0
    pauses: float = 0
    line: float = 0  # bytes of the whole request

    def plus(self, other: "_Size") -> "_Size":
        return _Size(*map(add, self, other))


class RequestWriter(Writer):
    """A request has one delivery, since a cue or setting holds to its end."""

    @classmethod
    def for_json(cls, settings: Settings) -> "RequestWriter":
        if not isinstance(dialect := dialect_for(settings), JsonDialect):
            raise IntoneError(f"the dialect {settings.dialect!r} is not JSON: leave out --to")
        return cls(dialect, settings)

    @classmethod
    def for_plain_text(cls, settings: Settings) -> "RequestWriter":
        limit = getattr(dialect_for(settings), "limit", None) or _LONGEST_PLAIN_LINE
        return cls(JsonDialect("plain", limit=limit), settings)

    def __init__(self, dialect: JsonDialect, settings: Settings) -> None:
        self._dialect = dialect
        self._is_json = dialect.request is not None
        self.extension = ".jsonl" if self._is_json else ".txt"
        self._delivering = Delivering(dialect, settings)
        self._transcribing = Transcribing(dialect)
        self._keeps_paragraphs_apart = not self._is_json and not settings.lines
        limit = dialect.limit
        characters = min(limit.characters, limit.text)
        self._most = _Size(limit.bytes, characters, limit.pauses, settings.max_bytes or inf)
        self._limit = limit.at_most(settings.max_bytes)
        self._gaps = " ", "\n\n" if self._is_json else " "  # before a sentence, and a paragraph
        self._gap_sizes = [self._size(Transcript(gap, 0, 0, False)) for gap in self._gaps]
        if settings.max_bytes is not None:
            self.each([Sentence("a", 0, 1, "en")])  # fail before any input is read

    def paired(self, sentences: list[Sentence], first_lang: str | None = None) -> list[Request]:
        return [
            request
            for sentence in sentences
            for request in requests_of(sentence, list(self._packed([sentence])))
        ]

    def requests(self, batches: Batches, first_lang: str | None = None) -> Iterator[str]:
        return (line for line, _ in self._packed(chain.from_iterable(batches)))

    def _packed(self, sentences: Iterable[Sentence]) -> Iterator[tuple[str, list[Sentence]]]:
        """Requests, each with the stretches that it speaks."""
        current: Delivery | None = None
        texts: list[str] = []
        held: list[Sentence] = []
        size, audible = _Size(), False
        for stretch, delivery, said, own_size in self._fitted(sentences):
            # After a sentence with no stop, a mere space would run the two together.
            runs_on = stretch.follows == "sentence" and bool(held) and held[-1].text[-1:].isalnum()
            new_paragraph = runs_on or stretch.follows not in _WITHIN_PARAGRAPH
            if (
                # Punctuation and pauses alone go with whatever is before them.
                (delivery == current or (audible and not said.audible))
                and stretch.follows != "utterance"
                and not (new_paragraph and self._keeps_paragraphs_apart)
                and self._fits(grown := size.plus(self._gap_sizes[new_paragraph]).plus(own_size))
            ):
                texts += self._gaps[new_paragraph], said.text
                held.append(stretch)
                size, audible = grown, audible or said.audible
                continue
            if current and audible:
                yield self._delivering.line(current, "".join(texts)), held
            current, texts, held = delivery, [said.text], [stretch]
            size, audible = self._alone(delivery, said, own_size), said.audible
        if current and audible:
            yield self._delivering.line(current, "".join(texts)), held

    def _fitted(
        self, sentences: Iterable[Sentence]
    ) -> Iterator[tuple[Sentence, Delivery, Transcript, _Size]]:
        """The sentences in stretches that each have one delivery, and fit in a request."""
        for sentence in sentences:
            for stretch in stretches(sentence) if self._is_json else [sentence]:
                delivery, said, size = self._spelled(stretch)
                if not said.text:
                    continue
                if self._fits(self._alone(delivery, said, size)):
                    yield stretch, delivery, said, size
                    continue
                for part, _ in divide(stretch, self._fits_alone, self._too_small):
                    yield part, *self._spelled(part)

    def _spelled(self, stretch: Sentence) -> tuple[Delivery, Transcript, _Size]:
        delivery = self._delivering.delivery(stretch)
        said = self._transcribing.transcript(stretch, delivery.cue, stretch.pause_ms)
        return delivery, said, self._size(said)

    def _size(self, said: Transcript) -> _Size:
        size, characters = measure(said.text)
        silence = said.silence_ms / 1000 * self._dialect.characters_per_pause_second
        written = AS_JSON(said.text)[1:-1] if self._is_json else said.text
        return _Size(size + silence, characters + silence, said.pauses, measure(written)[0])

    def _alone(self, delivery: Delivery, said: Transcript, size: _Size) -> _Size:
        """Its size as a request of its own."""
        if self._most.line == inf:
            return size
        return size._replace(line=measure(self._delivering.line(delivery, said.text))[0])

    def _fits(self, size: _Size) -> bool:
        return all(map(le, size, self._most))

    def _fits_alone(self, part: Sentence, marked: bool) -> bool:
        return self._fits(self._alone(*self._spelled(part)))

    def _too_small(self, least: Sentence) -> IntoneError:
        delivery, said, _ = self._spelled(least)
        size = measure(self._delivering.line(delivery, said.text))[0]
        return IntoneError(
            f"a limit of {self._limit} is too small: {least.text[:40]!r} cannot be divided, "
            f"and takes {size:,} bytes as a request"
        )
