"""Wraps the names that the configuration lists in `sub` or `phoneme`."""

import re
from collections.abc import Mapping, Sequence
from unicodedata import normalize

from intone.data import Sentence, Tag
from intone.spell.enclosing import enclose


class Pronouncing:
    """Matches whole words, as written or in capitals, the longest name first."""

    def __init__(self, pronunciations: Mapping[str, Mapping[str, str]]) -> None:
        self._elements = {
            normalize(form, spelling(" ".join(name.split()))): _element(entry)
            for spelling in (str.upper, str)
            for form in ("NFD", "NFC")
            for name, entry in pronunciations.items()
        }
        names = "|".join(map(re.escape, sorted(self._elements, key=len, reverse=True)))
        self._pattern = re.compile(rf"(?<!\w)(?:{names})(?![\w\u0300-\u036f])")

    def process(self, sentences: Sequence[Sentence]) -> None:
        for sentence in sentences:
            for found in self._pattern.finditer(sentence.text):
                enclose(sentence, *found.span(), Tag(*self._elements[found[0]]))


def _element(entry: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    if "sub" in entry:
        return "sub", {"alias": entry["sub"]}
    return "phoneme", {"alphabet": entry.get("alphabet", "ipa"), "ph": entry["phoneme"]}
