"""Leaves out what Project Gutenberg puts around a book."""

from intone.settings import Settings
from intone_plugins.readers.headings import after_label, numeral
from intone_plugins.readers.printed.pages import Pages
from intone_plugins.readers.scanning import compiled
from intone_plugins.readers.vocabulary import listed

_LONGEST_CONTENTS = 12_000

_MARKER = r"\*\*\* ?(?i:{} OF TH(?:E|IS) PROJECT GUTENBERG)"
START, END = _MARKER.format("START"), _MARKER.format("END")
HEADER = rf"{START}|(?i:(?:The )?Project Gutenberg(?:['’]s| E-?(?:Book|text)))"
_REST_OF_MARKER = r"(?:[^*\n]|\n(?![\r\n]))*+\**"
CREDIT = r"(?i)Produced (?:by|from)|E-?text prepared by|This e-?(?:book|text) was pr"
CLOSING_LINE = r"(?i)End of (?:the |this )?Project Gutenberg"
_LICENCE = r"Updated editions|file should be named|FULL LICENSE|Gutenberg(?:™|-tm| License)"
_LICENCE_END = rf"about\s+new\s+e[Bb]ooks\.|(?=\n{START})"
_EMPTY_LINE = r"\n\r?\n"
_WIDE_GAP = r"\n(?:\r?\n){3}"


class Gutenberg(Pages):
    """Nothing is left out without one of its `*** START OF` or `*** END OF` lines."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._keeps_additions = settings.front_matter == "keep"
        self._in_book = False
        self.left_out: dict[str, None] = {}  # in order, each once

    def _after_addition(self, start: int, opening: str) -> int | None:
        """Where the text goes on, if the line that starts with `opening` starts an addition."""
        if self._keeps_additions:
            return None
        if "gutenberg" in opening.lower():
            if compiled(HEADER).match(opening):
                return self._header(start)
            if compiled(END).match(opening):
                return self._licence(start)
            if self._in_book and compiled(CLOSING_LINE).match(opening):
                return self._omit("licence", start, self._up_to(_EMPTY_LINE, start)[0])
        elif self._in_book and opening.lower().removeprefix("table of ") in listed("contents"):
            first = self._after_gap(self._up_to(r"\n", start)[0])
            end, is_closed = self._up_to(_WIDE_GAP, first, _LONGEST_CONTENTS)
            if is_closed and _is_contents(self._text[first:end]):
                return self._omit("table of contents", start, end)
        return None

    def _header(self, start: int) -> int | None:
        marker, is_found = self._up_to(START, start)
        if not is_found:
            return None
        end = self._match(_REST_OF_MARKER, marker + 3).end()
        first = self._after_gap(end)
        first_end, is_short = self._up_to(_EMPTY_LINE, first, 500)
        is_credit = is_short and compiled(CREDIT).match(self._text, first, first_end)
        self._in_book = True
        return self._omit("header", start, first_end if is_credit else end)

    def _licence(self, start: int) -> int:
        end = self._match(_REST_OF_MARKER, start + 3).end()
        follows = self._up_to(_LICENCE, end, 1000)[1]
        self._in_book = False
        self._omit("licence", start, end)
        return self._silence(_LICENCE_END, end) if follows else end

    def _omit(self, part: str, start: int, end: int) -> int:
        self.left_out[part] = None
        return self._replace(start, end)


def _is_contents(text: str) -> bool:
    """Whether most of these lines, and the last, name a chapter or give its page."""
    entries = [
        bool(numeral(line) or after_label(line) is not None or compiled(r"[ .] \d+$").search(line))
        for line in filter(None, map(str.strip, text.splitlines()))
    ]
    return sum(entries) > 0.7 * len(entries) and entries[-1]
