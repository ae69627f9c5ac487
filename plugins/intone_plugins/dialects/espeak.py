"""Keeps eSpeak NG from misreading a sentence. Each case was found by running 1.51 and 1.52."""

import re
from dataclasses import replace

from intone.data import Edge, Sentence, Tag
from intone.write import milliseconds, spoken_parts

# `[[` starts phonemes, even with ignored characters inside. After `]]` it reads a tag aloud.
_PHONEMES = re.compile(r"([][])(?=[\u00ad\u200c]*\1)")
# It copies an alias as written, entities and all.
_UNSAFE_ALIAS = re.compile(r'[&<>"]|\[.*\[')
# The variants that a gender and a number reach in any language.
_VARIANTS = {f"f{number + 1}": ("female", number) for number in (1, 2, 3)} | {
    f"m{number}": ("male", number) for number in (2, 3, 4, 5)
}


def select_voice(name: str) -> list[dict[str, str]]:
    """1.52 finds no voice by a name with a variant, and stays in the voice that is around it."""
    base, _, variant = name.partition("+")
    if variant in _VARIANTS:
        gender, number = _VARIANTS[variant]
        return [{"name": base, "gender": gender, "variant": str(number)}]
    return [{"name": base}, {"name": name}] if variant else [{"name": name}]


def prepare(sentence: Sentence) -> Sentence:
    text = sentence.text
    if sentence.parts and ". " in text:
        sentence = _end_parts(sentence)
    if sentence.markup:
        return _mend_text(_mend_markup(_speak_aliases(sentence)))
    if "[" in text or "]" in text or (text[-1:] == "." and not text[-2:-1].isalpha()):
        return _mend_text(sentence)
    return sentence


def _end_parts(sentence: Sentence) -> Sentence:
    """Prosody leaks past an end tag that follows a stop. After a semicolon it does not."""
    for part in spoken_parts(sentence)[:-1]:
        end = len(sentence.text[: part.end].rstrip(" "))
        if sentence.text.endswith(".", 0, end) and not sentence.text.endswith("..", 0, end):
            sentence = replace(sentence, text=f"{sentence.text[: end - 1]};{sentence.text[end:]}")
    return sentence


def _mend_text(sentence: Sentence) -> Sentence:
    for bracket in reversed(list(_PHONEMES.finditer(sentence.text))):
        sentence = _spliced(sentence, bracket.end(), bracket.end(), " ")
    # Before an end tag, a stop that follows no letter is read as "dot", or makes an ordinal.
    # `</s>` ends the sentence just as well.
    text = sentence.text
    stop = len(text.rstrip("."))
    if not stop or len(text) - stop not in (1, 2):  # three are an ellipsis
        return sentence
    if text[-2].isalpha() and all(edge.offset != stop for edge in sentence.markup):
        return sentence
    return _spliced(sentence, stop, len(text), "")


def _speak_aliases(sentence: Sentence) -> Sentence:
    """Put the aliases that it would misread in place of their words."""
    for tag in [edge.tag for edge in sentence.markup if edge.opens and edge.tag.name == "sub"]:
        if _UNSAFE_ALIAS.search(alias := tag.attributes.get("alias", "")):
            start, end = (edge.offset for edge in sentence.markup if edge.tag is tag)
            rest = tuple(edge for edge in sentence.markup if edge.tag is not tag)
            sentence = _spliced(replace(sentence, markup=rest), start, end, " ".join(alias.split()))
    return sentence


def _mend_markup(sentence: Sentence) -> Sentence:
    text = sentence.text
    breaks = {edge.tag: _mended_break(edge) for edge in sentence.markup if edge.tag.name == "break"}
    edges = []
    for offset, tag, opens in sentence.markup:
        # Inside a sentence the stop is needed, so it goes before the tag that would part it from
        # its word.
        moved = offset + (offset > 0 and text.startswith(". ", offset))
        edges.append(Edge(moved, breaks.get(tag, tag), opens))
    return replace(sentence, markup=tuple(edges))


def _mended_break(edge: Edge) -> Tag:
    """It reads no fractions of a second, and drops a plain break at the start of a line."""
    attributes = dict(edge.tag.attributes)
    if (time := milliseconds(attributes.get("time", ""))) is not None:
        attributes["time"] = f"{time:.0f}ms"
    if edge.offset == 0 and "time" in attributes:
        attributes["strength"] = "none"
    return replace(edge.tag, attributes=attributes)


def _spliced(sentence: Sentence, start: int, end: int, new: str) -> Sentence:
    def moved(offset: int) -> int:
        return max(start, offset + len(new) - (end - start)) if offset > start else offset

    return replace(
        sentence,
        text=sentence.text[:start] + new + sentence.text[end:],
        markup=tuple(edge._replace(offset=moved(edge.offset)) for edge in sentence.markup),
        parts=tuple(
            replace(part, start=moved(part.start), end=moved(part.end)) for part in sentence.parts
        ),
    )
