"""Tells the heading of a chapter by its words."""

from functools import cache

from intone_plugins.readers.scanning import compiled
from intone_plugins.readers.vocabulary import any_of, listed

LONGEST_HEADING = 100

_ROMAN = r"(?=[CLXVI])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
_GREEK_DIGITS = "ΑΒΓΔΕϚΖΗΘ"
_NUMERAL = (
    rf"(?:[-–—] ?)?(?:(?P<arabic>[0-9]{{1,3}})|(?P<roman>{_ROMAN})"
    r"|(?P<greek>Ι?(?:ΣΤ|[Α-Θ])|Ι)[΄ʹʹ'’])(?: ?[-–—]|\.)?"
)


@cache
def _label() -> str:
    division, written = any_of("divisions"), any_of("numbers")
    number = rf"(?:\d{{1,3}}[ºª°ο]?|{_ROMAN}|{written}(?:[ -]{written})?|(?-i:[A-H]))"
    return rf"(?i)(?:{division} +{number}|{number}\.?[ºª]? +{division})(?![^\W_]|[.,:]\d)"


def after_label(line: str) -> str | None:
    """What follows `Chapter 4`, `Erstes Kapitel` or `Preface`, if the line starts so."""
    words = compiled(r"[^\W\d_]+").findall(line[:40].lower())[:2]
    if not words or line[0].islower():
        return None
    if words[0] in listed("sections"):
        return line[len(words[0]) :] if line.lower().startswith(words[0]) else None
    if listed("divisions").isdisjoint(words):
        return None
    found = compiled(_label()).match(line)
    return line[found.end() :] if found else None


def is_labelled(line: str) -> bool:
    """Whether a line is a label, with or without a title, and not as in `Chapter 4 tells how`."""
    if (rest := after_label(line)) is None or len(line) >= LONGEST_HEADING:
        return False
    title = rest.lstrip(" .:-–—_")
    if not title:
        return True
    if title[0].islower() or title[0] in ",;?!)" or title[-1] in ",;:":
        return False
    label = line[: len(line) - len(rest)]
    is_set_off = rest.lstrip(" ")[0] in ".:-–—"
    if title[-1] in ".!?":
        return is_title(title) or (is_set_off and (label.isupper() or rest[0] == "."))
    return is_set_off or is_title(title) or (label.isupper() and title[0].isupper())


def is_title(line: str) -> bool:
    """Whether all its longer words have capitals."""
    words = compiled(r"[^\W\d_][\w'’-]*").findall(line)
    short = all(len(word) < 5 for word in words if word.islower())
    return bool(words) and short and words[0][0].isupper() and words[-1][0].isupper()


def numeral(line: str) -> tuple[int, str] | None:
    """The value of the `4`, `IV.`, `-IV-` or `Δ΄` that starts a line, and the rest of the line."""
    found = compiled(rf"{_NUMERAL}(?= |$)").match(line)
    if found is None:
        return None
    if found["arabic"]:
        value = int(found["arabic"])
    elif found["greek"]:
        letters = found["greek"].replace("ΣΤ", "Ϛ")
        value = sum(_GREEK_DIGITS.find(letter) + 1 or 10 for letter in letters)
    else:
        digits = [_ROMAN_VALUES[letter] for letter in found["roman"]]
        pairs = zip(digits, [*digits[1:], 0], strict=True)
        value = sum(-digit if digit < following else digit for digit, following in pairs)
    return value, line[found.end() :].strip()
