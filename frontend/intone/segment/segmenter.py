"""Cuts a stream of plain text into sentences."""

import re
from collections import deque
from unicodedata import category

from intone.data import Boundary, Sentence, stronger
from intone.segment.language_detection import LanguageTracker
from intone.segment.possible_ends import CANDIDATE, CANDIDATE_IN_GREEK, GREEK, LOOK_BACK
from intone.segment.sentence_ends import ends_sentence, is_scene_break, line_ends, obvious_verdict

LONGEST_SENTENCE = 1000
"""A run of this many characters with no sentence end is cut at a clause, or else a space."""

# A candidate that was not one yet, as `end.[1`, is no further back than this.
_RESCAN = 24

_SPACE = re.compile(r"\s*")
_CLAUSE_END = r"(?:[,;:·\u0387][\"”’»)]?| [—–])(?=\s)|[，、；]"
_FIRST_CLAUSE = re.compile(rf"\S+\s+\S.*?(?:{_CLAUSE_END})", re.DOTALL)
_CUTS = [re.compile(rf".*(?:{mark})", re.DOTALL) for mark in (_CLAUSE_END, r"\S(?=\s)")]
_LONGEST_HEADING = 80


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
        self._search = CANDIDATE.search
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
        gap = _SPACE.match(self._text, offset - self._base)
        assert gap is not None
        return self._base + gap.end()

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
        if not text.isascii() and GREEK.search(text):
            self._search = CANDIDATE_IN_GREEK.search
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
        if boundary == "utterance":
            self._tracker.reset()
            self.expect_opening()

    def expect_opening(self) -> None:
        self._wants_clause = self._first_clause

    def take_boundary(self) -> Boundary:
        """What the next sentence follows, for one that is made elsewhere."""
        follows, self._follows = self._follows, "sentence"
        return follows

    def _split(self, final: bool) -> list[Sentence]:
        sentences: list[Sentence] = []
        text = self._text
        size = len(text)
        while self._start < size:
            if text[self._start].isspace() and not self._skip_gap(final):
                break
            if self._scanned == self._start and not (self._atomic or self._wants_clause):
                self._take_obvious(sentences)
            start = self._start
            if start == size or text[start].isspace():
                continue
            limit = start + LONGEST_SENTENCE
            end = self._find_end(start, min(size, limit), final and size < limit)
            next_follows: Boundary = "sentence"
            clause = self._wants_clause and self._find_clause(start, end or min(size, limit))
            if clause:
                end, next_follows = clause, "clause"
            elif end is None:
                if size < limit:
                    break
                end = self._cut(start, limit)
                next_follows = "clause"
            self._emit(start, end, next_follows, sentences)
            if clause and sentences:
                sentences[-1].unfinished = True
        return sentences

    def _take_obvious(self, into: list[Sentence]) -> None:
        """Emit sentences while their first candidate is plainly their end, as most are."""
        text, base, start, follows = self._text, self._base, self._start, self._follows
        search, settle, rules = self._search, self._tracker.settle, self._tracker.any_rules
        scanned = start
        while candidate := search(text, scanned, start + LONGEST_SENTENCE):
            kind = candidate.lastgroup
            scanned, end = candidate.span()
            if kind != "blank_line":
                if kind != "gap" or (ends := obvious_verdict(text, start, scanned, rules)) is None:
                    break
                if not ends:
                    scanned = end
                    continue
            chunks = text[start:end].split()
            spoken = " ".join(chunks)
            lang = settle(spoken, chunks, follows)
            sentence = Sentence(spoken, base + start, base + end, lang, follows)
            into.append(sentence)
            follows = "sentence" if kind == "gap" else "paragraph"
            start = scanned = candidate.end(kind)
            self._maybe_heading = False
        self._start, self._scanned, self._follows = start, scanned, follows

    def _skip_gap(self, final: bool) -> bool:
        """Move past white space, unless more of it may come."""
        limit = self._start + LONGEST_SENTENCE
        gap = _SPACE.match(self._text, self._start, limit)
        assert gap is not None
        if gap[0] != " " and line_ends(gap[0]) > 1:
            self._follows = stronger(
                self._follows, "heading" if self._maybe_heading else "paragraph"
            )
        if gap.end() == len(self._text) < limit and not final:
            return False
        self._start = self._scanned = gap.end()
        return True

    def _find_end(self, start: int, limit: int, final: bool) -> int | None:
        text = self._text
        while candidate := self._search(text, self._scanned, limit):
            at = candidate.start()
            if self._atomic and self._atomic_end(at) > at:
                self._scanned = at + 1
                continue
            verdict = ends_sentence(text, start, candidate, final, self._tracker)
            if verdict is None:
                self._scanned = at
                return None
            if verdict:
                end = candidate.end()
                return max(end, self._atomic_end(end - 1)) if self._atomic else end
            self._scanned = candidate.end()
        self._scanned = max(self._scanned, limit - _RESCAN)
        return limit if final else None

    def _find_clause(self, start: int, limit: int) -> int | None:
        clause = _FIRST_CLAUSE.match(self._text, start, limit)
        if clause is None or self._atomic_end(clause.end() - 1) > clause.end():
            return None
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

    def _emit(self, start: int, end: int, next_follows: Boundary, into: list[Sentence]) -> None:
        written = self._text[start:end].rstrip()
        end = self._start = self._scanned = start + len(written)
        follows = self._follows
        if follows != "clause" and not self._atomic and is_scene_break(written):
            self._follows = stronger(follows, "scene")
            return
        base = self._base
        while self._atomic and self._atomic[0][1] <= base + end:
            self._atomic.popleft()
        chunks = written.split()
        text = " ".join(chunks)
        lang = self._tracker.settle(text, chunks, follows)
        into.append(Sentence(text, base + start, base + end, lang, follows))
        self._maybe_heading = (
            follows not in ("sentence", "clause")
            and text[-1].isalnum()
            and len(text) < _LONGEST_HEADING
        )
        self._follows = next_follows
        self._wants_clause = False
