"""Cuts a stream of plain text into sentences."""

import re
from collections import deque
from unicodedata import category

from intone.data import Boundary, Sentence, stronger
from intone.segment.characters import is_scene_break, is_speakable
from intone.segment.chat_ends import Span, ends_at_emoji
from intone.segment.language_detection import NOT_LATIN
from intone.segment.language_tracking import LanguageTracker
from intone.segment.opening import Opening
from intone.segment.possible_ends import LOOK_BACK, candidates
from intone.segment.sentence_ends import ends_sentence, is_foreign_mark, line_ends

LONGEST_SENTENCE = 1000
"""A run of this many characters with no sentence end is cut at a clause, or else a space."""

# A candidate that was not one yet, as `end.[1`, is no further back than this.
_RESCAN = 24

_GAP = re.compile(r"\s+").match
_CLAUSE_END = r"(?:[,;:·\u0387][\"”’»)]?| [—–])(?=\s)|[，、；]"
_FIRST_CLAUSE = re.compile(rf"\S+\s+\S.*?(?:{_CLAUSE_END})", re.DOTALL)
_CUTS = [re.compile(rf".*(?:{mark})", re.DOTALL) for mark in (_CLAUSE_END, r"\S(?=\s)")]
_LONGEST_HEADING = 80
_WRAP_MEMORY = 20  # sentences after a wrapped one in which a line end may be a wrap too


class Segmenter:
    """Its sentences have offsets into all the text that it was fed. Memory is flat."""

    def __init__(self, tracker: LanguageTracker, first_clause: bool) -> None:
        self._tracker = tracker
        self._first_clause = first_clause
        self._wants_clause = first_clause
        self._text = ""
        self._base = 0  # the offset of `_text[0]`; the next two index `_text`
        self._start = 0  # of the pending sentence, or of the white space before it
        self._scanned = 0
        self._follows: Boundary = "utterance"
        self._maybe_heading = False
        self._after_line_end = False
        self._since_wrap = _WRAP_MEMORY  # sentences since one ran over a line end
        self._search = candidates(()).search
        self._is_latin = True  # all the text so far
        self.opening = Opening()
        self._left_out: deque[tuple[int, str]] = deque(maxlen=LONGEST_SENTENCE)
        self._atomic: deque[tuple[int, int]] = deque()

    @property
    def length(self) -> int:
        """Of all that was fed."""
        return self._base + len(self._text)

    @property
    def pending_from(self) -> int:
        """No later sentence starts before this offset."""
        return self._base + self._start

    def next_word_after(self, offset: int) -> int:
        gap = _GAP(self._text, offset - self._base)
        return self._base + gap.end() if gap else offset

    def source(self, start: int, end: int) -> str:
        """The text between two offsets, for sentences of the latest call."""
        return self._text[start - self._base : end - self._base]

    def feed(self, text: str, atomic: bool = False) -> list[Sentence]:
        """The sentences whose ends this text makes certain."""
        done = self._start - LOOK_BACK
        if done > 0:
            self._text = self._text[done:]
            self._base += done
            self._start -= done
            self._scanned -= done
        if atomic:
            self._atomic.append((self.length, self.length + len(text)))
        if self._is_latin and not text.isascii() and NOT_LATIN.search(text):
            self._search, self._is_latin = candidates(self._tracker.scripts).search, False
        self._text += text
        return self._split(final=False)

    def drain(self) -> list[Sentence]:
        """All that is pending. Call `end_unit` next."""
        return self._split(final=True)

    def end_unit(self, boundary: Boundary) -> None:
        self._follows = stronger(self._follows, boundary)
        self._maybe_heading = False
        # What comes next starts a line, and is no part of the white space before it.
        self._base += len(self._text)
        self._text, self._start, self._scanned = "", 0, 0
        self._atomic.clear()
        self._left_out.clear()
        if boundary == "utterance":
            self._tracker.reset()
            self.opening = Opening()
            self.expect_opening()

    def expect_opening(self) -> None:
        self._wants_clause = self._first_clause
        self._tracker.expect_opening()

    def leave_out(self, emoji: str) -> None:
        """An emoji that is not spoken stood after the text so far. It may end a sentence."""
        pending = self._text[self._start :].rstrip()
        if pending:
            self._left_out.append((self.pending_from + len(pending), emoji))

    def empty_sentence(self, at: int) -> Sentence:
        """One for markup that stands by itself."""
        follows, self._follows = self._follows, "sentence"
        sentence = Sentence("", at, at, self._tracker.current, follows)
        if not self.opening.is_over:
            self.opening.add(sentence, self._tracker.has_told)
        return sentence

    def _split(self, final: bool) -> list[Sentence]:
        sentences: list[Sentence] = []
        text = self._text
        size = len(text)
        while (start := self._start) < size:
            limit = start + LONGEST_SENTENCE
            if found := _GAP(text, start, limit):
                if ended := line_ends(found[0]):
                    self._end_lines(ended)
                if found.end() == size < limit and not final:
                    break  # more of it may come
                start = self._start = self._scanned = found.end()
                if start in (size, limit):
                    continue
                limit = start + LONGEST_SENTENCE
            if size < limit:
                end = self._find_end(start, size, final)
            else:
                end = self._find_end(start, limit, False)
            if self._wants_clause and (clause := self._find_clause(start, end, min(size, limit))):
                if sentence := self._emit(start, clause, "clause"):
                    sentence.unfinished = True
            elif end is not None:
                sentence = self._emit(start, end, "sentence")
            elif size >= limit:
                sentence = self._emit(start, self._cut(start, limit), "clause")
            else:
                break
            if sentence is not None:
                sentences.append(sentence)
        return sentences

    def _end_lines(self, count: int) -> None:
        self._after_line_end = True
        if count > 1:
            ended: Boundary = "heading" if self._maybe_heading else "paragraph"
            self._follows = stronger(self._follows, ended)

    def _find_end(self, start: int, limit: int, final: bool) -> int | None:
        text = self._text
        while True:
            candidate = self._search(text, self._scanned, limit)
            at = candidate.start() if candidate else limit
            if self._left_out and (place := self._left_out[0][0] - self._base) <= at:
                span = Span(text, start, place, place, limit, final)
                rules = self._tracker.rules_for(text[start:place])
                verdict = place > start and ends_at_emoji(span, self._left_out[0][1], rules)
                if verdict is None:
                    return None
                self._left_out.popleft()
                if verdict and self._atomic_end(place - 1) <= place:
                    return place
            elif candidate is None:
                break
            elif (self._atomic and self._atomic_end(at) > at) or (
                not self._is_latin and is_foreign_mark(text, start, at, self._tracker)
            ):
                self._scanned = at + 1
            elif verdict := ends_sentence(text, start, candidate, final, self._tracker):
                end = candidate.end()
                return max(end, self._atomic_end(end - 1)) if self._atomic else end
            elif verdict is None:
                self._scanned = at
                return None
            else:
                self._scanned = candidate.end()
        self._scanned = max(self._scanned, limit - _RESCAN)
        return limit if final else None

    def _find_clause(self, start: int, end: int | None, limit: int) -> int | None:
        clause = _FIRST_CLAUSE.match(self._text, start, end or limit)
        if clause is None or self._atomic_end(clause.end() - 1) > clause.end():
            return None
        if end is None and (doubtful := self._search(self._text, self._scanned, limit)):
            return clause.end() if clause.end() <= doubtful.start() else None  # it may be a stop
        return clause.end()

    def _cut(self, start: int, limit: int) -> int:
        text = self._text
        for earliest, pattern in zip((start + LONGEST_SENTENCE // 2, start), _CUTS, strict=True):
            if found := pattern.match(text, earliest, limit):
                end = found.end()
                break
        else:
            end = limit - 1
            while end > limit - 32 and (
                category(text[end])[0] == "M" or "\u200d" in text[end - 1 : end + 1]
            ):
                end -= 1  # an accent stays with its letter
        return max(end, self._atomic_end(end - 1))

    def _atomic_end(self, index: int) -> int:
        """Where the atomic run over `_text[index]` ends, or `index` if there is none."""
        offset = self._base + index
        for start, end in self._atomic:
            if offset < end:
                return end - self._base if start <= offset else index
        return index

    def _emit(self, start: int, end: int, next_follows: Boundary) -> Sentence | None:
        """Take this stretch off the pending text. Punctuation alone makes no sentence."""
        written = self._text[start:end].rstrip()
        end = self._start = self._scanned = start + len(written)
        follows, base = self._follows, self._base
        if self._atomic and self._atomic[0][0] < base + end:
            while self._atomic and self._atomic[0][1] <= base + end:
                self._atomic.popleft()
        elif not (written[0].isalnum() or written[1:2].isalnum()):
            if follows != "clause" and is_scene_break(written):
                self._follows = stronger(follows, "scene")
                return None
            if not is_speakable(written):
                self._follows = stronger(follows, next_follows)
                return None
        chunks = written.split()
        text = " ".join(chunks)
        lang = self._tracker.settle(text, chunks, follows)
        sentence = Sentence(text, base + start, base + end, lang, follows)
        self._since_wrap = 0 if "\n" in written else self._since_wrap + 1
        if self._after_line_end:
            sentence.opens_line, self._after_line_end = self._since_wrap > _WRAP_MEMORY, False
        if not self.opening.is_over:
            self.opening.add(sentence, self._tracker.has_told)
        self._maybe_heading = (
            follows not in ("sentence", "clause")
            and text[-1].isalnum()
            and len(text) < _LONGEST_HEADING
        )
        self._follows = next_follows
        self._wants_clause = False
        return sentence
