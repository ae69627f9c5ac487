"""What a reader makes of its input."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from intone.data import Boundary, Sentence, Tag


@dataclass(slots=True)
class Text:
    """Text to speak. Runs join with nothing between them; line ends count as in plain text."""

    text: str
    start: int  # where it stands in the source
    end: int | None = None  # only if the source spells it at another length, as with &amp;
    atomic: bool = False  # no sentence ends inside it


@dataclass(slots=True)
class Break:
    """The certain end of a unit. Of several in a row the strongest counts."""

    kind: Boundary


@dataclass(slots=True)
class Open:
    """An element starts. If it outlasts a sentence, it is closed there and opened again."""

    tag: Tag


@dataclass(slots=True)
class Close:
    """The innermost open element ends."""


@dataclass(slots=True)
class Unspoken:
    """Words that count toward the feeling of the sentence they stand in or follow."""

    text: str


@dataclass(slots=True)
class SetLanguage:
    """The source names the language of the sentences that end from here on; None undoes it."""

    tag: str | None


Event = Text | Break | Open | Close | Unspoken | SetLanguage


class Reader(Protocol):
    """Reads one input, piece by piece. The events may not depend on where the pieces are cut."""

    def feed(self, piece: str) -> Iterable[Event | Sentence]:
        """What is now certain. A whole `Sentence` is taken as analysed, and only rendered."""

    def flush(self, final: bool) -> Iterable[Event | Sentence]:
        """All that is pending. Unless `final`, more input may follow."""
