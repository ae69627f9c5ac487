"""The text of one block: emphasis, links, code, HTML and table cells."""

import re
import sys
from functools import lru_cache
from string import punctuation

from markdown_it.common.html_blocks import block_names
from markdown_it.common.html_re import HTML_TAG_RE
from markdown_it.common.utils import unescapeAll
from markdown_it.rules_inline.autolink import AUTOLINK_RE, EMAIL_RE

from intone.events import Close, Event, Text
from intone_plugins.readers.markdown.emphasis import Run, pair, read_run
from intone_plugins.readers.markdown.held import Held, Marker, Pipe, Row, emphasis, spoken
from intone_plugins.readers.scanning import REACH, Scanner, trigger_pattern

_DEEPEST = 8  # open runs, and open brackets; further ones are text
_NOTHING_OPEN = sys.maxsize
_TRIGGERS = {skip: trigger_pattern("\\`*_~[]<&|", True, skip) for skip in (False, True)}

# Nearly all emphasis is a few plain words, which need no parser.
_PLAIN_EMPHASIS = re.compile(
    r"(?<!\d)(\*\*?)([^\W_]++(?:[ ,'’-]++[^\W_]++)*+(?:[:!?](?=\*\*))?)\1(?=[^*\d])"
)
_MAY_END_SENTENCE = re.compile(r"[.!?;…]\W*(?:\s|$)|^\W+$")

# Each of these matches as far as the text could still become the whole; a group marks its end.
_RUN = re.compile(r"\*+|_+|~+|`+")
_ENTITY = re.compile(r"&#?\w{0,32}(;)?")
_FOOTNOTE = re.compile(r"\[(?:\^[\w-]{0,40}(?:(?<!\^)(\]))?)?")
_TAG = re.compile(r"</?([^\s<>/]*)[^\s<>]*")
_ATTRIBUTES = re.compile(r"[^<>]*(>)?")
_AFTER_LINK_TEXT = re.compile(
    r"""\](?: \[ [^\[\]]*+ (\])?
            | \( \s*+ (?: <[^<>\n]*+>? | (?: [^\s()\\]++ | \\.? | \( [^\s()]*+ \)? )*+ )
              \s*+ (?: "[^"]*+"? | '[^']*+'? | \( [^()]*+ \)? )?+ \s*+ (\))?
        )?""",
    re.VERBOSE,
)
_REST_OF_TARGET = re.compile(r"[^\s)]*(\))?")

# Anything else between angle brackets is text, as in List<String> or <your name>.
_INLINE_TAGS = """a abbr audio b big button cite code del dfn em font i img input ins kbd mark
    picture q s samp small source span strike strong sub sup tt u var video wbr"""
_HTML = dict.fromkeys(_INLINE_TAGS.split(), "") | dict.fromkeys([*block_names, "br", "pre"], " ")


class Inline(Scanner):
    """Text leaves at once, but what follows an open marker is held until the marker closes."""

    def __init__(self, urls: str, skips_emoji: bool) -> None:
        super().__init__(urls, _TRIGGERS[skips_emoji])
        self._handlers |= dict.fromkeys("*_~", self._delimiter) | {
            "\\": self._escape,
            "`": self._code,
            "[": self._open_bracket,
            "]": self._close_bracket,
            "<": self._angle_bracket,
            "&": self._entity,
            "|": self._pipe,
        }
        self._held: list[Held] = []
        self._runs: tuple[Run, ...] = ()
        self._openers: list[Marker] = []  # one for each of the runs
        self._brackets: list[tuple[Marker, bool]] = []  # and whether it follows a word
        self._row: Row | None = None
        self._may_be_header = False  # it holds a pipe, and only the next line will tell
        self._deadline = _NOTHING_OPEN  # the offset at which open markers become text

    def begin(self, offset: int, row: bool = False) -> None:
        """A block starts at this offset."""
        super().begin(offset)
        self._row = Row() if row else None

    def end(self, piece: str = "", header: bool = False) -> None:
        """The block ends with this piece. As a table's `header`, its pipes parted cells."""
        if piece or self._done < len(self._text) or self._skipping:
            self.scan(piece, final=True)
        if header and not self._row:
            self._row = Row(last_words="The first cell")
        if self._held or self._runs or self._brackets:
            self._give_up()

    def flush(self) -> None:
        """Let everything go. Open markers are taken to close later, so neither end is spoken."""
        self.scan("", final=True)
        for marker in (*self._openers, *(bracket for bracket, _ in self._brackets)):
            marker.text, marker.held = "", False
        self._release()

    def add(self, event: Event) -> None:
        """Queue an event between two blocks."""
        self._out.append(event)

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

    def _delimiter(self, index: int) -> int | None:
        is_free = self._deadline == _NOTHING_OPEN and not (self._runs or self._row)
        if is_free and (plain := _PLAIN_EMPHASIS.match(self._text, index, index + REACH)):
            self._replace(index, plain.end())
            words = Text(plain[2], self._base + plain.start(2))
            self._out += (emphasis("strong" if plain[1] == "**" else "moderate"), words, Close())
            return plain.end()
        if (found := self._match(_RUN, index)) is None:
            return None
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
        if opener.held and run.marker != "~":
            strong, moderate = divmod(count, 2)
            opener.strong, closer.strong = opener.strong + strong, closer.strong - strong
            opener.moderate += moderate
            closer.moderate -= moderate
        self._runs = self._runs[:index]
        if run.unpaired > count:
            self._runs += (run._replace(unpaired=run.unpaired - count),)
        del self._openers[len(self._runs) :]

    def _escape(self, index: int) -> int | None:
        following = self._text[index + 1 : index + 3]
        if following in ("", " ") and not self._final:
            return None
        if following and (following[0] in punctuation + "\n" or following == " \n"):
            return self._replace(index, index + 2, following[0])
        return index + 1

    def _entity(self, index: int) -> int | None:
        if (found := self._match(_ENTITY, index)) is None:
            return None
        character = unescapeAll(found[0]) if found[1] else found[0]
        return index + 1 if character == found[0] else self._replace(index, found.end(), character)

    def _code(self, index: int) -> int | None:
        if (opening := self._match(_RUN, index)) is None:
            return None
        text, start = self._text, opening.end()
        closing = _backticks(start - index).search(text, start, index + REACH)
        if self._may_grow(index, closing.end() if closing else len(text)):
            return None
        if closing is None:
            return start
        code = text[start : closing.start()]
        if code[0] == code[-1] == " " and len(code) > 2:
            code, start = code[1:-1], start + 1
        self._replace(index, closing.end())
        atomic = len(code) < 80 and _MAY_END_SENTENCE.search(code) is not None
        self._put(Text(code, self._base + start, atomic=atomic))
        return closing.end()

    def _open_bracket(self, index: int) -> int | None:
        if (footnote := self._match(_FOOTNOTE, index)) is None:
            return None
        if footnote[1]:
            return self._replace(index, footnote.end())
        if len(self._brackets) < _DEEPEST:
            before = self._text[index - 1]
            start = index - 1 if before == "!" and index > self._done else index
            self._replace(start, index + 1)
            bracket = Marker(self._text[start : index + 1], self._base + start)
            self._hold(bracket)
            self._brackets.append((bracket, before.isalnum()))
        return index + 1

    def _close_bracket(self, index: int) -> int | None:
        if not self._brackets:
            return index + 1
        if (target := self._match(_AFTER_LINK_TEXT, index)) is None:
            return None
        bracket, is_index = self._brackets.pop()  # as in matrix[i][j]
        end = index + 1
        if target[2] or (target[1] and not is_index):
            bracket.text, end = "", self._replace(index, target.end())
        elif len(target[0]) == REACH and " " not in target[0]:  # an image embedded as data
            self._replace(index, target.end())
            bracket.text, end = "", self._skip(_REST_OF_TARGET, target.end())
        self._release_if_closed()
        return end

    def _angle_bracket(self, index: int) -> int | None:
        text = self._text
        if text.startswith("<!--", index):
            end = text.find("-->", index + 2, index + REACH)
            if end >= 0:
                return self._replace(index, end + 3)
            return None if self._may_grow(index, len(text)) else index + 1
        opening = _TAG.match(text, index, index + REACH)
        assert opening is not None
        if self._may_grow(index, opening.end()):
            return None
        end, name = opening.end(), opening[1].lower()
        address = text[index + 1 : end]
        if text[end : end + 1] == ">" and name not in _HTML:
            if EMAIL_RE.match(address):
                return self._replace(index, end + 1, address)
            if "://" in address and AUTOLINK_RE.match(address):
                if self._may_grow(index, end + 1):
                    return None
                return self._say_address(index, end + 1, address)
        if name not in _HTML:
            return index + 1
        if (rest := self._match(_ATTRIBUTES, end)) is None:
            return None
        is_prose = "=" not in rest[0] and rest[0].strip(" />") not in ("", "open")  # a <b or c> d
        if is_prose or not HTML_TAG_RE.match(text[index : rest.end()]):
            return index + 1
        return self._replace(index, rest.end(), _HTML[name])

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


@lru_cache(maxsize=64)
def _backticks(count: int) -> re.Pattern[str]:
    return re.compile(f"`(?<!``)`{{{count - 1}}}(?!`)")
