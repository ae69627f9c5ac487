"""Tells from the start of each line which block it belongs to."""

from intone.data import Boundary
from intone.events import Break, Event, Text
from intone.settings import Settings
from intone_plugins.readers.markdown import syntax
from intone_plugins.readers.markdown.inline import Inline

_HEAD = 1000  # of a line, at most, decide what it is


class MarkdownReader:
    """Never looks past the current block, so pieces of any size give the same result."""

    def __init__(self, settings: Settings) -> None:
        self._inline = Inline(settings.urls or "host", settings.emoji != "keep")
        self._speaks_code = settings.code_blocks == "keep"
        self._text = ""  # not yet read
        self._base = 0  # its offset
        self._line: str | None = None  # what the rest of the line is: text, code or silent
        self._line_tail = ""
        self._block: str | None = None  # whose text is being read: paragraph, item, heading, row
        self._previous = ""  # the kind of the last block
        self._quotes = 0
        self._margin: int | None = None
        self._in_list = self._in_table = self._hidden = False
        self._led_by_bold = self._ended_in_bold = False  # the block's first line; the last line
        self._item_indent = 0
        self._next_number = 1
        self._fence = ""
        self._fence_indent = 0

    def feed(self, piece: str) -> list[Event]:
        self._read(self._text + piece, final=False)
        return self._inline.take()

    def flush(self, final: bool) -> list[Event]:
        self._read(self._text, final=True)
        if self._block and final:
            self._end_block()
        elif self._block:
            self._inline.flush()
        return self._inline.take()

    def _read(self, text: str, final: bool) -> None:
        held = ""
        if "\r" in text:
            if text[-1] == "\r" and not final:
                text, held = text[:-1], "\r"
            text = syntax.LONE_RETURN.sub("\n", text)
        at = syntax.after_front_matter(text, final) if self._base == 0 and text[:1] == "-" else 0
        while at is not None and at < len(text):
            if self._line is not None:
                at = self._rest_of_line(text, at)
                continue
            if text[at] == "\n" and not (self._fence or self._hidden):
                self._end_block()
                self._in_table = False
                at += 1
                continue
            end = text.find("\n", at, at + _HEAD)
            head = text[at : end if end >= 0 else at + _HEAD]
            if end >= 0 and not self._fence and syntax.LONE_LABEL.fullmatch(head):
                if text.find("\n", end + 1) < 0 and len(text) < at + _HEAD and not final:
                    break
                if definition := syntax.WRAPPED_DEFINITION.match(text, at, at + _HEAD):
                    head = definition[0].replace("\n", " ")
            used = self._start_line(head, self._base + at, end >= 0 or final or len(head) == _HEAD)
            if used is None:
                break
            at += used
        self._text = text[at:] + held
        self._base += at or 0

    def _rest_of_line(self, text: str, at: int) -> int:
        flows = self._block in ("paragraph", "item")
        if flows and not self._led_by_bold:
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
            if end < 0 or (flows and not syntax.SURELY_NEW_BLOCK.match(text, end + 1)):
                self._inline.scan(part)
            else:
                self._end_block(part)
        elif self._line == "code":
            self._inline.add(Text(part, self._base + at))
            if end >= 0:
                self._inline.add(Break("item"))
        if end < 0:
            return len(text)
        self._line, self._line_tail = None, ""
        self._ended_in_bold = tail.rstrip().endswith(("**", "**:"))
        return end + 1

    def _start_line(self, head: str, offset: int, whole: bool) -> int | None:
        """How many characters at the line's start are markers, or None if it is too soon to say."""
        if self._fence or self._hidden:
            return self._literal_line(head, offset) if whole else None
        if head[:1].isalpha() and not (self._block or self._in_table):  # as most paragraphs start
            self._in_list, self._quotes, self._margin = False, 0, self._margin or 0
            return self._start_block("text", head, 0, 0, offset)
        containers = syntax.CONTAINERS.match(head)
        assert containers is not None
        start = containers.end()
        may_be_title = self._previous == "definition" and head[:1].isspace()
        if not whole and (may_be_title or syntax.UNDECIDED.fullmatch(head, start)):
            return None
        quotes, indent = head.count(">", 0, start), syntax.indentation(head) if start else 0
        leaf = syntax.LEAF.match(head, start)
        kind = leaf.lastgroup if leaf else "text"
        is_item, number = containers["item"] is not None, containers["number"]
        flows = self._block is not None

        if kind == "blank" and not is_item:
            self._end_block()
            self._line, self._in_table = "silent", False
            return start
        if self._margin is None:  # a text that is indented as a whole is not code
            self._margin = indent
        if may_be_title and syntax.LONE_TITLE.fullmatch(head):
            kind = "definition"
        elif indent >= self._code_indent(is_item) and not flows:
            self._begin("code")
            self._line = "code" if self._speaks_code else "silent"
            return 0
        elif head[start : start + 1] in "-*_" and (rule := syntax.RULE.fullmatch(head)):
            underlines = self._block == "paragraph" and head.lstrip("> \t").startswith("---")
            kind, is_item = "underline" if underlines and rule else "rule", False
        elif number and self._block == "paragraph" and int(number) not in (1, self._next_number):
            kind, is_item, start = "text", False, containers.start("number")  # on the\n3. Mai
        if is_item and number:
            self._next_number = int(number) + 1

        if kind == "text" and flows and self._led_by_bold and not is_item:
            flows = self._goes_on_after_bold(head[start:])
        if kind in ("text", "underline") and flows and not is_item and quotes <= self._quotes:
            if kind == "text":
                self._line = "text"
                if start:  # spaces in place of the markers keep the offsets true
                    self._inline.scan(" " * start)
                return start
            self._block = "heading"
            self._end_block()
            self._line = "silent"
            return start
        self._in_list = is_item or (self._in_list and indent >= self._margin + 2)
        if is_item:
            self._item_indent = len(head[:start].expandtabs(4))
        self._quotes = quotes
        return self._start_block(kind or "text", head, start, leaf.end() if leaf else start, offset)

    def _goes_on_after_bold(self, line: str) -> bool:
        """Chat models set titles, and lines of `**Label:** value`, with no empty line between."""
        self._led_by_bold = False
        is_title = self._ended_in_bold and not line[:1].islower()
        if is_title or line.startswith("**"):
            self._block = "heading" if is_title and self._block == "paragraph" else "item"
            self._end_block()
        return self._block is not None

    def _code_indent(self, is_item: bool) -> int:
        """Chat models indent nested lists as they please, so those are never code."""
        if self._in_list:
            return _HEAD if is_item else self._item_indent + 4
        return (self._margin or 0) + 4

    def _start_block(
        self, kind: str, head: str, start: int, marked: int, offset: int
    ) -> int | None:
        """The marker of the block itself, if it has one, is `head[start:marked]`."""
        self._line = "silent"
        if kind == "delimiters":
            if self._block:
                self._block = "row"
            self._end_block(header=True)
            self._in_table = True
        elif kind in ("rule", "definition", "blank"):
            self._begin(kind)
            if kind == "rule":
                self._inline.add(Break("scene"))
            return marked
        elif kind == "fence":
            self._begin("code")
            self._fence, self._fence_indent = head[start:marked], start
        elif kind == "hidden":
            self._begin(kind)
            self._hidden = True
            return self._literal_line(head, offset)
        else:
            if kind in ("text", "underline"):
                marked = start
                kind = "row" if self._in_table and "-" not in head[:start] else "text"
            if kind not in ("heading", "row"):
                kind = "item" if self._in_list or kind == "footnote" else "paragraph"
            self._begin(kind)
            self._block, self._line = kind, "text"
            self._led_by_bold = head.startswith("**", marked)
            self._inline.begin(offset + marked, row=kind == "row")
            is_whole_heading = kind == "heading" and len(head) < _HEAD
            if is_whole_heading and (hashes := syntax.CLOSING_HASHES.search(head, marked)):
                self._end_block(head[marked : hashes.start()])
                self._line = "silent"
            return marked
        return start

    def _literal_line(self, head: str, offset: int) -> int | None:
        """A line of a fenced block, or of a comment, script or style sheet."""
        if self._hidden:
            closing = syntax.HIDDEN_END.search(head)
            self._hidden, self._line = not closing, None if closing else "silent"
            return closing.end() if closing else 0
        prefix = syntax.QUOTES.match(head)
        start = prefix.end() if prefix and self._quotes else len(head) - len(head.lstrip())
        if head.count(">", 0, start) < self._quotes:  # it ends with the quotation that it is in
            self._fence = ""
            return self._start_line(head, offset, whole=True)
        line = head[start:].rstrip()
        closes = line.startswith(self._fence) and not line.strip(self._fence[0])
        if closes and start < self._fence_indent + 4:
            self._fence = ""
        self._line = "code" if self._fence and self._speaks_code else "silent"
        return start

    def _begin(self, kind: str) -> None:
        self._end_block()
        if kind != self._previous and self._previous in ("item", "row", "code"):
            self._inline.add(Break("item" if self._in_list else "paragraph"))
        self._previous = kind
        self._in_table &= kind == "row"

    def _end_block(self, piece: str = "", header: bool = False) -> None:
        if self._block:
            self._inline.end(piece, header)
            self._inline.add(Break(_BREAKS[self._block]))
            self._block = None


_BREAKS: dict[str, Boundary] = {
    "paragraph": "paragraph",
    "heading": "heading",
    "item": "item",
    "row": "item",
}
