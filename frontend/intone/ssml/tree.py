"""A sentence's markup as a tree, and what SSML says of each element."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from intone.data import Sentence, Tag

STRUCTURE = frozenset({"p", "s"})
TEXT_ONLY = frozenset({"sub", "phoneme", "say-as", "desc"})
# Cutting one of these in two would speak it twice, or change what it says.
INDIVISIBLE = TEXT_ONLY | {"audio", "token", "w"}
_WRAPPERS = frozenset({"p", "s", "voice", "prosody", "lang", "lookup"})
_VENDOR_STYLES = frozenset({"express-as", "emotion", "domain", "style"})


@dataclass(slots=True)
class Node:
    tag: Tag
    children: list["Node | str"] = field(default_factory=list)
    spoken: bool = False  # it holds some of the sentence's text


Nodes = list[Node | str]


def is_vendors(tag: Tag) -> bool:
    return ":" in tag.name


def is_wrapper(tag: Tag) -> bool:
    """Whether it may stay open around several sentences, or the parts of a long one."""
    return tag.name in _WRAPPERS or is_vendors(tag)


def sets_expression(tag: Tag) -> bool:
    return tag.name == "prosody" or tag.name.partition(":")[2] in _VENDOR_STYLES


def is_spoken(node: Node | str) -> bool:
    return isinstance(node, str) or node.spoken


def descendants(nodes: Nodes) -> Iterator[Tag]:
    for node in nodes:
        if not isinstance(node, str):
            yield node.tag
            yield from descendants(node.children)


def grow(sentence: Sentence, accepts: Callable[[Tag], bool]) -> Nodes:
    """The sentence's text and elements, less those that may not be written where they stand."""
    text, done = sentence.text, 0
    top = Node(Tag(""))
    stack = [top]
    kept: list[bool] = []
    for offset, tag, opens in sentence.markup:
        parent = stack[-1]
        if offset > done:
            parent.children.append(text[done:offset])
            parent.spoken, done = True, offset
        if opens:
            kept.append(accepts(tag) and (tag.authored or parent.tag.name not in TEXT_ONLY))
            if kept[-1]:
                stack.append(Node(tag))
                parent.children.append(stack[-1])
        elif kept.pop():
            stack.pop()
            if not parent.children and not tag.authored:
                stack[-1].children.pop()
            stack[-1].spoken |= parent.spoken
    if done < len(text):
        top.children.append(text[done:])
    return top.children
