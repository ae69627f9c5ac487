"""Looks at the lines of a plain text that may be more than prose."""

from functools import cache

from intone.events import Break, Chapter, Text
from intone.settings import Settings
from intone_plugins.readers.asides import SUPERSCRIPTS
from intone_plugins.readers.headings import (
    LONGEST_HEADING,
    after_label,
    is_labelled,
    is_title,
    numeral,
)
from intone_plugins.readers.printed import verse
from intone_plugins.readers.printed.gutenberg import Gutenberg
from intone_plugins.readers.printed.pages import HYPHENS
from intone_plugins.readers.scanning import NotYet, compiled
from intone_plugins.readers.vocabulary import listed

# The chain holds text that has no punctuation anyway, so waiting for these delays no sentence.
_UNPUNCTUATED = r"(?:\d+(?:\.[ºª]? ?)?)?[^.,;:!?…\n]*"
_TITLE = r"[\w \t\r'’“”\"&-]*"
_UP_TO_STOP = r"(?:[^.!?…\n]|[.!?…][\"”’»«_.!?]*+(?! +\S))*+"
_FIRST_WORDS = r"[-–—]? ?[^\W\d_]*+(?: [^\W\d_]*+)?"
_INDENT = r"[ \t\f\ufeff]*+"
_LINE = r"[^\n]*"
_MARKS = "\n_[†‡" + SUPERSCRIPTS
_LINE_OF_PROSE = 55
_STANZA = 6  # lines, at most, decide whether it is one


@cache
def _notable_start() -> str:
    """A pattern for how every line starts that `Layout._line_starts` acts on, but for titles."""
    names = ("divisions", "sections", "contents", "page")
    words = sorted({word for name in names for word in listed(name)} | {"project", "end of"})
    capitalized = "|".join(word.capitalize() for word in words)
    divisions = "|".join(sorted(listed("divisions")))
    return (
        r"(?![a-z])(?:[\d*\[]|[-–—] ?[\dIVX]|[IVXLC] *[-–—.\r\n]"
        r"|[A-ZÀ-ÞΆ-Ω](?:[΄ʹʹ]|[ '’]?[A-ZÀ-ÞΆ-Ω])|[Α-Ω]['’]"
        rf"|(?:{capitalized})|[^\W\d_]++ (?:{capitalized}|{divisions}))"
    )


@cache
def _conditions() -> str:
    """Lets `re` pass over the hyphens and line ends of ordinary prose. Handlers look again."""
    without_stop = r"(?=[\r\n])(?:(?<=[\w,; \t]\n)|(?<=[\w,; \t]\r\n))"
    title = (
        r"(?:(?<=[\n \t]\n)|(?<=[\n \t]\r\n))"
        r"(?=[^.,;:!?…\n]*+(?:\Z|\n[ \t\r]*+(?:\n|\Z)))"
    )
    notable = rf"(?=\s|\ufeff|{_FIRST_WORDS}\Z|{_notable_start()})"
    page = r"(?=[a-zá-ώ]++\.? ?(?:\d|\Z))"  # in lower case, as `pág. 3`
    width = verse.WIDEST + 2
    wide = rf"[^\n.!?…]{{{width}}}"
    # Without a capital, the second line of a stanza has no stop, and a third follows.
    between_short_lines = (
        rf"(?<![^\n]{{{width}}}\n)(?<!\n\n)(?<!\n\r\n)"
        rf"(?![\r\n]|{wide}|[a-z][^\n.!?…]*+(?:[.!?…]\s|\n{wide}))"
    )
    no_plain_wrap = rf"(?!(?<=[^\n]{{{width}}}\n)[a-z]++,? [a-z])"  # the commonest of all
    return (
        rf"{no_plain_wrap}(?:(?<=\n)(?:(?![a-z])(?:{without_stop}|(?![\r\n])(?:{title}|{notable}))"
        rf"|{page}|{between_short_lines}(?P<short_line>))"
        rf"|(?<![{HYPHENS}\n])|(?<=[^\W\d_][{HYPHENS}])(?=[ \t\r]*+(?:[\n\f]|\Z)))"
    )


class Layout(Gutenberg):
    """Finds headings and verse, with a bounded look ahead."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._in_prose = self._trigger = self._triggers(_MARKS + HYPHENS, _conditions())
        self._resume = self._line_starts
        self._next_chapter = 1
        self._verse_end: int | None = None  # the offset of the end of its last line

    def _line_ends(self, index: int) -> int:
        line = self._before(index).rpartition("\n")[2].rstrip()
        if self._trigger is not self._in_prose:
            if not line or len(line) > LONGEST_HEADING:
                self._trigger = self._in_prose
            else:
                self._end_verse_line(index)
        elif self._opens_stanza(index):
            self._begin_verse(index)
        elif end := self._join_pages(index, line):
            return end
        return self._go_on(self._line_starts, index + 1)

    def _short_line_ends(self, index: int) -> int:
        if self._opens_stanza(index):
            self._begin_verse(index)
        return index + 1

    def _begin_verse(self, index: int) -> None:
        self._trigger = self._triggers(_MARKS)
        self._end_verse_line(index)

    def _end_verse_line(self, index: int) -> None:
        self._replace(index, index)
        self._put(Break("line"))
        self._verse_end = self._base + index

    def _opens_stanza(self, index: int) -> bool:
        *earlier, line = self._before(index).rsplit("\n", 3)
        if not (earlier and (line := line.rstrip())):
            return False
        above = earlier[-1].strip()
        is_second = len(earlier) > 1 and not earlier[-2].strip() and len(above) <= verse.WIDEST
        is_introduced = is_second and (verse.ends_in_stop(above) or is_title(above))
        if not (above[-1:] in ("", ":") or is_introduced) or not verse.may_be_verse(line):
            return False
        is_indented = line.startswith(("  ", "\t"))
        since = self._base + index - len(line) - (self._verse_end or -LONGEST_HEADING)
        follows_verse = since < 8  # by one empty line
        is_doubtful = verse.ends_in_stop(line) or is_title(line) or len(line.split()) < 3
        if is_doubtful and not (is_indented or follows_verse):
            return False
        lines = [line]
        while len(lines) < _STANZA and self._ahead(index) == "\n":
            found = self._match(_UP_TO_STOP, index + 1, verse.WIDEST + 2)
            following, index = found[0].rstrip(), found.end()
            if not following:
                break
            if not verse.may_be_verse(following) or index - found.start() > verse.WIDEST + 1:
                return False
            lines.append(following)
            if verse.ends_in_stop(following):
                break
        ends_with_line = self._ahead(index) in "\n"
        return len(lines) > 1 and verse.is_verse(lines, ends_with_line, follows_verse)

    def _line_starts(self, index: int) -> int:
        if index == len(self._text):
            raise NotYet  # even at a flush, after which the line may still come
        if self._text[index] == "\n":
            return index
        before = self._before(index)
        above = before.rstrip()
        empty_lines = before.count("\n", len(above)) - 1 if above else 2
        start = self._match(_INDENT, index, LONGEST_HEADING).end()
        gap = before[len(above) :] + self._text[index:start]
        if not (empty_lines or verse.ends_in_stop(above) or "\f" in gap):
            return index
        self._match(_FIRST_WORDS, start, LONGEST_HEADING)
        if not compiled(_notable_start()).match(self._text, start):
            return (empty_lines and self._title(start, above, empty_lines)) or index
        opening = self._match(_UNPUNCTUATED, start, LONGEST_HEADING)[0].strip()
        if not opening:
            return index
        if end := self._after_addition(start, opening):
            return end
        is_numbered = bool(above) and not above[-1].isdigit()  # a row of numbers counts no pages
        if (is_numbered or "\f" in gap) and (end := self._after_page_number(start, gap)):
            return self._replace(start, end)
        return self._heading(start, opening, above, empty_lines) or index

    def _line(self, start: int) -> tuple[str, int]:
        """Its text, which is empty if it is too long for a heading, and its end."""
        found = self._match(_LINE, start, LONGEST_HEADING)
        return found[0].strip() if len(found[0]) < LONGEST_HEADING else "", found.end()

    def _after_line_end(self, end: int) -> str:
        return self._ahead(self._match(r"\n?[ \t\r]*", end, LONGEST_HEADING).end())

    def _ends_paragraph(self, end: int) -> bool:
        return self._after_line_end(end) in ("\n", "")

    def _heading(self, start: int, opening: str, above: str, empty_lines: int) -> int | None:
        if after_label(opening) is not None:
            line, end = self._line(start)
            if not is_labelled(line) or (not empty_lines and is_labelled(above.split("\n")[-1])):
                return None
            if not self._ends_paragraph(end):
                below = self._match(_UNPUNCTUATED, end + 1, LONGEST_HEADING)[0].strip()
                if below[:1].islower() or after_label(below) is not None:
                    return None  # prose, or a table of contents
            return self._chapter(start, line, is_bare=not (after_label(line) or "").strip(" .:"))
        if not empty_lines or above.endswith(":"):
            return None
        if (number := numeral(opening)) and not number[1]:
            return self._numbered_heading(start, number[0], above)
        return self._title(start, above, empty_lines)

    def _numbered_heading(self, start: int, value: int, above: str) -> int | None:
        is_arabic = self._match(r"[-–— ]*\d?", start)[0][-1:].isdigit()
        is_due = value in (1, self._next_chapter)
        if is_arabic and not (is_due and not above[-1:].isdigit()):
            return None
        line, end = self._line(start)
        if (number := numeral(line)) is None or not self._ends_paragraph(end):
            return None
        if title := number[1]:
            if is_arabic or not is_due or not (is_title(title) or title[-1].isalpha()):
                return None
        else:
            following = self._ahead(self._after_gap(end))
            is_letter = len(line.strip(".")) == 1 and not is_due and line[0] in "LCX"
            if is_letter or not following or following.islower() or following.isdigit():
                return None
        end = self._chapter(start, line, is_bare=not title)
        self._next_chapter = value + 1
        return end

    def _title(self, start: int, above: str, empty_lines: int) -> int | None:
        """A line with capitals gets a heading's pauses. In a book it may begin a chapter."""
        found = self._match(_TITLE, start, LONGEST_HEADING)
        line, end = found[0].strip(), found.end()
        stands_out = (
            empty_lines > 1 or line.isupper() or (" " in line and verse.ends_in_stop(above))
        )
        if not (above and stands_out and len(line) > 3 and line[0].isupper() and is_title(line)):
            return None
        if self._ahead(end) != "\n" or self._after_line_end(end) != "\n":
            return None
        is_set_apart = self._in_book and empty_lines > 2
        if is_set_apart and len(self._match(_LINE, self._after_gap(end))[0]) > _LINE_OF_PROSE:
            return self._chapter(start, line, is_bare=False)
        self._replace(start, start)
        self._put(Break("section"))
        return self._say_heading(start, line)

    def _chapter(self, start: int, line: str, is_bare: bool) -> int:
        """A heading that is only a label or a number may have its title on the next line."""
        title, title_start = "", 0
        if is_bare:
            title_start = self._after_gap(start + len(line))
            found = self._match(r"[^.!?…\n]*", title_start, LONGEST_HEADING - 20)
            title = found[0].strip()
            is_line = self._ahead(found.end()) == "\n" and (title[:1].isupper() or is_title(title))
            is_line = is_line and title[-1] not in ",;:" and after_label(title) is None
            if not (is_line and self._ends_paragraph(found.end())):
                title = ""
        self._replace(start, start)
        self._put(Chapter(" ".join(f"{line} {title}".replace("_", "").split())))
        end = self._say_heading(start, line)
        return self._say_heading(title_start, title) if title else end

    def _say_heading(self, start: int, line: str) -> int:
        end = self._replace(start, start + len(line))
        spoken = compiled(r"(?<![^\W_])_|_(?![^\W_])|\[\d+\]$").sub("", line)
        self._put(Text(spoken, self._base + start, self._base + end, atomic=True))
        self._put(Break("heading"))
        return end

    _handlers = Gutenberg._handlers | {"\n": _line_ends, "short_line": _short_line_ends}
