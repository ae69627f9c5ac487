"""The lists of words that carry no feeling, from which a shipped lexicon's kinds were made."""

import tomllib
from functools import cache

from intone_lexica import LANGUAGES
from intone_lexica.folding import fold
from intone_lexica.lexicon import DATA


def read_lists(code: str) -> dict[str, list[str]]:
    """The words of kinds.toml."""
    lists = tomllib.loads((DATA / code / "kinds.toml").read_text(encoding="utf-8"))
    return {name: words.split() for name, words in lists.items()}


@cache
def gendered_words(code: str) -> frozenset[str]:
    """The keys that change with a person's gender. Only shipped languages have any."""
    return frozenset(map(fold, read_lists(code)["gendered"] if code in LANGUAGES else ()))
