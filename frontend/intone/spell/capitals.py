"""The capitals that open a chapter, whose short words a synthesizer takes for initials."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from unicodedata import combining, normalize

from intone.data import Boundary

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_OPENING = re.compile(r"\W*(?:[^\W\d_]\W+)?([^\W\d_]{2})")
_ROMAN = re.compile(r"[IVXL]{2,}")


class Capitals:
    def __init__(self, data: Mapping[str, Any]) -> None:
        words = data["words"].split()
        # Some scripts drop their accents in capitals.
        self._words = {_bare(word).upper(): word for word in words}
        self._words |= {word.upper(): word for word in words}
        self._initials = frozenset(data.get("also_initials", "").split())
        self._shortest = data.get("shortest_other", 1000)

    def spell(self, text: str, follows: Boundary) -> Iterator[tuple[int, int, str]]:
        """Stretches of the opening capitals in small letters, if common words show it is prose."""
        opening = _OPENING.match(text)
        if not opening or not opening[1].isupper():
            return
        run = []
        for word in _WORD.finditer(text):
            if not word[0].isupper():
                break
            run.append(word)
        common = {word[0] for word in run if self._known(word[0])}
        is_sure = any(len(word) > 1 for word in common - self._initials) or len(common) > 1
        if not (is_sure or (common and follows == "heading" and len(run) > 1)):
            return
        start, end, alias = 0, 0, ""
        for word in run:
            small, gap = self._small(word[0]), text[end : word.start()]
            if alias and (small is None or gap != " "):
                yield start, end, alias
                alias = ""
            if small and alias:
                end, alias = word.end(), f"{alias} {small}"
            elif small:
                start, end, alias = *word.span(), small.capitalize() if word is run[0] else small
        if alias:
            yield start, end, alias

    def _known(self, word: str) -> str | None:
        return self._words.get(word.replace("’", "'"))

    def _small(self, word: str) -> str | None:
        """None for what may well be initials."""
        is_long = len(word) >= self._shortest and not _ROMAN.fullmatch(word)
        return self._known(word) or (word.lower() if is_long else None)


def _bare(word: str) -> str:
    return "".join(letter for letter in normalize("NFD", word) if not combining(letter))
