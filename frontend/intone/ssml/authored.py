"""Finds the sentence among the elements that the author of SSML input put around it."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from intone.data import Tag
from intone.write import INDIVISIBLE, Span

STRUCTURE = frozenset({"p", "s"})
_WRAPPERS = frozenset({"p", "s", "voice", "prosody", "lang", "lookup"})
_VENDOR_STYLES = frozenset({"express-as", "emotion", "domain", "style"})


def is_vendors(tag: Tag) -> bool:
    return ":" in tag.name


def sets_expression(tag: Tag) -> bool:
    return tag.authored and (tag.name == "prosody" or tag.name.partition(":")[2] in _VENDOR_STYLES)


def wrappers(tags: Sequence[Tag]) -> tuple[Tag, ...]:
    """The outermost tags that may stay open around several sentences."""
    return tuple(
        takewhile(lambda tag: tag.authored and (tag.name in _WRAPPERS or is_vendors(tag)), tags)
    )


class Frame(NamedTuple):
    """A sentence's spans, and the elements without text that keep their place beside it."""

    before: list[Span]
    around: tuple[Tag, ...]  # these hold all of the body
    body: list[Span]
    after: list[Span]


def frame(spans: list[Span]) -> Frame:
    spoken = [at for at, span in enumerate(spans) if span.text]
    if not spoken:
        return Frame(spans, (), [], [])
    first, last = spoken[0], spoken[-1]
    pairs = zip(spans[first].tags, spans[last].tags, strict=False)
    common = [tag for tag, _ in takewhile(lambda pair: pair[0] is pair[1], pairs)]
    around = wrappers(common)
    depth = len(around)
    if len(common) > depth and common[depth].name == "audio":
        around += (common[depth],)

    def in_one_element(one: int, other: int) -> bool:
        tags = spans[one].tags
        return len(tags) > depth and tags[: depth + 1] == spans[other].tags[: depth + 1]

    while first and in_one_element(first, first - 1):
        first -= 1
    while last + 1 < len(spans) and in_one_element(last, last + 1):
        last += 1
    return Frame(spans[:first], around, spans[first : last + 1], spans[last + 1 :])


def nested_anew(spans: list[Span], outside_s: Sequence[str]) -> list[Span]:
    """The spans with those elements outermost, and without the `p` and `s` that held any."""

    def rank(tag: Tag) -> float:
        if tag.name in outside_s:
            return outside_s.index(tag.name)
        return 0.5 if is_vendors(tag) else len(outside_s)  # a style stands just inside its voice

    holders = {
        holder
        for tags, _, _ in spans
        for at, tag in enumerate(tags)
        if tag.name in outside_s
        for holder in tags[:at]
        if holder.name in STRUCTURE
    }
    found = []
    for span in spans:
        tags = [tag for tag in span.tags if tag not in holders]
        movable = [*takewhile(lambda tag: tag.name not in INDIVISIBLE, tags)]
        if any(tag.name in outside_s for tag in movable):
            tags[: len(movable)] = sorted(movable, key=rank)
        found.append(span._replace(tags=tuple(tags)))
    return found
