"""Which entries carry no feeling into a sentence."""

import math
from collections import defaultdict
from importlib import import_module
from pathlib import Path

from intone_lexica import Kind, fold
from intone_lexica.expansion.vectors import read_vectors
from intone_lexica.word_lists import read_lists
from lexica.recipes.core import Core
from lexica.recipes.vocabulary import PIPELINES

_LOCALES = {
    "en": ["en_US", "en_GB", "en_IN"],
    "de": ["de_DE"],
    "el": ["el_GR"],
    "es": ["es_ES", "es_MX"],
    "pt": ["pt_PT", "pt_BR"],
}
_OTHER_LOCALES = ["fr_FR", "it_IT", "nl_NL", "pl_PL", "ro_RO", "sv_SE", "tr_TR", "ig_NG", "yo_NG"]
_RARER_IN_LOWER_CASE = 3.5
# Names that more often open a sentence as words of feeling.
_OPENERS = """hope lucky harsh amor amado dulce felicidad linda rica rico salud severo socorro
αγάπη αγαπητός ακριβός δίκαιος"""
# English words that, with a capital, are more often names.
_ENGLISH_NAMES = """angelica aurora bella belle charity daisy felicity gloria harmony hazel holly
iris ivy jade lily olive pearl poppy prudence rosa rosy ruby violet willow"""
_EVERYDAY_WORDS = 10_000

# A word on several lists takes the kind of the last.
_LISTS = {
    "names": Kind.name,
    "gendered": Kind.group,
    "groups": Kind.group,
    "numbers": Kind.number,
    "function": Kind.function,
}


def listed_kinds(code: str) -> dict[str, int]:
    lists = read_lists(code)
    return {fold(word): kind for name, kind in _LISTS.items() for word in lists[name]}


def capitalized_names(core: Core, pipelines: Path, corpora: Path) -> set[str]:
    """Keys that are names when written with a capital: first names, and other proper nouns."""
    rated = set(map(fold, core.training.words))
    ordinary = rated | {key for key, senses in zip(core.keys, core.senses, strict=True) if senses}
    own = _first_names(_LOCALES[core.code])
    foreign = _first_names(
        [locale for each in _LOCALES.values() for locale in each] + _OTHER_LOCALES
    )
    # This long list has many names that are everyday words in some language.
    listed = (path.read_text(encoding="utf-8") for path in corpora.glob("names/*male.txt"))
    foreign |= set(map(fold, " ".join(listed).split())) - set(
        core.vocabulary.keys[:_EVERYDAY_WORDS]
    )
    if core.code == "en":
        own.update(_ENGLISH_NAMES.split())
    if core.code == "de":
        # Every noun has a capital, so only a name that is no other word can be told.
        return foreign - ordinary
    ranks: dict[str, list[float]] = defaultdict(lambda: [math.inf, math.inf])
    for rank, word in enumerate(read_vectors(pipelines / PIPELINES[core.code]).vocabulary, 1):
        if word.islower() or word.istitle():
            pair = ranks[fold(word)]
            pair[word.istitle()] = min(pair[word.istitle()], rank)
    proper = {key for key, (lower, title) in ranks.items() if lower > _RARER_IN_LOWER_CASE * title}
    # WordNet lists Smith and London among its lower-case words.
    proper -= rated if core.code == "en" else ordinary
    return (own | (foreign - ordinary) | proper) - set(map(fold, _OPENERS.split()))


def _first_names(locales: list[str]) -> set[str]:
    providers = (import_module(f"faker.providers.person.{locale}").Provider for locale in locales)
    return {fold(name) for each in providers for name in each.first_names if name.isalpha()}
