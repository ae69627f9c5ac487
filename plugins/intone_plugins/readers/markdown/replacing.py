"""What is replaced as soon as its end is known: escapes, code, formulas and citation marks."""

import re
from functools import lru_cache
from string import punctuation

from markdown_it.common.utils import unescapeAll

from intone.events import Text
from intone.settings import Settings
from intone_plugins.readers.asides import is_citation
from intone_plugins.readers.markdown import mathematics
from intone_plugins.readers.scanning import REACH, NotYet, Scanner, compiled

_MAY_END_SENTENCE = re.compile(r"[.!?;…]\W*(?:\s|$)|^\W+$")

# Each of these matches as far as the text could still become the whole; a group marks its end.
RUN = r"\*+|_+|~+|`+"
AFTER_LINK_TEXT = r"""(?x)
    \](?: \[ [^\[\]]*+ (\])?
        | \( \s*+ (?: <[^<>\n]*+>? | (?: [^\s()\\]++ | \\.? | \( [^\s()]*+ \)? )*+ )
          \s*+ (?: "[^"]*+"? | '[^']*+'? | \( [^()]*+ \)? )?+ \s*+ (\))?
    )?"""
_ENTITY = r"&#?\w{0,32}(;)?"
_STRUCK = r"~~(?:(?![\s~])(?:[^~`|]|`[^`]*+`?|~(?!~))*+(?:(?<!\s)(~~))?)?"
_MARK = r"\[\[?(?:[\d^!cdsw][\w ,:–-]{0,40}+(\])?)?"
_BETWEEN_MARKS = r",? ?"
_SOURCE = r"【[^【】\n]{0,200}+(】)?|\ue200[^\ue201\n]{0,400}+(\ue201)?"
_COMMAND = r"\\[a-z]{0,12}"
_ARGUMENTS = r"(?:\{(?:[^{}]|\{[^{}]*+\}?)*+\}?)*+"
# A formula holds no sentence end, so a price keeps no sentence waiting.
_IN_FORMULA = r"[^$.!?\\]|[.!?](?! +[A-ZÀ-Þ¿¡Ά-Ω])"
_FORMULAS = {
    "$": rf"(?s)\$(?![\d.,]++\w?,? [^\W\d]{{3}})(?:{_IN_FORMULA}|\\.?)*+(\$)?|\$",
    "$$": rf"(?s)\$\$(?:{_IN_FORMULA}|\\.?|\$(?!\$))*+(\$\$)?",
    "\\(": rf"(?s)\\\((?:{_IN_FORMULA}|\\(?!\)).?)*+(\\\))?",
    "\\[": rf"(?s)\\\[(?:{_IN_FORMULA}|\\(?!\]).?)*+(\\\])?",
}
_ENVIRONMENT = r"(?s)(?:(?!\\end\{\w+\*?\}).)*+(\\end\{\w+\*?\})?"

_NUMBERS = r"\d{1,3}(?: ?[,–-] ?\d{1,3})*"
_NAMED_SOURCE = r"\^[\w-]+|(?:cite|citation|doc|source|web):? ?\d[\d, ]*|cite_start|citation needed"


@lru_cache(maxsize=16)
def _backticks(count: int) -> re.Pattern[str]:
    return re.compile(f"`(?<!``)`{{{count - 1}}}(?!`)")


class Replacing(Scanner):
    """Each handler waits for the whole of its construct, within `REACH`."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings, settings.urls or "host", settings.emoji != "keep")

    def _backslash(self, index: int) -> int:
        following = self._ahead(index + 1)
        if following in ("(", "[") and (end := self._formula(index, "\\" + following)):
            return end
        if following and (following in punctuation + "\n" or self._is_hard_break(index)):
            return self._replace(index, index + 2, following)
        command = self._match(_COMMAND, index)
        if command[0] == "\\begin" and (environment := self._match(_ENVIRONMENT, index))[1]:
            return self._say_formula(index, environment.end(), environment[0])
        if command[0] in ("\\boxed", "\\frac", "\\sqrt") and self._ahead(command.end()) == "{":
            end = self._match(_ARGUMENTS, command.end()).end()
            return self._say_formula(index, end, self._text[index:end])
        return index + 1

    def _is_hard_break(self, index: int) -> bool:
        return self._text[index + 1] == " " and self._ahead(index + 2) == "\n"

    def _dollar(self, index: int) -> int:
        if self._ahead(index + 1) == "$":
            return self._formula(index, "$$") or self._replace(index + 2, index + 2)
        before = self._text[index - 1]
        is_currency = before.isascii() and before.isalnum()  # 5$ and US$
        return (not is_currency and self._formula(index, "$")) or index + 1

    def _formula(self, index: int, opener: str) -> int | None:
        found = self._match(_FORMULAS[opener], index)
        if not found[1]:
            return None
        latex = found[0][len(opener) : -len(opener)]
        has_signs = compiled(r"[\\^=]").search(latex) is not None
        if opener == "$":
            after = self._ahead(found.end())
            if (after.isascii() and after.isalnum()) or (latex != latex.strip() and not has_signs):
                return None
            has_signs = has_signs and not latex[0].isdigit() and "\\" in latex
        elif opener == "\\[" and not (has_signs or latex[:1].isspace() or "+" in latex):
            return None  # brackets that are escaped, as in \[1\]
        if not (has_signs or mathematics.is_formula(latex)):
            return None
        return self._say_formula(index, found.end(), latex)

    def _say_formula(self, start: int, end: int, latex: str) -> int:
        words = mathematics.spoken(latex.strip(), self._language(start))
        self._replace(start, end)
        atomic = compiled(r"[.!?;] ").search(words) is not None
        self._put(Text(words, self._base + start, self._base + end, atomic))
        return end

    def _entity(self, index: int) -> int:
        found = self._match(_ENTITY, index)
        character = unescapeAll(found[0]) if found[1] else found[0]
        return index + 1 if character == found[0] else self._replace(index, found.end(), character)

    def _code(self, index: int) -> int:
        text, start = self._text, self._match(RUN, index).end()
        closing = _backticks(start - index).search(text, start, index + REACH)
        end = closing.end() if closing else len(text)
        if end == len(text) <= index + REACH and not self._final:
            raise NotYet
        if closing is None:
            return self._replace(start, start)
        code = text[start : closing.start()]
        if code[0] == code[-1] == " " and len(code) > 2:
            code, start = code[1:-1], start + 1
        self._replace(index, end)
        atomic = len(code) < 80 and _MAY_END_SENTENCE.search(code) is not None
        self._put(Text(code, self._base + start, atomic=atomic))
        return end

    def _struck(self, index: int) -> int:
        end = self._match(RUN, index).end()
        if end - index == 2 and (struck := self._match(_STRUCK, index))[1]:
            return self._leave_out(index, struck.end())
        return self._replace(end, end)

    def _source(self, index: int) -> int:
        """As in `【4:1†file】`. Chinese and Japanese put titles in the same brackets."""
        found = self._match(_SOURCE, index)
        is_source = found[2] or (found[1] and ("†" in found[0] or found[0][1:-1].isdigit()))
        return self._leave_out(index, found.end()) if is_source else index + 1

    def _marks(self, index: int) -> int | None:
        """The end of the citation marks that start here, or None if the bracket may be a link's."""
        end, at, numbers, is_linked = index, index, list[int](), False
        while self._ahead(at) == "[" and at < index + REACH:
            mark = self._match(_MARK, at)
            label = mark[0].strip("[]") if mark[1] else ""
            if at == index and compiled(r"![A-Za-z]+").fullmatch(label):  # > [!NOTE]
                return self._replace(index, mark.end(), f"{label[1:].capitalize()}:")
            if compiled(_NUMBERS).fullmatch(label):
                numbers = numbers or [int(each) for each in compiled(r"\d+").findall(label)]
            elif not compiled(_NAMED_SOURCE).fullmatch(label):
                break
            closer = mark.end() - 1
            if mark[0][1] == "[":
                if self._ahead(closer + 1) != "]":
                    break
                closer += 1
            end = closer + 1
            if self._ahead(end) == "(" and (target := self._match(AFTER_LINK_TEXT, closer))[2]:
                end, is_linked = target.end(), True
            at = self._match(_BETWEEN_MARKS, end).end()
        if end == index:
            return None
        if not numbers or is_citation(self._before(index), numbers, self._ahead(end)):
            return self._leave_out(index, end)
        return None if is_linked else self._replace(end, end)

    _handlers = Scanner._handlers | {
        "\\": _backslash,
        "$": _dollar,
        "`": _code,
        "&": _entity,
        "~": _struck,
        "【": _source,
        "\ue200": _source,
    }
