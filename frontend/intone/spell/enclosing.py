"""Puts an element that may hold only text around a stretch of a sentence."""

from intone.data import Edge, Sentence, Tag

# SSML allows only text inside these.
_TEXT_ONLY = {"sub", "phoneme", "say-as", "desc"}


def enclose(sentence: Sentence, start: int, end: int, tag: Tag) -> None:
    """Unless the stretch has its pronunciation already, or another element's edge is in it."""
    before = tuple(edge for edge in sentence.markup if edge.offset <= start)
    after = sentence.markup[len(before) :]
    depth = sum(1 if edge.opens else -1 for edge in before if edge.tag.name in _TEXT_ONLY)
    if depth == 0 and not (after and after[0].offset < end):
        sentence.markup = (*before, Edge(start, tag, True), Edge(end, tag, False), *after)
