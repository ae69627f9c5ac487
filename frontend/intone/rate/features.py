"""Numbers that describe a sentence to a classifier, in training as in prediction."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from intone.data import Sentence
from intone.rate.arithmetic import Matrix, softmax
from intone.rate.lexicon_mean import mean_vad, pooled_values
from intone.rate.rating import EMOTION, GRAVITY, POLARITY
from intone.rate.step import by_table, network_of, rate_sentences
from intone.rate.topics import MEANINGS, TOPICS
from intone.words.in_context import read
from intone.words.skimming import skim
from intone.words.word_table import Tokens
from intone_lexica.errors import IntoneError

_CONTEXT = 32  # columns, of which a narrower network leaves some empty


def _feeling(sentences: Sequence[Sentence]) -> Matrix:
    columns = rate_sentences(sentences).rating.columns
    return np.concatenate([columns[:, : POLARITY.stop], np.log(columns[:, POLARITY] + 0.01)], 1)


def _emotion(sentences: Sequence[Sentence]) -> Matrix:
    columns = rate_sentences(sentences).rating.columns
    return np.concatenate([columns[:, EMOTION.start :], np.log(columns[:, GRAVITY:] + 0.01)], 1)


def _lexicon(tokens: Tokens) -> Matrix:
    reading = read(tokens)
    return np.column_stack([pooled_values(reading), reading.raised])


def _means(first: int, end: int, tokens: Tokens) -> Matrix:
    network = network_of(tokens)
    means = network.topics.means(tokens, end) if network else np.zeros((len(tokens.starts), end))
    return means[:, first:]


def _context(tokens: Tokens) -> Matrix:
    sums = np.zeros((len(tokens.starts), _CONTEXT))
    if network := network_of(tokens):
        pooled = network.pooled(skim(tokens))
        width = pooled.shape[1] // 2
        sums[:, :width] = pooled[:, :width]
    return sums


def _group(
    width: int, compute: Callable[[Tokens], Matrix]
) -> Callable[[Sequence[Sentence]], Matrix]:
    return partial(by_table, empty=(0.0,) * width, compute=compute)


# Saved models rely on this order: columns are only ever appended.
_GROUPS: dict[str, Callable[[Sequence[Sentence]], Matrix]] = {
    "feeling": _feeling,
    "lexicon": _group(13, _lexicon),
    "topics": _group(len(TOPICS), partial(_means, 0, len(TOPICS))),
    "meaning": _group(MEANINGS, partial(_means, len(TOPICS), len(TOPICS) + MEANINGS)),
    "context": _group(_CONTEXT, _context),
    "emotion": _emotion,
}


def sentence_features(sentences: Sequence[Sentence], *groups: str) -> Matrix:
    """(n, d): the named groups of features side by side, or else all of them.

    `feeling` and `emotion` cost nothing in `predict`, since the chain has computed them.
    """
    for name in groups:
        if name not in _GROUPS:
            raise IntoneError(f"unknown features {name!r} (known: {', '.join(_GROUPS)})")
    sentences = sentences if groups else rate_sentences(sentences)
    return np.concatenate([_GROUPS[name](sentences) for name in groups or _GROUPS], axis=1)


def lexicon_vad(sentences: Sequence[Sentence]) -> Matrix:
    """(n, 3): the mean VAD of each sentence's affective words, after negation and intensifiers."""
    return by_table(sentences, (0.0,) * 3, lambda tokens: mean_vad(read(tokens)))


def topic_shares(sentences: Sequence[Sentence]) -> Matrix:
    """(n, 7): the probability of each of `TOPICS`, however unsure. All 0 without a model."""
    logits = sentence_features(sentences, "topics")
    shares: Matrix = softmax(logits).round(6) * logits.any(axis=1, keepdims=True)
    return shares
