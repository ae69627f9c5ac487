"""What ARN-R, MaxEnt and NEC share: fitting, saving, and turning scores into predictions."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from intone import IntoneError, Language, Prediction, Sentence
from intone.classify import polarity_predictions, topic_predictions
from intone.model_files import load_model, save_model, unpacking
from intone.rate import GENERAL, POLARITIES, TOPICS, rate_sentences, topic_shares
from intone.settings import File
from intone.settings.value_checks import choice, number, optional
from intone.words import Tokens, table_of, tokens_of
from intone_plugins.classifiers.decision import Calibration, Decision, Scored

Arrays = dict[str, NDArray[Any]]

PLAIN_LABELS = {"sentiment": "neutral", "domain": "general"}
_SURE_TOPIC = 0.45


class Scorer(Protocol):
    """The part of a model that is particular to its method."""

    def score(self, tokens: Tokens) -> Scored:
        """How well each class fits each sentence."""

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """JSON and arrays, for the classifier's `restore`."""


def shipped_file(language: Language, classifier: str) -> Path | None:
    path = language.models and language.models / f"{language.code}-{classifier}.npz"
    return path if path and path.is_file() else None


class Classifier(ABC):
    """Answers from the shipped model of each sentence's language until it is fitted."""

    name: ClassVar[str]

    def __init__(self, task: str = "sentiment", threshold: float | None = None) -> None:
        self.task = choice(*PLAIN_LABELS)(task, "task")
        self.threshold = optional(number(0, 1))(threshold, "threshold")
        self.model_: tuple[Scorer, Decision] | None = None

    @abstractmethod
    def learn(
        self, sentences: Sequence[Sentence], classes: NDArray[np.intp]
    ) -> tuple[Scorer, Calibration]:
        """A scorer for classes numbered from 0, and its calibration."""

    @staticmethod
    @abstractmethod
    def restore(metadata: dict[str, Any], arrays: Arrays, classes: int) -> Scorer:
        """The scorer that gave those, or a `ValueError` if they do not fit together."""

    @property
    def labels(self) -> list[str]:
        """Every label that it can give."""
        if self.model_:
            decision = self.model_[1]
            doubts = decision.threshold if self.threshold is None else self.threshold
            return [*decision.labels, *([decision.unsure] if doubts else [])]
        return list(POLARITIES) if self.task == "sentiment" else [*TOPICS, GENERAL]

    def shipped(self, language: Language) -> tuple[Scorer, Decision] | None:
        """The language's own model, if it has one."""
        return None

    def untrained(self, tokens: Tokens) -> list[Prediction]:
        """The answers of the language's own model, or else those of the chain's rating."""
        if model := self.shipped(tokens.table.language):
            return model[1].predictions(model[0].score(tokens), self.threshold)
        if self.task == "domain":
            return topic_predictions(topic_shares(tokens.sentences), self.threshold or _SURE_TOPIC)
        rating = rate_sentences(tokens.sentences).rating
        return polarity_predictions(rating.polarities, rating.vad[:, 0], self.threshold)

    def predict(self, sentences: Sequence[Sentence]) -> list[Prediction]:
        found: dict[int, Prediction] = {}
        for tokens in tokens_of(sentences):
            if model := self.model_:
                predictions = model[1].predictions(model[0].score(tokens), self.threshold)
            else:
                predictions = self.untrained(tokens)
            if len(predictions) == len(sentences):
                return predictions
            found.update(zip(tokens.places, predictions, strict=True))
        blank = self.model_[1].blank if self.model_ else PLAIN_LABELS[self.task]
        return [found.get(place) or Prediction(blank, 0.0) for place in range(len(sentences))]

    def fit(self, sentences: Sequence[Sentence], labels: Sequence[str]) -> Self:
        if len(sentences) != len(labels):
            raise IntoneError(f"there are {len(sentences)} sentences but {len(labels)} labels")
        distinct, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        names = list(map(str, distinct))
        if len(names) < 2:
            raise IntoneError(f"training needs at least two classes, and there are {len(names)}")
        if not any(map(table_of, sentences)):
            raise IntoneError("the training sentences have no words")
        scorer, calibration = self.learn(sentences, classes)
        plain = next((name for name in names if name.casefold() in PLAIN_LABELS.values()), None)
        unsure, blank = plain or PLAIN_LABELS[self.task], plain or names[sizes.argmax()]
        self.model_ = scorer, Decision(names, unsure, blank, *calibration, self.threshold or 0.0)
        return self

    def save(self, path: File) -> None:
        if self.model_ is None:
            raise IntoneError("there is no model to save: call fit first")
        metadata, arrays = self.model_[0].stored()
        save_model(path, self.name, {**metadata, "decision": asdict(self.model_[1])}, arrays)

    @classmethod
    def load(cls, path: File, threshold: float | None = None) -> Self:
        metadata, arrays, _ = load_model(path, cls.name)
        classifier = cls(threshold=threshold)
        with unpacking(path):
            decision = Decision(**metadata["decision"])
            classifier.model_ = cls.restore(metadata, arrays, len(decision.labels)), decision
        return classifier
