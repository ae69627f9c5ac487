"""Gives the sentences of one input their parts, each with the manner that its tag sets."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from intone.data import Emotion, Part, Sentence
from intone.dialogue.dashes import AFTER_COLON, DASHES, DashDialogue, without_tags
from intone.dialogue.habits import Habits
from intone.dialogue.quotation_marks import MARK, QuotationMarks, Span
from intone.dialogue.tags import NO_TAG, SpeechTag, gesture_in, tag_after, tag_before

_LETTER = re.compile(r"[^\W_]")
_TRAILING = re.compile(r"(?: ?[.,;:!?…·\u0387\u037e](?![.\w]))* ?")
_WITHIN_PARAGRAPH = ("sentence", "clause", "line")
_MOST_UNMARKED_PARAGRAPHS = 4


class Divided(NamedTuple):
    sentence: Sentence
    emotions: list[Emotion | None]  # that the tags give each part


class Divider:
    """Remembers what is open, and the last tag."""

    def __init__(self, habits_of: Callable[[str], Habits]) -> None:
        self._habits_of = habits_of
        self._marks = QuotationMarks()
        self._dashes = DashDialogue()
        self._previous = ""  # the text of the last sentence
        self._previous_end: str | None = None  # its narration after any speech, if it was speech
        self._tag = NO_TAG  # of the speech that may go on
        self._unmarked = 0

    def divide(self, sentences: Sequence[Sentence]) -> list[Divided]:
        """Set the parts of those that hold speech. Given parts are left alone.

        Returns those that cannot be judged as they stand, for their several parts or their tag.
        """
        divided = []
        marks, dashes = self._marks, self._dashes
        for sentence in sentences:
            text = sentence.text
            if not text:
                continue
            mark = MARK.search(text)
            parts: tuple[Part, ...] = ()
            if mark or marks.open or dashes.within or text[0] in DASHES or AFTER_COLON.search(text):
                habits = self._habits_of(sentence.lang)
                spans, goes_on = self._speech_in(sentence, mark, habits)
                parts = _covering(text, spans) if spans else ()
            if parts:
                if not goes_on:
                    self._tag = self._announced(sentence, habits)
                emotions = self._follow_tags(text, parts, habits)
                if not sentence.parts:
                    sentence.parts = parts
                    if len(parts) > 1 or emotions[0]:
                        divided.append(Divided(sentence, emotions))
                self._previous_end = "" if parts[-1].role == "speech" else text[parts[-1].start :]
            else:
                self._previous_end = None
            self._previous = text
        return divided

    def _follow_tags(
        self, text: str, parts: Sequence[Part], habits: Habits
    ) -> list[Emotion | None]:
        """Gives each part of speech its manner. Returns the emotion of each part."""
        emotions: list[Emotion | None] = []
        for part in parts:
            emotion = None
            if part.role == "speech":
                if len(parts) > 1:
                    self._tag = _tag_of(text, parts, len(emotions), self._tag, habits)
                _, part.manner, emotion = self._tag
            emotions.append(emotion)
        return emotions

    def _speech_in(
        self, sentence: Sentence, mark: re.Match[str] | None, habits: Habits
    ) -> tuple[list[Span], bool]:
        """The speech, and whether it is the last speaker's still. `mark` is the text's first."""
        text, marks, dashes = sentence.text, self._marks, self._dashes
        is_fresh = sentence.follows not in _WITHIN_PARAGRAPH
        if is_fresh:
            goes_on = self._next_paragraph(sentence, bool(mark and not mark.start()), habits)
        elif sentence.opens_line:  # as good as a paragraph, unless a quotation is open
            dashes.end_paragraph()
            goes_on = bool(marks.open)
        else:  # after a tag, the same speaker goes on; after a closing mark, another begins
            goes_on = bool(marks.open or dashes.within or self._previous_end)
        if not marks.open:
            starts_line = is_fresh or sentence.opens_line or sentence.follows == "line"
            opening = dashes.opening(text, starts_line, self._previous, habits)
            if opening >= 0 or dashes.within:
                return dashes.speech_in(text, opening, habits), goes_on and opening < 0
        spans = marks.speech_in(text, mark, habits)
        if habits.tags_within_quotes:
            spans = [s for span in spans for s in without_tags(text, *span, habits, True)[0]]
        return spans, goes_on

    def _next_paragraph(self, sentence: Sentence, is_marked: bool, habits: Habits) -> bool:
        """Whether a speech that was not closed goes on in the paragraph that begins here."""
        marks, first = self._marks, sentence.text[0]
        is_next = sentence.follows in ("paragraph", "item")
        goes_on = bool(marks.open) and is_marked
        goes_on |= self._dashes.speaking and first == "»" and first not in habits.opening
        marks.has_paragraphs |= sentence.follows == "paragraph"
        self._dashes.end_paragraph()
        self._unmarked += 1
        may_stay = habits.unmarked_paragraphs and self._unmarked <= _MOST_UNMARKED_PARAGRAPHS
        if marks.open and is_next and may_stay and not is_marked:
            return True
        marks.open, self._unmarked = "", 0
        return goes_on and is_next

    def _announced(self, sentence: Sentence, habits: Habits) -> SpeechTag:
        """What the sentence before says of a speech that begins here."""
        before = self._previous if self._previous_end is None else self._previous_end
        if sentence.follows not in (*_WITHIN_PARAGRAPH, "paragraph") or not before:
            return NO_TAG
        if before[-1] in ":,":
            return tag_before(before, habits)
        return NO_TAG if sentence.follows == "paragraph" else gesture_in(before, habits)


def _covering(text: str, spans: Sequence[Span]) -> tuple[Part, ...]:
    """Parts that cover the text and each hold a word, or none if no speech does."""
    if spans[0] == (0, len(text)):
        return (Part(0, len(text), "speech"),) if _LETTER.search(text) else ()
    parts: list[Part] = []
    done = 0
    for start, end in spans:
        if not _LETTER.search(text, start, end):
            continue
        if _LETTER.search(text, done, start):
            parts.append(Part(done, _past_punctuation(text, start)))
            done = parts[-1].end
        elif parts:
            done = parts.pop().start
        parts.append(Part(done, _past_punctuation(text, end), "speech"))
        done = parts[-1].end
    if parts and _LETTER.search(text, done):
        parts.append(Part(done, len(text)))
    elif parts:
        parts[-1].end = len(text)
    return tuple(parts)


def _past_punctuation(text: str, at: int) -> int:
    trailing = _TRAILING.match(text, at)
    assert trailing is not None
    return trailing.end()


def _tag_of(
    text: str, parts: Sequence[Part], place: int, standing: SpeechTag, habits: Habits
) -> SpeechTag:
    """The tag of a part of speech: the one before it, or after it, or else the one that stands."""
    tag = NO_TAG
    if place > 0:
        before = text[parts[place - 1].start : parts[place].start]
        tag = tag_before(before, habits)
        if place > 1 and tag.verb_at == tag_after(before, habits).verb_at:
            tag = NO_TAG  # it is the tag of the speech before, which goes on
        if tag == NO_TAG and (gesture := gesture_in(before, habits)) != NO_TAG:
            standing = gesture
    if tag == NO_TAG and place + 1 < len(parts):
        tag = tag_after(text[parts[place].end : parts[place + 1].end], habits)
    return standing if tag == NO_TAG else tag
