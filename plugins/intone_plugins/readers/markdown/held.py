"""What waits inside an open marker, and how it is spoken once its meaning is known."""

from dataclasses import dataclass

from intone.data import Tag
from intone.events import Close, Event, Open, Text

_OWN_PAUSE = tuple(".,;:!?…")


@dataclass(slots=True)
class Marker:
    """Characters that are spoken unless they find their partner."""

    text: str  # those that have not
    start: int
    strong: int = 0  # how many spans of either kind it opens, or closes if negative
    moderate: int = 0
    held: bool = True  # False once a flush has let it go


@dataclass(slots=True)
class Pipe:
    """A `|` with the spaces before it, which parts two cells if it is in a table."""

    text: str
    start: int


Held = Event | Marker | Pipe


def emphasis(level: str) -> Open:
    return Open(Tag("emphasis", {"level": level}))


def spoken(held: list[Held], into: list[Event]) -> None:
    """Emphasis never nests: bold wins over italics."""
    strong = moderate = 0
    level = None
    for item in held:
        if isinstance(item, Marker):
            if item.text:
                into.append(Text(item.text, item.start))
            strong += item.strong
            moderate += item.moderate
            wanted = "strong" if strong else "moderate" if moderate else None
            if wanted != level:
                if level:
                    into.append(Close())
                if wanted:
                    into.append(emphasis(wanted))
                level = wanted
        elif isinstance(item, Pipe):
            into.append(Text(item.text, item.start))
        else:
            into.append(item)


class Row:
    """Puts a comma between cells that have something to say, since a space would not be heard."""

    def __init__(self, last_words: str = "") -> None:
        self._last_words = last_words
        self._pipe: Pipe | None = None  # with no words after it yet

    def joined(self, items: list[Held]) -> list[Held]:
        joined: list[Held] = []
        for item in items:
            if isinstance(item, Pipe):
                self._pipe = item
                continue
            words = item.text.rstrip() if isinstance(item, Text | Marker) else ""
            if pipe := self._pipe:
                if isinstance(item, Text) and item.end is None:
                    unpadded = item.text.lstrip()
                    item.text, item.start = unpadded, item.start + len(item.text) - len(unpadded)
                if words or (isinstance(item, Marker) and item.strong + item.moderate > 0):
                    if self._last_words:
                        comma = " " if self._last_words.endswith(_OWN_PAUSE) else ", "
                        joined.append(Text(comma, pipe.start, pipe.start + len(pipe.text)))
                    self._pipe, self._last_words = None, ""
            joined.append(item)
            self._last_words = words or self._last_words
        return joined
