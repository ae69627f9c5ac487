"""Judges the places where a sentence may end.

A verdict reads the text only as far as it must, and is None until that much has arrived. So it
is the same whenever it is reached, which makes a stream split as the whole text does.
"""

import re
from functools import lru_cache
from unicodedata import normalize

from intone.segment.characters import is_scene_break
from intone.segment.chat_ends import Span, ends_at_emoji, ends_without_space
from intone.segment.language_tracking import LanguageTracker
from intone.segment.possible_ends import DASHES, LINE_ENDS, LOOK_BACK, OPENERS, SHORT_LINE
from intone.segment.splitting_rules import SplittingRules

_FOLLOWING = re.compile(
    rf"(?P<gap>\s*+)(?P<lead>[\s{OPENERS}…{DASHES}]*+)"
    r"(?P<word>[^\W_][\u0300-\u036f\w]*+|.?)"
)
_ONLY_SPACES = re.compile(" *+").fullmatch
_FURTHER_WORD = re.compile(r"\.?\s*+(\w*+)")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]{1,2}|[^\W\d]\.?-[^\W\d]")
_ENUMERATOR = re.compile(r"(?:\d{1,3}\.)*\d{1,3}|[a-zA-Z]|[IVX]{1,5}|[ivx]{1,5}")
_ORDINAL = re.compile(r"(?:\d{1,3}\.?[./–-]?)?\d{1,3}|[IVX]{1,5}")
_BULLET = re.compile(r"[ \t]*(?:[-*•◦▪‣–]|\d{1,2}[.)])[ \t]")
_WORD_OPENERS = OPENERS + DASHES
_JOINER = re.compile(r"[/(—–]")
_RAGGED_MARGIN = 8


def _is_plain(word: str, rules: SplittingRules) -> bool:
    """Whether a word of two letters or more, in lower case, is surely no abbreviation or number."""
    return (
        word.isalpha()
        and word not in rules.listed
        and not word.endswith(rules.endings)
        and word.strip("ivx") != ""
    )


@lru_cache(maxsize=64)
def line_ends(gap: str) -> int:
    """How many lines end in a run of white space. Two make a paragraph."""
    return max(gap.count("\n"), gap.count("\r")) + 2 * gap.count("\u2029")


def ends_sentence(
    text: str, start: int, candidate: re.Match[str], final: bool, tracker: LanguageTracker
) -> bool | None:
    """Whether the sentence at `start` ends at `candidate`, or None if that is not certain yet.

    Only the text up to `candidate.endpos` counts; it is all there is if `final`.
    """
    kind = candidate.lastgroup
    if kind == "certain":
        return True
    if kind == "after_word":
        at, any_rules = candidate.start(), tracker.any_rules
        word = text[start:at].rsplit(None, 1)[-1].lstrip(_WORD_OPENERS) if at > start else ""
        if _is_plain(word.lower(), any_rules):
            return True
        tail = candidate[0][1:]
        if word in any_rules.capitalized_titles and not tail:
            return False
    elif kind in ("emoji", "glued"):
        at, end = candidate.span()
        rules = tracker.rules_for(text[start:at])
        span = Span(text, start, at, end, candidate.endpos, final)
        if kind == "emoji":
            return ends_at_emoji(span, candidate[0], rules)
        return ends_without_space(span, rules)
    elif kind == "tail" and _ONLY_SPACES(text, candidate.end(), candidate.endpos):
        return final or None
    else:
        tail = candidate["tail"]
    on_line_end = kind is None
    end = candidate.start() if on_line_end else candidate.end()
    following = _FOLLOWING.match(text, end, candidate.endpos)
    assert following is not None
    if following["gap"] != " " and line_ends(following["gap"]) > 1:
        return True
    place = _Place(text, start, end, following, final, tracker)
    try:
        if on_line_end:
            return place.ends_at_line_end()
        if tail is None:
            place.next_character()
            return True
        return place.ends_at_stop(
            candidate.start(), text[candidate.start() : end - len(tail)], tail
        )
    except _NotYet:
        return None


def is_foreign_mark(text: str, start: int, at: int, tracker: LanguageTracker) -> bool:
    """A script's own question mark asks only in a sentence that has its letters."""
    owners = [script for script in tracker.scripts if text[at] in script.question_marks]
    return bool(owners) and not any(script.words.search(text, start, at) for script in owners)


class _NotYet(Exception):
    """The text ends before the verdict is certain."""


class _Place:
    """A candidate with the text around it. Reading past what has arrived raises `_NotYet`."""

    __slots__ = ("end", "final", "following", "start", "text", "tracker")

    def __init__(
        self,
        text: str,
        start: int,
        end: int,
        following: re.Match[str],
        final: bool,
        tracker: LanguageTracker,
    ) -> None:
        self.text = text
        self.start = start
        self.end = end
        self.following = following
        self.final = final
        self.tracker = tracker

    def ends_at_line_end(self) -> bool:
        """A single line end is a wrap, unless it closes a heading or a list item."""
        line = self.line()
        if is_scene_break(line.strip()):
            return True
        first = self.next_character()
        if first.islower() and not self.following["lead"]:
            return False
        line_start = self.end - len(line)
        ends_with = line.rstrip()[-1:]
        if not first.isalpha() or self.following["lead"]:
            self.wait_for(self.following.end("gap") + 4)
            if _BULLET.match(self.text, self.following.end("gap")):
                return ends_with == ":" or bool(_BULLET.match(line)) or self.is_heading(line)
        if _BULLET.match(line) and line_start <= self.start:
            return first.isupper() and len(line) < SHORT_LINE and ends_with not in ",;"
        return not first.islower() and self.is_heading(line)

    def is_heading(self, line: str) -> bool:
        words = line.split()
        if not words or self.end - len(line) > self.start or len(line) >= SHORT_LINE:
            return False
        last = words[-1]
        if not (last[-1].isalnum() or last[-1] in ":)") or words[0][0].islower():
            return False
        rules = self.rules()
        if (last.islower() and last in rules.starters) or last in rules.titles:
            return False
        if not any(
            word.islower() and len(word) > 2 and word not in rules.starters for word in words
        ):
            return True  # in title case
        # Had the line been wrapped, the next could not be much longer.
        next_line = self.following.end("gap")
        reach = next_line + len(line) + len(self.next_word()) + _RAGGED_MARGIN
        ahead = self.text[next_line : min(reach, self.following.endpos)]
        if not line_ends(ahead):
            self.wait_for(reach)
        first_line = ahead.splitlines()[0].rstrip() if ahead else ""
        is_longer = len(ahead) == reach - next_line and not line_ends(ahead)
        return is_longer or (len(words) <= 3 and first_line[-1:] in tuple(".!?"))

    def ends_at_stop(self, at: int, stop: str, tail: str) -> bool:
        text, start = self.text, self.start
        before = text[max(start, at - 40) : at]
        if at == start or not before.strip(_WORD_OPENERS + ". "):
            self.wait_for(self.following.end() + 3)  # for all of its tail
            return False  # as in "... and then"
        word = "" if before[-1].isspace() else before.rsplit(None, 1)[-1].lstrip(_WORD_OPENERS)
        if stop == "." and word and not tail:
            verdict = self.ends_after_abbreviation(normalize("NFC", word), before)
            if verdict is not None:
                return verdict
        if not tail and self.ends_line_for_certain(stop):
            return True

        first = self.next_character()
        if first in (":", ";"):
            self.wait_for(self.following.end() + 3)  # it may be a smiley
        if first in (",", ";", ":", ")", "]") or (first == "." and self.following["lead"]):
            return False
        if first.islower():
            return self.ends_before_lower_case(stop, tail, word)
        if stop[-1] == "…" or stop.endswith("..") or tail.startswith(" ."):
            if not first.isalpha():
                return not first
            return stop not in ("…", "...") or self.next_word() not in self.capitalized_words()
        if tail and first and not self.following["lead"] and stop != ".":
            return self.ends_after_enclosed_stop(tail)
        if tail == ")" and text[start] != "(" and word.lower() in self.tracker.any_rules.listed:
            return self.starts_sentence(self.rules())
        return True

    def ends_after_abbreviation(self, word: str, before: str) -> bool | None:
        """None if the word before the stop is no abbreviation, initial or ordinal."""
        any_rules = self.tracker.any_rules
        if len(word) > 1 and _is_plain(word.lower(), any_rules):
            return None
        if _ENUMERATOR.fullmatch(word) and self.opens_list_item(word):
            return False
        word = _JOINER.split(word)[-1]
        spellings = {word, word.lower()}
        rules = self.rules()
        is_acronym = word.isupper() and word.isalpha() and len(word) > 1
        is_title = word in rules.titles or (word.lower() in rules.titles and not is_acronym)
        if is_title or (word.capitalize() in rules.titles and self.sentence().isupper()):
            return False
        if spellings & rules.finals:
            return self.next_character().isupper()
        if spellings & rules.numbered and self.next_character().isdigit():
            return False
        if _ORDINAL.fullmatch(word) and len(word) + word.isdigit() > 1:
            previous = "".join(before.lower().split()[-2:-1]).lstrip(_WORD_OPENERS)
            is_doubtful = previous in rules.ordinal_leads or (
                rules.ordinals and not (len(word) == 3 and word.isdigit())
            )
        else:
            is_doubtful = bool(
                spellings & rules.abbreviations
                or (len(word) == 1 and word.isalpha() and word not in any_rules.one_letter_words)
                or _DOTTED.fullmatch(word)
                or any(word.endswith(end) and len(word) > len(end) + 2 for end in any_rules.endings)
            )
        if not is_doubtful:
            return None
        if self.starts_sentence(rules):
            return True
        on_own_line = line_ends(self.following["gap"]) and self.line()[:-1].isupper()
        return bool(on_own_line) and not self.next_character().islower()

    def opens_list_item(self, number: str) -> bool:
        lead = self.text[self.start : self.end - len(number) - 1].rstrip()
        return not lead or lead[-1] == ":"

    def ends_line_for_certain(self, stop: str) -> bool:
        """Lets a typed line leave without waiting for the next."""
        if not line_ends(self.following["gap"]) or self.text[self.start] in DASHES:
            return False
        return stop == "." or (stop[-1] in "!?;\u037e" and len(self.line()) < SHORT_LINE)

    def ends_before_lower_case(self, stop: str, tail: str, word: str) -> bool:
        """Only careless writing starts a sentence so; `she asked` or `mg. daily` go on."""
        if tail.strip('"”»)') or self.following["lead"] or stop[-1] == "…" or ".." in stop:
            return False
        following = self.next_word()
        if tail:
            lacks_capital = following.capitalize() in self.capitalized_words()
            return lacks_capital and not self.names_speaker(self.rules())
        is_careless = self.text[self.start].islower()
        if stop == "!":
            return is_careless
        rules = self.rules()
        before_starter = following in rules.starters
        if is_careless:
            return stop != "." or len(word) > 2 or before_starter
        if stop == ".":
            if not word.isalpha():
                return before_starter and not _DOTTED.fullmatch(word) and not rules.ordinals
            return len(word) > 5 - 2 * before_starter or word in rules.starters
        asks = stop[-1] == "?" and before_starter and bool(rules.speech_verbs)
        asks = asks and self.sentence().isascii()  # not `¿Vienes? le dijo` of unknown language
        return (asks or len(stop) > 1) and not self.names_speaker(rules)

    def ends_after_enclosed_stop(self, tail: str) -> bool:
        """`"Who?" Ann asked.` and `He won (twice!) Friday.` are one sentence each."""
        rules = self.rules()
        if tail[-1] == ")" and self.text[self.start] != "(":
            return self.starts_sentence(rules)
        if not rules.speech_verbs or tail[0] not in "\"'”’":
            return True
        speaker = self.next_word()
        is_name = speaker in self.capitalized_words() or speaker.lower() not in rules.starters
        return not (is_name and self.names_speaker(rules))

    def names_speaker(self, rules: SplittingRules) -> bool:
        """Whether a pronoun or a name of up to two words follows, and then a verb of speech."""
        end, word = self.following.end(), ""
        for _ in range(2):
            following = _FURTHER_WORD.match(self.text, end, self.following.endpos)
            assert following is not None
            end, word = following.end(), following[1]
            self.wait_for(end + 1)
            if not word[:1].isupper():
                break
        return word in rules.speech_verbs

    def starts_sentence(self, rules: SplittingRules) -> bool:
        first = self.next_character()
        if not first or (first.isupper() and self.following["lead"][-1:] in ("¿", "¡")):
            return True
        if not first.isupper():
            return False
        word = self.next_word()
        is_initial = len(word) == 1 and self.text.startswith(".", self.following.end())
        return not is_initial and normalize("NFC", word).lower() in rules.starters

    def rules(self) -> SplittingRules:
        return self.tracker.rules_for(self.sentence())

    def capitalized_words(self) -> frozenset[str]:
        return self.tracker.any_rules.capitalized_words

    def sentence(self) -> str:
        return self.text[self.start : self.end]

    def line(self) -> str:
        """The line up to the candidate, or its last `LOOK_BACK` characters."""
        recent = self.text[max(0, self.end - LOOK_BACK) : self.end]
        return recent[max(map(recent.rfind, LINE_ENDS)) + 1 :]

    def next_character(self) -> str:
        """The first one after any opening marks. Empty at the input's end."""
        word = self.following["word"]
        if not word and not self.final:
            raise _NotYet
        return word[:1]

    def next_word(self) -> str:
        self.wait_for(self.following.end() + 1)
        return self.following["word"]

    def wait_for(self, length: int) -> None:
        if self.following.endpos < length and not self.final:
            raise _NotYet
