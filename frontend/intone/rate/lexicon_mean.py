"""A sentence's VAD from the lexicon alone: the mean of its affective words, read in context."""

import numpy as np
from numpy.typing import NDArray

from intone.rate.network import softmax
from intone.words.cues import AFFECTIVE, OWN
from intone.words.in_context import Reading

# "Not good" is milder than "bad", and "not bad" milder still than "good".
_NEGATED_POSITIVE = np.array([-0.8, 0.5, -0.5], np.float32)
_NEGATED_NEGATIVE = np.array([-0.5, 0.3, -0.5], np.float32)
_DEGREE_SHARE = 0.35
_PLAIN_VALENCE, _STEEPNESS = 0.27, 12.0
# The arousal and dominance of sadness, anger, fear and disgust.
_UNPLEASANT_EMOTIONS = np.array([(0.05, -0.3), (0.5, 0.1), (0.5, -0.4), (0.2, 0.2)])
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


def apply_degree(reading: Reading, vad: NDArray[np.float64]) -> None:
    """Let "very" and "a bit" be heard in a model's VAD, which levels off at one strong word."""
    excess = reading.degrees - 1
    if excess.any():
        weights = reading.shares * (reading.codes & AFFECTIVE > 0)
        starts = reading.tokens.starts
        mean = np.add.reduceat(excess * weights, starts) / np.add.reduceat(weights, starts).clip(1)
        vad *= 1 + _DEGREE_SHARE * mean[:, None]


def polarity_shares(valence: NDArray[np.float64]) -> NDArray[np.float64]:
    """(n, 3): negative, neutral and positive, for a valence that no model has judged."""
    logits = np.column_stack([-valence, np.full_like(valence, _PLAIN_VALENCE), valence])
    return softmax(_STEEPNESS * logits)


def feeling_of(vad: NDArray[np.float64]) -> NDArray[np.float64]:
    """(n, 12): the named columns of a `Rating`, for a VAD that no model has judged."""
    negative, neutral, positive = polarity_shares(vad[:, 0]).T
    gaps = np.square(vad[:, None, 1:] - _UNPLEASANT_EMOTIONS).sum(axis=2)
    sadness, anger, fear, disgust = softmax(-8 * gaps).T * negative
    strength = (0.15 + 0.4 * np.abs(vad[:, 0]) + 0.7 * vad[:, 1]).clip(0.1, 1)
    none = np.zeros(len(vad))
    emotions = [neutral, positive, sadness, anger, fear, none, disgust]
    return np.array([*vad.T, *emotions, strength, fear * (vad[:, 1] > 0.5)]).T


def defer_to_own_words(
    reading: Reading, vad: NDArray[np.float64], polarity: NDArray[np.float64]
) -> None:
    """Move a model's verdicts toward the words that the user rated, so it cannot outvote them."""
    values, weights = felt_values(reading)
    starts = reading.tokens.starts
    own = weights * (reading.codes & OWN > 0)
    stated = _mean(values, own, starts)
    ours = _OWN_WEIGHT * np.add.reduceat(np.abs(values) * own[:, None], starts)
    others = np.add.reduceat(np.abs(values) * (weights - own)[:, None], starts)
    share = ours / np.maximum(ours + others, 1e-6)
    vad += share * (stated - vad)
    polarity += share[:, :1] * (polarity_shares(stated[:, 0]) - polarity)
