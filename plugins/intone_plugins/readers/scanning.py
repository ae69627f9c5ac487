"""What the readers of Markdown and plain text share, in text that arrives piece by piece."""

import re
from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import Any, ClassVar

from intone.events import Event, Text, Unspoken
from intone.language import primary_code
from intone.settings import Settings
from intone_plugins.readers.asides import SUPERSCRIPTS, is_action, is_raised_note
from intone_plugins.readers.vocabulary import likely_language

REACH = 4000
"""How many characters a marker may stay open, and so how many are ever held back."""

CONTEXT = 300
"""How many characters before its trigger a handler may read."""

_GUESS_LASTS = 1000  # characters, since telling the language is slow
_LONGEST_CLOSER = 60  # of what ends a silence

_PADDING = 200  # of spaces that go with what is left out after them

_PICTURES = (
    "\u231a\u231b\u23e9-\u23fa\u2600-\u266c\u2670-\u2775\u2794-\u27bf\u2b05-\u2b55"
    "\U0001f000-\U0001f0ff\U0001f170-\U0001faff"
)
_SELECTORS = "\ufe0e\ufe0f\u20e3"
EMOJI = f"[{_PICTURES}{_SELECTORS}\u200d\U000e0020-\U000e007f]+"
_PICTURE = f"(?![\U0001f3fb-\U0001f3ff])[{_PICTURES}]"  # but for skin tones
_NEEDS_NO_SPACE = frozenset(".,;:!?…)]}»”’\"'*_~|")

_ADDRESS_START = r"(?<![A-Za-z0-9])(?:https?|www)\Z"
# No space ends an address in Chinese, Japanese, Korean or Thai, so their first character does.
_UNSPACED = "\u0e00-\u0eff\u2e80-\ud7af\uf900-\ufaff\uff00-\uffef"
_ADDRESS = rf"[^\s<>\[\]`|\"“”«»—…،؛{_UNSPACED}{_PICTURES}]*"
_BEFORE_PROSE = r"(?:https?://)?[\w.-]+(?=[,;!)])"
_HOST = r"(?:[\w+.-]+://)?(?:[^/@]*@)?(?:www\.)?([\w.-]*\w)"
_CONTROL_SEQUENCE = r"\x1b(?:\[[0-9;:?]{0,40}([A-HJKhlm])?)?"
_RAISED = f"[{SUPERSCRIPTS}]+(?:[,˒⁻–]?[{SUPERSCRIPTS}]+)*"
_ACTION = r"\*(?:[^\W\d_][^*\n]{0,400}+(?:(?<!\s)(\*))?)?"
_BLANKS = r"[ \t]*"
# What the next piece may turn into an address or an image.
_UNFINISHED = re.compile(r"(?:!|(?<![A-Za-z0-9])(?:h|ht|htt|https?(?::/?)?|w{1,3}))\Z")

compiled: Callable[[str], re.Pattern[str]] = cache(re.compile)
"""Patterns are compiled at their first use, since most inputs need few and start-up counts."""

Handler = Callable[[int], int]
"""Takes the index of a trigger, and gives the index to go on from."""


class NotYet(Exception):
    """Only more text can tell. The handler is then called again, so it has changed nothing."""


class LineEnds:
    """Turns a carriage return that stands alone into a line feed."""

    def __init__(self) -> None:
        self._held = ""

    def mended(self, piece: str, final: bool) -> str:
        piece, self._held = self._held + piece, ""
        if "\r" not in piece:
            return piece
        if piece[-1] == "\r" and not final:
            piece, self._held = piece[:-1], "\r"
        return compiled(r"\r(?!\n)").sub("\n", piece)


class Scanner:
    """Passes text on as it is, but for what its handlers replace."""

    def __init__(self, settings: Settings, urls: str, skips_emoji: bool) -> None:
        self._urls, self._skips_emoji = urls, skips_emoji
        self._skips_actions = settings.actions == "skip"
        self._lang = primary_code(settings.lang).lower()
        self._fallback_lang = primary_code(settings.fallback_lang).lower()
        self._guess: tuple[str | None, int] = None, 0  # a language, and where it was told
        self._finds_addresses = True
        self._closes_gaps = True  # so spaces wait for what follows them
        self._text = "\n"  # what was passed on last, then what is not yet
        self._base = -1  # the source offset of `_text[0]`
        self._done = 1
        self._final = False
        self._resume: Handler | None = None  # goes on at `_done`, before any trigger
        self._out: list[Event] = []

    @cached_property
    def _trigger(self) -> re.Pattern[str]:
        """Finds the next character that has a handler, or names one by a group."""
        return self._triggers("")

    def begin(self, offset: int) -> None:
        """The next piece stands at this offset. A line end parts it from the text before."""
        self._text = self._text[1 - CONTEXT :] + "\n"
        self._done = len(self._text)
        self._base = offset - self._done

    def scan(self, piece: str, final: bool = False) -> None:
        """Take the text that follows. If `final`, nothing is left waiting for more."""
        if (old := self._done - CONTEXT) > 0:
            self._text, self._base, self._done = self._text[old:], self._base + old, CONTEXT
        text = self._text = self._text + piece
        self._final = final
        at = certain = self._done
        try:
            if self._resume:
                at = self._go_on(self._resume, at)
            while found := self._trigger.search(text, at):
                certain = found.start()
                self._reached(certain)
                handler = self._handlers.get(found.lastgroup or text[certain])
                at = handler(self, certain) if handler else self._emoji(certain)
            certain = len(text)
        except NotYet:
            if self._resume:
                return
        if self._closes_gaps and not final:
            unfinished = _UNFINISHED.search(text, max(self._done, certain - 7), certain)
            certain = self._before_spaces(unfinished.start() if unfinished else certain)
        self._replace(certain, certain)
        self._reached(certain)

    def take(self) -> list[Event]:
        """The events that are certain by now."""
        events, self._out = self._out, []
        return events

    def _triggers(self, markers: str, conditions: str = "") -> re.Pattern[str]:
        markers += "\x1b" + "*" * self._skips_actions
        return _trigger_pattern(markers, conditions, self._skips_emoji, self._finds_addresses)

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

    def _go_on(self, handler: Handler, index: int) -> int:
        """Pass on the text up to `index`, which then does not wait if the handler must."""
        self._replace(index, index)
        self._resume = handler
        index = handler(index)
        self._resume = None
        return index

    def _silence(self, closer: str, index: int) -> int:
        """Leave out all up to the end of `closer`, however far that is, and across any flush."""
        found = compiled(closer).search(self._text, index)
        self._done = found.end() if found else max(index, len(self._text) - _LONGEST_CLOSER)
        if not found:
            self._resume = partial(self._silence, closer)
            raise NotYet
        return self._done

    def _skip(self, rest: str, index: int) -> int:
        """Leave out the rest of something overlong."""
        skipped = compiled(rest).match(self._text, index)
        assert skipped is not None
        self._done = skipped.end()
        if self._done == len(self._text) and not (skipped.lastindex or self._final):
            self._resume = partial(self._skip, rest)
            raise NotYet
        return self._done

    def _before(self, index: int) -> str:
        return self._text[max(0, index - CONTEXT) : index]

    def _language(self, index: int) -> str | None:
        """The language that is set, or else the one that the text before `index` seems to be in."""
        if self._lang != "auto":
            return self._lang
        code, offset = self._guess
        if code is None or self._base + index > offset + _GUESS_LASTS:
            code = likely_language(self._before(index))
            self._guess = code, self._base + index
        return code

    def _before_spaces(self, index: int) -> int:
        if self._text[index - 1] not in " \t" or not self._closes_gaps:
            return index
        start = max(self._done, index - _PADDING)
        return start + len(self._text[start:index].rstrip(" \t"))

    def _ahead(self, index: int, count: int = 1) -> str:
        """The characters from `index`. Fewer are all there are."""
        if index + count > len(self._text) and not self._final:
            raise NotYet
        return self._text[index : index + count]

    def _match(self, pattern: str, index: int, reach: int = REACH) -> re.Match[str]:
        """The match of a pattern that runs as far as the text could still become the whole.

        A group marks its end. Without one, a match up to the end of what has arrived may grow.
        """
        found = compiled(pattern).match(self._text, index, index + reach)
        assert found is not None
        if not found.lastindex and found.end() == len(self._text) and not self._final:
            raise NotYet
        return found

    def _up_to(self, closer: str, start: int, reach: int = REACH) -> tuple[int, bool]:
        """Where `closer` starts, or else where the search ends, and whether it was found."""
        if found := compiled(closer).search(self._text, start, start + reach):
            return found.start(), True
        return start + len(self._ahead(start, reach)), False

    def _next_visible(self, index: int) -> str:
        return self._ahead(self._match(_BLANKS, index, _PADDING).end())

    def _leave_out(self, start: int, end: int) -> int:
        """Close the gap, so that no space is left before a stop and no two words are joined."""
        following = self._ahead(end) or " "
        if following.isspace() or following in _NEEDS_NO_SPACE:
            return self._replace(self._before_spaces(start), end)
        return self._replace(start, end, " ")

    def _control_sequence(self, index: int) -> int:
        found = self._match(_CONTROL_SEQUENCE, index)
        return self._replace(index, found.end()) if found[1] else index + 1

    def _emoji(self, index: int) -> int:
        run = self._match(EMOJI, index)
        self._leave_out(index, run.end())
        if pictures := compiled(_PICTURE).findall(run[0]):
            self._put(Unspoken(" ".join(pictures[:10])))
        return run.end()

    def _raised_digits(self, index: int) -> int:
        end = self._match(_RAISED, index).end()
        if self._ahead(end) in (",", "˒", "⁻", "–"):
            self._ahead(end + 1)
        is_note = is_raised_note(self._before(index), self._ahead(end))
        return self._replace(index, end) if is_note else self._replace(end, end)

    def _asterisk(self, index: int) -> int:
        return self._action(index) or index + 1

    def _action(self, index: int) -> int | None:
        """The end of the role-play action that starts here, once it is left out."""
        before = self._before(index)
        if before[-1] == "*" or before[-1].isalnum():
            return None
        found = self._match(_ACTION, index)
        if not found[1] or self._ahead(end := found.end()) == "*":
            return None
        words = found[0][1:-1]
        if not is_action(before, words, self._next_visible(end).strip()):
            return None
        return self._leave_out(index, end)

    def _address(self, index: int) -> int:
        opening = compiled(_ADDRESS_START).search(self._text, max(self._done, index - 5), index)
        if opening is None:
            return index + 1
        start = opening.start()
        run = self._match(_ADDRESS, start)
        if len(run[0]) == REACH and self._urls != "keep":
            return self._skip(_ADDRESS, self._say_address(start, run.end(), run[0]))
        address = _without_punctuation((compiled(_BEFORE_PROSE).match(run[0]) or run)[0])
        if len(address) <= index - start + 3:
            return index + 1
        return self._say_address(start, start + len(address), address)

    def _say_address(self, start: int, end: int, address: str) -> int:
        if self._urls == "skip":
            return self._leave_out(start, end)
        host = compiled(_HOST).match(address) if self._urls == "host" else None
        if host is None and len(address) == end - start:
            return self._replace(end, end)
        return self._replace(start, end, host[1] if host else address)

    # Of the class, since bound methods would leave each reader to the garbage collector.
    _handlers: ClassVar[dict[str, Callable[[Any, int], int]]] = {
        ":": _address,
        ".": _address,
        "\x1b": _control_sequence,
        "*": _asterisk,
        **dict.fromkeys(SUPERSCRIPTS, _raised_digits),
    }


@cache
def _trigger_pattern(
    markers: str, conditions: str, finds_emoji: bool, finds_addresses: bool
) -> re.Pattern[str]:
    """Starts with one class of characters, which is what `re` searches fastest."""
    characters = re.escape(markers) + (_PICTURES + _SELECTORS) * finds_emoji
    if finds_addresses:
        characters += ":."
        conditions += r"(?:(?<![:.])|(?<=www\.)|(?=//)(?<=:))"
    return re.compile(f"[{characters}]{conditions}")


def _without_punctuation(address: str) -> str:
    """Without the marks of the sentence around it. A bracket that it opened is its own."""
    unopened = address.count(")") - address.count("(")
    end = len(address)
    while address[end - 1] in ".,;:!?…'’*_~" or (address[end - 1] == ")" and unopened > 0):
        unopened -= address[end - 1] == ")"
        end -= 1
    return address[:end]
