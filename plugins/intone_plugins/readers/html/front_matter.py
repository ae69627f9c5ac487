"""Leaves out the contents pages, imprints and licences that no markup declares, and lists all."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from intone_plugins.readers.html.blocks import Block, ends_sentence
from intone_plugins.readers.html.roles import MATTER
from intone_plugins.readers.printed import gutenberg
from intone_plugins.readers.vocabulary import listed

logger = logging.getLogger("intone")

_GUTENBERG = MATTER["pg-boilerplate"]
_GUTENBERG_HEADER = re.compile(gutenberg.HEADER)
_GUTENBERG_START = re.compile(gutenberg.START)
_GUTENBERG_ENDS = re.compile(gutenberg.END), re.compile(gutenberg.CLOSING_LINE)
_LEGAL = re.compile(
    r"©|\(c\) \d|\bISBN\b|copyright \d|rights reserved|creative commons|public domain|"
    r"licensed under|rechte vorbehalten|(?:derechos|direitos) reservados",
    re.I,
)
_LONGEST_TITLE = 40
_LONGEST_ENTRY = 120  # characters in a line of the contents
_LONGEST_IMPRINT = 4000
_MOST_HELD = 2000  # blocks
_MOST_NAMES = 30


class LeftOut:
    """What one notice will list."""

    def __init__(self, keeps: bool) -> None:
        self.keeps = keeps
        self._matter: dict[str, None] = {}
        self._marks: Counter[str] = Counter()

    def drops(self, name: str) -> bool:
        """Whether front matter is left out. If so, this part of it is listed."""
        if not self.keeps and len(self._matter) < _MOST_NAMES:
            self._matter[name] = None
        return not self.keeps

    def count(self, kind: str) -> None:
        self._marks[kind] += 1

    def announce(self, marks_alone: bool) -> None:
        """With `marks_alone`, numbers and marks are worth a notice by themselves."""
        parts = [f"{', '.join(self._matter)} (--front-matter keep speaks them)"] * bool(
            self._matter
        )
        if parts or marks_alone:
            parts += [f"{count} {kind}{'s' * (count > 1)}" for kind, count in self._marks.items()]
        if parts:
            logger.warning("left out: %s", "; ".join(parts))


class FrontMatter:
    """Holds the blocks under a suspect title until they show what they are."""

    def __init__(self, left_out: LeftOut) -> None:
        self._left_out = left_out
        self._held: list[Block] = []
        self._suspected = ""
        self._length = 0
        self._in_licence = False

    def without(self, blocks: Iterable[Block], waits: bool) -> Iterator[Block]:
        """The blocks to speak. Unless it `waits`, their page has ended."""
        if self._left_out.keeps:
            yield from blocks
            return
        for block in blocks:
            if self._in_licence or _ends_gutenberg(block.text):
                self._in_licence = self._left_out.drops(_GUTENBERG)
                continue
            if self._held and not self._goes_on(block):
                yield from self._settle()
            if not self._held:
                self._suspected, self._length = _suspicion(block), 0
            if not self._suspected:
                yield block
                continue
            self._held.append(block)
            self._length += len(block.text)
            if self._suspected == _GUTENBERG and _GUTENBERG_START.search(block.text):
                self._left_out.drops(_GUTENBERG)
                self._held = []
        if self._held and not waits:
            yield from self._settle()

    def _goes_on(self, block: Block) -> bool:
        if self._suspected == "contents":
            is_entry = block.linked or not (block.heading or ends_sentence(block.text))
            # Once the entries are links, what is no link is no entry.
            is_entry &= block.linked or not self._held[-1].linked or len(self._held) == 1
            fits = len(block.text) < _LONGEST_ENTRY * (4 if block.linked else 1)
            return is_entry and fits and not block.chapter and len(self._held) < _MOST_HELD
        if self._length > _LONGEST_IMPRINT:
            return False
        return self._suspected == _GUTENBERG or not (block.heading or block.chapter)

    def _settle(self) -> list[Block]:
        held, self._held = self._held, []
        if self._suspected == "contents":
            proven = len(held) > 2 or (len(held) == 2 and held[1].linked)
        else:
            is_short = self._suspected == "imprint" and self._length <= _LONGEST_IMPRINT
            proven = is_short and any(_LEGAL.search(block.text) for block in held)
        name = held[0].chapter or (held[0].text if held[0].heading else self._suspected)
        return [] if proven and self._left_out.drops(name) else held


def _suspicion(block: Block) -> str:
    if _GUTENBERG_HEADER.match(block.text):
        return _GUTENBERG
    return names_matter(block.chapter or "") or names_matter(block.text)


def names_matter(title: str) -> str:
    """The kind of front matter that usually has this title, if any."""
    if 0 < len(title) < _LONGEST_TITLE and len(words := title.lower().split()) < 4:
        for kind in ("contents", "imprint"):
            if any(word.rstrip(".:") in listed(kind) for word in words):
                return kind
    return ""


def _ends_gutenberg(text: str) -> bool:
    return text[0] in "*Ee" and any(pattern.match(text) for pattern in _GUTENBERG_ENDS)
