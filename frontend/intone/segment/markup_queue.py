"""Shares a reader's elements out among the sentences that they touch."""

from collections import deque

from intone.data import Edge, Tag


class MarkupQueue:
    """Edges wait here, at their place in the spoken text, until their sentence ends."""

    def __init__(self) -> None:
        self._waiting: deque[Edge] = deque()
        self._read_open: list[Tag] = []  # as far as the reader has come
        self._carried: list[Tag] = []  # open at the end of the last sentence

    def __bool__(self) -> bool:
        return bool(self._waiting or self._carried)

    def open(self, offset: int, tag: Tag) -> None:
        self._read_open.append(tag)
        self._waiting.append(Edge(offset, tag, True))

    def close(self, offset: int) -> None:
        self._waiting.append(Edge(offset, self._read_open.pop(), False))

    def take(self, start: int, written: str, text: str, last: bool) -> tuple[Edge, ...]:
        """The balanced edges of a sentence that starts at `start`.

        `text` is `written` with its white space collapsed. The `last` sentence before a break
        also takes the empty elements after it.
        """
        self._drop_silent(start)
        waiting, stack = self._waiting, self._carried
        end = start + len(written)
        while waiting and not waiting[0].opens and waiting[0].offset <= start:
            waiting.popleft()  # it ended between the sentences
            stack.pop()
        count = 0
        for index, (offset, _, opens) in enumerate(waiting):
            if offset < end or (not opens and (last or (offset == end and index == count))):
                count = index + 1
            elif not last:
                break
        if not (count or stack):
            return ()
        edges = [Edge(0, tag, True) for tag in stack]
        for _ in range(count):
            offset, tag, opens = waiting.popleft()
            if offset >= end:
                offset = len(text)
            elif offset <= start:
                offset = 0
            elif len(written) == len(text):
                offset -= start
            else:
                offset = _collapsed_length(written[: offset - start])
            edges.append(Edge(offset, tag, opens))
            if opens:
                stack.append(tag)
            else:
                stack.pop()
        for tag in reversed(stack):
            edges.append(Edge(len(text), tag, False))
        return tuple(edges)

    def has_empty_element(self, length: int) -> bool:
        """Whether an element has opened and closed since the last sentence."""
        self._drop_silent(length)
        opened = False
        for edge in self._waiting:
            if opened and not edge.opens:
                return True
            opened = opened or edge.opens
        return False

    def _drop_silent(self, before: int) -> None:
        """Forget a reader's own elements around text that made no sentence, as in `*...*`."""
        waiting = self._waiting
        if not waiting or waiting[0].offset >= before:
            return
        kept: list[Edge] = []
        while waiting and waiting[0].offset <= before:
            edge = waiting.popleft()
            closes_last = kept and not edge.opens and kept[-1].opens
            if closes_last and kept[-1].offset < edge.offset and not edge.tag.authored:
                kept.pop()
            else:
                kept.append(edge)
        waiting.extendleft(reversed(kept))


def _collapsed_length(written: str) -> int:
    return len(" ".join((written + ".").split())) - 1
