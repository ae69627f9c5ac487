"""Write the shipped default models from the students in a work folder.

python -m plugins.recipes.sentence_models.calibrate WORK

The constants were chosen on the dev splits: `python -m tests.benchmarks.accuracy $DATA --dev`.
"""

from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray

from intone.rate import network
from intone_lexica import LANGUAGES
from intone_lexica.storage import save_arrays
from intone_plugins.classifiers.neural import ADAPTER

from .open_sets import FELT, POLARITY, POLARITY_GAIN, RATED

# Readers' ratings and named emotions disagree a little, most of all on arousal. These are the
# weights of each in the public VAD; they add up to more than 1, as regression shrinks to the mean.
RATED_WEIGHTS = (0.6, 0.72, 1.0)
FELT_WEIGHTS = (0.55, 0.43, 0.15)
# Taken from the logit of neutral. The English sets have more neutral rows than the others.
_BOLDNESS = {"en": 0.15}
# Training text is full of hedged and idle negations, and so teaches a plain one too faintly.
_NEGATION_GAIN = 1.3
_TOPIC_THRESHOLD = 0.45


def public_outputs() -> NDArray[np.float64]:
    """(9, 6): from the outputs of training to the public VAD and the polarity logits."""
    matrix = np.zeros((POLARITY.stop, 6))
    matrix[RATED, :3] = np.diag(RATED_WEIGHTS)
    matrix[FELT, :3] = np.diag(FELT_WEIGHTS)
    matrix[POLARITY, 3:] = POLARITY_GAIN * np.eye(3)
    return matrix


@click.command()
@click.argument("work", type=click.Path(exists=True, path_type=Path))
def main(work: Path) -> None:
    for code in LANGUAGES:
        arrays = dict(np.load(work / f"{code}-student.npz"))
        arrays["output"] = arrays["output"] @ public_outputs()
        arrays["output_bias"] = arrays["output_bias"] @ public_outputs()
        arrays["output_bias"][4] -= _BOLDNESS.get(code, 0)
        arrays["negation"][1:, 1:] = (
            arrays["negation"][1:, 1:] * _NEGATION_GAIN * 128
        ).round() / 128
        arrays["topic_threshold"] = np.array(_TOPIC_THRESHOLD)
        save_arrays(
            ADAPTER.parent / network.FILE_NAME.format(code=code),
            kind=network.KIND,
            version=network.FORMAT_VERSION,
            metadata={"language": code, "licence": "CC-BY-SA-4.0"},
            arrays=arrays,
        )


if __name__ == "__main__":
    main()
