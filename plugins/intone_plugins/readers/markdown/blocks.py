"""Tells from the start of each line which block it belongs to."""

import logging

from intone.data import Boundary
from intone.events import Break, Event, Text
from intone.settings import Settings
from intone_plugins.readers.markdown import syntax
from intone_plugins.readers.markdown.inline import Inline
from intone_plugins.readers.markdown.literal import (
    Fence,
    closer_of,
    is_indented_code,
    opens_silence,
)
from intone_plugins.readers.markdown.outline import NO_LEVEL, Outline
from intone_plugins.readers.scanning import LineEnds, compiled
from intone_plugins.readers.vocabulary import listed

logger = logging.getLogger("intone")

_HEAD = 1000  # of a line, at most, decide what it is
_SAMPLE = 160  # of an indented line tell code from prose
_LONGEST_TITLE = 100
_LONGEST_CLOSER = 15


class MarkdownReader:
    """Never looks past the current block, so pieces of any size give the same result."""

    def __init__(self, settings: Settings) -> None:
        self._inline = Inline(settings)
        self._speaks_code = settings.code_blocks == "keep"
        self._line_ends = LineEnds()
        self._outline = Outline()
        self._out: list[Event] = []  # of the blocks that have ended
        self._text = ""  # not yet read
        self._base = 0  # its offset
        self._line: str | None = None  # what the rest of the line is: text, code or silent
        self._line_tail = ""
        self._block: str | None = None  # whose text is being read: a key of `_BREAKS`
        self._title: str | None = None  # the block's source, while its events wait to be a heading
        self._level = NO_LEVEL
        self._previous = ""  # the kind of the last block
        self._quotes = 0
        self._margin: int | None = None
        self._in_list = self._in_table = False
        self._led_by_bold = self._ended_in_bold = False  # the block's first line; the last line
        self._item_indent = 0
        self._numbers: dict[int, int] = {}  # the last of a list, by its indentation
        self._fence: Fence | None = None
        self._guessed_fence_end = False
        self._closer = ""  # of the comment or element that is being left out
        self._has_hidden_text = self._has_noticed = False

    def feed(self, piece: str) -> list[Event]:
        self._read(self._text + self._line_ends.mended(piece, final=False), final=False)
        if self._inline.unread:
            self._inline.read()
        return self._take()

    def flush(self, final: bool) -> list[Event]:
        self._read(self._text + self._line_ends.mended("", final=True), final=True)
        if final:
            self._end_block()
            self._notice_what_is_open()
        elif self._block:
            self._inline.flush()
            self._take_block()
        return self._take()

    def _take(self) -> list[Event]:
        events, self._out = self._out, []
        return events + self._inline.take() if self._title is None else events

    def _notice_what_is_open(self) -> None:
        if self._closer and (self._has_hidden_text or self._text.strip()):
            self._notice("a comment" if self._closer == "-->" else self._closer.replace("/", ""))
        elif self._inline.is_silenced:
            self._notice("a model's thinking")
        elif self._fence:
            self._leave_fence(self._fence)

    def _notice(self, block: str) -> None:
        if not self._has_noticed:
            self._has_noticed = True
            logger.warning("%s was never closed, so the text in it was not spoken", block)

    def _read(self, text: str, final: bool) -> None:
        at = syntax.after_front_matter(text, final) if self._base == 0 and text[:1] == "-" else 0
        while at is not None and at < len(text):
            if self._closer:
                at = self._hidden_text(text, at)
                if self._closer:
                    break
            elif self._line is not None:
                at = self._rest_of_line(text, at)
            elif text[at] == "\n" and not self._fence:
                self._end_block()
                self._in_table = False
                at += 1
            else:
                end = text.find("\n", at, at + _HEAD)
                head = text[at : end if end >= 0 else at + _HEAD]
                if end >= 0 and not self._fence and syntax.LONE_LABEL.fullmatch(head):
                    if text.find("\n", end + 1) < 0 and len(text) < at + _HEAD and not final:
                        break
                    if definition := syntax.WRAPPED_DEFINITION.match(text, at, at + _HEAD):
                        head = definition[0].replace("\n", " ")
                whole = end >= 0 or final or len(head) == _HEAD
                if (used := self._start_line(head, self._base + at, whole)) is None:
                    break
                at += used
        self._text = text[at:]
        self._base += at or 0

    def _hidden_text(self, text: str, at: int) -> int:
        if found := compiled(f"(?i){self._closer}").search(text, at):
            self._closer, self._has_hidden_text = "", False
            return found.end()
        end = max(at, len(text) - _LONGEST_CLOSER)
        self._has_hidden_text |= bool(text[at:end].strip())
        return end

    def _rest_of_line(self, text: str, at: int) -> int:
        if self._block in ("paragraph", "item") and not self._led_by_bold:
            found = syntax.NOTABLE_LINE_END.search(text, at)
            end = found.start() if found else -1
            if text[at] == "\n" or text.startswith("\r\n", at):  # the tail decides, not the regex
                end = text.index("\n", at)
        else:
            end = text.find("\n", at)
        part = text[at:end] if end >= 0 else text[at:]
        tail = self._line_tail = (self._line_tail + part[-6:])[-6:]
        if self._line == "text":
            part = part.replace("\n", " ").replace("\r", " ")
            if end >= 0:
                part += "\n" if tail.removesuffix("\r").endswith(("  ", "\\")) else " "
            self._add_text(part)
        elif self._line == "code":
            self._out.append(Text(part, self._base + at))
            if end >= 0:
                self._out.append(Break("item"))
        if end < 0:
            return len(text)
        if self._block == "heading":
            self._end_block()
        self._line, self._line_tail = None, ""
        self._ended_in_bold = tail.rstrip().endswith(("**", "**:"))
        return end + 1

    def _add_text(self, part: str) -> None:
        self._inline.unread += part
        if self._title is not None and self._block != "heading":
            title = self._title + part
            is_prose = len(title) > _LONGEST_TITLE or syntax.NO_TITLE.search(title)
            self._title = None if is_prose else title

    def _start_line(self, head: str, offset: int, whole: bool) -> int | None:
        """How many characters at the line's start are markers, or None if it is too soon to say."""
        if self._fence:
            return self._fenced_line(self._fence, head, offset) if whole else None
        if head[:1].isalpha() and not (self._block or self._in_table):  # as most paragraphs start
            self._in_list, self._quotes, self._margin = False, 0, self._margin or 0
            return self._start_block("text", head, 0, 0, offset)
        containers = syntax.CONTAINERS.match(head)
        assert containers is not None
        start, is_item = containers.end(), containers["item"] is not None
        may_be_title = self._previous == "definition" and head[:1].isspace()
        if not whole and (may_be_title or syntax.UNDECIDED.fullmatch(head, start)):
            return None
        quotes, indent = head.count(">", 0, start), syntax.indentation(head) if start else 0
        leaf = syntax.LEAF.match(head, start)
        kind, marked = (leaf.lastgroup or "", leaf.end()) if leaf else ("text", start)
        flows = self._block in ("paragraph", "item")

        if kind in ("blank", "layout") and not is_item:
            self._end_block()
            self._line, self._in_table = "silent", False
            return start
        if flows and self._inline.is_in_display():
            return self._go_on(start if quotes and not is_item else 0)
        if self._margin is None:  # a text that is indented as a whole is not code
            self._margin = indent
        if kind == "hidden":
            is_contained = is_item or quotes > 0 or (self._in_list and indent > 0)
            hides = (
                False if is_contained else opens_silence(head[start:marked], head[marked:], whole)
            )
            if hides is None:
                return None
            kind = kind if hides else "text"
        if kind == "definition" and (flows or self._in_table) and not head[start + 1].isdigit():
            kind = "text"  # as in CommonMark, but for a list of sources
        if may_be_title and syntax.LONE_TITLE.fullmatch(head):
            kind = "definition"
        elif indent >= self._code_indent(is_item) and not flows and kind != "fence":
            if not whole and len(head) < start + _SAMPLE:
                return None
            line = head[: start + _SAMPLE].strip()
            if is_indented_code(line, follows_code=self._previous == "code"):
                self._begin("code")
                self._line = "code" if self._speaks_code else "silent"
                return 0
        if head[start : start + 1] in "-*_•·" and syntax.RULE.fullmatch(head):
            underlines = self._block == "paragraph" and head.lstrip("> \t").startswith("---")
            kind, is_item = "underline" if underlines else "rule", False
        elif containers["number"]:
            word = syntax.FIRST_WORD.match(head, start)
            assert word is not None
            if word.end() == len(head) and not whole:
                return None
            if not self._counts_items(int(containers["number"]), word[0], indent):
                kind, start = "text", containers.start("number")
                is_item = self._block != "paragraph"  # on the\n3. Mai

        if kind == "text" and flows and self._led_by_bold and not is_item:
            flows = self._goes_on_after_bold(head[start:])
        if kind in ("text", "underline") and flows and not is_item and quotes <= self._quotes:
            if kind == "text":
                return self._go_on(start)
            self._block, self._level = "heading", 1 if "=" in head else 2
            self._end_block()
            self._line = "silent"
            return start
        is_nested = indent >= self._margin + 2 or (quotes > 0 and head.endswith("   ", 0, start))
        self._in_list = is_item or (self._in_list and is_nested)
        if is_item:
            self._item_indent = len(head[: containers.end()].expandtabs(4))
        self._quotes = quotes
        return self._start_block(kind, head, start, marked, offset)

    def _go_on(self, start: int) -> int:
        self._line = "text"
        self._add_text(" " * start)  # spaces in place of the markers keep the offsets true
        return start

    def _counts_items(self, number: int, word: str, indent: int) -> bool:
        """Whether a number only starts or continues a list. Any other is spoken."""
        if number > 1 and not {number, number - 1} & set(self._numbers.values()):
            return False
        self._numbers[indent] = number
        return word.lower() not in listed("after_ordinal")

    def _goes_on_after_bold(self, line: str) -> bool:
        """Chat models set titles, and lines of `**Label:** value`, with no empty line between."""
        self._led_by_bold = False
        is_title = self._ended_in_bold and not line[:1].islower()
        if is_title or line.startswith("**"):
            self._block = "heading" if is_title and self._block == "paragraph" else "item"
            self._level = NO_LEVEL
            self._end_block()
        return self._block is not None

    def _code_indent(self, is_item: bool) -> int:
        """Chat models indent nested lists as they please, so those are never code."""
        if self._in_list:
            return _HEAD if is_item else self._item_indent + 4
        return (self._margin or 0) + 4

    def _start_block(self, kind: str, head: str, start: int, marked: int, offset: int) -> int:
        """The marker of the block itself, if it has one, is `head[start:marked]`."""
        self._line = "silent"
        marker = head[start:marked]
        if kind == "delimiters":
            if self._block:
                self._block = "row"
            self._end_block(header=True)
            self._in_table = True
        elif kind in ("rule", "definition", "blank", "layout"):
            self._begin(kind)
            if kind == "rule":
                self._out.append(Break("scene"))
        elif kind == "fence":
            self._begin("code")
            margin = min(start, self._item_indent) if self._in_list else 0
            is_bare = not head[marked:].strip()
            self._fence = Fence(
                marker, start, margin, self._quotes, is_bare, self._guessed_fence_end
            )
        elif kind == "hidden":
            self._begin(kind)
            self._line, self._closer = None, closer_of(marker)
            return start + 2 if marker == "<!--" else marked
        else:
            if kind in ("text", "underline"):
                marked = start
                kind = "row" if self._in_table and "-" not in head[:start] else "text"
            if kind not in ("heading", "row", "label"):
                kind = "item" if self._in_list or kind == "footnote" else "paragraph"
            self._begin(kind)
            self._block, self._line = kind, "text"
            self._led_by_bold = head.startswith("**", marked)
            self._inline.begin(offset + marked, row=kind == "row")
            if kind == "paragraph":
                self._title = ""
            elif kind == "heading" and len(head) < _HEAD:
                self._title, self._level = "", marker.count("#")
                if hashes := syntax.CLOSING_HASHES.search(head, marked):
                    self._add_text(head[marked : hashes.start()])
                    self._end_block()
                    self._line = "silent"
        return marked

    def _fenced_line(self, fence: Fence, head: str, offset: int) -> int | None:
        prefix = syntax.QUOTES.match(head)
        start = prefix.end() if prefix and fence.quotes else len(head) - len(head.lstrip())
        verdict = fence.judge(head, start)
        self._line = "code" if self._speaks_code else "silent"
        if verdict == "code":
            return start
        self._fence, self._guessed_fence_end = None, verdict != "closer"
        if verdict == "outside":
            self._leave_fence(fence)
            self._line = None
            return self._start_line(head, offset, whole=True)
        if verdict == "closer":
            rest = head[start:].lstrip(fence.marker[0] + " \t\r")
            self._line = None if rest else "silent"
            return len(head) - len(rest)
        if self._speaks_code:
            self._out += (
                Text(head[start:].rstrip(f" \t\r{fence.marker}"), offset + start),
                Break("item"),
            )
        self._line = "silent"
        return start

    def _leave_fence(self, fence: Fence) -> None:
        if fence.has_code and not self._speaks_code:
            self._notice("a code block")
        elif not fence.has_code and fence.marker[0] == "~":
            self._out.append(Break("scene"))

    def _begin(self, kind: str) -> None:
        self._end_block()
        if kind != self._previous and self._previous in ("item", "row", "code"):
            self._out.append(Break("item" if self._in_list else "paragraph"))
        self._previous = kind
        self._in_table &= kind == "row"

    def _end_block(self, header: bool = False) -> None:
        if self._block:
            self._inline.end(header)
            self._take_block()
            self._out.append(Break(_BREAKS[self._block]))
            self._block = None

    def _take_block(self) -> None:
        events = self._inline.take()
        if self._block == "heading" and self._title is not None:
            title = "".join(event.text for event in events if isinstance(event, Text))
            self._out.append(self._outline.before(" ".join(title.split()), self._level))
        self._out += events
        self._title = None


_BREAKS: dict[str, Boundary] = {
    "paragraph": "paragraph",
    "heading": "heading",
    "item": "item",
    "row": "item",
    "label": "item",
}
