"""Write the neural classifier's adapter and head from the teacher in a work folder.

python -m plugins.recipes.sentence_models.write_adapter $DATA WORK

The constants were chosen on the dev splits: `python -m tests.benchmarks.accuracy $DATA --dev`.
"""

import random
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from intone.rate import TOPICS
from intone_lexica import LANGUAGES
from intone_lexica.storage import save_arrays
from intone_plugins.classifiers import neural
from intone_plugins.classifiers.neural_encoder import ENCODER

from ..cases import resembles_a_case
from .clauses import clause_rows
from .open_sets import (
    FELT,
    POLARITY,
    POLARITY_GAIN,
    RATED,
    Row,
    anonymous,
    everyday_rows,
    labelled_rows,
    open_rows,
    tact_rows,
)
from .taught import EMOTION, EVERYDAY_ROUND, INTENSITY, LOGIT_GAIN, URGENCY, Teacher

Matrix = NDArray[np.floating[Any]]
Label = tuple[float, ...] | None

# Readers' ratings and named emotions disagree a little, most of all on arousal. These are the
# weights of each in the public VAD; they add up to more than 1, as regression shrinks to the mean.
_RATED_WEIGHTS = (0.6, 0.92, 1.0)
_FELT_WEIGHTS = (0.55, 0.23, 0.15)
_REFITTING_MIX = {
    "alm-tales": 8000,
    "goemotions": 5000,
    "emobank": 3000,
    "brighter": 4000,
    "tact": 2000,
    "everyday": 12000,
}
_CLAUSE_ROWS = 200
_JOINERS = tomllib.loads(Path(__file__).with_name("drills.toml").read_text(encoding="utf-8"))
_DOUBLED = ("brighter", "clauses")
_BALANCE = 0.25  # 0 weighs rows alike, and 1 weighs a set's classes alike
_PULL = 10  # toward the tuned head
_STEPS = {"maxiter": 40}
_ALARM_BOLDNESS = 1.5  # added to the logit, as alarms are so few in training
# Added to the logits of neutral and of joy, until at most 5% of grave sentences are upbeat.
_NEUTRAL_BOLDNESS, _JOY_BOLDNESS = 0.1, -0.5
_TALK, _TOPICLESS_ROWS = ("xed", "everyday dialogue"), 400
# The penalty that ranks topics best leaves the probabilities too timid.
_TOPIC_GAIN = 1.5
_TOPIC_THRESHOLD = 0.5


def _topic_head(data: Path, teacher: Teacher) -> Matrix:
    rows = [row for row in [*open_rows(data), *labelled_rows()] if row.split == "train"]
    topical = [row for row in rows if row.topic is not None and row.topic < len(TOPICS)]
    said = [row for row in [*rows, *everyday_rows()] if row.source in _TALK]
    talk = [
        row
        for source in _TALK
        for row in random.Random(0).sample([r for r in said if r.source == source], _TOPICLESS_ROWS)
    ]
    topicless = teacher.encode([r.text for r in talk + [r for r in rows if r.topic == len(TOPICS)]])
    # A sentence without a topic is shown once under each, which teaches low confidence.
    topics = LogisticRegression(C=0.1, max_iter=300).fit(
        np.vstack([teacher.encode([row.text for row in topical]), *[topicless] * len(TOPICS)]),
        [row.topic for row in topical] + np.arange(len(TOPICS)).repeat(len(topicless)).tolist(),
        [1.0] * len(topical) + [0.5 / len(TOPICS)] * (len(TOPICS) * len(topicless)),
    )
    return np.vstack([_TOPIC_GAIN * topics.coef_.T, _TOPIC_GAIN * topics.intercept_])


def _refitting_rows(data: Path) -> list[Row]:
    sets = defaultdict(list)
    for row in [*open_rows(data), *tact_rows(), *everyday_rows()]:
        if row.split == "train":
            sets[row.source.split()[0]].append(row)
    for lang in LANGUAGES:
        joined = list(clause_rows(lang, _JOINERS[lang]["joiners"], random.Random(0)))
        sets[f"clauses {lang}"] = joined
    counts = _REFITTING_MIX | {f"clauses {lang}": _CLAUSE_ROWS for lang in LANGUAGES}
    rows = (row for name, n in counts.items() for row in random.Random(0).sample(sets[name], n))
    return [row for row in rows if not resembles_a_case(row.text)]


def _refitted(start: Matrix, vectors: Matrix, labels: Sequence[Label], rows: list[Row]) -> Matrix:
    """A softmax head near `start`, fitted to the rows with a clear label.

    Tuning saw rare emotions more often than they occur. This brings back each set's own shares.
    """
    kept = [at for at, label in enumerate(labels) if label]
    shares, sources = np.array([labels[at] for at in kept]), [rows[at].source for at in kept]
    sets, classes = np.array([source.split()[0] for source in sources]), shares.argmax(axis=1)
    weights = np.zeros((len(kept), 1))
    for name in set(sets.tolist()):
        own = classes[sets == name]
        balanced = (np.bincount(own)[own] + 20.0) ** -_BALANCE
        weights[sets == name, 0] = balanced / balanced.mean() * (2 if name in _DOUBLED else 1)
    centre = vectors.mean(axis=0)
    inputs = np.column_stack([vectors[kept] - centre, np.ones(len(kept))])
    logits = vectors[kept] @ start[:-1] + start[-1]

    def loss(flat: Matrix) -> tuple[float, Matrix]:
        change = flat.reshape(start.shape)
        logs = log_softmax(logits + inputs @ change, axis=1)
        gradient = inputs.T @ ((np.exp(logs) - shares) * weights)
        gradient[:-1] += 2 * _PULL * change[:-1]
        return _PULL * (change[:-1] ** 2).sum() - (logs * shares * weights).sum(), gradient.ravel()

    found = minimize(loss, np.zeros(start.size), jac=True, method="L-BFGS-B", options=_STEPS)
    change: Matrix = found.x.reshape(start.shape)
    change[-1] -= centre @ change[:-1]
    return start + change


def _feeling_head(data: Path, teacher: Teacher) -> Matrix:
    """The classifier's columns before the topics. The last row is the bias."""
    rows, taught = _refitting_rows(data), teacher.head
    vectors = teacher.encode(anonymous(rows))
    polarities = [
        row.polarity if row.source == "clauses" or max(row.polarity or [0]) > 0.85 else None
        for row in rows
    ]
    emotions = [row.emotion if max(row.emotion or [0]) > 0.55 else None for row in rows]
    urgency = LOGIT_GAIN * taught[:, URGENCY]
    urgency[-1] += _ALARM_BOLDNESS
    sides = _refitted(POLARITY_GAIN * taught[:, POLARITY], vectors, polarities, rows)
    named = _refitted(LOGIT_GAIN * taught[:, EMOTION], vectors, emotions, rows)
    sides[-1, 1:] += _NEUTRAL_BOLDNESS, _JOY_BOLDNESS
    named[-1, :2] += _NEUTRAL_BOLDNESS, _JOY_BOLDNESS
    return np.column_stack(
        [
            taught[:, RATED] * _RATED_WEIGHTS + taught[:, FELT] * _FELT_WEIGHTS,
            sides,
            named,
            taught[:, INTENSITY],
            urgency,
        ]
    )


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(exists=True, path_type=Path))
def main(data: Path, work: Path) -> None:
    teacher = Teacher(work / EVERYDAY_ROUND)
    head = np.hstack([_feeling_head(data, teacher), _topic_head(data, teacher)], dtype=np.float32)
    for path, (name, value), arrays in [
        (neural.ADAPTER, ("encoder", ENCODER), teacher.adapter),
        (neural.HEAD, ("topic_threshold", _TOPIC_THRESHOLD), {"head": head[:-1], "bias": head[-1]}),
    ]:
        save_arrays(
            path,
            kind=neural.KIND,
            version=neural.FORMAT_VERSION,
            metadata={name: value, "licence": "CC-BY-SA-4.0"},
            arrays=arrays,
        )


if __name__ == "__main__":
    main()
