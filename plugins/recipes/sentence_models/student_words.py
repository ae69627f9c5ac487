"""The words that a default model holds, and the pretrained features that it learns from."""

from collections import Counter
from dataclasses import dataclass
from itertools import compress, product

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray
from scipy.sparse import csr_array

from intone.rate.network import rating_terms
from intone.words.cues import CONCESSION, CONTRAST, cues_in
from intone_lexica import Kind, Lexicon, fold
from intone_lexica.word_lists import read_lists
from intone_plugins.languages import load_language

from .word_features import FREQUENT_WORDS, WordFeatures

_LEAST_SYMBOL_COUNT = 8
_COMMON_WORDS, _PLAIN = 12_000, 0.15
_RAREST_FORM, _WIDEST_RARE_GAP = 200_000, 0.25
_ACCENTS = str.maketrans("áàâãéêíóôõúüç", "aaaaeeiooouuc")
# Two forms are one word if their cosine, less this share of their gap in valence, is high enough.
_LEAST_LIKENESS, _VALENCE_GAP_COST = 0.68, 0.4
# Endings that differ only in gender, and in the case and number that go with it.
_GENDER_ENDINGS = {
    "en": ["man woman", "men women", "er ress", "or ress"],
    "de": [" e er es en em", " in", " innen", "e in", "en innen", "mann frau"],
    "el": [
        "οσ η α ο ια",
        "οι εσ α",
        "ουσ εσ",
        "ου ησ ασ",
        "ησ α ρια",
        "ησ εσ",
        "υσ ια υ",
        "ασ ισσα",
    ],
    "es": ["o a", "os as", " a", "es as", "e a", "ón ona", "án ana"],
    "pt": ["o a", "os as", " a", "es as", "ão ona", "ão ã", "om oa", "au á", "eu eia"],
}


@dataclass(frozen=True)
class Words:
    """Each key belongs to one entry; the forms of a word in all genders share theirs."""

    entries: dict[str, int]
    trie: Trie
    features: NDArray[np.float16]  # by entry: pretrained features, then the lexicon
    felt: NDArray[np.bool_]  # by entry: whether it may carry feeling
    topical: NDArray[np.bool_]


def _ties(
    code: str,
    keys: list[str],
    meaning: NDArray[np.float32],
    valence: NDArray[np.float32],
    tiable: NDArray[np.bool_],
) -> list[int]:
    """For each word, the first of those that differ from it in a gender ending alone."""
    number = {key: row for row, key in enumerate(keys) if tiable[row]}
    first = list(range(len(keys)))

    def root(row: int) -> int:
        while first[row] != row:
            row = first[row]
        return row

    def likeness(one: int, other: int) -> float:
        gap = abs(valence[one] - valence[other])
        return float(meaning[one] @ meaning[other] - _VALENCE_GAP_COST * gap)

    for listed in _GENDER_ENDINGS[code]:
        endings = listed.split(" ")
        for key, row in number.items():
            for ending in endings:
                stem = key.removesuffix(ending)
                if key.endswith(ending) and len(stem) >= 3:
                    for other in (number.get(stem + each, row) for each in endings):
                        if other < row and likeness(row, other) > _LEAST_LIKENESS:
                            low, high = sorted((root(row), root(other)))
                            first[high] = low
    return [root(row) for row in range(len(keys))]


def _without_accents(keys: list[str], known: list[str]) -> dict[str, str]:
    """Careless spellings, as `pesimo` for `pésimo`, unless they are common enough to be a word."""
    ranks = {key: rank for rank, key in enumerate(known)}
    careless: dict[str, str] = {}
    for key in keys:
        bare = key.translate(_ACCENTS)
        if bare != key and len(key) > 4 and ranks.get(bare, 0) > max(2 * ranks.get(key, 0), 2000):
            careless.setdefault(bare, key)
    return careless


def _rare_genders(code: str, felt: list[str], rare: set[str]) -> dict[str, str]:
    """Rare forms, as `Ingenieurin`, that are a frequent word in another gender."""
    found: dict[str, str] = {}
    for endings in (listed.split(" ") for listed in _GENDER_ENDINGS[code]):
        for key, ending in product(felt, endings):
            stem = key.removesuffix(ending)
            if key.endswith(ending) and len(stem) >= 5:
                for form in rare.intersection(stem + each for each in endings):
                    found.setdefault(form, key)
    lexicon = Lexicon.shipped(code)
    gaps = lexicon.rate(list(found)).values[:, 0] - lexicon.rate(list(found.values())).values[:, 0]
    return dict(compress(found.items(), np.abs(gaps) < _WIDEST_RARE_GAP))


def model_words(code: str, counts: Counter[str], source: WordFeatures) -> Words:
    """The language's frequent words, and the punctuation and emoji that `counts` has often."""
    lexicon, cues = Lexicon.shipped(code), cues_in(load_language(code).cues)
    known = source.vocabularies[code].keys
    keys = known[:FREQUENT_WORDS]
    frequent = set(keys)
    symbols = [
        key
        for key, count in counts.most_common()
        if count >= _LEAST_SYMBOL_COUNT
        and key not in frequent
        and (key in cues.words or not any(map(str.isalnum, key.strip("dpx"))))
    ]
    pretrained, meaning = source.of(code)
    keys = keys + symbols
    pretrained = np.pad(pretrained, ((0, len(symbols)), (0, 0)))
    values, _, kinds, _ = lexicon.rate(keys)
    values = values * (kinds == Kind.content)[:, None]
    features = np.hstack([pretrained, 5 * rating_terms(values), 3 * values], dtype=np.float32)

    lists = read_lists(code)
    personal = {fold(word) for name in ("gendered", "names") for word in lists[name]}
    personal |= {"they", "them", "their", "theirs", "themselves", "it", "its", "itself"}
    impersonal = np.array([key not in personal for key in keys])
    is_cue = np.array([key in cues.words for key in keys])
    # Outside English most grammatical words agree in gender, or merge with an article that does.
    grammatical = (kinds == Kind.function) & (is_cue | (code == "en"))
    felt = impersonal & (grammatical | np.isin(kinds, [Kind.content, Kind.punctuation]))
    felt &= np.array([not cues.words.get(key, 0) & (CONTRAST | CONCESSION) for key in keys])
    # An uncommon word without feeling is as likely as not a name that no list has.
    uncommon = slice(_COMMON_WORDS, FREQUENT_WORDS)
    felt[uncommon] &= is_cue[uncommon] | (np.abs(values[uncommon]).max(axis=1) > _PLAIN)
    topical = impersonal & np.isin(kinds, [Kind.content, Kind.name])

    firsts = _ties(code, keys[: len(meaning)], meaning, values[:, 0], felt) + list(
        range(len(meaning), len(keys))
    )
    kept = np.flatnonzero(felt | topical)
    heads, entries = np.unique(np.array(firsts)[kept], return_inverse=True)
    # Frequent forms are known best, so they count most in a shared entry.
    weights = (1 / np.sqrt(kept + 100.0)).astype(np.float32)
    mixing = csr_array(
        (weights / np.bincount(entries, weights)[entries], (entries, kept)),
        shape=(len(heads), len(keys)),
        dtype=np.float32,
    )
    numbered = {keys[row]: int(entry) for row, entry in zip(kept, entries, strict=True)}
    rare = set(known[FREQUENT_WORDS:_RAREST_FORM])
    for form, key in _rare_genders(code, list(compress(keys, felt)), rare).items():
        numbered[form] = numbered[key]
    if code in ("es", "pt"):
        for bare, key in _without_accents(list(numbered), known).items():
            numbered[bare] = numbered[key]
    return Words(
        numbered,
        Trie(list(numbered), weights=1 / np.arange(1.0, len(numbered) + 1)),
        (mixing @ features).astype(np.float16),
        felt[heads],
        topical[heads],
    )
