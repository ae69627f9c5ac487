"""Follows quotation marks through a paragraph, and tells speech from a quoted title or term."""

import re

from intone.dialogue.habits import Habits, words_of
from intone.dialogue.tags import tag_after

Span = tuple[int, int]

MARK = re.compile(r"[\"“”„«»‹›‘‚'’](?:(?<!\w['’‘])|(?!\w))")
"""Any quotation mark but an apostrophe inside a word."""

# A mark is closed by any of its family, since people mix straight and curly ones.
_SINGLE = "'‘’‚"
_FAMILY = {mark: family for family in ('"“”„', _SINGLE, "«»", "‹›") for mark in family}
_BEFORE_OPENING = " ([{—–―-/*_"
_AFTER_CLOSING = " .,;:!?…)]}—–―-/*_·\u0387\u037e"
_STOPS = ".!?…;\u037e—–―-"
_SINGLE_CLOSER = re.compile(r"['’‘](?!\w)")
_SURE_SINGLE_CLOSER = re.compile(r"[.,;:!?…—-] ?['’‘](?!\w)")
_LONGEST_TERM = 4  # words
_LONGEST_TITLE = 10
_LONGEST_BARE_TAG = 3  # words that pass for a tag although their verb is not listed
_LONGEST_UNMARKED = 1500  # characters of one speech
_LOOK_BACK = 40


class QuotationMarks:
    """Knows whether a quotation is open. One within another belongs to the outer one."""

    def __init__(self) -> None:
        self.open = ""  # the mark that began the quotation which has not ended
        self._unmarked = 0  # characters since the last mark
        self.has_paragraphs = False  # so that one of them ends a quotation left open

    def speech_in(self, text: str, found: re.Match[str] | None, habits: Habits) -> list[Span]:
        """`found` is the text's first mark."""
        spans: list[Span] = []
        start = -1  # of a quotation that began in this sentence
        free = 0  # where the last quotation ended
        nested = 0
        self._unmarked += len(text)
        if not (found or self.has_paragraphs) and self._unmarked > _LONGEST_UNMARKED:
            self.open = ""  # its closing mark was forgotten
        while found:
            at, mark = found.start(), found[0]
            found = MARK.search(text, at + 1)
            self._unmarked = len(text) - at
            if self.open and mark not in _FAMILY[self.open]:
                continue
            opens = self._opens(text, at, habits)
            if not self.open:
                if opens:
                    if mark not in _SINGLE or _opens_single(text, at, habits):
                        self.open, start = mark, at
                elif text.find(mark) == at and not free and _closes_unopened(text, at, habits):
                    free = at + 1
                    spans.append((0, free))
            elif opens:
                # At a sentence's start it says that the speech goes on. After a comma, the same
                # mark again says that the last was never closed.
                is_inner = at > 0 and not (mark == self.open and text[:at].rstrip().endswith(","))
                nested += is_inner and (mark not in _SINGLE or _opens_single(text, at, habits))
            elif mark in _SINGLE and _is_apostrophe(text, start, at, habits):
                continue
            elif nested and (at + 1 < len(text) or mark != self.open):
                nested -= 1
            else:
                if start < 0 or _is_speech(text, free, start, at, habits, bool(spans)):
                    spans.append((max(start, 0), at + 1))
                self.open, free, nested = "", at + 1, 0
        is_term = start > 0 and not spans and self.open and not _is_set_off(text[:start])
        if is_term and self.open in _SINGLE:
            self.open = ""  # it was an apostrophe after all
        if self.open:
            spans.append((max(start, 0), len(text)))
        return spans

    def _opens(self, text: str, at: int, habits: Habits) -> bool:
        """A mark leans on the words that it encloses. Failing that, its shape tells."""
        mark, before, after = text[at], text[at - 1 : at], text[at + 1 : at + 2]
        if mark in "„‚":
            return True
        may_open, may_close = before in _BEFORE_OPENING, after in _AFTER_CLOSING
        if may_open != may_close:
            return may_open
        if not after and before != " ":
            return False
        if mark not in "\"'":
            return mark == self.open if self.open else mark in habits.opening
        last, following = text[:at].rstrip()[-1:], text[at + 1 :].lstrip()[:1]
        if mark in (last, following):  # one speech ends and the next begins
            return last == mark
        if last in (",", "!", "?") and _tag_follows(text, at, habits):
            return False
        return not self.open and (mark == '"' or may_open)


def _opens_single(text: str, at: int, habits: Habits) -> bool:
    """Not the apostrophe of `'em`, `'90s` or `'Tis`."""
    first = "".join(words_of(text[at + 1 : at + _LOOK_BACK])[:1])
    if text[at] == "’" or first[:1].isdigit():
        return False
    resumes = _SURE_SINGLE_CLOSER.search(text, 0, at) is not None
    if not (resumes or _is_set_off(text[:at])):  # a term, which ends in its sentence
        return first not in habits.elisions and _SINGLE_CLOSER.search(text, at + 2) is not None
    is_closed = _SURE_SINGLE_CLOSER.search(text, at) is not None
    if first in habits.elisions:
        return is_closed
    is_small = text[at] == "'" and text[at + 1 :].lstrip()[:1].islower()
    return not is_small or resumes or _SINGLE_CLOSER.search(text, at + 2) is not None


def _is_apostrophe(text: str, start: int, at: int, habits: Habits) -> bool:
    """Whether a single mark after a word is that of `the boys' team` rather than an end."""
    if at == 0 or not text[at - 1].isalpha() or text[at] == "‘":
        return text[at + 1 : at + 2].isalpha()
    if text[at + 1 : at + 2] in (".", ",", "") and not _SURE_SINGLE_CLOSER.search(text, at + 2):
        return False
    if start < 0:
        return True
    following = MARK.search(text, at + 1)
    while following and following[0] not in _SINGLE:
        following = MARK.search(text, following.end())
    is_term = not _is_set_off(text[:start])
    if following and not (is_term and following.start() > at + _LOOK_BACK):
        return text[following.start() - 1] != " "
    return text.endswith(("s", "in"), 0, at) and text[start + 1].isupper() and not is_term


def _closes_unopened(text: str, at: int, habits: Habits) -> bool:
    """Whether a lone closing mark ends a speech whose opening was missed."""
    before = text[:at].rstrip()[-1:]
    if text[at] in _SINGLE:
        return before in (",", "!", "?") and text[at - 1] != " "
    return bool(before) and (before in _STOPS or before == "," or _tag_follows(text, at, habits))


def _is_set_off(before: str) -> bool:
    """Whether a quotation after this text is no part of its grammar."""
    before = before.rstrip()
    return not before or before[-1] in ",:" or before[-1] in _STOPS


def _tag_follows(text: str, at: int, habits: Habits) -> bool:
    after = text[at + 1 :]
    if not after.lstrip().startswith((",", "—", "–", "-")):
        # `"Hamlet" says much` is told from `"Hello" said Tom` by the tense.
        words = words_of(after[:_LOOK_BACK])[:2]
        return not habits.past.isdisjoint(words) and habits.joins.isdisjoint(words)
    words = words_of(after[:_LOOK_BACK])
    return tag_after(after, habits).verb_at >= 0 or not habits.speakers.isdisjoint(words[2:3])


def _is_speech(text: str, free: int, start: int, end: int, habits: Habits, resumes: bool) -> bool:
    """Whether the quotation between two marks of one sentence is speech."""
    before, quoted = text[free:start].rstrip(), text[start + 1 : end].strip()
    if not quoted:
        return False
    has_stop = quoted[-1] in _STOPS
    if not before and not free and (has_stop or end + 2 >= len(text)):
        return True
    if before.endswith(":") or (resumes and (has_stop or _is_set_off(before))):
        return True
    words = quoted.split()
    recent = words_of(before[-_LOOK_BACK:])[-4:]
    is_title = _is_title(words)
    if not _is_set_off(before):
        verbs = [word for word in recent if word in habits.verbs and word not in habits.naming]
        if verbs and verbs[-1] == recent[-1]:
            return True
        is_said = quoted[-1] in "!?" or bool(verbs)
        is_sentence = not quoted[0].islower() and not is_title
        is_long = len(words) > _LONGEST_TERM and (has_stop or quoted[-1] == "," or is_said)
        return is_sentence and (is_long or (is_said and has_stop))
    if _tag_follows(text, end, habits) or not habits.verbs.keys().isdisjoint(recent):
        return True
    if is_title:
        return False
    if not before:
        after = text[end + 1 :]
        has_short_tag = after.startswith(",") and after.count(" ") <= _LONGEST_BARE_TAG
        has_short_tag |= after.startswith("—") and MARK.search(after) is not None
        return has_stop or has_short_tag or quoted[-1] in ",:" or len(words) > _LONGEST_TERM
    return (
        quoted[-1] in "!?"
        or len(words) > _LONGEST_TERM
        or (has_stop and len(words) > 1 and quoted[0].isupper())
    )


def _is_title(words: list[str]) -> bool:
    """Whether several words have capitals, and so do all the long ones."""
    return (
        1 < len(words) <= _LONGEST_TITLE
        and words[-1][0].isupper()
        and not any(word[0].islower() and len(word) > 3 for word in words)
        and not any(word[-1] == "," for word in words[:-1])
    )
