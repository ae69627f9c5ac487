"""A document under construction, which lxml writes as it grows."""

from contextlib import AbstractContextManager
from html import escape
from io import BytesIO

from lxml import etree

from intone.ssml.elements import Element, Elements, Piece
from intone.write import Limit, measure


def _common(old: Elements, new: Elements) -> int:
    count = 0
    for one in old[: len(new)]:
        if one is not (other := new[count]) and (one.identity != other.identity or one != other):
            break
        count += 1
    return count


def _leave(entered: list[AbstractContextManager[None]], depth: int) -> None:
    while len(entered) > depth:
        entered.pop().__exit__(None, None, None)


class Room:
    """Counts what a document holds, once it is closed, against a limit."""

    def __init__(self, root: Element, limit: Limit, gap: str = " ") -> None:
        self._limit = limit
        self._open: Elements = ()
        size, characters = root.size()
        # No gap stands before the first sentence, but a line end stands inside each root tag.
        edges = 2 * len(gap.strip(" ")) - 1
        self.bytes, self._characters = size + edges, characters + edges
        self._text = -1
        self._voices = 0

    def take(self, pieces: list[Piece], text: str) -> bool:
        """Count a sentence in, unless it would pass the limit."""
        written, voices, opened = " ", self._voices, self._open
        new: Elements = ()
        for piece in pieces:
            if piece.shared is not opened:
                new += piece.shared[_common(opened, piece.shared) :]
            opened = piece.shared
            around: Elements = ()
            for inner, content in piece.runs:
                new += inner[_common(around, inner) :] if around else inner
                around = inner
                if isinstance(content, str):
                    written += escape(content, quote=False).replace("\r", "&#13;")  # as lxml will
                else:
                    written += etree.tostring(content.node(), encoding=str)
                    voices += content.name == "voice"
            written += " " * piece.apart
        size, characters = measure(written)
        size += self.bytes
        characters += self._characters
        for element in new:
            own_size, own_characters = element.size()
            size += own_size
            characters += own_characters
            voices += element.name == "voice"
        spoken, limit = self._text + 1 + measure(text)[1], self._limit
        if (
            size > limit.bytes
            or characters > limit.characters
            or spoken > limit.text
            or voices > limit.voices
        ):
            return False
        self.bytes, self._characters, self._text, self._voices = size, characters, spoken, voices
        self._open = opened
        return True


class Draft:
    """Takes sentences, and gives the text of the document so far."""

    def __init__(self, root: Element, gap: str, spread: bool, bare: bool) -> None:
        """`gap` parts sentences. With `spread` it parts what stands between them too, so that the
        layout does not depend on which sentence a `break` came with. If `bare`, the root's tags
        are left out."""
        self._gap, self._spread, self._bare = gap, spread, bare
        self._edge = "" if bare else gap.strip(" ")  # next to the root's tags: no space
        self._next_gap = self._edge
        self._empty = True
        self._output = BytesIO()
        self._file = etree.xmlfile(self._output, encoding="utf-8")
        self._xml = self._file.__enter__()
        self._entered: list[AbstractContextManager[None]] = []
        self._without_attributes: dict[str, AbstractContextManager[None]] = {}  # used again
        self._open: Elements = ()
        self._move(0, (root,))
        self._root = self._entered.pop()
        if bare:
            self.take()

    def add(self, pieces: list[Piece]) -> None:
        write, move, entered = self._xml.write, self._move, self._entered
        first = True
        for piece in pieces:
            shared = piece.shared
            kept = depth = len(shared)
            if shared is not self._open:
                kept = _common(self._open, shared)
                _leave(entered, kept)
                self._open = shared
            if (
                first
                or piece.apart
                or (self._spread and all(each.name != "s" for each in shared[:kept]))
            ):
                write(self._next_gap)
                self._next_gap, self._empty, first = self._gap, False, False
            if kept < depth:
                move(kept, shared[kept:])
            around: Elements = ()
            for inner, content in piece.runs:
                kept = _common(around, inner) if around and inner else 0
                move(depth + kept, inner[kept:])
                around = inner
                write(content if isinstance(content, str) else content.node())
            _leave(entered, depth)

    def _move(self, depth: int, elements: Elements) -> None:
        """End all but the outermost elements, as many as `depth`, and start those."""
        entered = self._entered
        if len(entered) > depth:
            _leave(entered, depth)
        for element in elements:
            name = element.name
            if element.attributes:
                context = self._xml.element(name, element.attributes)
            elif name in self._without_attributes:
                context = self._without_attributes[name]
            else:
                context = self._without_attributes[name] = self._xml.element(name)
            context.__enter__()
            entered.append(context)
            if element.content:
                node = element.node()
                self._xml.write(node.text or "", *node)

    def take(self) -> str:
        """What was added since the last call."""
        self._xml.flush()
        return self._written()

    def finish(self) -> str:
        """What was not yet taken, and the end of the document."""
        _leave(self._entered, 0)
        if not self._empty:
            self._xml.write(self._edge)
        inside = self.take() if self._bare else None
        self._root.__exit__(None, None, None)
        self._file.__exit__(None, None, None)
        return self._written() if inside is None else inside

    def _written(self) -> str:
        written = self._output.getvalue().decode()
        self._output.seek(0)
        self._output.truncate()
        return written
