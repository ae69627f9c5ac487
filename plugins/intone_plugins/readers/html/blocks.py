"""A block is a paragraph, a heading, an item or a line, with its inline markup balanced."""

import re
from dataclasses import dataclass, field

from intone.data import Boundary, Tag, stronger
from intone.events import Break, Close, Event, Open, SetLanguage, Text

_FULL_STOP = re.compile(r"[.!?…][\s\"'’”»«“)\]]*\Z")
_WORD = re.compile(r"\w")
_TAIL = 12  # characters that show how a text ends


@dataclass(slots=True)
class Block:
    follows: Boundary | None  # None if it goes on from the block before
    lang: str | None
    heading: int  # its level, or 0
    chapter: str | None  # the title of the chapter that it begins
    events: list[Event] = field(default_factory=list)
    text: str = ""
    linked: bool = False  # it holds a link to a place in the page or the book


def joined(one: Boundary | None, other: Boundary | None) -> Boundary | None:
    return stronger(one, other) if one and other else one or other


def ends_sentence(text: str) -> bool:
    return _FULL_STOP.search(text[-_TAIL:]) is not None


def spoken(events: list[Event]) -> str:
    return "".join([event.text for event in events if isinstance(event, Text)])


class Flow:
    """Gathers the blocks of the running text, or of one note."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.open: Block | None = None
        self.follows: Boundary | None = "paragraph"  # for the next block
        self.tags: list[Tag] = []  # in force; each opens only when a word comes
        self.opened = 0  # how many of them are open in the block
        self.length = 0  # of the open block
        self.at_rest = True  # the last block ended a sentence
        self._has_languages = False
        self._chapter: str | None = None  # of a block that held only a page number

    def add(self, block: Block, run: Text) -> None:
        if self.opened < len(self.tags) and not run.text.isspace():
            for tag in self.tags[self.opened :]:
                block.events.append(Open(tag))
                self._has_languages |= tag.name == "lang"
            self.opened = len(self.tags)
        block.events.append(run)
        self.length += len(run.text)

    def close_tag(self) -> None:
        self.tags.pop()
        if self.open and self.opened > len(self.tags):
            self.open.events.append(Close())
            self.opened -= 1

    def silence(self, block: Block, at: int, keeps_space: bool) -> None:
        """Drop the block's text from event `at` on, and the elements that held only that."""
        kept: list[Event] = []
        for event in block.events[at:]:
            if isinstance(event, Text):
                if keeps_space and event.text != event.text.strip():
                    kept.append(Text(" ", event.start, event.start))
            elif isinstance(event, Close) and kept and isinstance(kept[-1], Open):
                kept.pop()
            else:
                kept.append(event)
        block.events[at:] = kept

    def end_block(self, boundary: Boundary | None) -> None:
        if block := self.open:
            block.events += [Close()] * self.opened
            block.text = spoken(block.events).strip()
            if self._has_languages:
                _settle_languages(block)
            if block.text:
                block.chapter, self._chapter = block.chapter or self._chapter, None
                self.blocks.append(block)
                self.at_rest = bool(block.heading) or ends_sentence(block.text)
                self.follows = None
            else:
                self.follows, self._chapter = block.follows, block.chapter or self._chapter
            self.open, self.opened, self.length, self._has_languages = None, 0, 0, False
        self.follows = joined(self.follows, boundary)


def _settle_languages(block: Block) -> None:
    """A stretch in another language that is whole sentences becomes their language."""
    whole = spoken(block.events)
    events: list[Event] = []
    opened: list[tuple[Tag, int, int]] = []  # each with its place in `events` and in `whole`
    end = 0
    for event in block.events:
        if isinstance(event, Text):
            end += len(event.text)
        elif isinstance(event, Open):
            opened.append((event.tag, len(events), end))
        elif isinstance(event, Close):
            tag, index, start = opened.pop()
            lang = tag.attributes.get("xml:lang")
            if lang and not _WORD.search(whole, 0, start) and not _WORD.search(whole, end):
                block.lang = lang
                del events[index]
                continue
            if lang and _is_whole_sentences(whole, start, end):
                events[index : index + 1] = Break("sentence"), SetLanguage(lang)
                events += Break("sentence"), SetLanguage(block.lang)
                continue
        events.append(event)
    block.events = events


def _is_whole_sentences(text: str, start: int, end: int) -> bool:
    before, after = text[max(0, start - _TAIL) : start], text[end : end + _TAIL]
    return (
        (not before or (before[-1].isspace() and ends_sentence(before)))
        and ends_sentence(text[start:end])
        and (not after or (after[0].isspace() and not after.lstrip()[:1].islower()))
    )
