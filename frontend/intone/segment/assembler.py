"""Turns a reader's events into sentences."""

import re
from collections import deque
from collections.abc import Iterable

from intone.data import Boundary, Sentence
from intone.events import Break, Chapter, Close, Event, Open, SetLanguage, Text, Unspoken
from intone.segment.characters import (
    EMOJI,
    RESPELLED,
    may_need_respelling,
    respelling,
    spoken_form,
)
from intone.segment.language_tracking import LanguageTracker
from intone.segment.markup_queue import MarkupQueue
from intone.segment.offset_map import OffsetMap
from intone.segment.segmenter import Segmenter

_EMOJI = re.compile(f"[{EMOJI}]")
_MOST_UNSPOKEN = 50  # for one sentence; more would not change its feeling


class Assembler:
    """Holds one input's text, offsets and markup until their sentence ends."""

    def __init__(self, tracker: LanguageTracker, first_clause: bool) -> None:
        self._tracker = tracker
        self._segmenter = Segmenter(tracker, first_clause)
        self._offsets = OffsetMap()
        self._markup = MarkupQueue()
        self._unspoken: deque[tuple[int, str]] = deque(maxlen=_MOST_UNSPOKEN)
        self._chapter: str | None = None  # for the next sentence
        self._source_end = 0
        self._last_character = " "  # of the source
        self._held: list[Sentence] = []  # finished, but waiting for their language
        self._runs: list[str] = []  # fed to the segmenter together, which costs less
        self._length = 0  # of all spoken text, those runs included
        self.passes_analyses = False  # the reader gives whole sentences

    def take(self, events: Iterable[Event | Sentence]) -> list[Sentence]:
        """The sentences that these events finish."""
        done: list[Sentence] = []
        for event in events:
            if isinstance(event, Text):
                if event.atomic:
                    done += self._fed()
                    self._gather(event)
                    done += self._fed(atomic=True)
                else:
                    self._gather(event)
            elif isinstance(event, Open):
                self._markup.open(self._length, event.tag)
            elif isinstance(event, Close):
                self._markup.close(self._length)
            elif isinstance(event, Break):
                done += self._fed()
                done += self._end_unit(event.kind)
            elif isinstance(event, Unspoken):
                done += self._fed()
                self._unspoken.append((self._length, event.text))
                if _EMOJI.match(event.text):
                    self._segmenter.leave_out(event.text)
            elif isinstance(event, SetLanguage):
                done += self._fed()
                self._segmenter.opening.waiting.clear()
                self._tracker.impose(event.tag)
            elif isinstance(event, Chapter):
                done += self._fed()
                done += self._end_unit("section")
                self._chapter = event.title
            else:
                event.text = spoken_form(event.text)
                self._segmenter.opening.waiting.clear()
                done.append(event)
                self.passes_analyses = True
        done += self._fed()
        self._offsets.forget_before(self._segmenter.pending_from)
        return self._released(done)

    def finish(self, boundary: Boundary) -> list[Sentence]:
        """All that is pending, which `boundary` ends."""
        sentences = self._end_unit(boundary)
        self._segmenter.opening.waiting.clear()
        return self._released(sentences)

    def expect_opening(self) -> None:
        self._segmenter.expect_opening()

    def _end_unit(self, boundary: Boundary) -> list[Sentence]:
        segmenter = self._segmenter
        sentences = self._completed(segmenter.drain(), last=True)
        if self._markup and self._markup.has_empty_element(segmenter.length):
            sentences.append(segmenter.empty_sentence(self._source_end))
            sentences[-1].markup = self._markup.take(segmenter.length, "", "", last=True)
        segmenter.end_unit(boundary)
        self._unspoken.clear()
        return sentences

    def _released(self, sentences: list[Sentence]) -> list[Sentence]:
        waiting = len(self._segmenter.opening.waiting)
        if waiting or self._held:
            sentences = self._held + sentences
            ready = len(sentences) - waiting
            sentences, self._held = sentences[:ready], sentences[ready:]
        return sentences

    def _gather(self, run: Text) -> None:
        text, spoken = run.text, self._length
        if not text:
            return
        self._offsets.add(spoken, run.start, run.end)
        self._source_end = run.start + len(text) if run.end is None else run.end
        if may_need_respelling(text):
            text = self._respelled(run)
        self._last_character = run.text[-1]
        self._runs.append(text)
        self._length += len(text)

    def _respelled(self, run: Text) -> str:
        """The run's text as it is spoken, with each change noted in the offsets."""
        text, done = self._last_character + run.text, 1
        pieces, spoken = [], self._length
        for found in RESPELLED.finditer(text, 1):
            letters = respelling(found)
            pieces += [text[done : found.start()], letters]
            spoken += found.start() - done + len(letters)
            done = found.end()
            if run.end is None:
                following = run.start + done - 1
                if letters:
                    self._offsets.add(spoken - len(letters), following - 1, following)
                self._offsets.add(spoken, following, None)
        return "".join(pieces) + text[done:]

    def _fed(self, atomic: bool = False) -> list[Sentence]:
        if not self._runs:
            return []
        text, self._runs = "".join(self._runs), []
        return self._completed(self._segmenter.feed(text, atomic), last=False)

    def _completed(self, sentences: list[Sentence], last: bool) -> list[Sentence]:
        if sentences:
            sentences[0].chapter, self._chapter = self._chapter, None
            if self._markup or self._unspoken:
                for sentence in sentences:
                    self._decorate(sentence, last and sentence is sentences[-1])
            self._offsets.relocate(sentences)
        return sentences

    def _decorate(self, sentence: Sentence, last: bool) -> None:
        if self._markup:
            written = self._segmenter.source(sentence.start, sentence.end)
            sentence.markup = self._markup.take(sentence.start, written, sentence.text, last)
        unspoken = self._unspoken
        if unspoken:
            # Up to the next word: the space between a stop and an emoji does not part them.
            reach = self._segmenter.next_word_after(sentence.end)
            while unspoken and unspoken[0][0] <= reach:
                sentence.unspoken = f"{sentence.unspoken} {unspoken.popleft()[1]}".lstrip()
