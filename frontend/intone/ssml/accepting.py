"""Which of the tags in a sentence's markup a dialect takes, and how it spells them."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from intone.data import Sentence, Tag
from intone.ssml.dialect import Dialect
from intone.ssml.elements import Element, Elements, Run
from intone.ssml.voicing import locale
from intone.write import Span, as_planned, is_partial, milliseconds, spans

logger = logging.getLogger("intone")


class Accepting:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._warn = lru_cache(maxsize=64)(logger.warning)  # each warning once

    def spans(self, sentence: Sentence) -> list[Span]:
        """The text with the author's elements, and those of ours that the dialect takes."""
        dialect = self._dialect

        def accepts(tag: Tag) -> bool:
            if tag.authored:
                return tag.name != "speak" and tag.name not in dialect.refused
            if tag.name == "prosody":
                return self._takes_prosody(tag, sentence)
            if tag.name == "emphasis" and not dialect.word_emphasis and is_partial(tag, sentence):
                return False
            if tag.name == "lang" and not locale(dialect, tag.attributes.get("xml:lang", ""), None):
                return False
            return tag.name in dialect.tags

        return spans(sentence, accepts)

    def _takes_prosody(self, tag: Tag, sentence: Sentence) -> bool:
        dialect = self._dialect
        if dialect.least_prosody == "sentence" and (
            is_partial(tag, sentence) or not is_whole(sentence)
        ):
            self._warn(f"{dialect.name} takes prosody only on whole sentences: a tag is left out")
            return False
        for name in tag.attributes.keys() - dialect.prosody.keys():
            self._warn(f"{dialect.name} takes no {name} in prosody: it is left out of a tag")
        return True

    def runs(self, found: Iterable[Span], depth: int = 0) -> list[Run]:
        """The spans without their outermost tags, as many as `depth`."""
        runs: list[Run] = []
        for tags, text, _ in found:
            if text:
                runs.append((self.elements(tags[depth:]) if tags else (), text))
            else:
                runs.append((self.elements(tags[depth:-1]), self._element(tags[-1]) or ""))
        return runs

    def elements(self, tags: Sequence[Tag], language: dict[str, str] | None = None) -> Elements:
        """`language` holds attributes to add to an `s`."""
        spelled: Elements = ()
        for tag in tags:
            if element := self._element(tag, language if tag.name == "s" else None):
                spelled += (element,)
        return spelled

    def _element(self, tag: Tag, added: dict[str, str] | None = None) -> Element | None:
        """None if the dialect takes none of its attributes."""
        dialect = self._dialect
        name, attributes = tag.name, tag.attributes
        if name == "prosody" and not tag.authored:
            attributes = self._in_units(attributes)
        elif name == "lang" and not tag.authored:
            attributes = {"xml:lang": locale(dialect, attributes["xml:lang"], None) or ""}
        if refused := dialect.refused:
            attributes = {
                key: value
                for key, value in attributes.items()
                if f"{name}@{key}" not in refused and f"{name}@{key}={value}" not in refused
            }
        if tag.attributes and not attributes:
            return None
        if name == "mark":
            name, renamed = dialect.mark
            attributes = {renamed if k == "name" else k: v for k, v in attributes.items()}
        longest = name == "break" and dialect.longest_break_ms
        if longest and (milliseconds(attributes.get("time", "")) or 0) > longest:
            attributes = attributes | {"time": f"{longest}ms"}
        written = {**attributes, **(added or {})}
        for prefix, namespace in tag.undeclared:
            if prefix not in dialect.prefixes and f"xmlns:{prefix}" not in attributes:
                written[f"xmlns:{prefix}"] = namespace
        return Element(name, written, tag, tag.content)

    def _in_units(self, attributes: dict[str, str]) -> dict[str, str]:
        """A stage writes SSML 1.1, and Azure would read its `110%` as 110% more."""
        converted = {}
        for name, value in attributes.items():
            if scale := self._dialect.prosody.get(name):
                planned = as_planned(name, value)
                if written := value if planned is None else scale.text(name, planned):
                    converted[name] = written
        return converted


def is_whole(sentence: Sentence) -> bool:
    return not sentence.unfinished and sentence.follows != "clause"


def with_declarations(sentence: Sentence, declared: dict[str, str]) -> Sentence:
    """The sentence of an SSML input, fit to stand under a root with those attributes."""
    own_root = sentence.markup[0].tag
    if own_root.name != "speak":
        return sentence
    lost = {
        key.removeprefix("xmlns:"): value
        for key, value in own_root.attributes.items()
        if key.startswith("xmlns:") and declared.get(key) != value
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
