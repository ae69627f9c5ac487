"""Tells code from sentences, and where a fenced or hidden block starts and ends."""

from dataclasses import dataclass
from typing import Literal

from intone_plugins.readers.markdown import syntax
from intone_plugins.readers.scanning import compiled

_COMMANDS = """apt apt-get brew cargo cat cd chmod cmake conda const cp curl def docker echo elif
    export gcc git go import java kubectl ls make mkdir mv node npm npx pip pip3 print pytest python
    python3 return rm ssh sudo tar uv var wget yarn"""
_CODE = r"""(?x)
    ^(?: \#!|\#\s|\#include|//|/\*|\$\ |>>>|\./|[}\])]|@\w|</?[\w?!][^>]*>$|[a-z_][\w-]*:(?:\ \S+)?$
       | (?:class|from|package|using)\ [\w.]+(?:\ import|\W*$) | (?:SELECT|INSERT|UPDATE|CREATE)\ )
    | [{}]|\w\(|\w\[|[\w\])]\ ?[-+:!<>=]?=|->|::|&&|\ --?[a-z]|\w_\w|(?:^|\ )[~.]?/\w|\);?;$"""
_PLAIN_WORD = r"\W{0,3}[^\W_]+(?:['’-]\w+)*\W{0,4}"
_LINK_TARGET = r"\]\([^()]*\)|`[^`]*`|https?://\S+|\$[^$]+\$"


def is_sentence(line: str) -> bool:
    words = compiled(_LINK_TARGET).sub("", line).split()
    plain = sum(compiled(_PLAIN_WORD).fullmatch(word) is not None for word in words)
    first = line.lstrip("*_\"'“„«»‘¿¡(—–- ")[:1]
    if not first.isalpha() or plain < 0.6 * len(words):
        return False
    has_stop = line.rstrip("*_\"'”“»«’)").endswith((".", "!", "?", "…", "。"))
    if has_stop:
        return len(words) > (2 if first.islower() else 1) and plain > 1 and line[-2] != " "
    return plain > 6 and plain > 0.85 * len(words) and not line.startswith("SELECT")


def is_code(line: str) -> bool:
    """Whether a line without its indentation shows any sign of being code."""
    if not line or is_sentence(line):
        return False
    first, *rest = line.split()
    is_command = first in _COMMANDS.split() and len(rest) < 6
    return is_command or compiled(_CODE).search(compiled(_LINK_TARGET).sub("", line)) is not None


def is_indented_code(line: str, follows_code: bool) -> bool:
    if is_code(line) or compiled(r"[a-z][a-z.;:-]*[a-z;]").fullmatch(line):
        return True
    return follows_code and line[0].isascii() and not line[0].isupper() and not is_sentence(line)


@dataclass
class Fence:
    """A fenced block that is open."""

    marker: str
    indent: int
    margin: int  # of the list item that it is in
    quotes: int
    is_bare: bool  # it names no language, so it may be a stray marker
    is_doubtful: bool  # it may as well close a block whose end was guessed
    has_code: bool = False

    def judge(self, head: str, start: int) -> Literal["code", "last", "closer", "outside"]:
        """What the line is whose text begins at `start`."""
        line = head[start:].rstrip()
        if head.count(">", 0, start) < self.quotes:
            return "outside"
        if not line:
            self.is_doubtful = True
            return "code"
        if line.startswith(self.marker) and start < self.indent + 4:
            rest = line.lstrip(self.marker[0])
            if not rest or (rest[0] == " " and is_sentence(rest.strip())):
                return "closer"
        left_item = (start if self.quotes else syntax.indentation(head)) < self.margin
        if left_item and (line[0] in "#-*+>|`~" or not is_code(line)):
            return "outside"
        if self.is_bare and not self.has_code:
            is_prose = not is_code(line) if self.is_doubtful else is_sentence(line)
            if is_prose and (self.is_doubtful or self.marker[0] == "~"):
                return "outside"
        self.has_code = True
        code = line.removesuffix(self.marker)
        return "last" if code != line and code and self.marker[0] * 2 not in code else "code"


def closer_of(opener: str) -> str:
    return "-->" if opener == "<!--" else f"</{opener[1:-1].split()[0].lower()}>"


def opens_silence(opener: str, rest: str, whole: bool) -> bool | None:
    """Whether a tag opens what is left out, unlike `<style> holds CSS`. None if it is too soon."""
    closer, first = closer_of(opener), rest.lstrip()[:1]
    is_thought = closer[2:-1] in syntax.THOUGHTS
    may_be_named = first in tuple(",:;") or (rest[:1] == " " and first.isalpha())
    if closer == "-->" or not may_be_named or (is_thought and first.isupper()):
        return True
    if closer in rest.lower():
        return True
    return not is_thought and is_code(rest.strip()) if whole else None
