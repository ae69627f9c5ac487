"""LaTeX as plain mathematics on one line. latex2mathml parses it."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING
from unicodedata import normalize

from intone_plugins.readers.asides import SUPERSCRIPTS
from intone_plugins.readers.vocabulary import word_for

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_SIGNS = re.compile(r"[\\^_=]")
_TEXT_OR_COMMAND = re.compile(r"\\(?:text\w*|mathrm|mbox)\{[^{}]*\}|\\[a-zA-Z]+|\{\w+\}")
_PROSE = re.compile(r"[^\W\d_]{3,},? [^\W\d_]{3}|`")
_WORDS = re.compile(r"[^\W\d_]{4}|^\d.* \W?[^\W\d_]{2}|^\W* \w\w+ $|[-+/,:*] ?$|^[,;:)]")
# LaTeX takes each letter for a variable, but `speed` and `1{,}000` are meant as one word.
_WHOLE = re.compile(
    r"\\(?:text|math|operatorname|mbox|begin|end)\w*(?:\{[^{}]*\})*|\\[a-zA-Z]+"
    r"|(\d+(?:\{,\}\d+)+|[^\W\d_]{4,})"
)
_RAISED = str.maketrans("0123456789-−+n", f"{SUPERSCRIPTS}⁻⁻⁺ⁿ")
_TIGHT = re.compile(r"(?<=[(\[]) | (?=[)\],.;!′°%])|(?<=\$) ")
# Synthesizers pass over a dot in the middle of the line, but know the cross.
_SPELLINGS = {"·": "×", "⋅": "×", "∗": "×", "&": "", "{": "(", "}": ")"}


def is_formula(source: str) -> bool:
    """Whether what stands between two signs is mathematics, and not the text between prices."""
    if _SIGNS.search(source):
        return not _PROSE.search(_TEXT_OR_COMMAND.sub("", source))
    return any(map(str.isalnum, source)) and not (_WORDS.search(source) or _PROSE.search(source))


def power(exponent: str, code: str | None) -> str:
    """In words if the language is known, since synthesizers say `ten three` for `10³`."""
    if exponent in ("∘", "°") or not exponent.strip("′ "):
        return exponent.replace("∘", "°")
    if exponent == "2" and (squared := word_for("squared", code)):
        return f" {squared}"
    if words := word_for("power", code):
        return f" {words} {exponent.replace('-', '−')}"
    raised = exponent.replace(" ", "").translate(_RAISED)
    return raised if not raised.strip(f"{SUPERSCRIPTS}⁻⁺ⁿ") else f"^{_grouped(exponent)}"


@lru_cache(maxsize=256)
def spoken(latex: str, code: str | None) -> str:
    from latex2mathml.converter import convert_to_element

    latex = _WHOLE.sub(_kept_whole, latex)
    try:
        words = _linear(convert_to_element(latex), code)
    except Exception:  # its errors have no common base
        words = re.sub(r"[\\{}&]", " ", latex)
    return _TIGHT.sub("", " ".join(words.split()))


def _kept_whole(found: re.Match[str]) -> str:
    return rf"\text{{{found[1].replace('{,}', ',')}}}" if found[1] else found[0]


def _grouped(term: str) -> str:
    term = term.strip()
    return f"({term})" if re.search(r". [-−+±×/=] |\w/", term) else term


def _linear(element: "Element", code: str | None) -> str:
    if len(element) == 0:
        return "," if element.get("linebreak") else _symbol(element.text or "")
    parts = [_linear(child, code) for child in element]
    match element.tag, parts:
        case "mphantom", _:
            return ""
        case "mfrac", [above, below] if element.get("linethickness") == "0":
            return f"{above}, {below}"
        case "mfrac", [above, below]:
            over = word_for("over", code) or "/"
            return f"{_grouped(above)} {over} {_grouped(below)}"
        case "msup", [base, exponent]:
            return base + power(_grouped(exponent), code)
        case "msubsup", [base, index, exponent] if element[0].tag != "mo":
            return f"{base} {index}{power(_grouped(exponent), code)}"
        case "msubsup" | "munderover", [sign, start, end]:
            return f"{sign} {start}, {end},"
        case "msqrt", _:
            return f"√{_grouped(' '.join(parts))}"
        case "mroot", [term, degree]:
            return _grouped(term) + power(f"(1/{degree})", code)
        case "mtable", _:
            return ", ".join(parts)
    # The letters of \mathrm{kg} come one by one.
    is_word = all(child.get("mathvariant") == "normal" for child in element)
    return ("" if is_word else " ").join(parts)


def _symbol(text: str) -> str:
    from html import unescape

    text = unescape(text).lstrip("\\")
    return normalize("NFKC", text) if text.isalpha() else _SPELLINGS.get(text, text)
