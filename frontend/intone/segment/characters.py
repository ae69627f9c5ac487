"""Which characters are spoken, and in what form."""

import re
import string
from unicodedata import category, normalize

EMOJI = "\u231a\u231b\u23e9-\u23fa\u2600-\u27bf\u2b05-\u2b55\U0001f000-\U0001faff"
"""For use inside a pattern's `[]`, as is the next."""

EMOJI_JOINTS = "\ufe0e\ufe0f\u200d\U000e0020-\U000e007f"

# Control characters that are not white space, surrogates, and what XML forbids.
_CONTROLS = "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff"
# The soft hyphen, word joiners, marks of direction and the byte-order mark.
_INVISIBLE = "\xad\u034f\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_LIGATURES = "\u0132\u0133\ufb00-\ufb06\ufb13-\ufb17"
# Joiners belong to the spelling from Hebrew and Arabic to the scripts of India and Mongolia. Those
# of South-East Asia part their words with a space of no width.
_JOINING = "\u0590-\u061e\u0620-\u06d3\u06d5-\u0963\u0966-\u1cff\ufb1d-\ufefc"
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff"

_DOUBTFUL = re.compile(rf"[{_CONTROLS}{_INVISIBLE}{_LIGATURES}\u200b-\u200d]")
_PRINTABLE = string.printable.encode()

RESPELLED = re.compile(
    _DOUBTFUL.pattern
    + rf"(?<![{_JOINING}][\u200c\u200d])(?<![{EMOJI}\ufe0f]\u200d)(?<![{_UNSPACED}]\u200b)"
)
"""A character that is not spoken as it is written. The one before it may decide that."""

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
ORNAMENTS = "•·∙⋅‣◦●○◆◇◊■□▪▫★☆✦✧✱✲✳✴✶✻✽❖❧❦☙∗⁎⁕※§─━═—–―~#*_=+⁂-"
_SCENE = re.compile(rf"(?:[{ORNAMENTS}][^\S\n]*){{3,}}|[⁂❦❧☙❖◆◊]\s*")


def may_need_respelling(text: str) -> bool:
    """Several times faster than a search for `RESPELLED`, and clears most text."""
    if text.isascii() and text.isprintable():
        return False
    rest = text.encode("utf-8", "surrogatepass").translate(None, _PRINTABLE)
    return bool(rest and _DOUBTFUL.search(rest.decode("utf-8", "surrogatepass")))


def respelling(found: re.Match[str]) -> str:
    """A ligature's letters, or nothing for a character that cannot be seen."""
    return normalize("NFKC", found[0]) if found[0].isalpha() else ""


def spoken_form(text: str) -> str:
    """The text with its ligatures opened, nothing invisible, and single spaces."""
    return " ".join(RESPELLED.sub(respelling, text).split())


def is_scene_break(text: str) -> bool:
    """Whether a line is a row of asterisks or the like: a pause, not speech."""
    return _SCENE.fullmatch(text) is not None


def is_speakable(text: str) -> bool:
    """Whether it has a letter, a digit, or a sign with a name of its own, as an emoji or `€`."""
    return _LETTER_OR_DIGIT.search(text) is not None or any(
        category(each) in ("So", "Sc", "Sm") and not each.isascii() and each not in ORNAMENTS
        for each in text
    )
