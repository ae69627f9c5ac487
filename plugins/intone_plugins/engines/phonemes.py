"""A sentence as phonemes, for the engines that read neither letters nor SSML."""

import unicodedata
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter

from intone.data import Sentence
from intone.write import spans

Phonemizer = Callable[[str], list[list[str]]]
"""Gives the phonemes of each sentence in a text."""

_SPELLED = ("characters", "spell-out", "digits")


def phonemes_of(sentence: Sentence, phonemize: Phonemizer) -> list[str]:
    """With each `sub`, `phoneme` and spelling `say-as` carried out."""
    phonemes: list[str] = []
    for is_ipa, runs in groupby(_runs(sentence), itemgetter(0)):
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


def _runs(sentence: Sentence) -> Iterator[tuple[bool, str]]:
    """What to say, each run with whether it is IPA."""
    found = spans(sentence, lambda tag: tag.name in ("sub", "phoneme", "say-as"))
    for tags, same in groupby(found, lambda span: span.tags[:1]):
        text = "".join(span.text for span in same)
        name, attributes = (tags[0].name, tags[0].attributes) if tags else ("", {})
        if name == "sub":
            yield False, attributes.get("alias", text)
        elif "ph" in attributes and attributes.get("alphabet", "ipa") == "ipa":
            yield True, attributes["ph"]
        elif attributes.get("interpret-as") in _SPELLED:
            yield False, " ".join(text.upper())
        else:
            yield False, text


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
