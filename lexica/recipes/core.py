"""The core of a language: its frequent, rated and dictionary words, and what is known of each."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from intone_lexica import fold
from lexica.recipes.training_words import TrainingWords, training_words
from lexica.recipes.vocabulary import Vocabulary, load_vocabulary

_FREQUENT = 40_000


@dataclass(frozen=True)
class Core:
    """The rated words come first, in the order of `training`."""

    code: str
    vocabulary: Vocabulary
    training: TrainingWords
    keys: list[str]
    spellings: list[str]
    vectors: NDArray[np.float16]
    senses: list[dict[str, float]]


def load_core(
    code: str, senses: dict[str, dict[str, float]], data: Path, pipelines: Path, cache: Path
) -> Core:
    vocabulary = load_vocabulary(code, pipelines, cache)
    training = training_words(code, data)
    ranks = {key: rank for rank, key in enumerate(vocabulary.keys)}
    senses_by_key: dict[str, dict[str, float]] = {}
    for word, concepts in senses.items():
        senses_by_key.setdefault(fold(word), {}).update(concepts)
    # A Greek dictionary lists forms that running text seldom has, such as the first person.
    listed = [word for word in senses if code == "el" or fold(word) in ranks]
    spellings: dict[str, str] = {}
    for word in (*training.words, *listed, *vocabulary.spellings[:_FREQUENT]):
        key = fold(word)
        spellings.setdefault(key, vocabulary.spellings[ranks[key]] if key in ranks else word)
    rows = np.array([ranks.get(key, -1) for key in spellings])
    vectors = vocabulary.vectors[rows] * (rows >= 0)[:, None]
    concepts_by_row = [senses_by_key.get(key, {}) for key in spellings]
    return Core(
        code, vocabulary, training, [*spellings], [*spellings.values()], vectors, concepts_by_row
    )
