"""Follows dialogue that opens with a dash, and the tags that interrupt it."""

import re

from intone.dialogue.habits import Habits, words_of
from intone.dialogue.quotation_marks import MARK, Span
from intone.dialogue.tags import tag_after, tag_before

DASHES = "—―–-"

_BULLETS = ("- ", "– ")
# A hyphen or a short dash between two letters or digits joins them.
_REST_OF_DASH = r"(?:(?<=[—―])|(?<=-)-+|(?<!\w.)(?!\d)|(?!\w))"
_OPENING = re.compile(rf"[{DASHES}]{_REST_OF_DASH} ?")
_ANY_DASH = re.compile(rf"[{DASHES}]{_REST_OF_DASH}")
# It starts with one class of characters, which is what `re` searches fastest.
_PAUSE = re.compile(
    rf"[,!?…;\u037e{DASHES}](?:(?<=[{DASHES}]){_REST_OF_DASH}(?P<dash>)|(?<![{DASHES}]) (?=\w))"
)
_TAG_END = re.compile(rf"{_ANY_DASH.pattern}|[,;:] (?=[\w¿¡])")
AFTER_COLON = re.compile(r": ?(?=[—―–])")
_LIVELY = re.compile(r"[!?¿¡…\u037e;]|\.\.\.")
_ENDINGS = tuple('.,:!?…;\u037e—―»”"')
_NAME = re.compile(r"(?:[A-ZÀ-Þ][^\W\d]+ ){1,2}")
_NEAR = 3  # words before a tag's verb
_LOOK_AHEAD = 60


class DashDialogue:
    """Knows whether a paragraph is a line of dialogue, and who has the word in it."""

    def __init__(self) -> None:
        self.within = False
        self.speaking = False
        self._is_habit = False  # this input has had such a line before

    def end_paragraph(self) -> None:
        self.within = self.speaking = False

    def opening(self, text: str, starts_paragraph: bool, before: str, habits: Habits) -> int:
        """Where a dash opens a speaker's turn, or -1. `before` is the previous sentence."""
        if text[0] not in habits.dashes:
            lead = AFTER_COLON.search(text)
            if lead is None or tag_before(text[: lead.end()], habits).verb_at < 0:
                return -1
            return lead.end() if text[lead.end()] in habits.dashes else -1
        dash = _OPENING.match(text)
        # Without a stop it is a list's item, or an author's name.
        if dash is None or not (self._is_habit or text.endswith(_ENDINGS)):
            return -1
        rest = text[dash.end() :]
        if self.within:
            return 0 if self.speaking and not _is_narration(rest, habits) else -1
        is_placed = (starts_paragraph or before.endswith(":")) and not MARK.match(rest)
        if rest[:1].islower() or not (is_placed or habits.dashes_are_usual):
            return -1
        is_told = before.endswith(":") and not habits.past.isdisjoint(words_of(before))
        is_likely = habits.dashes_are_usual and (self._is_habit or _LIVELY.search(rest))
        is_sure = dash[0] not in _BULLETS or is_told or is_likely
        return 0 if is_sure or _interruption(text, 2, len(text), habits) else -1

    def speech_in(self, text: str, opening: int, habits: Habits) -> list[Span]:
        """The speech of a sentence in a line of dialogue, or in one that `opening` begins."""
        start = max(opening, 0)
        if opening >= 0:
            self.within = self.speaking = self._is_habit = True
        elif text[0] in DASHES:
            self.speaking = not self.speaking
        elif _is_told(text, habits):
            self.speaking = False
        if not self.speaking:
            resumed = _ANY_DASH.search(text, 2)
            if resumed is None:
                return []
            start = resumed.end()
        spans, self.speaking = without_tags(text, start, len(text), habits, by_verb=False)
        return spans


def without_tags(
    text: str, start: int, end: int, habits: Habits, by_verb: bool
) -> tuple[list[Span], bool]:
    """A speech less its interruptions, and whether it goes on after them.

    With `by_verb`, dashes set off narration only if that has a verb of speech.
    """
    spans = []
    while found := _interruption(text, start + 2, end, habits, by_verb):
        is_dashed = found.lastgroup == "dash"
        cut = found.start() if is_dashed else found.end()
        spans.append((start, cut))
        resumed = _resumption(text, found.end(), end, is_dashed, habits)
        if resumed is None:
            return spans, not is_dashed
        start = resumed
    return [*spans, (start, end)], True


def _is_told(text: str, habits: Habits) -> bool:
    """Where no dash closes a speech, a statement about someone else does: `He shaved.`"""
    if habits.dashes_are_usual or not text.endswith((".", ":")):
        return False
    words = words_of(text)
    is_past = any(word in habits.past or word.endswith(habits.past_endings) for word in words[:3])
    return (is_past or words[0] in habits.speakers) and habits.persons.isdisjoint(words)


def _is_narration(rest: str, habits: Habits) -> bool:
    """Whether a dash between two sentences of a line is the narrator's, not a new speaker's."""
    if rest[:1].islower():
        return True
    closing = _ANY_DASH.search(rest)
    if closing is None:
        words = words_of(rest[:_LOOK_AHEAD])[:1]
        return not habits.past.isdisjoint(words) and _is_tag(rest, habits)
    return rest[closing.end() : closing.end() + 1] in (".", ":") and not _ANY_DASH.search(
        rest, closing.end()
    )


def _interruption(
    text: str, start: int, end: int, habits: Habits, by_verb: bool = True
) -> re.Match[str] | None:
    aside_end = 0
    for found in _PAUSE.finditer(text, start, end):
        at, after = found.start(), text[found.end() : end]
        if at < aside_end:
            continue
        if found.lastgroup != "dash":
            is_cut_short = found[0][0] in "!?" and after[0].islower()
            if _is_tag(after, habits) or (
                is_cut_short and 0 <= tag_after(after, habits).verb_at <= 1
            ):
                return found
        elif 0 <= tag_after(after, habits).verb_at <= (1 if by_verb else _NEAR):
            return found
        elif not by_verb and len(after) > 1 and (after[0].islower() or not text[at - 1].isalnum()):
            closing = _ANY_DASH.search(after)
            # `I — and only I — know`: the speaker's own aside.
            if closing and not habits.joins.isdisjoint(words_of(after[:_LOOK_AHEAD])[:1]):
                aside_end = found.end() + closing.end()
            else:
                return found
    return None


def _is_tag(text: str, habits: Habits) -> bool:
    """Whether words that no dash sets off are a tag: `Come up, he said`."""
    words = [*words_of(text[:_LOOK_AHEAD]), ".", ".", "."]
    if habits.past.isdisjoint(words):
        return False
    name = _NAME.match(text)
    at = name[0].count(" ") if name else int(words[0] in habits.speakers)
    if words[at] not in habits.past:
        return False
    # Otherwise the speaker is telling a story: `He came in, laughed and left`.
    following = words[at + 1]
    if not following.isalnum():
        return words[at + 2] not in habits.reporting
    is_name = f" {following.capitalize()}" in text[:_LOOK_AHEAD]
    tag = tag_after(text, habits)
    says_how = following in habits.phrases and bool(tag.manner or tag.emotion)
    says_how |= at > 0 and following.endswith(habits.participles)
    return is_name or says_how or following in habits.subjects


def _resumption(text: str, start: int, end: int, is_dashed: bool, habits: Habits) -> int | None:
    """Where speech goes on after the tag at `start`."""
    if dash := _ANY_DASH.search(text, start + 1, end):
        return dash.end()
    for found in () if is_dashed else _TAG_END.finditer(text, start, end):
        first = words_of(text[found.end() : found.end() + _LOOK_AHEAD])[0]
        if not (first in habits.phrases or first.endswith(habits.participles)):
            return found.end()
    return None
