"""Tells from the start of each line which block it belongs to."""

import re

from intone.data import Boundary
from intone.events import Break, Event, Text
from intone.settings import Settings
from intone_plugins.readers.markdown.inline import Inline
from intone_plugins.readers.scanning import REACH

_HEAD = 1000  # of a line, at most, decide what it is

_LONE_RETURN = re.compile(r"\r(?!\n)")
# In a paragraph, a line that starts with a letter goes on with it, so such lines pass in bulk.
_NOTABLE_LINE_END = re.compile(r"\n(?:(?![^\W\d_])|(?<=[ \\]\n)|(?<=[ \\]\r\n))")
_SURELY_NEW_BLOCK = re.compile(r"\r?\n|[-*] [^\W_]")  # which saves a second scan at the end
_CONTAINERS = re.compile(
    r"""(?: [ \t]*+ (?: > (?![\d=])
                      | (?P<item> [-*+•] (?=\s|$) | (?P<number>[0-9]{1,3}) [.)] (?=[ \t]+\S) )
                        (?: [ \t]+ \[[ xX]\] (?=\s) )?
    ))* \s*""",
    re.VERBOSE,
)
_TITLE = r"""(?:"[^"]*"|'[^']*'|\([^()]*\))"""
_LEAF = re.compile(
    rf"""(?P<blank> $ )
       | (?P<heading> \#{{1,6}} (?:\s+|$) )
       | (?P<fence> `{{3,}}+ (?!.*`) | ~{{3,}} )
       | (?P<underline> =+ \s* $ )
       | (?P<delimiters> (?=.*\|) [\s|:]*+ - [-\s|:]* $ )
       | (?P<row> \| )
       | (?P<footnote> \[\^[^\]]+\]: )
       | (?P<definition> \[[^\]]+\]: \s* (?=\S*(?:[/\#<]|[.:]\w)) (?:<[^>]*>|\S+)
                         (?:\s+{_TITLE})? \s* $ )
       | (?P<hidden> <!-- (?!.*-->) | <(?:script|style)[\s>] )""",
    re.VERBOSE,
)
# What follows the containers of a line that may yet become any of those.
_UNDECIDED = re.compile(
    r"[-*_=+•|:\s]*|[0-9]{1,3}[.)]?\s*|#+(?:\s.*)?|``?|~~?|(?:```|~~~|<!--).*|<!?-?"
    r"|<s[a-z]{0,5}|<(?:script|style)[\s>].*|\[[^\]]*(?:\](?::\s*(?:<.*|\S*\s*(?:[\"'(].*)?))?)?"
)
_RULE = re.compile(r"[\s>]*+([-*_])(?:\s*+\1){2,}+\s*")
_QUOTES = re.compile(r"[\s>]*")
_LONE_TITLE = re.compile(rf"\s+{_TITLE}\s*")
_CLOSING_HASHES = re.compile(r"(?<!\S)#++\s*+$")
_HIDDEN_END = re.compile(r"-->|</(?:script|style)>")
_YAML_LINE = r"(?:[a-z_][\w-]*:|[ \t]|- )[^\n]*+\n"
_FRONT_MATTER = re.compile(rf"---[ \r]*\n(?=[a-z_][\w-]*:)(?:{_YAML_LINE})++(---[ \r]*\n)?")
_FRONT_MATTER_START = re.compile(r"--?|---[ \r]*(?:\n(?:[a-z_][^\n]*)?)?")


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
            text = _LONE_RETURN.sub("\n", text)
        at = _after_front_matter(text, final) if self._base == 0 and text[:1] == "-" else 0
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
            used = self._start_line(head, self._base + at, end >= 0 or final or len(head) == _HEAD)
            if used is None:
                break
            at += used
        self._text = text[at:] + held
        self._base += at or 0

    def _rest_of_line(self, text: str, at: int) -> int:
        flows = self._block in ("paragraph", "item")
        if flows:
            found = _NOTABLE_LINE_END.search(text, at)
            end = found.start() if found else -1
            if text[at] == "\n" or text.startswith("\r\n", at):  # the tail decides, not the regex
                end = text.index("\n", at)
        else:
            end = text.find("\n", at)
        part = text[at:end] if end >= 0 else text[at:]
        tail = self._line_tail = (self._line_tail + part[-3:])[-3:]
        if self._line == "text":
            part = part.replace("\n", " ").replace("\r", " ")
            if end >= 0:
                part += "\n" if tail.removesuffix("\r").endswith(("  ", "\\")) else " "
            if end < 0 or (flows and not _SURELY_NEW_BLOCK.match(text, end + 1)):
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
        return end + 1

    def _start_line(self, head: str, offset: int, whole: bool) -> int | None:
        """How many characters at the line's start are markers, or None if it is too soon to say."""
        if self._fence or self._hidden:
            return self._literal_line(head, offset) if whole else None
        if head[:1].isalpha() and not (self._block or self._in_table):  # as most paragraphs start
            self._in_list, self._quotes, self._margin = False, 0, self._margin or 0
            return self._start_block("text", head, 0, 0, offset)
        containers = _CONTAINERS.match(head)
        assert containers is not None
        start = containers.end()
        may_be_title = self._previous == "definition" and head[:1].isspace()
        if not whole and (may_be_title or _UNDECIDED.fullmatch(head, start)):
            return None
        quotes, indent = head.count(">", 0, start), _indent(head) if start else 0
        leaf = _LEAF.match(head, start)
        kind = leaf.lastgroup if leaf else "text"
        is_item, number = containers["item"] is not None, containers["number"]
        flows = self._block is not None

        if kind == "blank" and not is_item:
            self._end_block()
            self._line, self._in_table = "silent", False
            return start
        if self._margin is None:  # a text that is indented as a whole is not code
            self._margin = indent
        if may_be_title and _LONE_TITLE.fullmatch(head):
            kind = "definition"
        elif indent >= self._margin + 4 and not (flows or self._in_list):
            self._begin("code")
            self._line = "code" if self._speaks_code else "silent"
            return 0
        elif head[start : start + 1] in "-*_" and (rule := _RULE.fullmatch(head)):
            underlines = self._block == "paragraph" and head.lstrip("> \t").startswith("---")
            kind, is_item = "underline" if underlines and rule else "rule", False
        elif number and self._block == "paragraph" and int(number) not in (1, self._next_number):
            kind, is_item, start = "text", False, containers.start("number")  # on the\n3. Mai
        if is_item and number:
            self._next_number = int(number) + 1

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
        self._quotes = quotes
        return self._start_block(kind or "text", head, start, leaf.end() if leaf else start, offset)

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
            self._inline.begin(offset + marked, row=kind == "row")
            is_whole_heading = kind == "heading" and len(head) < _HEAD
            if is_whole_heading and (hashes := _CLOSING_HASHES.search(head, marked)):
                self._end_block(head[marked : hashes.start()])
                self._line = "silent"
            return marked
        return start

    def _literal_line(self, head: str, offset: int) -> int | None:
        """A line of a fenced block, or of a comment, script or style sheet."""
        if self._hidden:
            closing = _HIDDEN_END.search(head)
            self._hidden, self._line = not closing, None if closing else "silent"
            return closing.end() if closing else 0
        prefix = _QUOTES.match(head)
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


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _after_front_matter(text: str, final: bool) -> int | None:
    """Where the text starts after a YAML header, or None if it is too soon to say."""
    found = _FRONT_MATTER.match(text, 0, REACH)
    if found and found[1]:
        return found.end()
    if final or len(text) >= REACH:
        return 0
    may_follow = "\n" not in text[found.end() :] if found else _FRONT_MATTER_START.fullmatch(text)
    return None if may_follow else 0
