"""A document under construction."""

from functools import lru_cache

from intone.ssml.dialect import Limit
from intone.ssml.tags import Piece, Wrappers


def _characters(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def _ends(wrappers: Wrappers) -> str:
    return "".join([each.end for each in reversed(wrappers)]) if wrappers else ""


def _shared(old: Wrappers, new: Wrappers) -> int:
    count = 0
    for left, right in zip(old, new, strict=False):
        if left != right:
            break
        count += 1
    return count


@lru_cache(maxsize=64)
def _passage(old: Wrappers, new: Wrappers, gap: str) -> str:
    """The tags that lead from one place in a document to another."""
    shared = _shared(old, new)
    return _ends(old[shared:]) + gap + "".join([each.start for each in new[shared:]])


class Draft:
    """Takes sentences for as long as the document, once closed, stays within the limit."""

    def __init__(
        self, root: str, limit: Limit | None, gap: str = " ", spread: bool = False
    ) -> None:
        """`gap` parts sentences. With `spread` it parts what stands between them too, so that the
        layout does not depend on which sentence a `break` came with."""
        self._spread = spread
        self._parts = [root]
        self._limit = limit
        self._gap = gap
        self._open: Wrappers | None = None
        self._edge = gap.strip(" ")  # next to the root's tags, a line end but no space
        self._ending = "</speak>"
        self._bytes = len(root.encode())
        self._characters = _characters(root)
        self._text = 0

    def add(self, pieces: list[Piece], text: str) -> bool:
        """Append a sentence, unless it would pass the limit."""
        opened, ending = self._open, self._ending
        gap = self._edge if opened is None else self._gap
        added = ""
        for wrappers, markup in pieces:
            if added:
                kept = wrappers[: _shared(opened or (), wrappers)]
                apart = self._spread and all(each.end != "</s>" for each in kept)
                gap = self._gap if apart else ""
            if wrappers == opened:
                added += gap + markup
            else:
                added += _passage(opened or (), wrappers, gap) + markup
                opened, ending = wrappers, f"{_ends(wrappers)}{self._edge}</speak>"
        if limit := self._limit:
            if added.isascii():
                size = characters = len(added)
                spoken = len(text)
            else:
                size, characters, spoken = (
                    len(added.encode()),
                    _characters(added),
                    _characters(text),
                )
            size += self._bytes
            characters += self._characters
            spoken += self._text
            closing = len(ending.encode())
            if (
                size + closing > limit.bytes
                or characters + closing > limit.characters
                or spoken > limit.text
            ):
                return False
            self._bytes, self._characters, self._text = size, characters, spoken + 1
        self._parts.append(added)
        self._open, self._ending = opened, ending
        return True

    def take(self) -> str:
        """What was added since the last call."""
        parts, self._parts = self._parts, []
        return "".join(parts)

    def finish(self) -> str:
        """What was not yet taken, and the end of the document."""
        return self.take() + self._ending
