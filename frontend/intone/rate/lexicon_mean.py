"""A sentence's VAD from the lexicon alone: the mean of its affective words, read in context."""

import numpy as np
from numpy.typing import NDArray

from intone.rate.arithmetic import softmax
from intone.rate.rating import VAD
from intone.words.cues import AFFECTIVE, OWN
from intone.words.in_context import Reading

# "Not good" is milder than "bad", and "not bad" milder still than "good".
_NEGATED_POSITIVE = np.array([-0.8, 0.5, -0.5], np.float32)
_NEGATED_NEGATIVE = np.array([-0.5, 0.3, -0.5], np.float32)
_PLAIN_VALENCE, _STEEPNESS = 0.27, 12.0
# The arousal and dominance of sadness, anger, fear and disgust.
_UNPLEASANT_EMOTIONS = np.array([(0.05, -0.3), (0.5, 0.1), (0.5, -0.4), (0.3, 0.25)])
# A word of the user's own lexicon outweighs this many others.
_OWN_WEIGHT = 6.0


def felt_values(reading: Reading) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Each token's VAD after idioms, negation and degree, and its weight in a mean."""
    values = reading.tokens.table.ratings()[0].take(reading.tokens.rows, axis=0)
    if reading.idioms:
        values[reading.idioms] = reading.idiom_values
    if turned := reading.negated + reading.reversed:
        old = values[turned]
        values[turned] = old * np.where(old[:, :1] > 0, _NEGATED_POSITIVE, _NEGATED_NEGATIVE)
    values *= reading.degrees[:, None]
    return values, reading.shares * (reading.codes & AFFECTIVE > 0)


def _mean(
    values: NDArray[np.float32], weights: NDArray[np.float32], starts: NDArray[np.intp]
) -> NDArray[np.float64]:
    total = np.add.reduceat(values * weights[:, None], starts).astype(float)
    mean: NDArray[np.float64] = total / np.maximum(np.add.reduceat(weights, starts), 1e-6)[:, None]
    return mean.clip(-1, 1)


def mean_vad(reading: Reading) -> NDArray[np.float64]:
    return _mean(*felt_values(reading), reading.tokens.starts)


def pooled_values(reading: Reading) -> NDArray[np.float64]:
    """(n, 12): mean, least, greatest and damped sum of the affective words' VAD."""
    values, weights = felt_values(reading)
    starts = reading.tokens.starts
    weighted = values * weights[:, None]
    return np.hstack(
        [
            _mean(values, weights, starts),
            np.minimum.reduceat(weighted, starts),
            np.maximum.reduceat(weighted, starts),
            np.tanh(np.add.reduceat(weighted, starts)),
        ]
    )


def columns_of(vad: NDArray[np.float64]) -> NDArray[np.float64]:
    """The columns of a `Rating`, for a VAD that no model has judged."""
    valence, arousal = vad[:, 0], vad[:, 1]
    logits = np.column_stack([-valence, np.full_like(valence, _PLAIN_VALENCE), valence])
    negative, neutral, positive = polarities = softmax(_STEEPNESS * logits).T
    gaps = np.square(vad[:, None, 1:] - _UNPLEASANT_EMOTIONS).sum(axis=2)
    sadness, anger, fear, disgust = softmax(-8 * gaps).T * negative
    emotions = [neutral, positive, sadness, anger, fear, np.zeros(len(vad)), disgust]
    intensity = (0.15 + 0.4 * np.abs(valence) + 0.7 * arousal).clip(0.1, 1)
    return np.array([*vad.T, *polarities, *emotions, intensity, fear * (arousal > 0.5), negative]).T


def defer_to_own_words(reading: Reading, columns: NDArray[np.float64]) -> None:
    """Move a model's rating toward the words that the user rated, so it cannot outvote them."""
    values, weights = felt_values(reading)
    starts = reading.tokens.starts
    own = weights * (reading.codes & OWN > 0)
    ours = _OWN_WEIGHT * np.add.reduceat(np.abs(values) * own[:, None], starts)
    others = np.add.reduceat(np.abs(values) * (weights - own)[:, None], starts)
    shares = ours / np.maximum(ours + others, 1e-6)
    change = columns_of(_mean(values, own, starts)) - columns
    columns[:, VAD] += shares * change[:, VAD]
    columns[:, VAD.stop :] += shares[:, :1] * change[:, VAD.stop :]
