"""How much one request may hold."""

from dataclasses import dataclass, replace
from math import inf


@dataclass(frozen=True)
class Limit:
    """The most that one request may hold. Characters are counted as UTF-16 does."""

    bytes: float = inf  # UTF-8, tags included
    characters: float = inf  # tags included
    text: float = inf  # characters outside tags
    voices: float = inf  # `voice` elements
    pauses: float = inf  # in a request that is not SSML

    def __str__(self) -> str:
        units = {
            "bytes": "bytes",
            "characters": "characters",
            "text": "characters of text",
            "voices": "voices",
            "pauses": "pauses",
        }
        stated = [(getattr(self, name), unit) for name, unit in units.items()]
        return " or ".join(f"{most:,} {unit}" for most, unit in stated if most < inf)

    def __bool__(self) -> bool:
        return min(self.bytes, self.characters, self.text, self.voices, self.pauses) < inf

    def at_most(self, size: float | None) -> "Limit":
        """This limit, and no more than that many bytes."""
        return self if size is None else replace(self, bytes=min(self.bytes, size))


def measure(text: str) -> tuple[int, int]:
    """Its bytes and its characters, as a `Limit` counts them."""
    if text.isascii():
        return len(text), len(text)
    return len(text.encode()), len(text.encode("utf-16-le")) // 2
