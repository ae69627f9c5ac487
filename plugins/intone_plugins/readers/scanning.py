"""Finds web addresses, emoji and a terminal's colour codes in text that arrives piece by piece."""

import re
from collections.abc import Callable

from intone.events import Event, Text, Unspoken

REACH = 4000
"""How many characters a marker may stay open, and so how many are ever held back."""

ESCAPE = "\x1b"

_PADDING = 200  # of spaces that go with what is left out after them

_PICTURES = (
    "\u231a\u231b\u23e9-\u23fa\u2600-\u266c\u2670-\u2775\u2794-\u27bf\u2b05-\u2b55"
    "\U0001f000-\U0001f0ff\U0001f170-\U0001faff"
)
_SELECTORS = "\ufe0e\ufe0f\u20e3"
_EMOJI = re.compile(f"[{_PICTURES}{_SELECTORS}\u200d\U000e0020-\U000e007f]+")
_PICTURE = re.compile(f"(?![\U0001f3fb-\U0001f3ff])[{_PICTURES}]")  # but for skin tones
_NEEDS_NO_SPACE = frozenset(".,;:!?…)]}»”’\"'*_~|")

_ADDRESS_START = re.compile(r"(?<![^\W_])(?:https?|www)\Z")
_IN_ADDRESS = rf"[^\s<>\[\]`|\"“”«»—{_PICTURES}]"
_ADDRESS = re.compile(rf"{_IN_ADDRESS}*")
_HOST = re.compile(r"(?:[\w+.-]+://)?(?:[^/@]*@)?(?:www\.)?([\w.-]*\w)")
_CONTROL_SEQUENCE = re.compile(r"\x1b(?:\[[0-9;:?]{0,40}([A-HJKhlm])?)?")
# What the next piece may turn into an address or an image.
_UNFINISHED = re.compile(r"(?:!|(?<![^\W_])(?:h|ht|htt|https?(?::/?)?|w{1,3}))\Z")

Handler = Callable[[int], int | None]
"""Takes the index of a trigger. Gives the index to go on from, or None to wait for more text."""


def trigger_pattern(markers: str, urls: bool, emoji: bool) -> re.Pattern[str]:
    """Starts with one class of characters, which is what `re` searches fastest."""
    characters = re.escape(markers + ESCAPE) + (_PICTURES + _SELECTORS) * emoji + ":." * urls
    return re.compile(rf"[{characters}](?:(?<![:.])|(?<=www\.)|(?=//)(?<=:))")


class Scanner:
    """Passes text on as it is, but for what its handlers replace."""

    def __init__(self, urls: str, trigger: re.Pattern[str]) -> None:
        self._urls = urls
        self._trigger = trigger
        self._handlers: dict[str, Handler] = {
            ":": self._address,
            ".": self._address,
            ESCAPE: self._control_sequence,
        }
        self._text = " "  # one character of context, then what is not yet passed on
        self._base = -1  # the source offset of `_text[0]`
        self._done = 1
        self._final = False
        self._skipping: re.Pattern[str] | None = None  # the rest of an overlong address
        self._out: list[Event] = []

    def begin(self, offset: int) -> None:
        """The next piece stands at this offset. Nothing may be waiting."""
        self._text, self._base, self._done = " ", offset - 1, 1

    def scan(self, piece: str, final: bool = False) -> None:
        """Take the text that follows. If `final`, nothing is left waiting for more."""
        self._base += self._done - 1
        text = self._text = self._text[self._done - 1 :] + piece
        self._done = at = 1
        self._final = final
        if self._skipping:
            at = self._skip(self._skipping, 1)
        search, handlers = self._trigger.search, self._handlers
        certain = len(text)
        while found := search(text, at):
            index = found.start()
            self._reached(index)
            following = handlers.get(text[index], self._emoji)(index)
            if following is None:
                certain = index
                break
            at = following
        if not final:
            unfinished = _UNFINISHED.search(text, max(self._done, certain - 7), certain)
            certain = self._before_spaces(unfinished.start() if unfinished else certain)
        self._replace(certain, certain)
        self._reached(certain)

    def take(self) -> list[Event]:
        """The events that are certain by now."""
        events, self._out = self._out, []
        return events

    def _reached(self, index: int) -> None:
        """No trigger is left before this index."""

    def _put(self, event: Event) -> None:
        self._out.append(event)

    def _replace(self, start: int, end: int, spoken: str = "") -> int:
        """Pass on the text up to `start`, then `spoken` for what stands between it and `end`."""
        if start > self._done:
            self._put(Text(self._text[self._done : start], self._base + self._done))
        if spoken:
            self._put(Text(spoken, self._base + start, self._base + end))
        self._done = end
        return end

    def _before_spaces(self, index: int) -> int:
        if self._text[index - 1] not in " \t":
            return index
        start = max(self._done, index - _PADDING)
        return start + len(self._text[start:index].rstrip(" \t"))

    def _may_grow(self, start: int, end: int) -> bool:
        """Whether more text could change a match that was sought within reach of `start`."""
        return end == len(self._text) <= start + REACH and not self._final

    def _match(self, pattern: re.Pattern[str], index: int) -> re.Match[str] | None:
        """The match of a pattern that cannot fail, or None while more text could change it."""
        found = pattern.match(self._text, index, index + REACH)
        assert found is not None
        return None if not found.lastindex and self._may_grow(index, found.end()) else found

    def _leave_out(self, start: int, end: int) -> int:
        """Close the gap, so that no space is left before a stop and no two words are joined."""
        following = self._text[end : end + 1] or " "
        if following.isspace() or following in _NEEDS_NO_SPACE:
            return self._replace(self._before_spaces(start), end)
        return self._replace(start, end, " ")

    def _skip(self, rest: re.Pattern[str], index: int) -> int:
        skipped = rest.match(self._text, index)
        self._done = skipped.end() if skipped else index
        unfinished = self._done == len(self._text) and not (skipped and skipped.lastindex)
        self._skipping = rest if unfinished and not self._final else None
        return self._done

    def _control_sequence(self, index: int) -> int | None:
        if (found := self._match(_CONTROL_SEQUENCE, index)) is None:
            return None
        return self._replace(index, found.end()) if found[1] else index + 1

    def _emoji(self, index: int) -> int | None:
        if (run := self._match(_EMOJI, index)) is None:
            return None
        self._leave_out(index, run.end())
        if pictures := _PICTURE.findall(run[0]):
            self._put(Unspoken(" ".join(pictures[:10])))
        return run.end()

    def _address(self, index: int) -> int | None:
        opening = _ADDRESS_START.search(self._text, max(self._done, index - 5), index)
        if opening is None:
            return index + 1
        start = opening.start()
        if (run := self._match(_ADDRESS, start)) is None:
            return None
        if len(run[0]) == REACH and self._urls != "keep":
            return self._skip(_ADDRESS, self._say_address(start, run.end(), run[0]))
        address = _without_punctuation(run[0])
        if len(address) <= index - start + 3:
            return index + 1
        return self._say_address(start, start + len(address), address)

    def _say_address(self, start: int, end: int, address: str) -> int:
        if self._urls == "skip":
            return self._leave_out(start, end)
        host = _HOST.match(address) if self._urls == "host" else None
        if host is None and len(address) == end - start:
            self._replace(end, end)
            return end
        return self._replace(start, end, host[1] if host else address)


def _without_punctuation(address: str) -> str:
    """Without the marks of the sentence around it. A bracket that it opened is its own."""
    unopened = address.count(")") - address.count("(")
    end = len(address)
    while address[end - 1] in ".,;:!?…'’*_~" or (address[end - 1] == ")" and unopened > 0):
        unopened -= address[end - 1] == ")"
        end -= 1
    return address[:end]
