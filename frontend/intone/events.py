"""What a reader makes of its input."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, BinaryIO, Protocol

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


@dataclass(slots=True)
class Chapter:
    """A chapter begins with the next sentence. The title names it, and is not spoken."""

    title: str


Event = Text | Break | Open | Close | Unspoken | SetLanguage | Chapter


class Reader(Protocol):
    """Reads one input, piece by piece. The events may not depend on where the pieces are cut."""

    def feed(self, piece: str) -> Iterable[Event | Sentence]:
        """What is now certain. A whole `Sentence` is taken as analysed, and only rendered."""

    def flush(self, final: bool) -> Iterable[Event | Sentence]:
        """All that is pending. Unless `final`, more input may follow."""


@dataclass(frozen=True, slots=True)
class BookInfo:
    """What a file says about itself."""

    title: str = ""
    author: str = ""
    cover: bytes = b""  # a JPEG or PNG


class FileReader(Protocol):
    """Reads a whole file from its bytes. It may also have `info(file)`, for a `BookInfo`."""

    def read(self, file: BinaryIO) -> Iterable[Event]:
        """The events, best yielded as they are found. The file can seek."""


@dataclass(frozen=True)
class ReaderKind:
    """A reader's factory, with what tells its files without importing it."""

    factory: Callable[..., Reader | FileReader]
    extensions: tuple[str, ...] = ()  # in lower case, with the dot
    recognises: Callable[[bytes], bool] | None = None  # given a file's first 2,048 bytes or fewer
    takes_bytes: bool = False  # the factory gives a `FileReader`

    def __call__(self, settings: Any) -> Reader | FileReader:
        return self.factory(settings)
