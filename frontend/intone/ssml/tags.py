"""Pieces of XML. lxml escapes every text and value, and the pieces are only ever joined."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from intone_lexica.errors import IntoneError


class Wrapper(NamedTuple):
    """An element that stays open around consecutive sentences for as long as they share it."""

    start: str
    end: str
    identity: object = None  # tells apart neighbours that are spelled alike


Wrappers = tuple[Wrapper, ...]
Piece = tuple[Wrappers, str]
"""Balanced markup, and the elements that it stands in, outermost first."""


def escape(text: str) -> str:
    if "&" not in text and "<" not in text and ">" not in text:
        return text
    element = etree.Element("t")
    element.text = text
    return etree.tostring(element, encoding=str)[len("<t>") : -len("</t>")]


def attribute(name: str, value: str) -> str:
    """An attribute with the space before it."""
    return f" {name}={(_quote_short if len(value) < 64 else _quote)(value)}"


def _quote(value: str) -> str:
    try:
        element = etree.Element("t", v=value)
    except ValueError:
        raise IntoneError(f"{value!r} holds a character that SSML cannot carry") from None
    return etree.tostring(element, encoding=str)[len("<t v=") : -len("/>")]


_quote_short = lru_cache(maxsize=4096)(_quote)


def wrapper(name: str, attributes: Mapping[str, str], identity: object = None) -> Wrapper:
    spelled = "".join([attribute(*each) for each in attributes.items()])
    return Wrapper(f"<{name}{spelled}>", f"</{name}>", identity)


def empty(name: str, attributes: Mapping[str, str]) -> str:
    return wrapper(name, attributes).start[:-1] + "/>"
