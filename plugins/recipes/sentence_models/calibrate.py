"""Write the shipped networks from the students in a work folder, and fit MaxEnt to them.

python -m plugins.recipes.sentence_models.calibrate $DATA WORK

All is fitted or chosen on the dev splits: `python -m tests.benchmarks.accuracy $DATA --dev`.
"""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from intone import Sentence
from intone.data import EMOTIONS
from intone.model_files import save_model
from intone.rate import NETWORK_FILE, TOPICS, sentence_features
from intone.rate.step import FORMAT_VERSION, KIND
from intone.words import WordTable
from intone_lexica import LANGUAGES
from intone_lexica.storage import save_arrays
from intone_plugins.classifiers.maxent import SHIPPED_FEATURES, MaxEnt
from intone_plugins.languages import load_language

from .lessons import EMOTION, FELT, INTENSITY, OUTPUTS, RATED, URGENCY, emboldened
from .open_sets import Row, everyday_rows, labelled_rows, open_rows, tact_rows
from .student_files import STUDENT_FILE

# Readers' ratings and named emotions disagree a little, most of all on arousal. These are the
# weights of each in the public VAD; they add up to more than 1, as regression shrinks to the mean.
_RATED_WEIGHTS, _FELT_WEIGHTS = (1.2, 1.0, 1.1), (0.2, 0.35, 0.05)
# Added to the logits of the emotions. BRIGHTER's Portuguese annotators call disgust anger, and its
# Spanish ones, from whom Greek learns, call most insults disgust.
_EMOTION_OFFSETS = {
    "en": {"anger": -0.3, "surprise": 0.3, "fear": -0.1, "disgust": 0.3},
    "de": {"sadness": -0.3, "surprise": 0.3, "disgust": 0.2},
    "el": {"surprise": 0.4, "anger": 0.2},
    "es": {"anger": -0.2, "surprise": 0.8},
    "pt": {"surprise": 0.2, "fear": 0.4, "disgust": 1.5},
}
# Added to the logit of intensity, so that a reported feeling is nearly plain.
_INTENSITY_OFFSETS = {"en": -0.12}
# Added to the logit of urgency, as alarms are rare in the lessons.
_URGENCY_OFFSETS = {"en": 1.5, "de": 1.2, "el": 0.8, "es": 1.0, "pt": 1.0}
# How much each set counts in the regression, whatever its size.
_SET_WEIGHTS = {
    "emobank": 1,
    "alm-tales": 1,
    "goemotions": 0.5,
    "brighter": 1,
    "labelled": 1,
    "tact": 2.5,
    "everyday": 2,
}
# Cheer about bad news is the worst mistake, and the regression weighs all alike. These are added
# to the logits of negative, neutral and positive, until at most 5% of grave sentences are upbeat,
# 10% of harmless ones gloomy, and 3% of clear ones get the opposite label in any language.
_BOLDNESS = {
    "en": (0, 0, -0.3),
    "de": (0.15, 0, -0.25),
    "el": (-0.3, 0, -0.5),
    "es": (-0.1, 0, -0.25),
    "pt": (0.1, 0, -0.3),
}
_THRESHOLDS = {"sentiment": 0.5, "domain": 0.45}
_LICENCE = {"licence": "CC-BY-SA-4.0"}


def write_network(code: str, work: Path, folder: Path) -> None:
    """The student with the outputs of a `Rating`."""
    public = np.eye(OUTPUTS)[:, FELT.start :]
    public[RATED, :3], public[FELT, :3] = np.diag(_RATED_WEIGHTS), np.diag(_FELT_WEIGHTS)
    arrays = dict(np.load(work / STUDENT_FILE.format(code=code)))
    arrays["output_bias"][EMOTION] += [_EMOTION_OFFSETS[code].get(name, 0) for name in EMOTIONS]
    arrays["output_bias"][INTENSITY] += _INTENSITY_OFFSETS.get(code, 0)
    arrays["output_bias"][URGENCY] += _URGENCY_OFFSETS[code]
    save_arrays(
        folder / NETWORK_FILE.format(code=code),
        kind=KIND,
        version=FORMAT_VERSION,
        metadata={"language": code, **_LICENCE},
        arrays=arrays | {name: arrays[name] @ public for name in ("output", "output_bias")},
    )


def _features(rows: list[Row], task: str, networks: Path) -> NDArray[np.float64]:
    sentences = [Sentence(row.text, 0, len(row.text), row.lang) for row in rows]
    for code in LANGUAGES:
        language = replace(load_language(code), models=networks)
        WordTable(language, language.lexicon()).tokenize([s for s in sentences if s.lang == code])
    return sentence_features(sentences, *SHIPPED_FEATURES[task])


def _regression(features: Any, shares: Any, weights: Any) -> tuple[Any, Any]:
    """Weights and bias. A row counts under each class by its share of it."""
    count = shares.shape[1]
    model = LogisticRegression(C=1, max_iter=1000).fit(
        np.tile(features, (count, 1)),
        np.arange(count).repeat(len(features)),
        (shares * (weights / weights.mean())[:, None]).T.ravel(),
    )
    return np.ascontiguousarray(model.coef_.T), model.intercept_


def sentiment_regression(held_out: list[Row], networks: Path) -> tuple[Any, Any]:
    def family(row: Row) -> str:
        return row.source.split()[0]

    rows = [emboldened(row) for row in held_out if row.polarity and family(row) in _SET_WEIGHTS]
    sizes = Counter(map(family, rows))
    weights = np.array([_SET_WEIGHTS[family(row)] / sizes[family(row)] for row in rows])
    shares = np.array([row.polarity for row in rows])
    return _regression(_features(rows, "sentiment", networks), shares, weights)


def domain_regression(held_out: list[Row], networks: Path) -> tuple[Any, Any]:
    """A sentence without a topic has an equal share of each, which teaches low confidence."""
    rows = [row for row in held_out if row.topic is not None]
    by_topic = np.vstack([np.eye(len(TOPICS)), np.full(len(TOPICS), 1 / len(TOPICS))])
    shares = by_topic[np.array([row.topic for row in rows])]
    return _regression(_features(rows, "domain", networks), shares, np.ones(len(rows)))


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(exists=True, path_type=Path))
@click.option("--output", type=click.Path(path_type=Path), default=load_language("en").models)
def main(data: Path, work: Path, output: Path) -> None:
    rows = [*open_rows(data), *labelled_rows(), *tact_rows("dev"), *everyday_rows()]
    held_out = [row for row in rows if row.split == "dev"]
    with TemporaryDirectory() as folder:
        for code in LANGUAGES:
            write_network(code, work, Path(folder))
        sentiment = sentiment_regression(held_out, Path(folder))
        domain = domain_regression(held_out, Path(folder))
    metadata = {task: {"threshold": least} for task, least in _THRESHOLDS.items()}
    for code in LANGUAGES:
        write_network(code, work, output)
        arrays = {
            "sentiment.weights": sentiment[0],
            "sentiment.bias": sentiment[1] + _BOLDNESS[code],
            "domain.weights": domain[0],
            "domain.bias": domain[1],
        }
        save_model(output / f"{code}-{MaxEnt.name}.npz", MaxEnt.name, metadata | _LICENCE, arrays)


if __name__ == "__main__":
    main()
