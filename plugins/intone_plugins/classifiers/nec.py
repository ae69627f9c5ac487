"""NEC, the Nearest Emotional Centroid of Trilla, Alías and Lozano.

A sentence is the mean VAD of its affective words, after negation and intensifiers. A class is
the centroid of its sentences, and the nearest wins.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intone.affect import lexicon_vad
from intone.data import Sentence
from intone.language import Language
from intone.model_files import load_model, unpacking
from intone.tokens import Tokens
from intone_plugins.classifiers.base import (
    Arrays,
    Classifier,
    shipped_file,
)
from intone_plugins.classifiers.decision import Calibration, Decision, Scored, calibrate
from intone_plugins.classifiers.snapshot import Snapshot


@dataclass(frozen=True)
class Centroids:
    """A point in VAD space for each class."""

    points: NDArray[np.float64]  # (classes, 3)
    snapshot: Snapshot | None = None  # the shipped centroids need none

    def closeness(self, vad: NDArray[np.float64]) -> NDArray[np.float64]:
        """(classes, sentences): minus the squared distance."""
        return -np.square(self.points[:, :, None] - vad.T).sum(axis=1)  # type: ignore[no-any-return]

    def score(self, tokens: Tokens) -> Scored:
        vad = lexicon_vad(self.snapshot.view(tokens) if self.snapshot else tokens.sentences)
        # To a trained model, having no affective word is evidence like any other.
        return self.closeness(vad), np.asarray(vad.any(axis=1)) | (self.snapshot is not None)

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        return {}, {"centroids": self.points, **(self.snapshot.stored() if self.snapshot else {})}


def means(vad: NDArray[np.float64], classes: NDArray[np.intp]) -> NDArray[np.float64]:
    """(classes, 3): the centroid of each class."""
    return np.array([vad[classes == each].mean(axis=0) for each in range(classes.max() + 1)])


class Nec(Classifier):
    """Three numbers a class: it needs little data, and suits labels that are feelings."""

    name = "nec"

    def learn(
        self, sentences: Sequence[Sentence], classes: NDArray[np.intp]
    ) -> tuple[Centroids, Calibration]:
        vad = lexicon_vad(sentences)
        centroids = Centroids(means(vad, classes), Snapshot.of(sentences, models=False))
        return centroids, calibrate(centroids.closeness(vad), classes)

    @staticmethod
    def restore(metadata: dict[str, Any], arrays: Arrays, classes: int) -> Centroids:
        return Centroids(
            arrays["centroids"].reshape(classes, 3), Snapshot.restored(arrays, models=False)
        )

    def shipped(self, language: Language) -> tuple[Centroids, Decision] | None:
        return _shipped(language, self.task)


@lru_cache(maxsize=64)
def _shipped(language: Language, task: str) -> tuple[Centroids, Decision] | None:
    path = shipped_file(language, Nec.name)
    if path is None:
        return None
    metadata, arrays, _ = load_model(path, Nec.name)
    if task not in metadata:
        return None
    with unpacking(path):
        return Centroids(arrays[f"{task}.centroids"]), Decision(**metadata[task]["decision"])
