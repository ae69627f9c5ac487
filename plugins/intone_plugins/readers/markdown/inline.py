"""The text of one block: emphasis, links and table cells, whose markers may stay open."""

import sys

from intone.events import Event
from intone.settings import Settings
from intone_plugins.readers.asides import SUPERSCRIPTS
from intone_plugins.readers.markdown.emphasis import Run, pair, read_run
from intone_plugins.readers.markdown.held import Held, Marker, Pipe, Row, spoken
from intone_plugins.readers.markdown.replacing import AFTER_LINK_TEXT, RUN
from intone_plugins.readers.markdown.tags import Tags
from intone_plugins.readers.scanning import CONTEXT, EMOJI, REACH
from intone_plugins.readers.vocabulary import word_for

_DEEPEST = 8  # open runs, and open brackets; further ones are text
_NOTHING_OPEN = sys.maxsize
_REST_OF_TARGET = r"[^\s)]*(\))?"
_DISPLAYED = ("$$", "\\[", "\\begin{")
_ANSWERS = dict.fromkeys("✅✔✓☑🗸", "yes") | dict.fromkeys("❌✖✗✘✕❎🚫⛔", "no")


class Inline(Tags):
    """Text leaves at once, but what follows an open marker is held until the marker closes."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._trigger = self._triggers("\\`*_~[]<&|$【\ue200" + SUPERSCRIPTS)
        self.unread = ""
        """Text of the block that is scanned with the next, since each scan has its cost."""
        self._held: list[Held] = []
        self._runs: tuple[Run, ...] = ()
        self._openers: list[Marker] = []  # one for each of the runs
        self._brackets: list[tuple[Marker, bool]] = []  # and whether it follows a word
        self._row: Row | None = None
        self._may_be_header = False  # it holds a pipe, and only the next line will tell
        self._deadline = _NOTHING_OPEN  # the offset at which open markers become text

    @property
    def is_silenced(self) -> bool:
        """Whether a block has ended inside an element that is left out."""
        return self._resume is not None

    def begin(self, offset: int, row: bool = False) -> None:
        """A block starts at this offset."""
        super().begin(offset)
        self._row = Row() if row else None

    def read(self, final: bool = False) -> None:
        unread, self.unread = self.unread, ""
        self.scan(unread, final)

    def is_in_display(self) -> bool:
        """Whether a displayed formula is open, whose lines are no lists or rules."""
        waiting = self._text[self._done :] + self.unread
        if "$" not in waiting and "\\" not in waiting:
            return False
        self.read()
        return not self._resume and self._text[self._done :].lstrip().startswith(_DISPLAYED)

    def end(self, header: bool) -> None:
        """The block ends. As a table's `header`, its pipes parted cells."""
        self.read(final=True)
        if header and not self._row:
            self._row = Row(last_words="The first cell")
        if self._held or self._runs or self._brackets:
            self._give_up()

    def flush(self) -> None:
        """Let everything go. Open markers are taken to close later, so neither end is spoken."""
        self.read(final=True)
        for marker in (*self._openers, *(bracket for bracket, _ in self._brackets)):
            marker.text, marker.held = "", False
        self._release()

    def _put(self, event: Event) -> None:
        if self._deadline != _NOTHING_OPEN:
            self._held.append(event)
        elif self._row:
            spoken(self._row.joined([event]), self._out)
        else:
            self._out.append(event)

    def _hold(self, item: Marker | Pipe) -> None:
        if self._deadline == _NOTHING_OPEN:
            self._deadline = item.start + REACH
        self._held.append(item)

    def _reached(self, index: int) -> None:
        if self._base + index > self._deadline:
            self._give_up()

    def _give_up(self) -> None:
        self._runs, self._openers, self._brackets = (), [], []
        self._release()

    def _release_if_closed(self) -> None:
        if not (self._runs or self._brackets or self._may_be_header):
            self._release()

    def _release(self) -> None:
        spoken(self._row.joined(self._held) if self._row else self._held, self._out)
        self._held, self._deadline, self._may_be_header = [], _NOTHING_OPEN, False

    def _asterisk(self, index: int) -> int:
        may_act = self._skips_actions and not self._runs
        return (may_act and self._action(index)) or self._delimiter(index)

    def _delimiter(self, index: int) -> int:
        found = self._match(RUN, index)
        end = found.end()
        surrounded = self._text[index - 1 : end + 1]
        run = read_run(surrounded if end < len(self._text) else surrounded + " ")
        if run is None:
            return end
        pairs = pair((*self._runs, run)) if self._runs and run.closes else ()
        if not pairs and not (run.opens and len(self._runs) < _DEEPEST):
            return end
        self._replace(index, end)
        marker = Marker(found[0], self._base + index)
        self._hold(marker)
        for opener, count in pairs:
            self._close_run(opener, marker, count)
        if marker.text and run.opens and len(self._runs) < _DEEPEST:
            self._runs += (run._replace(unpaired=len(marker.text)) if pairs else run,)
            self._openers.append(marker)
        else:
            self._release_if_closed()
        return end

    def _close_run(self, index: int, closer: Marker, count: int) -> None:
        """Pair `count` markers. Runs that opened in between can no longer close."""
        run, opener = self._runs[index], self._openers[index]
        opener.text, closer.text = opener.text[count:], closer.text[count:]
        closer.start += count
        if opener.held:
            strong, moderate = divmod(count, 2)
            opener.strong, closer.strong = opener.strong + strong, closer.strong - strong
            opener.moderate += moderate
            closer.moderate -= moderate
        self._runs = self._runs[:index]
        if run.unpaired > count:
            self._runs += (run._replace(unpaired=run.unpaired - count),)
        del self._openers[len(self._runs) :]

    def _open_bracket(self, index: int) -> int:
        if end := self._marks(index):
            return end
        if len(self._brackets) < _DEEPEST:
            before = self._text[index - 1]
            start = index - 1 if before == "!" and index > self._done else index
            self._replace(start, index + 1)
            bracket = Marker(self._text[start : index + 1], self._base + start)
            self._hold(bracket)
            self._brackets.append((bracket, before.isalnum()))
        return index + 1

    def _close_bracket(self, index: int) -> int:
        if not self._brackets:
            return index + 1
        target = self._match(AFTER_LINK_TEXT, index)
        bracket, is_index = self._brackets.pop()  # as in matrix[i][j]
        end = index + 1
        if target[2] or (target[1] and not is_index):
            bracket.text, end = "", self._replace(index, target.end())
        elif len(target[0]) == REACH and " " not in target[0]:  # an image embedded as data
            bracket.text, end = "", self._replace(index, target.end())
            self._release_if_closed()
            return self._skip(_REST_OF_TARGET, end)
        self._release_if_closed()
        return end

    def _emoji(self, index: int) -> int:
        """One that is all of a cell, or all that follows a colon, is no ornament."""
        before = self._before(index).rstrip(" \t*")[-1:]
        is_cell = self._row is not None and before in "|\n"
        if not is_cell and before != ":":
            return super()._emoji(index)
        end = self._match(EMOJI, index).end()
        following = self._ahead(self._match(r"[ \t*]*", end, CONTEXT).end())
        answer = _ANSWERS.get(self._text[index], "")
        if following not in ("|" if is_cell else "|,;.") or not (is_cell or answer):
            return super()._emoji(index)
        word = word_for(answer, self._language(index) or self._fallback_lang)
        return self._replace(index, end, word) if word else self._replace(end, end)

    def _pipe(self, index: int) -> int:
        start = self._before_spaces(index)
        self._replace(start, index + 1)
        self._hold(Pipe(self._text[start : index + 1], self._base + start))
        if self._row:
            self._runs, self._openers = (), []
            self._release_if_closed()
        else:
            self._may_be_header = True
        return index + 1

    _handlers = Tags._handlers | {
        "*": _asterisk,
        "_": _delimiter,
        "[": _open_bracket,
        "]": _close_bracket,
        "|": _pipe,
    }
