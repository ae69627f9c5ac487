"""Follows lxml's parser through one page, and gathers its blocks. No tree is built."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple, cast

from lxml import etree

from intone.data import Boundary, Tag
from intone.events import Text
from intone.settings import Settings
from intone_plugins.readers.asides import SUPERSCRIPTS, is_raised_note
from intone_plugins.readers.html.blocks import Block, Flow, spoken
from intone_plugins.readers.html.front_matter import LeftOut, names_matter
from intone_plugins.readers.html.roles import NOTE_MARK, OPENING_MATTER, Role, language_tag, role_of
from intone_plugins.readers.html.source import RAW_TEXT, Source
from intone_plugins.readers.scanning import Scanner

_LONGEST_BLOCK = 20_000  # characters that are held, or five times as many inside an element
_MOST_NOTES = 200  # blocks that wait for the end of a sentence
# The parser would refuse these. Like line ends, they are changed so that no offset moves.
_UNPARSED = re.compile("[\0\ud800-\udfff]")
_RAISE = str.maketrans("0123456789-−", f"{SUPERSCRIPTS}⁻⁻")
_SIGN = r"[*†‡§¶↩↑\ufe0e]+"
_BRACKETED = r"\[(?:[^\W\d]+\.? ?)?\w{1,4}\]"
# What an element holds if it is a number or a mark, by how sure its markup makes that.
_DECLARED_MARK = re.compile(r"\W*(?:[^\W\d]+\.? ?)?\d+\w?\W*|\W*[ivxlc]+\W*|\W*\w?\W*", re.I)
_RAISED_LINK = re.compile(rf"[\[(]?(?:\d{{1,4}}|[a-z]|[ivx]+)[\])]?|{_SIGN}|{_BRACKETED}")
_RAISED_OR_LINK = re.compile(rf"{_SIGN}|{_BRACKETED}")


class _Context(NamedTuple):
    """What an element inherits."""

    lang: str | None = None
    alphabet: str = "ipa"
    silent: bool = False
    heading: int = 0
    verse: bool = False
    listed: bool = False  # in a list's item or a table's cell
    preformatted: bool = False
    raised: bool = False
    linked: bool = False
    pronounced: bool = False


class Page:
    """`chapters` has titles by the id where each begins, or by "" for the top."""

    def __init__(
        self,
        settings: Settings,
        left_out: LeftOut,
        *,
        offset: int = 0,
        lang: str | None = None,
        chapters: Mapping[str, str] | None = None,
    ) -> None:
        self._settings = settings
        self._left_out = left_out
        self._chapters = chapters or {}
        self.chapter = self._chapters.get("")  # for the next block
        self.source = Source(offset)
        self._parser = etree.HTMLParser(target=cast(Any, _Target(self)), huge_tree=True)
        self._context = _Context(lang if settings.lang == "auto" else None)
        self._stack: list[tuple[str, _Context, list[Callable[[], None]]]] = []
        self._body = self._flow = Flow()
        self._notes: list[Block] = []
        self._new_cell = False  # no word has come since a cell began
        self._after_break = False  # or since a `br`
        self._after_return = False  # the last piece may have ended inside a line end
        self._raised_links = 0
        self._scanner: Scanner | None = None
        urls, skips_emoji = settings.urls or "keep", settings.emoji == "skip"
        if urls != "keep" or skips_emoji or settings.actions == "skip":
            self._scanner = Scanner(settings, urls, skips_emoji)

    def feed(self, piece: str) -> list[Block]:
        if self._after_return and piece.startswith("\n"):
            piece = f" {piece[1:]}"
        self._after_return = piece.endswith("\r") if piece else self._after_return
        piece = _UNPARSED.sub(" ", piece).replace("\r\n", "\n ").replace("\r", "\n")
        self.source.add(piece)
        self._parser.feed(piece)
        return self._take()

    def flush(self) -> list[Block]:
        self._end_block(None)
        return self._take()

    def close(self) -> list[Block]:
        self._parser.feed("")  # it refuses to close if it was never fed
        self._parser.close()
        self._end_block("paragraph")
        self._release_notes()
        return self._take()

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        endings: list[Callable[[], None]] = []
        self._stack.append((name, self._context, endings))
        if self._context.silent:
            return
        role = role_of(name, attributes)
        if self._chapters and (title := self._chapters.get(_anchor(attributes))):
            self._release_notes()
            self.chapter = title
        if role.silent or (name == "code" and self._is_skipped_code()):
            self._inherit(silent=True)
        elif role.matter and not self._left_out.keeps:
            self._leave_out(role.matter)
        else:
            if role.title_page and not self._left_out.keeps:
                self.chapter = None
            if role.note and not role.number and self._flow is self._body:
                self._start_note(role, endings)
            self._start_layout(name, role, attributes, endings)
            self._start_voice(name, role, attributes, endings)
            if role.number or name in ("a", "sup"):
                self._start_mark(name, role, attributes, endings)

    def end(self) -> None:
        _, context, endings = self._stack.pop()
        while endings:
            endings.pop()()
        self._context = context

    def data(self, data: str) -> None:
        if self._stack and self._stack[-1][0] in RAW_TEXT:
            return
        context = self._context
        run = self.source.locate(data, data if context.preformatted else data.replace("\n", " "))
        if not context.silent:
            self._say(run)

    def quote(self, words: str) -> None:
        if not self._context.silent:
            self._say(self.source.here(words.replace("\n", " ")))

    def _say(self, run: Text) -> None:
        flow, context = self._flow, self._context
        blank = run.text.isspace()
        if blank and (not flow.open or self._new_cell):
            if flow.open or flow.follows:
                return
        elif not blank:
            if self.chapter and flow is self._body:
                flow.end_block("section")
            elif self._new_cell and flow.open:
                self._part_cells(flow.open, run.start)
            self._new_cell = self._after_break = False
        block = flow.open
        if block is None:
            block = flow.open = Block(flow.follows, context.lang, context.heading, None)
            if flow is self._body:
                block.chapter, self.chapter = self.chapter, None
        block.linked |= context.linked
        if self._scanner is None or run.end is not None:
            flow.add(block, run)
        else:
            self._scanner.begin(run.start)
            self._scanner.scan(run.text, final=True)
            for event in self._scanner.take():
                flow.add(block, event) if isinstance(event, Text) else block.events.append(event)
        if flow.length > _LONGEST_BLOCK * (5 if flow.tags else 1):
            flow.end_block(None)

    def _take(self) -> list[Block]:
        blocks, self._body.blocks = self._body.blocks, []
        return blocks

    def _inherit(self, **changes: Any) -> None:
        self._context = self._context._replace(**changes)

    def _leave_out(self, matter: str) -> None:
        """A chapter may open with a header or its own contents. Other matter is the chapter."""
        title = None if matter in OPENING_MATTER else self.chapter
        self._left_out.drops(title or matter)
        self._end_block("paragraph")
        self._inherit(silent=True)
        if title or (self.chapter and names_matter(self.chapter)):
            self.chapter = None

    def _is_skipped_code(self) -> bool:
        return self._context.preformatted and self._settings.code_blocks == "skip"

    def _start_layout(
        self,
        name: str,
        role: Role,
        attributes: Mapping[str, str],
        endings: list[Callable[[], None]],
    ) -> None:
        context, edge = self._context, role.edge
        if context.verse and (
            role.line or (edge == "paragraph" and name != "p" and not role.stanza)
        ):
            edge = "line"
        elif context.listed and edge == "paragraph":
            edge = "item"
        if name == "br":
            self._end_block("paragraph" if self._after_break else "line")
            self._after_break = True
        elif name in ("td", "th"):
            self._new_cell = True
            self._inherit(listed=True)
        elif name == "img" and len(letter := attributes.get("alt", "")) == 1 and letter.isupper():
            self.quote(letter)  # a drop capital
        elif name == "tr":
            self._end_row()
            endings.append(self._end_row)
        elif edge:
            if role.heading:
                self._new_cell = False
                self._release_notes()
                self._inherit(heading=role.heading)
            elif name == "pre":
                self._inherit(preformatted=True)
            elif edge == "item":
                self._inherit(listed=True)
            if context.listed and name in ("p", "div"):
                # The paragraphs of a row's cells are one item, unless a cell has several.
                if not self._new_cell:
                    self._end_block(edge)
            else:
                self._end_block(edge)
                endings.append(partial(self._end_block, "heading" if role.heading else edge))
        if role.verse:
            self._inherit(verse=True)

    def _start_voice(
        self,
        name: str,
        role: Role,
        attributes: Mapping[str, str],
        endings: list[Callable[[], None]],
    ) -> None:
        tags = []
        if attributes:
            lang = language_tag(attributes.get("xml:lang") or attributes.get("lang") or "")
            # The user's word for the language counts for more than the page's.
            if name in ("html", "body") and self._settings.lang != "auto":
                lang = None
            if lang and lang != self._context.lang:
                if role.edge or name == "html":
                    self._inherit(lang=lang)
                else:
                    tags.append(Tag("lang", {"xml:lang": lang}))
            if alphabet := attributes.get("ssml:alphabet"):
                self._inherit(alphabet=alphabet)
        if role.emphasis and not tags and all(tag.name != "emphasis" for tag in self._flow.tags):
            tags.append(Tag("emphasis", {"level": role.emphasis}))
        if self._context.pronounced:
            return  # SSML allows only text in a phoneme
        if phonemes := attributes.get("ssml:ph", "").strip():
            tags.append(Tag("phoneme", {"alphabet": self._context.alphabet, "ph": phonemes}))
            self._inherit(pronounced=True)
        for tag in tags:
            self._flow.tags.append(tag)
            endings.append(self._flow.close_tag)

    def _start_mark(
        self,
        name: str,
        role: Role,
        attributes: Mapping[str, str],
        endings: list[Callable[[], None]],
    ) -> None:
        """Only what such an element holds shows whether it is a mark, so that is settled last."""
        target = attributes.get("href")
        if name == "sup":
            self._inherit(raised=True)
        elif target is not None and "://" not in target:
            self._inherit(linked=True)
        elif not role.number:
            return
        self._raised_links += self._context.raised and self._context.linked
        block = self._flow.open
        at = len(block.events) if block else 0
        endings.append(partial(self._end_mark, role.number, block, at, self._raised_links))

    def _end_mark(self, kind: str | None, began_in: Block | None, at: int, links: int) -> None:
        block, context = self._flow.open, self._context
        if block is None or (began_in and began_in is not block):
            return
        held = spoken(block.events[at:]).strip()
        if kind:
            pattern = _DECLARED_MARK
        elif (context.raised and context.linked) or links != self._raised_links:
            pattern = _RAISED_LINK
        else:
            pattern = _RAISED_OR_LINK
        is_mark = 0 < len(held) < 20 and pattern.fullmatch(held) is not None
        if not is_mark and context.raised and held.lstrip("-−").isdecimal():
            before = spoken(block.events[max(0, at - 3) : at])
            is_mark = bool(before) and is_raised_note(before, " ")
            for run in block.events[at:]:
                if isinstance(run, Text):
                    run.text = run.text.translate(_RAISE)  # or ten cubed would be 103
        if is_mark:
            self._flow.silence(block, at, keeps_space=kind is not None and kind != NOTE_MARK)
            self._left_out.count(kind or NOTE_MARK)

    def _start_note(self, role: Role, endings: list[Callable[[], None]]) -> None:
        """A note is spoken after the sentence that it stands in has ended, with its block."""
        between_sentences = not self._body.open and (self._body.at_rest or self.chapter)
        if not (role.edge and between_sentences):
            self._flow = Flow()
            endings.append(self._end_note)

    def _end_note(self) -> None:
        self._flow.end_block(None)
        self._notes += self._flow.blocks
        self._flow = self._body
        if len(self._notes) > _MOST_NOTES:
            self._release_notes()

    def _release_notes(self) -> None:
        if self._notes:
            self._body.end_block("paragraph")
            self._body.blocks += self._notes
            self._notes = []

    def _end_block(self, boundary: Boundary | None) -> None:
        self._flow.end_block(boundary)
        if self._notes and self._flow is self._body and self._body.at_rest:
            self._release_notes()

    def _end_row(self) -> None:
        self._new_cell = False
        self._end_block("item")

    def _part_cells(self, block: Block, offset: int) -> None:
        for event in reversed(block.events):
            if isinstance(event, Text):
                event.text = event.text.rstrip()
                if event.text:
                    gap = " " if event.text[-1] in ".,;:!?" else ", "
                    block.events.append(Text(gap, offset, offset))
                    return


def _anchor(attributes: Mapping[str, str]) -> str:
    return attributes.get("id") or attributes.get("name") or "#"


class _Target:
    """The names that lxml calls. `Page.close` has another meaning."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self.start, self.data = page.start, page.data

    def end(self, name: str) -> None:
        self._page.end()

    def comment(self, text: str) -> None:
        """To an HTML parser, the CDATA section of an XHTML page is a comment."""
        if text.startswith("[CDATA[") and (words := text[7:].removesuffix("]]")):
            self._page.quote(words)

    def close(self) -> None:
        pass
