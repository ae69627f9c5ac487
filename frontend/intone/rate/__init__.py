"""The feeling and the topic of whole sentences: by a language's model, or else by its lexicon."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from intone.data import Prediction, Sentence
from intone.rate.lexicon_mean import (
    apply_degree,
    defer_to_own_words,
    feeling_of,
    mean_vad,
    polarity_shares,
    pooled_values,
)
from intone.rate.network import MEANINGS, POLARITIES, TOPICS, WIDTH, Network, network_in, softmax
from intone.rate.rating import RatedSentences, Rating
from intone.words.cues import OWN
from intone.words.in_context import Reading, read
from intone.words.skimming import skim
from intone.words.word_table import Tokens, tokens_of

__all__ = [
    "GENERAL",
    "POLARITIES",
    "TOPICS",
    "Rating",
    "blended",
    "classify",
    "lexicon_vad",
    "polarity_predictions",
    "rate_sentences",
    "sentence_features",
    "sentence_vad",
    "softmax",
    "topic_predictions",
    "topic_shares",
    "word_contributions",
]

GENERAL = "general"
_TOPIC_NAMES = np.array([*TOPICS, GENERAL], object)
_NO_FEELING = (0.0, 0.0, 0.0, 0.0, 1.0, 0.0)
_FEATURES = 9 + 12 + 1 + MEANINGS - 1 + WIDTH
_WORDS_EXPLAINED_AT_ONCE = 64

Matrix = NDArray[np.float64]


def rate_sentences(sentences: Sequence[Sentence]) -> RatedSentences:
    """The step: the sentences with their `rating`. A batch that has one is not rated again."""
    if isinstance(sentences, RatedSentences) and sentences.is_intact:
        return sentences
    feelings = _by_table(sentences, _NO_FEELING, lambda tokens: _feeling(read(tokens)))
    features = np.hstack([feeling_of(feelings[:, :3]), feelings[:, 3:]])
    return RatedSentences(sentences, Rating(features))


def lexicon_vad(sentences: Sequence[Sentence]) -> Matrix:
    """(n, 3): the mean VAD of each sentence's affective words, after negation and intensifiers."""
    return _by_table(sentences, (0.0,) * 3, lambda tokens: mean_vad(read(tokens)))


def sentence_vad(sentences: Sequence[Sentence]) -> Matrix:
    """(n, 3): each sentence's VAD, by its language's model or else by the lexicon."""
    return _feelings(sentences)[:, :3]


def sentence_features(sentences: Sequence[Sentence]) -> Matrix:
    """(n, d): dense features for classifiers that users train. Columns are only ever appended.

    VAD, polarity shares and their logarithms, pooled lexicon values, the raised voice, topic
    logits, mean word meaning and pooled word vectors. The last three are 0 without a model.
    """
    return _by_table(sentences, (0.0,) * _FEATURES, _features)


def classify(sentences: Sequence[Sentence], task: str) -> list[Prediction]:
    """The shipped MaxEnt's predictions, each with its VAD."""
    feelings = _feelings(sentences)
    if task != "domain":
        return polarity_predictions(feelings[:, 3:], feelings[:, :3])
    topics = _by_table(sentences, (0.0,) * len(TOPICS) + (1.0,), _topics)
    return topic_predictions(topics[:, :-1], topics[:, -1], feelings[:, :3])


def topic_shares(sentences: Sequence[Sentence]) -> Matrix:
    """(n, 7): the probability of each of `TOPICS`, however unsure. All 0 without a model."""
    return _by_table(sentences, (0.0,) * len(TOPICS) + (1.0,), _topics)[:, :-1]


def polarity_predictions(shares: Matrix, vad: Matrix) -> list[Prediction]:
    """A feeling is named only if it is likelier than not and the valence is on its side."""
    return list(map(_polarity_prediction, *shares.T.tolist(), *vad.T.tolist()))


def _polarity_prediction(
    negative: float,
    neutral: float,
    positive: float,
    valence: float,
    arousal: float,
    dominance: float,
) -> Prediction:
    if negative > 0.5 and valence < 0:
        return Prediction("negative", negative, valence, arousal, dominance)
    if positive > 0.5 and valence > 0:
        return Prediction("positive", positive, valence, arousal, dominance)
    return Prediction("neutral", neutral, valence, arousal, dominance)


def topic_predictions(shares: Matrix, threshold: Matrix | float, vad: Matrix) -> list[Prediction]:
    """The likeliest topic, or `general` if its probability is below the threshold."""
    top = shares.max(axis=1)
    sure = top >= threshold
    names = _TOPIC_NAMES[np.where(sure, shares.argmax(axis=1), len(TOPICS))]
    confidences = np.where(sure, top, 1 - top)
    return list(map(Prediction, names.tolist(), confidences.tolist(), *vad.T.tolist()))


def blended(sentences: Sequence[Sentence], feelings: Matrix, share: float) -> Matrix:
    """Another model's feelings, mixed with a share of the default model's.

    The 15 columns are VAD, the chances of `POLARITIES` and of `EMOTIONS`, intensity and urgency.
    The default prevails in a sentence with an idiom or with a word that the user rated.
    """
    rating = rate_sentences(sentences).rating
    ours = np.column_stack(
        [rating.vad, rating.polarities, rating.emotions, rating.intensity, rating.urgency]
    )[:, : feelings.shape[1]]
    shares = np.zeros((len(sentences), 1))
    for tokens in tokens_of(sentences):
        found = skim(tokens)
        own = np.full(len(tokens.starts), share if _network(tokens) else 0.0)
        felt = [at for at, vad in zip(found.idioms, found.idiom_values, strict=True) if vad[0]]
        own[tokens.starts.searchsorted(felt, "right") - 1] = 1 - share
        own[np.bitwise_or.reduceat(found.codes, tokens.starts) & OWN > 0] = 1
        shares[tokens.places, 0] = own
    mixed: Matrix = feelings + shares * (ours - feelings)
    return mixed.clip(-1, 1)


def word_contributions(sentence: Sentence) -> list[float]:
    """For each of `sentence.words`, the sentence's valence less its valence without that word.

    The others keep their context, so it is "good" that counts against "not good".
    """
    contributions: list[float] = []
    for tokens in tokens_of([sentence]):
        reading = read(tokens)
        forms = iter(enumerate(tokens.table.forms[row] for row in tokens.rows.tolist()))
        places = [next(at for at, form in forms if form == word.text) for word in sentence.words]
        whole = _feeling(reading)[0, 0]
        for start in range(0, len(places), _WORDS_EXPLAINED_AT_ONCE):
            without = _each_left_out(reading, places[start : start + _WORDS_EXPLAINED_AT_ONCE])
            contributions += ((whole - _feeling(without)[:, 0]).round(3) + 0.0).tolist()
    return contributions


def _by_table(
    sentences: Sequence[Sentence], empty: Sequence[float], compute: Callable[[Tokens], Matrix]
) -> Matrix:
    groups = list(tokens_of(sentences))
    if len(groups) == 1 and len(groups[0].places) == len(sentences):
        return compute(groups[0])
    result = np.tile(empty, (len(sentences), 1))
    for tokens in groups:
        result[tokens.places] = compute(tokens)
    return result


def _network(tokens: Tokens) -> Network | None:
    language = tokens.table.language
    return network_in(language.models, language.code)


def _feelings(sentences: Sequence[Sentence]) -> Matrix:
    return rate_sentences(sentences).rating.features[:, [0, 1, 2, -3, -2, -1]]


def _feeling(reading: Reading) -> Matrix:
    """(n, 6): VAD, and the shares of `POLARITIES`."""
    network = _network(reading.tokens)
    if network is None:
        vad = mean_vad(reading)
        result = np.hstack([vad, polarity_shares(vad[:, 0])])
    else:
        result = network.outputs(network.pooled(reading))
        result[:, 3:] = softmax(result[:, 3:])
        apply_degree(reading, result[:, :3])
        if reading.has_own_words:
            defer_to_own_words(reading, result[:, :3], result[:, 3:])
    result[:, 1] += reading.raised
    # Rounding removes the last bits, in which matrix products of different sizes disagree.
    return np.minimum(np.maximum(result, -1), 1).round(6)


def _topics(tokens: Tokens) -> Matrix:
    """(n, 8): the shares of `TOPICS`, and the least share that counts."""
    result = np.zeros((len(tokens.starts), len(TOPICS) + 1))
    network = _network(tokens)
    if network is None:
        result[:, -1] = 1
    else:
        result[:, :-1] = softmax(network.meaning(tokens, 1 + len(TOPICS))).round(6)
        result[:, -1] = network.topic_threshold
    return result


def _features(tokens: Tokens) -> Matrix:
    reading, network = read(tokens), _network(tokens)
    feeling = _feeling(reading)
    learned = (
        np.zeros((len(feeling), MEANINGS - 1 + WIDTH))
        if network is None
        else np.hstack([network.meaning(tokens), network.pooled(reading)[:, :WIDTH]])
    )
    logarithms = np.log(feeling[:, 3:] + 0.01)
    return np.column_stack([feeling, logarithms, pooled_values(reading), reading.raised, learned])


def _each_left_out(reading: Reading, places: list[int]) -> Reading:
    """Copies of one sentence's reading, in each of which one of the places does not count."""
    tokens, copies = reading.tokens, len(places)
    starts = np.arange(copies) * len(tokens.rows)
    shares = np.tile(reading.shares, copies)
    shares[starts + places] = 0

    def repeated(marked: list[int]) -> list[int]:
        return [start + at for start in starts.tolist() for at in marked]

    return replace(
        reading,
        tokens=replace(tokens, rows=np.tile(tokens.rows, copies), starts=starts),
        codes=np.tile(reading.codes, copies),
        shares=shares,
        degrees=np.tile(reading.degrees, copies),
        raised=np.tile(reading.raised, copies),
        negated=repeated(reading.negated),
        reversed=repeated(reading.reversed),
        idioms=repeated(reading.idioms),
        idiom_values=reading.idiom_values * copies,
    )
