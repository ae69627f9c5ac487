"""Maps places in the spoken text back to the source."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from intone.data import Sentence


class OffsetMap:
    """Runs of spoken text, each with its place in the source."""

    def __init__(self) -> None:
        self._spoken: list[int] = []
        self._sources: list[tuple[int, int | None]] = []

    def add(self, spoken: int, start: int, end: int | None) -> None:
        """A run starts at `spoken`. With an `end`, it stands for that span only as a whole."""
        if self._spoken and end is None:
            last_start, last_end = self._sources[-1]
            if last_end is None and start - last_start == spoken - self._spoken[-1]:
                return
        if self._spoken and self._spoken[-1] == spoken:  # the last run came out empty
            del self._spoken[-1], self._sources[-1]
        self._spoken.append(spoken)
        self._sources.append((start, end))

    def relocate(self, sentences: Sequence[Sentence]) -> None:
        """Turn these sentences' offsets into the source's."""
        spoken, sources = self._spoken, self._sources
        if spoken == [0] and sources[0] == (0, None):
            return
        for sentence in sentences:
            run = bisect_right(spoken, sentence.start) - 1
            start, end = sources[run]
            sentence.start = start + sentence.start - spoken[run] if end is None else start
            run = bisect_left(spoken, sentence.end) - 1
            start, end = sources[run]
            sentence.end = start + sentence.end - spoken[run] if end is None else end

    def forget_before(self, spoken: int) -> None:
        run = bisect_right(self._spoken, spoken) - 1
        if run > 0:
            del self._spoken[:run], self._sources[:run]
