"""Finds the places where a sentence may end. The patterns do all that they can, for speed."""

import re

LOOK_BACK = 80
"""How far before a sentence's start a verdict may read."""

SHORT_LINE = 48
"""A line shorter than this was ended by its writer, not wrapped."""

LINE_ENDS = "\n\r\u2029"
OPENERS = "\"'“„‘‚«»‹›([{¿¡*_"
DASHES = "—–―-"
GREEK = re.compile("[\u0386-\u03ce\u1f00-\u1fff]")

_LOWER = "a-zß-öø-ÿά-ώ"
_UPPER = "A-ZÀ-ÖØ-ÞΆΈ-Ω"
_STOPS = ".!?…\u037e‼⁇⁈⁉؟।"
_UNSPACED_STOPS = "。！？"
_CLOSERS = "\"'”“’‘»«›‹)\\]}」』）*_"
_EMOJI = "\u2600-\u27bf\u2b50\U0001f000-\U0001faff"

# What stays with the sentence after its stop: closing marks, a footnote, emoji.
_TAIL = (
    rf"(?:[{_CLOSERS}]|\[\d{{1,3}}\]|[ \u00a0\u202f][»”)\].](?=\s|$)"
    rf"| ?[{_EMOJI}][{_EMOJI}\ufe0f\u200d]*+| [:;]-?[()DP](?=\s|$)"
    rf"|(?<=[\"”»)])[.!?]++)"
)

# The usual ends, which need no closer look but at the word before a full stop.
_OBVIOUS = (
    rf"(?:(?<=[{_LOWER}{_UPPER}][{_LOWER}]\.)[\"”’»]?+|(?<=[{_LOWER}][!?]))"
    rf"(?=(?P<gap> {{1,4}}+|\r?\n {{0,8}}+)[\"“„«»‘¿¡]?[{_UPPER}])"
    r"|(?<=\w[.!?])[\"”’»«]?+(?=(?P<blank_line>(?:\r?\n){2,8}+ {0,8}+)\S)"
)
_WRAP = (
    rf"(?:(?<=\r)\n)?+[ \t]*+[{_LOWER}]"
    rf"|(?<=[^{LINE_ENDS}]{{{SHORT_LINE}}}[\w,;][\r\n])(?<!_.)(?:(?<=\r)\n)?+[\"“„«]?[{_UPPER}]"
)


def _candidates(stops: str) -> re.Pattern[str]:
    return re.compile(
        rf"[{stops}{_UNSPACED_STOPS}{LINE_ENDS}](?:{_OBVIOUS}"
        rf"|(?<=[{LINE_ENDS}])(?!{_WRAP})(?<!\r\n)"
        rf"|(?<=[{stops}])(?<![{_STOPS}].)(?<!;;)[{_STOPS};]*+(?P<tail>{_TAIL}*+)(?=\s|$)"
        rf"|(?<=[{_UNSPACED_STOPS}])[{_UNSPACED_STOPS}」』）”]*+(?P<unspaced>))",
        re.DOTALL,
    )


CANDIDATE = _candidates(_STOPS)
CANDIDATE_IN_GREEK = _candidates(_STOPS + ";")  # the semicolon is its question mark
