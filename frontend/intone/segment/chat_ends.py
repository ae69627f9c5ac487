"""Judges the ends that chat leaves unmarked: an emoji for a stop, and a stop with no space.

As everywhere, a verdict is None until the text that it reads has arrived.
"""

import re
from typing import NamedTuple

from intone.segment.possible_ends import DASHES, LINE_ENDS, LOOK_BACK, OPENERS
from intone.segment.splitting_rules import SplittingRules

# Faces, hands, hearts, ticks and confetti comment on what was said. A thing may label what follows.
_COMMENT = re.compile(
    "[\u2639\u263a\u2705\u270a-\u270c\u2728\u2763\u2764"
    "\U0001f389\U0001f38a\U0001f440\U0001f44a-\U0001f450"
    "\U0001f493-\U0001f49f\U0001f4aa\U0001f4af\U0001f525\U0001f600-\U0001f64f\U0001f90d-\U0001f92f"
    "\U0001f937\U0001f970-\U0001f97a\U0001f9e1\U0001fae0-\U0001faf8]"
)
_AFTER_EMOJI = re.compile(r"(?P<gap>\s*+)(?P<lead>[\"“„«¿¡]*+)(?P<word>\w*+)")
_AFTER_STOP = re.compile(r"(?P<lead>[¿¡]?+)(?P<word>\w*+)(?P<rest>.{0,2})", re.DOTALL)
_NEXT_WORD = re.compile(r" (\w*+)")
_PROSE_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*|[$€£]?\d[\d.,:]*[%€]?").fullmatch
# What follows a word in prose, and not the `(`, `_`, `/` or `.x` that follow a name in code.
_PROSE_GOES_ON = re.compile(r"\Z|\s|['’-]\w|[.,:;!?…]+(?!\w)").match
_VOWEL = re.compile("[aeiouy]|[^a-z]").search
_CLAUSE = 3  # words


class Span(NamedTuple):
    """A place in a text."""

    text: str
    start: int  # of the sentence
    at: int
    end: int
    limit: int  # of the text that counts
    final: bool  # no more will come


def ends_at_emoji(span: Span, emoji: str, rules: SplittingRules) -> bool | None:
    """Whether an emoji stands for a stop. One that was left out has an empty span."""
    text, start, at, end, limit, final = span
    before = text[max(start, at - LOOK_BACK) : at]
    words = before.split()
    if not words or not (words[-1][-1].isalnum() or words[-1][-1] in '%€)"”»!?*'):
        return False
    after = _AFTER_EMOJI.match(text, end, limit)
    assert after is not None
    if after.end() == limit and not final:
        return None
    word = after["word"]
    if not word[:1].isupper():
        return False
    is_clause = len(words) >= _CLAUSE
    goes_on = words[-1].lower() in rules.leads  # as in `I ❤ New York`
    if any(each in after["gap"] for each in LINE_ENDS) or after["lead"][-1:] in ("¿", "¡"):
        return True
    if word.lower() in rules.starters:
        return is_clause or not goes_on
    return not goes_on and (is_clause or _COMMENT.search(emoji) is not None)


def ends_without_space(span: Span, rules: SplittingRules) -> bool | None:
    """Whether a stop stands between two sentences, and not between the parts of a name."""
    text, start, at, end, limit, final = span
    words = text[max(start, at - LOOK_BACK) : at].split()
    if not words or text[at - 1].isspace():
        return False
    last = words[-1].lstrip(OPENERS + DASHES).rstrip('"”)')
    is_full_stop = text[at] == "."
    if text[end - 1] == '"' and text.count('"', start, end) % 2:
        return False  # it opens a quotation
    if not _PROSE_WORD(last) or (is_full_stop and _may_be_abbreviated(last, rules)):
        return False
    after = _AFTER_STOP.match(text, end, limit)
    assert after is not None
    if len(after["rest"]) < 2 and not final:
        return None
    word = after["word"]
    if after["lead"]:
        return True
    if not (word.isalpha() and word.istitle() and _PROSE_GOES_ON(after["rest"])):
        return False
    if len(word) == 1 and after["rest"][:1] == ".":
        return False  # an initial
    if not is_full_stop:
        return True
    if word.lower() in rules.starters:
        return len(words) > 1 or not last[0].isdigit()  # not a list's number
    # `nach.Morgen wird` is prose, and `os.Path`, `fmt.Println` and `React.Component` are not.
    if not (last.isalpha() and (last.islower() or rules.capitalized_nouns) and _VOWEL(last)):
        return False
    is_word = len(last) > 2 or last in rules.starters or last in rules.leads
    if not (is_word and len(words) >= _CLAUSE and after["rest"][:1] in tuple(" ,!?")):
        return False
    if end > at + 1:  # no name has an ellipsis or a quotation mark
        return True
    following = _NEXT_WORD.match(text, after.end("word"), limit)
    if following and following.end() == limit and not final:
        return None
    neighbours = words[-2], following[1] if following else ""
    return rules.code_nouns.isdisjoint(map(str.lower, neighbours))


def _may_be_abbreviated(word: str, rules: SplittingRules) -> bool:
    spellings = {word, word.lower()}
    is_initial = len(word) == 1 and word.isalpha() and word not in rules.one_letter_words
    return is_initial or bool(spellings & rules.titles or spellings & rules.abbreviations)
