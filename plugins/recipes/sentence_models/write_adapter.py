"""Write the neural classifier's adapter from the teacher in a work folder.

python -m plugins.recipes.sentence_models.write_adapter $DATA WORK
"""

import random
from pathlib import Path

import click
import numpy as np
from sklearn.linear_model import LogisticRegression

from intone.rate import TOPICS
from intone_lexica.storage import save_arrays
from intone_plugins.classifiers import neural
from intone_plugins.classifiers.neural_encoder import ENCODER

from .calibrate import public_outputs
from .open_sets import POLARITY, labelled_rows, open_rows
from .taught import Teacher

_TOPICLESS_ROWS = 400
# The penalty that ranks topics best leaves the probabilities too timid.
_TOPIC_GAIN = 1.5
_TOPIC_THRESHOLD = 0.5


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(exists=True, path_type=Path))
def main(data: Path, work: Path) -> None:
    teacher = Teacher(work)
    rows = [row for row in [*open_rows(data), *labelled_rows()] if row.split == "train"]
    topical = [row for row in rows if row.topic is not None and row.topic < len(TOPICS)]
    talk = random.Random(0).sample([row for row in rows if row.source == "xed"], _TOPICLESS_ROWS)
    topicless = teacher.vectors(
        row.text for row in talk + [row for row in rows if row.topic == len(TOPICS)]
    )
    # A sentence without a topic is shown once under each, which teaches low confidence.
    topics = LogisticRegression(C=0.1, max_iter=300).fit(
        np.vstack([teacher.vectors(row.text for row in topical), *[topicless] * len(TOPICS)]),
        [row.topic for row in topical] + np.arange(len(TOPICS)).repeat(len(topicless)).tolist(),
        [1.0] * len(topical) + [0.5 / len(TOPICS)] * (len(TOPICS) * len(topicless)),
    )
    weights = dict(teacher.weights)
    head, bias = (weights.pop(f"head.{part}")[: POLARITY.stop] for part in ("weight", "bias"))
    save_arrays(
        neural.ADAPTER,
        kind=neural.KIND,
        version=neural.FORMAT_VERSION,
        metadata={
            "encoder": ENCODER,
            "topic_threshold": _TOPIC_THRESHOLD,
            "licence": "CC-BY-SA-4.0",
        },
        arrays={
            **{name: values.astype(np.float16) for name, values in weights.items()},
            "head": np.hstack(
                [head.T @ public_outputs(), _TOPIC_GAIN * topics.coef_.T], dtype=np.float32
            ),
            "bias": np.hstack(
                [bias @ public_outputs(), _TOPIC_GAIN * topics.intercept_], dtype=np.float32
            ),
        },
    )


if __name__ == "__main__":
    main()
