"""A document under construction."""

from intone.ssml.dialect import Limit
from intone.ssml.tags import Piece, Wrappers


def _characters(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def _ends(wrappers: Wrappers) -> str:
    return "".join([each.end for each in reversed(wrappers)]) if wrappers else ""


def _passage(old: Wrappers, new: Wrappers, gap: str) -> str:
    """The tags that lead from one place in a document to another."""
    shared = 0
    for left, right in zip(old, new, strict=False):
        if left != right:
            break
        shared += 1
    return _ends(old[shared:]) + gap + "".join([each.start for each in new[shared:]])


class Draft:
    """Takes sentences for as long as the document, once closed, stays within the limit."""

    def __init__(self, root: str, limit: Limit | None, gap: str = " ") -> None:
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
            if wrappers == opened:
                added += gap + markup
            else:
                added += _passage(opened or (), wrappers, gap) + markup
                opened, ending = wrappers, f"{_ends(wrappers)}{self._edge}</speak>"
            gap = ""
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
