"""The words that a network holds, and the pretrained features that it learns from."""

import tomllib
from collections import Counter
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray
from scipy.sparse import csr_array

from intone.rate.vocabulary import PERSON, SKIPPED, Vocabulary, rating_terms
from intone_lexica import Kind, Lexicon, fold
from intone_lexica.word_lists import gendered_words

from .word_features import FREQUENT_WORDS, WordFeatures

RATING_GAIN = 3  # the factor on the VAD that ends the features of a word
_GENDERS = tomllib.loads(Path(__file__).with_name("genders.toml").read_text(encoding="utf-8"))
_LEAST_SYMBOL_COUNT = 6
_COMMON_WORDS = 12_000
_RAREST_FORM, _WIDEST_RARE_GAP, _FELT = 200_000, 0.25, 0.35
_SHORTEST_STEM, _LONGEST_ENDING = 6, 3
_ACCENTS = str.maketrans("áàâãéêíóôõúüç", "aaaaeeiooouuc")
# Two forms are one word if their cosine, less this share of their gap in valence, is high enough.
_LEAST_LIKENESS, _VALENCE_GAP_COST = 0.68, 0.4


@dataclass(frozen=True)
class Words:
    vocabulary: Vocabulary
    features: NDArray[np.float16]  # by entry: pretrained features, then the lexicon


def _ties(
    code: str,
    keys: list[str],
    meaning: NDArray[np.float32],
    valence: NDArray[np.float32],
    tiable: NDArray[np.bool_],
) -> list[int]:
    """For each word, the first of those that differ from it in gender alone."""
    first = list(range(len(keys)))

    def root(row: int) -> int:
        while first[row] != row:
            row = first[row]
        return row

    def tie(one: int, other: int) -> None:
        low, high = sorted((root(one), root(other)))
        first[high] = low

    def likeness(one: int, other: int) -> float:
        gap = abs(valence[one] - valence[other])
        return float(meaning[one] @ meaning[other] - _VALENCE_GAP_COST * gap)

    number = {key: row for row, key in enumerate(keys)}
    for group in _GENDERS[code]["forms"]:
        head, *others = (number[key] for key in fold(group).split() if key in number)
        for other in others:
            tie(head, other)
    number = {key: row for key, row in number.items() if row < len(meaning) and tiable[row]}
    for endings in (listed.split(" ") for listed in _GENDERS[code]["endings"]):
        for (key, row), ending in product(number.items(), endings):
            stem = key.removesuffix(ending)
            if key.endswith(ending) and len(stem) >= 3:
                for other in (number.get(stem + each, row) for each in endings):
                    if other < row and likeness(row, other) > _LEAST_LIKENESS:
                        tie(row, other)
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


def _rare_forms(code: str, frequent: list[str], rare: list[str]) -> dict[str, str]:
    """Rare forms of frequent words: in another gender, or any inflection if they carry feeling."""
    keys = frequent + rare
    valence = dict(zip(keys, Lexicon.shipped(code).rate(keys).values[:, 0].tolist(), strict=True))
    found: dict[str, str] = {}

    def stems(key: str) -> list[str]:
        least = max(_SHORTEST_STEM, len(key) - _LONGEST_ENDING)
        return [key[:end] for end in range(len(key), least - 1, -1)]

    def offer(form: str, key: str) -> None:
        if abs(valence[form] - valence[key]) < _WIDEST_RARE_GAP:
            found.setdefault(form, key)

    wanted = set(rare)
    for endings in (listed.split(" ") for listed in _GENDERS[code]["endings"]):
        for key, ending in product(frequent, endings):
            stem = key.removesuffix(ending)
            if key.endswith(ending) and len(stem) >= 5:
                for form in sorted(wanted.intersection(stem + each for each in endings)):
                    offer(form, key)
    by_stem = {stem: key for key in reversed(frequent) for stem in stems(key)}
    for form in rare:
        if abs(valence[form]) > _FELT:
            for stem in filter(by_stem.__contains__, stems(form)):
                offer(form, by_stem[stem])
    return found


def model_words(code: str, counts: Counter[str], source: WordFeatures) -> Words:
    """The language's frequent words, and the marks, emoji and clitics that `counts` has often."""
    known = source.vocabularies[code].keys
    keys = known[:FREQUENT_WORDS]
    frequent = set(keys)
    symbols = [
        key
        for key, count in counts.most_common()
        if count >= _LEAST_SYMBOL_COUNT and key not in frequent and not key.isalnum()
    ]
    pretrained, meaning = source.of(code)
    keys = keys + symbols
    pretrained = np.pad(pretrained, ((0, len(symbols)), (0, 0)))
    values, _, kinds, _ = Lexicon.shipped(code).rate(keys)
    content = kinds == Kind.content
    values = values * content[:, None]
    features = np.hstack(
        [pretrained, 5 * rating_terms(values), RATING_GAIN * values], dtype=np.float32
    )

    shared = dict.fromkeys([*gendered_words(code), *fold(_GENDERS[code]["people"]).split()], PERSON)
    shared |= dict.fromkeys(fold(_GENDERS[code]["articles"]).split(), SKIPPED)
    for group in _GENDERS[code]["forms"]:
        shared = {key: entry for key, entry in shared.items() if key not in fold(group).split()}
    own = np.array([key not in shared for key in keys])
    # A name is a `PERSON` to the feeling, but may tell the topic.
    own &= ~np.isin(kinds, [Kind.group, Kind.number])
    own[FREQUENT_WORDS:] &= kinds[FREQUENT_WORDS:] != Kind.name

    kept = np.flatnonzero(own)
    firsts = np.array(_ties(code, keys, meaning, values[:, 0], own & content))
    heads, entries = np.unique(firsts[kept], return_inverse=True)
    # Frequent forms are known best, so they count most in a shared entry.
    weights = (1 / np.sqrt(kept + 100.0)).astype(np.float32)
    mixing = csr_array(
        (weights / np.bincount(entries, weights)[entries], (entries, kept)),
        shape=(len(heads), len(keys)),
        dtype=np.float32,
    )
    numbered = {keys[row]: int(entry) for row, entry in zip(kept, entries, strict=True)}
    words = [keys[row] for row in kept if content[row]]
    for form, key in _rare_forms(code, words, known[FREQUENT_WORDS:_RAREST_FORM]).items():
        numbered.setdefault(form, numbered[key])
    if code in ("es", "pt"):
        for bare, key in _without_accents(list(numbered), known).items():
            numbered[bare] = numbered[key]
    numbered |= shared
    trie = Trie(list(numbered), weights=1 / np.arange(1.0, len(numbered) + 1))
    by_number = np.array([numbered[key] for key in sorted(numbered, key=trie.key_id)], np.int32)
    vocabulary = Vocabulary(trie, by_number, int(heads.searchsorted(_COMMON_WORDS)))
    return Words(vocabulary, (mixing @ features).astype(np.float16))
