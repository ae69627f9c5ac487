"""Completes the sentences of a reader that gives them analysed, as from an edited file."""

import logging
from collections.abc import Sequence

from intone.data import Part, Prosody, Sentence
from intone.dialogue.dividing import Divider
from intone.prosody.pacing import set_speed
from intone.prosody.planner import Planner
from intone.segment.language_tracking import LanguageTracker
from intone.segment.opening import Opening

logger = logging.getLogger("intone")


class _Undivided(tuple[Part, ...]):
    """An empty tuple that `is` tells from the usual one."""


UNPLANNED = Prosody()
"""As the prosody of a sentence or part, it asks for a new plan."""

UNDIVIDED = _Undivided()
"""As the parts of a sentence that is `UNPLANNED`, it asks for its speech to be found."""

UNDETECTED = ""
"""As a sentence's language, it asks for detection."""

_PLAIN_LABELS = ("neutral", "general")
_MOST_NOTICES = 20


class Replanning:
    """For one input."""

    def __init__(self, tracker: LanguageTracker, divider: Divider, planner: Planner) -> None:
        self._tracker = tracker
        self._divider = divider
        self._planner = planner
        self._opening = Opening()
        self._noticed: set[str] = set()

    def with_languages(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Those whose language is certain. A short opening waits for the next sentence."""
        tracker, opening = self._tracker, self._opening
        taken = [*opening.waiting, *sentences]
        for sentence in sentences:
            is_given = sentence.lang != UNDETECTED
            if not is_given:
                text = sentence.text
                sentence.lang = (
                    tracker.settle(text, text.split(), sentence.follows)
                    if text
                    else tracker.current
                )
            elif sentence.lang != tracker.current:
                tracker.impose(sentence.lang)  # a line that was added takes its neighbour's
                tracker.impose(None)
            if not opening.is_over:
                opening.add(sentence, is_given or tracker.has_told)
        return taken[: len(taken) - len(opening.waiting)]

    def waiting(self) -> list[Sentence]:
        """The sentences that were held back, which now leave as they are."""
        waiting, self._opening.waiting = self._opening.waiting, []
        return waiting

    def process(self, sentences: Sequence[Sentence]) -> None:
        """Plan them all, for the sake of what has a memory, but keep all that was given."""
        given = [(each.prosody, each.parts, each.vendor_style) for each in sentences]
        kept = [(part, part.prosody) for each in sentences for part in each.parts]
        self._divider.divide(sentences)
        for sentence, (_, parts, _) in zip(sentences, given, strict=True):
            if parts is not UNDIVIDED:
                sentence.parts = parts
            sentence.parts = sentence.parts or ()
        self._planner.process(sentences)
        for sentence, (prosody, _, vendor_style) in zip(sentences, given, strict=True):
            speed, sentence.speed = sentence.speed, 1.0
            set_speed(sentence, speed)
            if prosody is UNPLANNED:
                self._notice_label(sentence)
            else:
                sentence.prosody = prosody
            if prosody is not UNPLANNED or vendor_style is not None:
                sentence.vendor_style = vendor_style
        for part, prosody in kept:
            if prosody is not UNPLANNED:
                part.prosody = prosody

    def _notice_label(self, sentence: Sentence) -> None:
        label = sentence.label
        if label.casefold() in _PLAIN_LABELS or label in self._noticed:
            return
        if not self._planner.has_style(sentence) and len(self._noticed) < _MOST_NOTICES:
            self._noticed.add(label)
            logger.warning("label %r has no style: it is read neutrally", label)
