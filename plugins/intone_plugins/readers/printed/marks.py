"""Marks inside a line: `_italics_`, a note's `[1]` and `[Illustration]`."""

from intone.data import Tag
from intone.events import Close, Open
from intone.settings import Settings
from intone_plugins.readers.asides import follows_clause, may_take_note
from intone_plugins.readers.scanning import Scanner, compiled
from intone_plugins.readers.vocabulary import any_of, listed

_LONGEST_ITALICS = 1000
# Italics go on over a wrap. A line that ends in a stop may be all that a live stream has to say.
_ITALICS = r"_(?:(?![\s_])(?:[^_\n]|(?<![.!?\n])(?<![.!?\n]\r)\n)*+(?:(?<!\s)(_))?)?"
_BRACKET = r"\[[^\W_]{0,16}"
_CAPTION = r"(?:[^\[\]]|\[[^\[\]]*+\]?)*+(\])?"
_PAGE = r"\.? ?[\divxlc]{0,6}(\])?"


class Marks(Scanner):
    """Whatever may be ordinary text is spoken."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, settings.urls or "keep", settings.emoji == "skip")
        self._finds_addresses = self._urls != "keep"
        self._closes_gaps = self._finds_addresses or self._skips_emoji or self._skips_actions
        self._italics_end: int | None = None  # the offset of the underscore that closes them
        self._next_note = 1
        self._note_end = -1

    def _replace(self, start: int, end: int, spoken: str = "") -> int:
        """Italics close at their underscore, also where it goes with something else."""
        if self._italics_end is not None and (closer := self._italics_end - self._base) < end:
            super()._replace(min(start, closer), min(start, closer + 1))
            self._put(Close())
            self._italics_end = None
        return super()._replace(start, end, spoken)

    def _underscore(self, index: int) -> int:
        if self._base + index == self._italics_end:
            return self._replace(index, index + 1)
        before = self._text[index - 1]
        if before.isalnum() or before in "_/\\@#$=.":
            return index + 1
        found = self._match(_ITALICS, index, _LONGEST_ITALICS)
        if not found[1] or (after := self._ahead(found.end())).isalnum() or after == "_":
            return index + 1
        self._replace(index, index + 1)
        self._put(Open(Tag("emphasis", {"level": "moderate"})))
        self._italics_end = self._base + found.end() - 1
        return index + 1

    def _dagger(self, index: int) -> int:
        is_note = follows_clause(self._before(index)) and not self._ahead(index + 1).isalnum()
        return self._replace(index, index + 1) if is_note else index + 1

    def _bracket(self, index: int) -> int:
        opening = self._match(_BRACKET, index)
        name, end = opening[0][1:], opening.end()
        following = self._ahead(end)
        if name.istitle() and name.lower() in listed("picture") and following in ("]", ":", "."):
            if (caption := self._match(_CAPTION, end))[1]:
                return self._leave_out(index, caption.end())
        elif compiled(f"(?i){any_of('page')}").fullmatch(name):
            if (page := self._match(_PAGE, end))[1] and self._is_page_mark(name, index):
                return self._leave_out(index, page.end())
        elif following == "]" and self._is_note(name, index, end + 1):
            self._next_note = int(name) + 1 if name.isdecimal() else self._next_note
            self._note_end = self._base + end + 1
            return self._replace(index, end + 1)
        return index + 1

    def _is_page_mark(self, name: str, index: int) -> bool:
        """`as I said [page 12]` is a reference."""
        return name == "Pg" or self._text[index - 1] == "\n"

    def _is_note(self, name: str, start: int, end: int) -> bool:
        is_number = name.isdecimal() and len(name) < 4 and int(name) > 0
        before = self._before(start)
        if follows_clause(before) or self._base + start == self._note_end:
            return (is_number or len(name) == 1) and not self._ahead(end).islower()
        is_next = is_number and int(name) == self._next_note and before[-1].isalnum()
        return is_next and may_take_note(before, self._ahead(end))

    _handlers = Scanner._handlers | {"_": _underscore, "[": _bracket, "†": _dagger, "‡": _dagger}
