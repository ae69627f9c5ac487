"""Cross-validates classifiers, and tests whether they differ."""

import copy
import logging
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from numpy.typing import NDArray
from scipy import stats
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import StratifiedKFold

from intone.classify.classifying import build_classifier
from intone.classify.prediction_check import verdicts_of
from intone.settings import Settings
from intone.training.examples import Examples
from intone.training.fitting import fit, sentences_of
from intone_lexica.errors import IntoneError

logger = logging.getLogger("intone")

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Fold:
    """Rows to train on, and rows to test on."""

    train: Rows
    test: Rows


@dataclass(frozen=True)
class Scores:
    """One classifier's results. Every score runs from 0 to 1."""

    classifier: str
    options: dict[str, Any]
    trained: bool  # on each fold; otherwise it was scored as it came
    macro_f1: float  # the mean over folds of the mean of the classes' F1
    macro_f1_std: float
    fold_f1: list[float]
    harmonic_f1: float  # of macro precision and macro recall, as the ARN-R paper has it
    accuracy: float
    labels: list[str]
    classes: dict[str, dict[str, float]]  # over all folds together, as is the matrix
    confusion: list[list[int]]  # a row for each true label, a column for each answer


def make_folds(examples: Examples, count: int, seed: int = 0) -> list[Fold]:
    """Shuffled folds that each keep the balance of the classes."""
    sizes = examples.classes()
    rows = len(examples.labels)
    if count < 2:
        raise IntoneError(f"cross-validation needs at least 2 folds, not {count}")
    if rows < count:
        raise IntoneError(f"{examples.name} has {rows} rows, fewer than the {count} folds")
    (_, largest), (_, second), *_ = ranked = sizes.most_common()
    if largest < count:
        raise IntoneError(
            f"{examples.name} has fewer rows in every class than the {count} folds: "
            f"add rows{f', or use --folds {largest}' if largest > 1 else ''}"
        )
    rarest, fewest = ranked[-1]
    if second == 1 and len(sizes) == 2:
        raise IntoneError(f"{examples.name} has one row of {rarest!r}: it needs at least two")
    if fewest < count:
        logger.warning("class %r has %d row(s), so some folds do not test it", rarest, fewest)
    if (repeats := rows - len(set(examples.texts))) > rows / 20:
        logger.warning("%d rows repeat a text, which flatters the scores", repeats)
    with warnings.catch_warnings(action="ignore"):  # about rare classes, as above
        splitter = StratifiedKFold(count, shuffle=True, random_state=seed)
        return [Fold(*pair) for pair in splitter.split(examples.labels, examples.labels)]


def cross_validate(
    examples: Examples,
    candidates: Sequence[Settings],
    folds: Sequence[Fold],
    *,
    added: Examples | None = None,
    as_is: bool = False,
    jobs: int = 1,
) -> list[Scores]:
    """Score each candidate on the same folds. `added` rows join the training of every fold.

    A saved model and a classifier without `fit` are scored as they are, as are all with `as_is`.
    """
    built = [build_classifier(settings) for settings in candidates]
    trained = [
        not as_is and settings.model is None and hasattr(classifier, "fit")
        for settings, (_, classifier) in zip(candidates, built, strict=True)
    ]
    texts, labels = examples.texts, examples.labels
    if added:
        extra = np.arange(len(added.texts)) + len(texts)
        texts, labels = texts + added.texts, labels + added.labels
        folds = [Fold(np.concatenate([fold.train, extra]), fold.test) for fold in folds]
    shares = np.array_split(np.arange(len(folds)), min(effective_n_jobs(jobs), len(folds)))
    answers = Parallel(n_jobs=jobs)(
        delayed(_answers)(texts, labels, candidates, trained, [folds[each] for each in share])
        for share in shares
    )
    truths = [[labels[row] for row in fold.test] for fold in folds]
    return [
        _scores(
            built[index][0],
            dict(settings.options),
            trained[index],
            truths,
            [fold for share in answers for fold in share[index]],
        )
        for index, settings in enumerate(candidates)
    ]


def _answers(
    texts: list[str],
    labels: list[str],
    candidates: Sequence[Settings],
    trained: Sequence[bool],
    folds: Sequence[Fold],
) -> list[list[list[str]]]:
    """The predicted labels, by candidate and by fold. One worker's share."""
    sentences = sentences_of(texts, candidates[0])
    answers: list[list[list[str]]] = []
    for settings, trains in zip(candidates, trained, strict=True):
        answers.append([])
        name, classifier = build_classifier(settings)
        for fold in folds:
            if trains:
                classifier = build_classifier(settings)[1]
                if classifier is settings.classifier:  # the caller's own stays untrained
                    classifier = copy.deepcopy(classifier)
                rows = fold.train.tolist()
                fit(name, classifier, [sentences[i] for i in rows], [labels[i] for i in rows])
            tested = [sentences[row] for row in fold.test]
            answers[-1].append(list(verdicts_of(classifier, name, tested).label))
    return answers


def _scores(
    name: str,
    options: dict[str, Any],
    trained: bool,
    truths: list[list[str]],
    answers: list[list[str]],
) -> Scores:
    truth, answer = np.concatenate(truths), np.concatenate(answers)
    known = set(truth.tolist())
    # An answer outside the data's classes, such as `general`, is a miss and not one more class.
    by_fold = [
        precision_recall_fscore_support(
            true, given, labels=sorted({*true, *given} & known), average="macro", zero_division=0
        )[:3]
        for true, given in zip(truths, answers, strict=True)
    ]
    precision, recall, f1 = np.array(by_fold).T
    labels = sorted(known) + sorted(set(answer.tolist()) - known)
    columns = precision_recall_fscore_support(truth, answer, labels=sorted(known), zero_division=0)
    number = {label: index for index, label in enumerate(labels)}
    confusion = np.zeros((len(labels), len(labels)), int)
    np.add.at(confusion, ([number[each] for each in truth], [number[each] for each in answer]), 1)
    return Scores(
        classifier=name,
        options=options,
        trained=trained,
        macro_f1=float(f1.mean()),
        macro_f1_std=float(f1.std(ddof=1)),
        fold_f1=f1.tolist(),
        harmonic_f1=float(np.mean(2 * precision * recall / (precision + recall).clip(1e-12))),
        accuracy=float(np.mean(truth == answer)),
        labels=labels,
        classes={
            label: dict(zip(("precision", "recall", "f1", "support"), row, strict=True))
            for label, *row in zip(sorted(known), *(each.tolist() for each in columns), strict=True)
        },
        confusion=confusion.tolist(),
    )


def paired_p_value(first: Sequence[float], second: Sequence[float]) -> float:
    """Two-sided p of Nadeau and Bengio's corrected t-test on two rows of fold scores.

    Folds share most of their training rows, so a plain paired t-test finds too much.
    """
    gaps = np.subtract(first, second)
    count = len(gaps)
    variance = gaps.var(ddof=1) * (1 / count + 1 / (count - 1))
    if variance < 1e-18:
        return 1.0 if abs(gaps.mean()) < 1e-9 else 0.0
    return float(2 * stats.t.sf(abs(gaps.mean()) / np.sqrt(variance), count - 1))


def anova_p_value(results: Sequence[Scores]) -> float:
    """The p of a one-way ANOVA over all candidates' fold scores, which is the paper's test."""
    table = np.array([each.fold_f1 for each in results])
    if np.ptp(table, axis=1).max() < 1e-9:
        return 1.0 if np.ptp(table) < 1e-9 else 0.0
    return float(stats.f_oneway(*table).pvalue)
