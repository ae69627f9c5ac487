"""Puts the markup of an analysis back, also around words that a user has corrected."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any
from xml.parsers import expat

from intone.data import Edge, Sentence, Tag
from intone.segment import spoken_form
from intone.settings import value_checks
from intone_lexica.errors import IntoneError

_DEEPEST = 100
_NAME = re.compile(r"[A-Za-z_][\w.-]*(?::[A-Za-z_][\w.-]*)?", re.ASCII)
_WORD_OR_MARK = re.compile(r"\w+|\W")


def _name(value: Any, name: str) -> str:
    if not isinstance(value, str) or not _NAME.fullmatch(value):
        value_checks.refuse(value, name, "an XML name")
    return value


def _attributes(value: Any, name: str) -> dict[str, str]:
    if not isinstance(value, dict) or not all(isinstance(each, str) for each in value.values()):
        value_checks.refuse(value, name, "an object of texts")
    return {_name(key, f"a key of {name}"): each for key, each in value.items()}


def _content(value: Any, name: str) -> str:
    try:
        expat.ParserCreate().Parse(f"<content>{value_checks.text(value, name)}</content>", True)
    except (expat.ExpatError, UnicodeError):
        value_checks.refuse(value, name, "well-formed XML")
    return str(value)


_WHOLE = value_checks.number(0, 10**15, whole=True)
_EDGE = value_checks.record(
    at=_WHOLE, open=_name, attributes=_attributes, element=_WHOLE, content=_content
)
_MARKUP = value_checks.record(of=value_checks.anything, edges=value_checks.anything)


class MarkupReader:
    """For one input, whose elements may go on from one sentence to the next."""

    def __init__(self) -> None:
        self._elements: dict[int, Tag] = {}

    def restore(self, sentence: Sentence, described: Any) -> None:
        """Give the sentence its text as it is spoken, and the markup that was described."""
        sentence.text = spoken_form(sentence.text)
        if described is None:
            return
        markup = _MARKUP(described, "markup")
        old, edges = markup.get("of", sentence.text), markup.get("edges", [])
        if not isinstance(old, str) or not isinstance(edges, list):
            value_checks.refuse(described, "markup", "as it was written, or removed")
        if old and not sentence.text:
            return
        move = _mover(old, sentence.text)
        known, self._elements = self._elements, {}
        restored: list[Edge] = []
        stack: list[Tag] = []
        at = 0
        for edge in (_EDGE(each, "markup.edges") for each in edges):
            opens = "open" in edge
            at = max(at, move(min(edge.get("at", 0), len(old)), opens))
            if len(stack) == (_DEEPEST if opens else 0):
                raise IntoneError(
                    f"markup closes more than it opens, or nests over {_DEEPEST} deep"
                )
            if opens:
                stack.append(self._tag(edge, known))
            restored.append(Edge(at, stack[-1] if opens else stack.pop(), opens))
        if stack:
            raise IntoneError(f"markup does not close its {stack[-1].name}")
        sentence.markup = tuple(restored)

    def _tag(self, edge: dict[str, Any], known: dict[int, Tag]) -> Tag:
        number = edge.get("element")
        tag = Tag(edge["open"], edge.get("attributes", {}), bool(number), edge.get("content", ""))
        if number:
            last = known.get(number, tag)
            if (last.name, last.attributes) == (tag.name, tag.attributes):
                tag = last
            self._elements[number] = tag
        return tag


def _mover(old: str, new: str) -> Callable[[int, bool], int]:
    """Maps an offset in the old text to the new one. An element keeps to its own words."""
    if old == new:
        return lambda offset, opens: offset
    words = _WORD_OR_MARK.findall(old), _WORD_OR_MARK.findall(new)
    before, after = ([0, *accumulate(map(len, each))] for each in words)
    steps = [
        (before[i], before[j], after[k], after[m])
        for _, i, j, k, m in SequenceMatcher(None, *words).get_opcodes()
    ]

    def move(offset: int, opens: bool) -> int:
        if offset in (0, len(old)):
            return len(new) if offset else 0
        find = bisect_right if opens else bisect_left
        start, end, new_start, new_end = steps[find(steps, offset, key=lambda s: s[0]) - 1]
        if old[start:end] == new[new_start:new_end]:
            return new_start + offset - start
        return new_start if opens else new_end

    return move
