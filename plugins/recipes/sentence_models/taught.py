"""Let the teacher read plain text, and keep what it makes of each sentence.

python -m plugins.recipes.sentence_models.taught $DATA $NLTK_DATA/corpora WORK

Each shard has a part of every source, so a run that is cut short is of use. The next run goes on
with the first shard that is missing.
"""

import json
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from intone.data import EMOTIONS
from intone.rate import TOPICS
from intone_lexica import LANGUAGES
from intone_lexica.storage import atomic_write, load_arrays, save_arrays
from intone_plugins.classifiers.neural_encoder import ENCODER, AdaptedEncoder

from .open_sets import FELT, POLARITY, POLARITY_GAIN, RATED, Row, anonymous, open_rows
from .plain_text import plain_rows

# What the rounds of `train_teacher` write. The students read the last round's rows themselves, so
# they need not wait for it.
POLARITY_ROUND, EMOTION_ROUND, EVERYDAY_ROUND = (
    f"teacher-{name}.npz" for name in ("polarity", "emotion", "everyday")
)
# The outputs that follow `RATED`, `FELT` and `POLARITY`.
TOPIC = slice(POLARITY.stop, POLARITY.stop + len(TOPICS))
EMOTION = slice(TOPIC.stop, TOPIC.stop + len(EMOTIONS))
INTENSITY, URGENCY, OUTPUTS = range(EMOTION.stop, EMOTION.stop + 3)
# The factor on the logits of topic, emotion and urgency.
LOGIT_GAIN = 6
# The most sentences to label, by (language, source).
QUOTAS = {
    ("en", "frames"): 87000,
    ("en", "frame parts"): 107000,
    ("en", "clipped"): 46000,
    ("en", "examples"): 43000,
    ("en", "goemotions"): 44000,
    ("en", "emobank"): 7100,
    ("en", "alm-tales"): 11000,
    ("en", "prose parts"): 23000,
    ("en", "brighter"): 2800,
    ("en", "dynasent"): 4400,
    ("en", "xed"): 28000,
    ("en", "assistant"): 12000,
    ("en", "hwu"): 1500,
    ("en", "novels"): 56000,
    ("en", "novel parts"): 48000,
    ("en", "speeches"): 5600,
    ("en", "europarl"): 1500,
    ("en", "europarl parts"): 8000,
    ("de", "xed"): 5500,
    ("de", "brighter"): 2700,
    ("de", "europarl"): 10000,
    ("de", "novels"): 42000,
    ("el", "xed"): 8100,
    ("el", "europarl"): 11000,
    ("el", "europarl parts"): 22000,
    ("el", "definitions"): 14000,
    ("es", "xed"): 11400,
    ("es", "brighter"): 2000,
    ("es", "europarl"): 8000,
    ("es", "novels"): 39000,
    ("pt", "xed"): 7300,
    ("pt", "brighter"): 2300,
    ("pt", "brighter-mz"): 1600,
    ("pt", "europarl"): 7000,
    ("pt", "books"): 21000,
    ("pt", "novels"): 20000,
    **{(lang, "novel parts"): 10000 for lang in ("de", "es", "pt")},
    **{(lang, "europarl parts"): 14000 for lang in ("de", "es", "pt")},
    **{(lang, "sib200"): 701 for lang in LANGUAGES},
    **{(lang, "words"): 24000 for lang in LANGUAGES},
}
_SHARDS = 30
_KIND = "shard of taught sentences"


class Teacher:
    """The fine-tuned encoder, as a round of training left it."""

    def __init__(self, path: Path) -> None:
        from safetensors import safe_open

        from intone_plugins.classifiers.neural_preparing import MARK, WEIGHTS_FILE, source_file

        weights = dict(np.load(path))
        # (769, OUTPUTS): the last row is the bias.
        self.head = np.vstack([weights.pop("head.weight").T, weights.pop("head.bias")])
        self.adapter = {name: values.astype(np.float16) for name, values in weights.items()}
        with safe_open(source_file(ENCODER, WEIGHTS_FILE), "numpy") as tensors:
            self.adapter[MARK] = tensors.get_tensor(MARK)
        self.encode = AdaptedEncoder(ENCODER, self.adapter).encode


def taught_rows(work: Path) -> Iterator[tuple[Row, NDArray[np.float64]]]:
    """The sentences that the teacher has read, with its labels and its shares of `TOPICS`."""
    for path in sorted((work / "taught").glob("*.npz")):
        metadata, arrays, _ = load_arrays(path, kind=_KIND, version=1)
        outputs = arrays["outputs"].astype(float)
        labels = zip(
            outputs[:, RATED].tolist(),
            outputs[:, FELT].tolist(),
            softmax(POLARITY_GAIN * outputs[:, POLARITY], axis=1).tolist(),
            softmax(LOGIT_GAIN * outputs[:, EMOTION], axis=1).tolist(),
            outputs[:, INTENSITY].clip(0, 1).tolist(),
            expit(LOGIT_GAIN * outputs[:, URGENCY]).tolist(),
            strict=True,
        )
        topics = softmax(LOGIT_GAIN * outputs[:, TOPIC], axis=1)
        for (text, lang, source), label, topic in zip(
            metadata["sentences"], labels, topics, strict=True
        ):
            rated, felt, polarity, emotion, intensity, urgency = label
            row = Row(
                text,
                lang,
                source,
                "train",
                rated=tuple(rated),
                felt=tuple(felt),
                polarity=tuple(polarity),
                emotion=tuple(emotion),
                intensity=intensity,
                urgency=urgency,
            )
            yield row, topic


def chosen(data: Path, corpora: Path, work: Path) -> list[list[str]]:
    """Each sentence to label, its language, its source and the text that the teacher is shown."""
    path = work / "chosen.json"
    if not path.exists():
        sets = defaultdict(list)
        for row in [*open_rows(data), *plain_rows(data, corpora)]:
            if row.split == "train" or row.source == "dynasent":
                sets[row.lang, row.source].append(row)
        rows = [
            row
            for key, most in QUOTAS.items()
            for row in random.Random(0).sample(sets[key], min(most, len(sets[key])))
        ]
        shown = zip(rows, anonymous(rows), strict=True)
        with atomic_write(path) as file:
            file.write(json.dumps([(r.text, r.lang, r.source, text) for r, text in shown]).encode())
    sentences: list[list[str]] = json.loads(path.read_bytes())
    return sentences


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("corpora", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(exists=True, path_type=Path))
@click.option("--share", default=1.0, help="Label this share of the sentences, to try the recipe.")
def main(data: Path, corpora: Path, work: Path, share: float) -> None:
    """Write the teacher's labels to WORK/taught."""
    teacher = Teacher(work / EMOTION_ROUND)
    sentences = chosen(data, corpora, work)[:: round(1 / share)]
    (work / "taught").mkdir(exist_ok=True)
    for turn in range(_SHARDS):
        if not (path := work / "taught" / f"{turn:02}.npz").exists():
            shard = sentences[turn::_SHARDS]
            vectors = teacher.encode([shown for *_, shown in shard])
            save_arrays(
                path,
                kind=_KIND,
                version=1,
                metadata={"sentences": [named for *named, _ in shard]},
                arrays={"outputs": vectors @ teacher.head[:-1] + teacher.head[-1]},
            )
            click.echo(f"{turn + 1}/{_SHARDS}")


if __name__ == "__main__":
    main()
