"""Let the teacher read plain text, and keep what it makes of each sentence.

python -m plugins.recipes.sentence_models.taught $DATA NLTK_DATA/corpora WORK
"""

import random
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray

from intone.rate import TOPICS
from intone.rate.network import softmax
from intone_lexica import LANGUAGES
from intone_lexica.storage import atomic_write, load_arrays
from intone_plugins.classifiers import neural
from intone_plugins.classifiers.neural_encoder import ENCODER, AdaptedEncoder

from .open_sets import FELT, POLARITY, POLARITY_GAIN, RATED, Row, anonymous, as_triple, open_rows
from .plain_text import plain_rows

# Sentences to label, by (language, source).
QUOTAS = {
    ("en", "frames"): 40000,
    ("en", "clipped"): 24000,
    ("en", "emobank"): 7000,
    ("en", "alm-tales"): 5000,
    ("en", "books"): 7000,
    ("en", "examples"): 14000,
    ("en", "definitions"): 3000,
    ("en", "speeches"): 2000,
    ("en", "europarl"): 1000,
    ("en", "goemotions"): 8000,
    ("en", "xed"): 3000,
    ("en", "hwu"): 800,
    ("de", "xed"): 5500,
    ("de", "europarl"): 5000,
    ("de", "books"): 400,
    ("el", "xed"): 8000,
    ("el", "europarl"): 4000,
    ("el", "definitions"): 3500,
    ("es", "xed"): 9000,
    ("es", "europarl"): 5000,
    ("pt", "xed"): 6000,
    ("pt", "europarl"): 4000,
    ("pt", "books"): 4000,
    **{(lang, "sib200"): 700 for lang in LANGUAGES},
}
_ROUNDS = 20


class Teacher:
    """The fine-tuned encoder of a work folder. Its vectors are kept, as they are slow to make."""

    def __init__(self, work: Path) -> None:
        self.weights = dict(np.load(work / "teacher.npz"))
        self._folder = work / "read"
        self._folder.mkdir(exist_ok=True)
        self._encoder: AdaptedEncoder | None = None
        self.known: dict[str, NDArray[np.float16]] = {}
        for path in sorted(self._folder.glob("*.npz")):
            with np.load(path) as shard:
                texts = shard["texts"].tobytes().decode().split("\n")
                self.known.update(zip(texts, shard["vectors"], strict=True))

    def vectors(self, texts: Iterable[str]) -> NDArray[np.float32]:
        texts = list(texts)
        if missing := [text for text in dict.fromkeys(texts) if text not in self.known]:
            self._encoder = self._encoder or AdaptedEncoder(ENCODER, self.weights, fast=True)
            vectors = self._encoder.encode(missing).astype(np.float16)
            listing = "\n".join(missing).encode()
            name = f"{zlib.crc32(listing):08x}"
            with atomic_write(self._folder / f"{name}.npz") as file:
                np.savez(file, texts=np.frombuffer(listing, np.uint8), vectors=vectors)
            self.known.update(zip(missing, vectors, strict=True))
        return np.array([self.known[text] for text in texts], np.float32)

    def outputs(self, texts: Iterable[str]) -> NDArray[np.float32]:
        """What the head of the training run says: rated VAD, felt VAD, and the logits."""
        head, bias = self.weights["head.weight"], self.weights["head.bias"]
        outputs: NDArray[np.float32] = self.vectors(texts) @ head.T + bias
        return outputs

    def topics(self, texts: Iterable[str]) -> NDArray[np.float64]:
        """The shares of `TOPICS`, by the head that `write_adapter` fitted."""
        arrays = load_arrays(neural.ADAPTER, kind=neural.KIND, version=neural.FORMAT_VERSION).arrays
        logits = self.vectors(texts) @ arrays["head"].astype(float) + arrays["bias"]
        return softmax(logits[:, -len(TOPICS) :])


def _chosen(data: Path, corpora: Path) -> list[list[tuple[Row, str]]]:
    """By source: rows, each with the text that the teacher is shown."""
    sets = defaultdict(list)
    for row in [*open_rows(data), *plain_rows(corpora)]:
        if row.split == "train":
            sets[row.lang, row.source].append(row)
    samples = (random.Random(0).sample(sets[key], count) for key, count in QUOTAS.items())
    return [list(zip(rows, anonymous(rows), strict=True)) for rows in samples]


def taught_rows(data: Path, corpora: Path, work: Path) -> Iterator[tuple[Row, NDArray[np.float64]]]:
    """The sentences that the teacher has read, with its labels and its shares of `TOPICS`."""
    teacher = Teacher(work)
    for chosen in _chosen(data, corpora):
        if not (read := [(row, text) for row, text in chosen if text in teacher.known]):
            continue
        rows, texts = zip(*read, strict=True)
        outputs = teacher.outputs(texts).astype(float)
        polarities = softmax(POLARITY_GAIN * outputs[:, POLARITY])
        topics = teacher.topics(texts)
        for row, output, polarity, topic in zip(rows, outputs, polarities, topics, strict=True):
            rated, felt = as_triple(output[RATED]), as_triple(output[FELT])
            yield replace(row, rated=rated, felt=felt, polarity=as_triple(polarity)), topic


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("corpora", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(exists=True, path_type=Path))
def main(data: Path, corpora: Path, work: Path) -> None:
    """Read a part of every source in turn, so that a run which is cut short is still of use."""
    teacher, chosen = Teacher(work), _chosen(data, corpora)
    for turn in range(_ROUNDS):
        teacher.vectors(text for rows in chosen for _, text in rows[turn::_ROUNDS])
        click.echo(f"{turn + 1}/{_ROUNDS}")


if __name__ == "__main__":
    main()
