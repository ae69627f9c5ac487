"""From scores to a label, and to the chance that it is right."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from intone import Prediction


class Scored(NamedTuple):
    """A model's view of some sentences."""

    scores: NDArray[Any]  # (classes, sentences); the highest wins
    informed: NDArray[np.bool_]  # which sentences gave any evidence


class Calibration(NamedTuple):
    """The chances of the classes are `softmax(sharpness * scores + offsets)`."""

    sharpness: float
    offsets: Sequence[float]


def calibrate(scores: NDArray[Any], classes: NDArray[np.intp]) -> Calibration:
    """The calibration under which held-out scores best predict the true classes."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    gaps = (scores - scores.max(axis=0)).astype(float)
    unit = max(-gaps.mean(), 1e-6)
    truth = np.eye(len(gaps))[classes].T
    middling = np.append(0.5, np.zeros(len(gaps)))

    def loss(values: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scaled = gaps * np.exp(values[0]) / unit
        logs = log_softmax(scaled + values[1:, None], axis=0)
        errors = np.exp(logs) - truth
        # A weak pull, since a few rows would give no sharpness or an endless one.
        pull = values - middling
        gradient = np.append((errors * scaled).sum(), errors.sum(axis=1)) + 2 * pull
        return pull @ pull - (logs * truth).sum(), gradient

    best = minimize(loss, middling, jac=True, bounds=[(-8, 8)] * len(middling)).x
    return Calibration(float(np.exp(best[0]) / unit), best[1:].tolist())


@dataclass(frozen=True)
class Decision:
    """The best score names the label. Calibration gives its confidence, and never changes it."""

    labels: list[str]
    unsure: str  # the answer below the threshold
    blank: str  # the answer, with no confidence, when there is no evidence
    sharpness: float
    offsets: Sequence[float]
    threshold: float = 0.0

    def __post_init__(self) -> None:
        if len(self.offsets) != len(self.labels):
            raise ValueError("each label needs an offset")

    def predictions(self, scored: Scored, threshold: float | None = None) -> list[Prediction]:
        scores, informed = scored
        logits = scores * self.sharpness + np.array(self.offsets)[:, None]
        odds = np.exp(logits - logits.max(axis=0))
        chances = odds / odds.sum(axis=0)
        best = scores.argmax(axis=0)
        confidence = chances[best, np.arange(len(best))]
        if least := self.threshold if threshold is None else threshold:
            doubted = confidence < least
            best[doubted] = len(self.labels)
            is_class = self.unsure in self.labels
            instead = chances[self.labels.index(self.unsure)] if is_class else 1 - confidence
            confidence = np.where(doubted, instead, confidence)
        best[~informed] = len(self.labels) + 1
        name = [*self.labels, self.unsure, self.blank].__getitem__
        return list(map(Prediction, map(name, best.tolist()), (confidence * informed).tolist()))
