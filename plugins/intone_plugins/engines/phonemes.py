"""A sentence as phonemes, for the engines that read neither letters nor SSML."""

import unicodedata
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter

from intone.data import Sentence
from intone.ssml.tree import Nodes, grow

Phonemizer = Callable[[str], list[list[str]]]
"""Gives the phonemes of each sentence in a text."""

_SPELLED = ("characters", "spell-out", "digits")


def phonemes_of(sentence: Sentence, phonemize: Phonemizer) -> list[str]:
    """With each `sub`, `phoneme` and spelling `say-as` carried out."""
    phonemes: list[str] = []
    for is_ipa, runs in groupby(_runs(grow(sentence, lambda tag: True)), itemgetter(0)):
        text = "".join(run for _, run in runs)
        if is_ipa:
            phonemes += unicodedata.normalize("NFD", text)
            continue
        # After IPA a comma would be lost, since the phonemizer drops one that comes first.
        words = text.lstrip(" .,;:!?") if phonemes else text
        phonemes += text.removesuffix(words)
        # It would take whatever stands in double brackets for phonemes.
        for spoken in phonemize(words.replace("[", "(").replace("]", ")")):
            phonemes += spoken if spoken[-1:] == [" "] else [*spoken, " "]
    return phonemes[:-1] if phonemes[-1:] == [" "] else phonemes


def _runs(nodes: Nodes) -> Iterator[tuple[bool, str]]:
    """What to say, each run with whether it is IPA."""
    for node in nodes:
        if isinstance(node, str):
            yield False, node
            continue
        name, attributes = node.tag.name, node.tag.attributes
        if name == "sub" and "alias" in attributes:
            yield False, attributes["alias"]
        elif (
            name == "phoneme" and attributes.get("alphabet", "ipa") == "ipa" and "ph" in attributes
        ):
            yield True, attributes["ph"]
        elif name == "say-as" and attributes.get("interpret-as") in _SPELLED:
            yield from ((False, " ".join(run.upper())) for _, run in _runs(node.children))
        else:
            yield from _runs(node.children)


def portions(phonemes: list[str], most: int) -> Iterator[list[str]]:
    """At most that many at a time, cut after a clause if one ends late enough, else at a word."""
    while len(phonemes) > most:
        spaces = [at for at in range(most, most // 3, -1) if phonemes[at] == " "]
        clauses = (at for at in spaces if phonemes[at - 1] in ".,;:!?")
        end = next(clauses, spaces[0] if spaces else most)
        yield phonemes[:end]
        phonemes = phonemes[end:]
    if phonemes:
        yield phonemes
