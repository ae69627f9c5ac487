"""Joins what the end of a line or a page has parted, and leaves out page numbers."""

from typing import NamedTuple

from intone.settings import Settings
from intone_plugins.readers.printed.hyphens import joint
from intone_plugins.readers.printed.marks import Marks
from intone_plugins.readers.scanning import compiled
from intone_plugins.readers.vocabulary import any_of, last_word, listed

HYPHENS = "-\u2010\u00ad¬"

_FULL_LINE = 35  # a page does not end inside a sentence with a shorter one
_LONGEST_GAP = 200
_MAY_BE_NUMBER = (
    r"[-–—\[ ]{0,3}(?:[^\W\d_]{1,7}\.? ?)?"
    r"(?:\d{1,4}(?: ?(?:/|[^\W\d_]{1,3}) ?\d{0,4})?)?[-–—\] \t\r]*"
)


class PageNumber(NamedTuple):
    value: int
    end: int
    dashed: bool  # – 12 –
    named: bool  # Page 12


class Pages(Marks):
    """A number on a line of its own is spoken, unless something shows that it counts pages."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._next_page: int | None = None

    def _after_gap(self, index: int) -> int:
        return self._match(r"\s*", index, _LONGEST_GAP).end()

    def _page_number(self, start: int) -> PageNumber | None:
        """The line from `start`, if it has the form of one."""
        line = self._match(_MAY_BE_NUMBER, start, _LONGEST_GAP)
        if self._ahead(line.end()) not in ("\n", "\f", ""):
            return None
        found = compiled(
            rf"(?i)(?:(?P<dash>[-–—] ?)|(?P<name>{any_of('page')}\.? )|\[)?(?P<value>\d{{1,4}})"
            r"(?(dash) ?[-–—]|(?(name)(?: ?\D{1,3} ?\d+)?|\]?))"
        ).fullmatch(line[0].strip())
        if found is None:
            return None
        return PageNumber(int(found["value"]), line.end(), bool(found["dash"]), bool(found["name"]))

    def _after_page_number(self, start: int, gap: str) -> int | None:
        """Where the text goes on, if the line that follows `gap` and a full stop counts pages."""
        if (number := self._page_number(start)) is None:
            return None
        is_due = number.value == self._next_page
        is_plain = "\f" in gap or (gap.count("\n") > 1 and (number.dashed or is_due))
        if not is_plain and "\f" not in self._text[number.end : self._after_gap(number.end)]:
            return None
        self._next_page = number.value + 1
        return number.end

    def _after_page_turn(self, index: int, word: str) -> tuple[int, int | None] | None:
        """Where a sentence goes on whose page ends with `word`, and the next page's number."""
        start = self._after_gap(index)
        number = self._page_number(start)
        end = self._after_gap(number.end) if number else start
        following = self._ahead(end)
        goes_on = following.islower() or (word in listed("articles") and following != "")
        is_fed = "\f" in self._text[index:end]
        if number is None:
            return (end, self._next_page) if is_fed and goes_on else None
        gaps = self._text[index:start], self._text[number.end : end]
        is_alone = all(gap.count("\n") > 1 for gap in gaps)
        is_marked = number.dashed or number.named or number.value == self._next_page
        interrupts = goes_on and number.value < 1000 and word not in listed("before_value")
        if is_fed or (is_alone and (is_marked or interrupts)):
            return end, number.value + 1
        return None

    def _join_pages(self, index: int, line: str) -> int | None:
        """Go on with the next page, if `line` broke off at the end of one."""
        if not (line[-1:].isalpha() or line[-1:] in (",", ";")) or line[-1].isupper():
            return None
        word = last_word(line)
        if (
            len(line) < _FULL_LINE
            and word not in listed("articles")
            and word not in listed("links")
        ):
            return None
        if (turn := self._after_page_turn(index, word)) is None:
            return None
        end, self._next_page = turn
        return self._replace(index, end, " ")

    def _hyphen(self, index: int) -> int:
        left = compiled(r"[^\W\d_]+\Z").search(self._before(index)[-40:])
        line_end = self._match(r"[ \t\r]*", index + 1, _LONGEST_GAP).end() if left else 0
        if left is None or self._ahead(line_end) not in ("\n", "\f"):
            return index + 1
        turn = self._after_page_turn(line_end, "")
        start, next_page = turn or (self._after_gap(line_end), self._next_page)
        if turn is None and self._text.count("\n", line_end, start) > 1:
            return index + 1
        right = self._match(r"-?[^\W_]*", start, _LONGEST_GAP)[0]
        if not right.strip("-"):
            return index + 1
        if right[0] == "-" or self._text[index] in "\u00ad¬":  # Portuguese repeats a true hyphen
            spoken = ""
        else:
            code = self._language(index) or self._fallback_lang
            spoken = joint(left[0], right, code)
        self._next_page = next_page
        return self._replace(index, start, spoken)

    _handlers = Marks._handlers | dict.fromkeys(HYPHENS, _hyphen)
