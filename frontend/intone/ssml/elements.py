"""Spells the elements that a reader or the configuration put in a sentence."""

from dataclasses import replace
from functools import lru_cache

from intone.data import Sentence, Tag
from intone.ssml.dialect import Dialect
from intone.ssml.tags import Wrapper, attribute, escape, wrapper
from intone.ssml.tree import Nodes, grow


class Elements:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._ours = lru_cache(maxsize=1024)(
            lambda name, *pairs: self.wrapper(Tag(name, dict(pairs)))
        )

    def accepted(self, sentence: Sentence) -> Nodes:
        """The text with the author's elements, and those of ours that the dialect takes."""
        dialect = self._dialect
        partial = () if dialect.word_emphasis else _partial_emphasis(sentence)

        def accepts(tag: Tag) -> bool:
            if tag.authored:
                return tag.name != "speak" and tag.name not in dialect.refused
            return tag.name in dialect.tags and tag not in partial

        return grow(sentence, accepts)

    def wrapper(self, tag: Tag, added: dict[str, str] | None = None) -> Wrapper:
        dialect = self._dialect
        name, attributes = tag.name, tag.attributes
        if dialect.refused:
            attributes = {
                k: v for k, v in attributes.items() if f"{name}@{k}" not in dialect.refused
            }
            if tag.attributes and not attributes:
                return Wrapper("", "", tag)
        if name == "mark":
            name, renamed = dialect.mark
            attributes = {renamed if k == "name" else k: v for k, v in attributes.items()}
        declarations = {
            f"xmlns:{prefix}": namespace
            for prefix, namespace in tag.undeclared
            if prefix not in dialect.prefixes and f"xmlns:{prefix}" not in attributes
        }
        start, end, _ = wrapper(name, {**attributes, **(added or {}), **declarations})
        return Wrapper(start + tag.content, end, tag)

    def inline(self, nodes: Nodes) -> str:
        parts = []
        for node in nodes:
            if isinstance(node, str):
                parts.append(escape(node))
                continue
            tag = node.tag
            start, end, _ = (
                self.wrapper(tag) if tag.authored else self._ours(tag.name, *tag.attributes.items())
            )
            if node.children or tag.content:
                parts += start, self.inline(node.children), end
            elif start:
                parts.append(f"{start[:-1]}/>")
        return "".join(parts)


def with_declarations(sentence: Sentence, root: str) -> Sentence:
    """The sentence of an SSML input, fit to stand under another input's root."""
    own_root = sentence.markup[0].tag
    lost = {
        key.removeprefix("xmlns:"): value
        for key, value in own_root.attributes.items()
        if own_root.name == "speak"
        and key.startswith("xmlns:")
        and attribute(key, value) not in root
    }
    if not lost:
        return sentence
    copies = {
        tag: replace(tag, undeclared=tuple((lost | dict(tag.undeclared)).items()))
        for _, tag, _ in sentence.markup
        if any(f"{prefix}:" in f"{tag.name} {[*tag.attributes]} {tag.content}" for prefix in lost)
    }
    markup = tuple(edge._replace(tag=copies.get(edge.tag, edge.tag)) for edge in sentence.markup)
    return replace(sentence, markup=markup)


def _partial_emphasis(sentence: Sentence) -> set[Tag]:
    text = sentence.text
    return {
        tag
        for offset, tag, opens in sentence.markup
        if tag.name == "emphasis"
        and any(map(str.isalnum, text[:offset] if opens else text[offset:]))
    }
