"""A sentence's markup, as runs of text with the tags that stand around each."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from intone.data import Sentence, Tag

TEXT_ONLY = frozenset({"sub", "phoneme", "say-as", "desc"})
INDIVISIBLE = TEXT_ONLY | {"audio", "token", "w"}
"""Cutting one of these in two would speak it twice, or change what it says."""

_ALWAYS_EMPTY = frozenset({"break", "mark"})
_ALPHANUMERIC = re.compile(r"[^\W_]")
_TIME = re.compile(r"\+?(\d{0,12}\.?\d{1,12})(m?)s")
_READ_AS_WORDS = frozenset("&%‰#@§")  # punctuation to Unicode


class Span(NamedTuple):
    """A run of text. Without text, it is the last of its tags, an empty element."""

    tags: tuple[Tag, ...]  # outermost first
    text: str
    start: int  # in the sentence's text


def spans(sentence: Sentence, accepts: Callable[[Tag], bool] = lambda tag: True) -> list[Span]:
    """The sentence's text and tags in order, less the tags that cannot stand where they are."""
    text, done = sentence.text, 0
    found: list[Span] = []
    tags: tuple[Tag, ...] = ()
    opened: list[int | None] = []  # for each open tag that is kept, how many spans came before it
    for offset, tag, opens in sentence.markup:
        if offset > done:
            found.append(Span(tags, text[done:offset], done))
            done = offset
        if opens:
            kept = accepts(tag) and (tag.authored or not tags or tags[-1].name not in TEXT_ONLY)
            opened.append(len(found) if kept else None)
            if kept:
                tags += (tag,)
        elif (before := opened.pop()) is not None:
            if before == len(found) and (tag.authored or tag.name in _ALWAYS_EMPTY):
                found.append(Span(tags, "", done))
            tags = tags[:-1]
    if done < len(text):
        found.append(Span((), text[done:], done))
    return found


def is_wordless(text: str) -> bool:
    """Whether it is punctuation alone, which some synthesizers refuse and others read by name."""
    return not _ALPHANUMERIC.search(text) and all(
        unicodedata.category(each).startswith(("P", "Z", "Cf")) and each not in _READ_AS_WORDS
        for each in text
    )


def is_partial(tag: Tag, sentence: Sentence) -> bool:
    """Whether some of the sentence's words stand outside the tag."""
    text = sentence.text
    return any(
        _ALPHANUMERIC.search(text[:offset] if opens else text[offset:])
        for offset, each, opens in sentence.markup
        if each is tag
    )


def milliseconds(time: str) -> float | None:
    """The length of a `break`, from a value such as `1.5s`."""
    found = _TIME.fullmatch(time.strip())
    return float(found[1]) * (1 if found[2] else 1000) if found else None
