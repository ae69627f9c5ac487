"""The neural classifier: slower than the default, and more often right."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from intone import rate
from intone.data import Prediction, Sentence
from intone.rate.network import softmax
from intone.words.anonymity import anonymous_texts, whole_texts
from intone_lexica.errors import IntoneError
from intone_lexica.storage import load_arrays
from intone_plugins.classifiers.neural_encoder import ENCODER, AdaptedEncoder

ADAPTER = Path(__file__).parent.parent / "models" / "neural-adapter.npz"
KIND, FORMAT_VERSION = "neural adapter", 1
# The default model knows slang, emoticons and shouting, which the encoder hardly saw.
_DEFAULT_SHARE = 0.25


class Neural:
    """A multilingual encoder, by its name on Hugging Face or its folder, plus our adapter.

    `fast` computes in bfloat16: some times faster on processors that have it, but a sentence's
    values then vary in the second or third decimal with the others in its batch.
    """

    def __init__(
        self, task: str = "sentiment", encoder: str | Path = ENCODER, fast: bool = False
    ) -> None:
        if not isinstance(fast, bool):
            raise IntoneError(f"fast is true or false, not {fast!r}")
        self.task = task
        self._options = (task, encoder, fast)
        metadata, arrays, _ = load_arrays(ADAPTER, kind=KIND, version=FORMAT_VERSION)
        self._encoder = AdaptedEncoder(str(encoder), arrays, fast)
        self._head, self._bias = arrays["head"].astype(float), arrays["bias"].astype(float)
        self._topic_threshold = float(metadata["topic_threshold"])

    def predict(self, sentences: Sequence[Sentence]) -> list[Prediction]:
        # A name says what a sentence is about, but must not say how it feels.
        texts = whole_texts(sentences) if self.task == "domain" else anonymous_texts(sentences)
        outputs = self._outputs(texts)
        feelings = np.hstack([outputs[:, :3], softmax(outputs[:, 3:6])])
        vad, polarity = np.hsplit(rate.blended(sentences, feelings, _DEFAULT_SHARE), 2)
        if self.task == "domain":
            return rate.topic_predictions(softmax(outputs[:, 6:]), self._topic_threshold, vad)
        return rate.polarity_predictions(polarity, vad)

    def topic_shares(self, sentences: Sequence[Sentence]) -> NDArray[np.float64]:
        """(n, 7): the probability of each of `intone.rate.TOPICS`, however unsure."""
        return softmax(self._outputs(whole_texts(sentences))[:, 6:])

    def _outputs(self, texts: list[str]) -> NDArray[np.float64]:
        # The encoder splits capitals into pieces that it hardly knows.
        texts = [text.capitalize() if text.isupper() else text for text in texts]
        outputs: NDArray[np.float64] = self._encoder.encode(texts) @ self._head + self._bias
        return outputs

    def __reduce__(self) -> tuple[type["Neural"], tuple[str, str | Path, bool]]:
        # A worker loads the encoder itself, instead of being sent a gigabyte.
        return type(self), self._options
