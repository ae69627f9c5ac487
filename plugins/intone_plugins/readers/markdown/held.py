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


def spoken(held: list[Held], into: list[Event], in_table: bool, after_words: bool) -> None:
    """Emphasis never nests: bold wins over italics."""
    strong = moderate = 0
    level = None
    for item in _with_commas(held, after_words) if in_table else held:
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
                    into.append(Open(Tag("emphasis", {"level": wanted})))
                level = wanted
        elif isinstance(item, Pipe):
            into.append(Text(item.text, item.start))
        else:
            into.append(item)


def _with_commas(row: list[Held], after_words: bool) -> list[Held]:
    """A comma between cells that have something to say, since a space would not be heard."""
    joined: list[Held] = []
    last = "word" if after_words else ""
    pipe = None
    for item in row:
        if isinstance(item, Pipe):
            pipe = item
            continue
        words = item.text.rstrip() if isinstance(item, Text | Marker) else ""
        if pipe and (words or (isinstance(item, Marker) and item.strong + item.moderate > 0)):
            if last:
                comma = " " if last.endswith(_OWN_PAUSE) else ", "
                joined.append(Text(comma, pipe.start, pipe.start + len(pipe.text)))
            pipe, last = None, ""
        if words or not (pipe and isinstance(item, Text)):
            joined.append(item)
        last = words or last
    return joined
