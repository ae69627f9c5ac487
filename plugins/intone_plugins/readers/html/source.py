"""Finds the parser's text again in the source, since lxml gives no offsets."""

import re
from html import unescape

from intone.events import Text

RAW_TEXT = frozenset("script style title textarea iframe noembed noframes".split())
"""Elements whose content is not markup. None is spoken, so they are passed over whole."""

_ATTRIBUTES = r"""(?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*+"""
_MARKUP = re.compile(
    rf"(?:<({'|'.join(RAW_TEXT)})\b{_ATTRIBUTES}(?<!/)>.*?</\1[^>]*>"
    rf"|<!--.*?-->|<[!?/a-z]{_ATTRIBUTES}>)*",
    re.DOTALL | re.IGNORECASE,
)
_REFERENCE = re.compile(r"&#?\w+;?")


class Source:
    """Holds what the parser has been fed and has not yet reported."""

    def __init__(self, offset: int) -> None:
        self._text = ""
        self._base = offset  # of `_text[0]`
        self._at = 0
        self._pieces: list[str] = []  # joined only for a text, since one picture may be megabytes
        self.end = offset

    def add(self, piece: str) -> None:
        self._pieces.append(piece)
        self.end += len(piece)

    def here(self, spoken: str) -> Text:
        """Text that stands inside the markup which comes next."""
        at = self._base + self._at
        return Text(spoken, at, at)

    def locate(self, data: str, spoken: str) -> Text:
        """The parser's next text, which is to be spoken as a text of the same length."""
        if self._pieces:
            self._base += self._at
            self._text = "".join([self._text[self._at :], *self._pieces])
            self._at, self._pieces = 0, []
        text = self._text
        markup = _MARKUP.match(text, self._at)
        assert markup is not None
        at = markup.end()
        if len(data) < 3 and (reference := _REFERENCE.match(text, at)):
            decoded = unescape(reference[0])
            if decoded != reference[0] and decoded.startswith(data):
                self._at = reference.end() - (len(decoded) - len(data))
                return Text(spoken, self._base + at, self._base + self._at)
        found = text.find(data, at)
        if found < 0:
            self._at = at
            return Text(spoken, self._base + at, self._base + at)
        self._at = found + len(data)
        return Text(spoken, self._base + found)
