"""Finds the places where a sentence may end. The patterns do all that they can, for speed."""

import re
from functools import cache

from intone.segment.characters import EMOJI, EMOJI_JOINTS, ORNAMENTS
from intone.segment.splitting_rules import Script

LOOK_BACK = 80
"""How far before a sentence's start a verdict may read."""

SHORT_LINE = 48
"""A line shorter than this was ended by its writer, not wrapped."""

LINE_ENDS = "\n\r\u2029"
OPENERS = "\"'“„‘‚«»‹›([{¿¡*_"
DASHES = "—–―-"

_LATIN_LOWER = "a-zß-öø-ÿ"
_LATIN_UPPER = "A-ZÀ-ÖØ-Þ"
_STOPS = ".!?…\u037e‼⁇⁈⁉؟।"
_UNSPACED_STOPS = "。！？"
_CLOSERS = "\"'”“’‘»«›‹)\\]}」』）*_"

# What stays with the sentence after its stop: closing marks, a footnote, emoji.
_TAIL = (
    rf"(?:[{_CLOSERS}]|\[\d{{1,3}}\]|[ \u00a0\u202f][»”)\].](?=\s|$)"
    rf"| ?[{EMOJI}][{EMOJI}{EMOJI_JOINTS}]*+| [:;]-?[()DP](?=\s|$)"
    rf"|(?<=[\"”»)])[.!?]++)"
)


@cache
def candidates(scripts: tuple[Script, ...]) -> re.Pattern[str]:
    """The pattern for text in Latin letters and these. A match's last group names its kind."""
    lower = _LATIN_LOWER + "".join(script.lower for script in scripts)
    upper = _LATIN_UPPER + "".join(script.upper for script in scripts)
    asking = re.escape("".join(script.question_marks for script in scripts))
    stops = _STOPS + asking
    # The usual ends, which need no closer look but at the word before a full stop.
    capital = rf"(?=(?: {{1,4}}+|\r?\n {{0,8}}+)[\"“„«»‘¿¡]?[{upper}])"
    paragraph = r"(?=(?:\r?\n){2,8}+ {0,8}+\S)"
    obvious = (
        rf"(?<=[{lower}{upper}][{lower}]\.)[\"”’»]?+{capital}(?P<after_word>)"
        rf"|(?:(?<=\w[.!?])[\"”’»«]?+{paragraph}|(?<=[{lower}][!?]){capital})(?P<certain>)"
    )
    wrap = (
        rf"(?<![ \t{ORNAMENTS}].)(?:(?<=\r)\n)?+[ \t]*+[{lower}]"
        rf"|(?<=[^{LINE_ENDS}]{{{SHORT_LINE}}}[\w,;][\r\n])(?<!_.)(?:(?<=\r)\n)?+[\"“„«]?[{upper}]"
    )
    no_plain_wrap = rf"(?<![{lower},]\n(?=[{lower}]))"  # the commonest of all is ruled out first
    return re.compile(
        rf"[{stops}{_UNSPACED_STOPS}{LINE_ENDS}{EMOJI}]{no_plain_wrap}(?:{obvious}"
        rf"|(?<=[{LINE_ENDS}])(?!{wrap})(?<!\r\n)"
        rf"|(?<=[{stops}])(?<![{_STOPS}].)(?<!;;)[{_STOPS};]*+"
        rf"(?:(?P<tail>{_TAIL}*+)(?=\s|$)|(?P<glued>[\"”)]?+)(?=[{upper}¿¡]))"
        rf"|(?<=[{_UNSPACED_STOPS}])[{_UNSPACED_STOPS}」』）”]*+(?P<unspaced>)"
        rf"|(?<=[{EMOJI}])(?: ?[{EMOJI}{EMOJI_JOINTS}])*+(?P<emoji>))",
        re.DOTALL,
    )
