"""MaxEnt: multinomial logistic regression, on the paper's binary features or on ours too."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intone import IntoneError, Language, Prediction, Sentence
from intone.classify import polarity_predictions, topic_predictions
from intone.model_files import load_model, unpacking
from intone.rate import product, sentence_features, softmax
from intone.settings.value_checks import choice, switch
from intone.words import Tokens
from intone_plugins.classifiers.base import Arrays, Classifier, shipped_file
from intone_plugins.classifiers.decision import Calibration, Scored, calibrate
from intone_plugins.classifiers.snapshot import Snapshot
from intone_plugins.classifiers.terms import Terms

FEATURES = ("all", "words")
# The groups of `sentence_features` that the shipped weights are for.
SHIPPED_FEATURES = {"sentiment": ("feeling", "emotion"), "domain": ("topics",)}

_CUTS = (3, 4, 6, -4)
_STRENGTH = 2.0  # scikit-learn's C, for `all`
_DENSE_LENGTH = 0.5  # of a typical row of sentence features, beside 1 for its terms
_MANY_ROWS = 10_000


@dataclass(frozen=True)
class Regression:
    """Weights by class for each term and each sentence feature."""

    terms: Terms
    # (terms and the blank, classes + 1). The last column adds up to the squared length that
    # the others' sum is divided by.
    term_weights: NDArray[np.float32]
    feature_weights: NDArray[np.float64]  # (features, classes)
    bias: NDArray[np.float64]
    snapshot: Snapshot

    def score(self, tokens: Tokens) -> Scored:
        presence = self.terms.presence(tokens)
        sums = presence.sums(self.term_weights)
        logits = sums[:-1] / np.sqrt(sums[-1]) + self.bias[:, None]
        if not (width := len(self.feature_weights)):
            return Scored(logits, presence.informed)
        # A later release may append features.
        features = sentence_features(self.snapshot.view(tokens))[:, :width]
        return Scored(
            logits + product(features, self.feature_weights).T, np.ones(len(features), bool)
        )

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        terms, pairs = self.terms.stored()
        return {"terms": terms}, {
            "pairs": pairs,
            "term_weights": self.term_weights,
            "feature_weights": self.feature_weights,
            "bias": self.bias,
            **self.snapshot.stored(),
        }


class MaxEnt(Classifier):
    """`features="words"` is the paper's: the presence of words, and nothing else.

    `all` adds parts of words and the shipped models' view of the sentence, weighs terms by
    their rarity, and gives every class the same weight however few rows it has.
    """

    name = "maxent"

    def __init__(
        self,
        task: str = "sentiment",
        features: str = "all",
        collocations: bool = False,
        threshold: float | None = None,
    ) -> None:
        super().__init__(task, threshold)
        self.features = choice(*FEATURES)(features, "features")
        self.collocations = switch(collocations, "collocations")

    def untrained(self, tokens: Tokens) -> list[Prediction]:
        if self.collocations or self.features != "all":
            raise IntoneError("features and collocations are options of train and evaluate")
        if not (shipped := _shipped(tokens.table.language, self.task)):
            return super().untrained(tokens)
        weights, bias, own_threshold = shipped
        threshold = own_threshold if self.threshold is None else self.threshold
        features = sentence_features(tokens.sentences, *SHIPPED_FEATURES[self.task])
        # Rounding removes the last bits, in which matrix products of different sizes disagree.
        shares = softmax(product(features, weights) + bias).round(6)
        if self.task == "domain":
            return topic_predictions(shares, threshold)
        return polarity_predictions(shares, features[:, 0], threshold)

    def learn(
        self, sentences: Sequence[Sentence], classes: NDArray[np.intp]
    ) -> tuple[Regression, Calibration]:
        from scipy import sparse

        rich = self.features == "all"
        terms = Terms.learn(sentences, collocations=self.collocations, cuts=_CUTS if rich else ())
        present = terms.counts(sentences).sign()
        if not rich:
            weights, bias = _regress(present, classes, strength=1.0, balanced=False)
            table = np.pad(weights, ((0, 1), (0, 1))).astype(np.float32)
            table[-1, -1] = 1
            return Regression(terms, table, weights[:0], bias, Snapshot({}, False)), Calibration(
                1.0, [0.0] * len(bias)
            )

        if len(sentences) >= _MANY_ROWS:
            terms, kept = terms.subset(present.getnnz(axis=0) > 1)
            present = present[:, kept]
        rarity = 1 + np.log((1 + len(sentences)) / (1 + present.getnnz(axis=0)))
        # The blank term adds to every length, so that one known term does not count as many.
        squares = np.append(rarity, rarity.max(initial=1)) ** 2
        lengths = np.sqrt(present @ squares[:-1] + squares[-1])
        features = sentence_features(sentences)
        mean, deviation = features.mean(axis=0), features.std(axis=0)
        # A feature that hardly varies here must not be blown up where it does.
        scale = _DENSE_LENGTH / np.sqrt(len(mean)) / deviation.clip(0.02)
        matrix = sparse.hstack(
            [sparse.diags(1 / lengths) @ present @ sparse.diags(rarity), (features - mean) * scale],
            format="csr",
        )
        weights, bias = _regress(matrix, classes, strength=_STRENGTH, balanced=True)
        of_terms = np.pad(weights[: terms.blank] * rarity[:, None], ((0, 1), (0, 0)))
        of_features = weights[terms.blank :] * scale[:, None]
        table = np.column_stack([of_terms, squares]).astype(np.float32)
        snapshot = Snapshot.of(sentences, models=True)
        regression = Regression(terms, table, of_features, bias - mean @ of_features, snapshot)
        return regression, _calibration(matrix, classes)

    @staticmethod
    def restore(metadata: dict[str, Any], arrays: Arrays, classes: int) -> Regression:
        terms = Terms.restored(metadata["terms"], arrays["pairs"])
        return Regression(
            terms,
            arrays["term_weights"].reshape(terms.blank + 1, classes + 1),
            arrays["feature_weights"].reshape(len(arrays["feature_weights"]), classes),
            arrays["bias"].reshape(classes),
            Snapshot.restored(arrays, models=True),
        )


@lru_cache(maxsize=32)
def _shipped(
    language: Language, task: str
) -> tuple[NDArray[np.float64], NDArray[np.float64], float] | None:
    """The weights, the bias and the threshold."""
    path = shipped_file(language, MaxEnt.name)
    if path is None:
        return None
    metadata, arrays, _ = load_model(path, MaxEnt.name)
    with unpacking(path):
        return arrays[f"{task}.weights"], arrays[f"{task}.bias"], metadata[task]["threshold"]


def _calibration(matrix: Any, classes: NDArray[np.intp]) -> Calibration:
    sizes = np.bincount(classes)
    if sizes.min() < 2 or len(classes) >= _MANY_ROWS:
        # With this many rows the regression is calibrated, but for its even class weights.
        return Calibration(1.0, np.log(sizes / sizes.mean()).tolist())
    folds = np.argsort(np.argsort(classes, kind="stable")) % 3
    scores = np.empty((len(classes), len(sizes)))
    for fold in range(3):
        taught = folds != fold
        weights, bias = _regress(matrix[taught], classes[taught], strength=_STRENGTH, balanced=True)
        scores[~taught] = matrix[~taught] @ weights + bias
    return calibrate(scores.T, classes)


def _regress(
    matrix: Any, classes: NDArray[np.intp], *, strength: float, balanced: bool
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """(columns, classes) weights, and the bias of each class."""
    from sklearn.linear_model import LogisticRegression

    # Closer than this changes no prediction that matters, and takes three times as long.
    large = len(classes) >= _MANY_ROWS
    model = LogisticRegression(
        C=strength,
        class_weight="balanced" if balanced else None,
        solver="newton-cg",
        tol=1e-3 if large else 1e-4,
    )
    with warnings.catch_warnings(action="ignore"):  # of a line search that is already there
        model.fit(matrix.astype(np.float32) if large else matrix, classes)
    weights, bias = model.coef_.T.astype(float), model.intercept_.astype(float)
    if len(bias) == 1:  # of two classes, scikit-learn keeps the second's odds only
        return np.hstack([-weights, weights]) / 2, np.hstack([-bias, bias]) / 2
    return weights, bias
