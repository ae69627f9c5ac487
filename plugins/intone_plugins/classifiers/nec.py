"""NEC, the Nearest Emotional Centroid of Trilla, Alías and Lozano.

A sentence is a point, a class is the centroid of its sentences, and the nearest wins.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intone import Language, Sentence
from intone.model_files import load_model, unpacking
from intone.rate import lexicon_vad, rate_sentences, topic_shares
from intone.settings.value_checks import choice
from intone.words import Tokens
from intone_plugins.classifiers.base import Arrays, Classifier, shipped_file
from intone_plugins.classifiers.decision import Calibration, Decision, Scored, calibrate
from intone_plugins.classifiers.snapshot import Snapshot


def _vad(sentences: Sequence[Sentence]) -> NDArray[np.float64]:
    return rate_sentences(sentences).rating.vad


def _vad_and_topics(sentences: Sequence[Sentence]) -> NDArray[np.float64]:
    return np.hstack([_vad(sentences), topic_shares(sentences)])


SPACES = {"words": lexicon_vad, "sentence": _vad, "topics": _vad_and_topics}


@dataclass(frozen=True)
class Centroids:
    """A point for each class."""

    space: str  # of `SPACES`
    points: NDArray[np.float64]  # (classes, dimensions)
    snapshot: Snapshot | None = None  # the shipped centroids need none

    def closeness(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """(classes, sentences): minus the squared distance."""
        gaps = self.points[:, :, None] - np.ascontiguousarray(points.T)
        return -np.square(gaps).sum(axis=1)  # type: ignore[no-any-return]

    def score(self, tokens: Tokens) -> Scored:
        sentences = self.snapshot.view(tokens) if self.snapshot else tokens.sentences
        points = SPACES[self.space](sentences)
        # To a trained model, having no affective word is evidence like any other.
        informed = np.asarray(points.any(axis=1)) | (self.snapshot is not None)
        return Scored(self.closeness(points), informed)

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        files = self.snapshot.stored() if self.snapshot else {}
        return {"space": self.space}, {"centroids": self.points, **files}


def means(points: NDArray[np.float64], classes: NDArray[np.intp]) -> NDArray[np.float64]:
    """(classes, dimensions): the centroid of each class."""
    return np.array([points[classes == each].mean(axis=0) for each in range(classes.max() + 1)])


class Nec(Classifier):
    """A few numbers a class, so it needs little data.

    `space="words"` is the paper's: the mean VAD of the affective words, after negation and
    intensifiers. `sentence` is the VAD that the chain gives the sentence. Feeling hardly tells
    topics apart, so for the task `domain` the default, `topics`, adds the shipped topics' shares.
    """

    name = "nec"

    def __init__(
        self, task: str = "sentiment", space: str | None = None, threshold: float | None = None
    ) -> None:
        super().__init__(task, threshold)
        usual = "topics" if self.task == "domain" else "sentence"
        self.space = choice(*SPACES)(usual if space is None else space, "space")

    def learn(
        self, sentences: Sequence[Sentence], classes: NDArray[np.intp]
    ) -> tuple[Centroids, Calibration]:
        points = SPACES[self.space](sentences)
        snapshot = Snapshot.of(sentences, models=self.space != "words")
        centroids = Centroids(self.space, means(points, classes), snapshot)
        return centroids, calibrate(centroids.closeness(points), classes)

    @staticmethod
    def restore(metadata: dict[str, Any], arrays: Arrays, classes: int) -> Centroids:
        space = metadata["space"]
        points = arrays["centroids"].reshape(classes, SPACES[space]([]).shape[1])
        return Centroids(space, points, Snapshot.restored(arrays, models=space != "words"))

    def shipped(self, language: Language) -> tuple[Centroids, Decision] | None:
        return _shipped(language, self.task, self.space)


@lru_cache(maxsize=64)
def _shipped(language: Language, task: str, space: str) -> tuple[Centroids, Decision] | None:
    path = shipped_file(language, Nec.name)
    if path is None:
        return None
    metadata, arrays, _ = load_model(path, Nec.name)
    if (key := f"{task}.{space}") not in metadata:
        return None
    with unpacking(path):
        return Centroids(space, arrays[key]), Decision(**metadata[key])
