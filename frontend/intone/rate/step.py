"""The step "rate sentences": by a language's network, or else by the mean of its lexicon."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from intone.data import Sentence
from intone.model_files import unpacking
from intone.rate.arithmetic import Matrix
from intone.rate.lexicon_mean import columns_of, defer_to_own_words, mean_vad
from intone.rate.network import Network
from intone.rate.pooled_network import PooledNetwork
from intone.rate.rating import INTENSITY, NO_FEELING, RatedSentences, Rating
from intone.words.cues import OWN
from intone.words.in_context import read
from intone.words.skimming import skim
from intone.words.word_table import Tokens, tokens_of
from intone_lexica.storage import load_arrays

KIND, FORMAT_VERSION = "sentence model", 2
NETWORK_FILE = "{code}-network.npz"


def rate_sentences(sentences: Sequence[Sentence]) -> RatedSentences:
    """The sentences with their `rating`. A batch that has one is not rated again."""
    if isinstance(sentences, RatedSentences) and sentences.is_intact:
        return sentences
    groups = []

    def rate(tokens: Tokens) -> Matrix:
        columns = _columns(tokens)
        # A classifier that works language by language finds each one rated too.
        tokens.sentences = RatedSentences(tokens.sentences, Rating(columns))
        groups.append(tokens)
        return columns

    return RatedSentences(sentences, Rating(by_table(sentences, NO_FEELING, rate)), groups)


def blended(sentences: Sequence[Sentence], feelings: Matrix, share: float) -> Matrix:
    """Another model's feelings, mixed with a share of the default model's.

    The 15 columns are VAD, the chances of `POLARITIES` and of `EMOTIONS`, intensity and urgency.
    The default prevails in a sentence with an idiom or with a word that the user rated.
    """
    ours = rate_sentences(sentences).rating.columns[:, : feelings.shape[1]]
    shares = np.zeros((len(sentences), 1))
    for tokens in tokens_of(sentences):
        found = skim(tokens)
        own = np.full(len(tokens.starts), share if network_of(tokens) else 0.0)
        felt = [at for at, vad in zip(found.idioms, found.idiom_values, strict=True) if vad[0]]
        own[tokens.starts.searchsorted(felt, "right") - 1] = 1 - share
        own[np.bitwise_or.reduceat(found.codes, tokens.starts) & OWN > 0] = 1
        shares[tokens.places, 0] = own
    mixed: Matrix = feelings + shares * (ours - feelings)
    return mixed.clip(-1, 1)


def by_table(
    sentences: Sequence[Sentence], empty: Sequence[float], compute: Callable[[Tokens], Matrix]
) -> Matrix:
    """A row for each sentence, computed language by language. One without words gets `empty`."""
    groups = list(tokens_of(sentences))
    if len(groups) == 1 and len(groups[0].places) == len(sentences):
        return compute(groups[0])
    result = np.tile(empty, (len(sentences), 1))
    for tokens in groups:
        result[tokens.places] = compute(tokens)
    return result


def network_of(tokens: Tokens) -> Network | PooledNetwork | None:
    """The model of the tokens' language, if it has one."""
    language = tokens.table.language
    return _network_in(language.models, language.code)


@lru_cache(maxsize=16)
def _network_in(folder: Path | None, code: str) -> Network | PooledNetwork | None:
    path = folder and folder / NETWORK_FILE.format(code=code)
    if path is None or not path.exists():
        return None
    _, arrays, version = load_arrays(path, kind=KIND, version=FORMAT_VERSION)
    with unpacking(path):
        return (Network if version == FORMAT_VERSION else PooledNetwork).of(arrays)


def _columns(tokens: Tokens) -> Matrix:
    if network := network_of(tokens):
        found = skim(tokens)
        columns, raised = network.rate(found), found.raised
        if found.has_own_words:
            defer_to_own_words(read(tokens), columns)
    else:
        reading = read(tokens)
        columns, raised = columns_of(mean_vad(reading)), reading.raised
    for column in columns[:, 1], columns[:, INTENSITY]:
        column += raised
    # Rounding removes the last bits, in which matrix products of different sizes disagree.
    return np.minimum(np.maximum(columns, -1.0), 1.0).round(6)
