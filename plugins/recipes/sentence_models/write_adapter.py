"""Write the neural classifier's adapter and head from the teacher in a work folder.

python -m plugins.recipes.sentence_models.write_adapter $DATA WORK

The constants were chosen on the dev splits: `python -m tests.benchmarks.accuracy $DATA --dev`.
"""

import random
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from intone.rate import TOPICS
from intone_lexica.storage import save_arrays
from intone_plugins.classifiers import neural
from intone_plugins.classifiers.neural_encoder import ENCODER

from .open_sets import FELT, POLARITY, POLARITY_GAIN, RATED, labelled_rows, open_rows
from .taught import EMOTION, INTENSITY, LOGIT_GAIN, URGENCY, Teacher

# Readers' ratings and named emotions disagree a little, most of all on arousal. These are the
# weights of each in the public VAD; they add up to more than 1, as regression shrinks to the mean.
_RATED_WEIGHTS = (0.6, 0.72, 1.0)
_FELT_WEIGHTS = (0.55, 0.43, 0.15)
_TOPICLESS_ROWS = 400
# The penalty that ranks topics best leaves the probabilities too timid.
_TOPIC_GAIN = 1.5
_TOPIC_THRESHOLD = 0.5


def _topic_head(data: Path, teacher: Teacher) -> NDArray[np.float64]:
    rows = [row for row in [*open_rows(data), *labelled_rows()] if row.split == "train"]
    topical = [row for row in rows if row.topic is not None and row.topic < len(TOPICS)]
    talk = random.Random(0).sample([row for row in rows if row.source == "xed"], _TOPICLESS_ROWS)
    topicless = teacher.encode([r.text for r in talk + [r for r in rows if r.topic == len(TOPICS)]])
    # A sentence without a topic is shown once under each, which teaches low confidence.
    topics = LogisticRegression(C=0.1, max_iter=300).fit(
        np.vstack([teacher.encode([row.text for row in topical]), *[topicless] * len(TOPICS)]),
        [row.topic for row in topical] + np.arange(len(TOPICS)).repeat(len(topicless)).tolist(),
        [1.0] * len(topical) + [0.5 / len(TOPICS)] * (len(TOPICS) * len(topicless)),
    )
    return _TOPIC_GAIN * np.vstack([topics.coef_.T, topics.intercept_])


def feeling_head(taught: NDArray[np.float32]) -> NDArray[np.float64]:
    """The classifier's columns before the topics. The last row is the bias."""
    return np.column_stack(
        [
            taught[:, RATED] * _RATED_WEIGHTS + taught[:, FELT] * _FELT_WEIGHTS,
            POLARITY_GAIN * taught[:, POLARITY],
            LOGIT_GAIN * taught[:, EMOTION],
            taught[:, INTENSITY],
            LOGIT_GAIN * taught[:, URGENCY],
        ]
    )


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(exists=True, path_type=Path))
def main(data: Path, work: Path) -> None:
    teacher = Teacher(work)
    head = np.hstack([feeling_head(teacher.head), _topic_head(data, teacher)], dtype=np.float32)
    for path, metadata, arrays in [
        (neural.ADAPTER, {"encoder": ENCODER}, teacher.adapter),
        (neural.HEAD, {"topic_threshold": _TOPIC_THRESHOLD}, {"head": head[:-1], "bias": head[-1]}),
    ]:
        save_arrays(
            path,
            kind=neural.KIND,
            version=neural.FORMAT_VERSION,
            metadata={**metadata, "licence": "CC-BY-SA-4.0"},
            arrays=arrays,
        )


if __name__ == "__main__":
    main()
