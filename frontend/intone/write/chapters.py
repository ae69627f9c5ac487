"""Divides sentences into chapters, and names their files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from intone.data import Sentence

_UNSAFE = re.compile(r"[\W_]+")
_LONGEST_TITLE = 60  # characters, of up to four bytes each, in a name of at most 255


@dataclass(frozen=True)
class ChapterText:
    """One chapter. Its batches must be read before the next chapter is asked for."""

    number: int  # from 1, in reading order
    title: str
    batches: Iterator[list[Sentence]]

    def file_name(self, extension: str) -> str:
        """Such as `002-The-Dark-Wood.ssml`: safe in a shell and on any system, and sorted."""
        title = _UNSAFE.sub("-", self.title)[:_LONGEST_TITLE].strip("-")
        return f"{self.number:03}{'-' * bool(title)}{title}{extension}"


def chapters_of(inputs: Iterable[tuple[str, Iterable[list[Sentence]]]]) -> Iterator[ChapterText]:
    """Each input begins a chapter, under the title given with it unless its text names one."""
    for (number, title), stretches in groupby(_stretches(inputs), key=itemgetter(0)):
        yield ChapterText(number, title, map(itemgetter(1), stretches))


def _stretches(
    inputs: Iterable[tuple[str, Iterable[list[Sentence]]]],
) -> Iterator[tuple[tuple[int, str], list[Sentence]]]:
    number = 0
    for title, batches in inputs:
        has_begun = False
        for batch in batches:
            starts = [at for at, each in enumerate(batch) if each.chapter is not None or not at]
            for start, end in zip(starts, [*starts[1:], None], strict=False):
                named = batch[start].chapter
                if named is not None or not has_begun:
                    number, has_begun = number + 1, True
                    title = title if named is None else named
                yield (number, title), batch[start:end]
