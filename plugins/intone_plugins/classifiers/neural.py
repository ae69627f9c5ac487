"""The neural classifier: slower than the default, and more often right."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from intone import rate
from intone.classify import feeling_predictions, topic_predictions
from intone.data import EMOTIONS, Prediction, Sentence
from intone.words import anonymous_texts, whole_texts
from intone_lexica.storage import load_arrays
from intone_plugins.classifiers.neural_encoder import ENCODER, AdaptedEncoder

ADAPTER = Path(__file__).parent.parent / "models" / "neural-adapter.npz"
HEAD = ADAPTER.with_name("neural-head.npz")
KIND, FORMAT_VERSION = "neural adapter", 2
# The columns of the head.
VAD, POLARITY, EMOTION = slice(0, 3), slice(3, 6), slice(6, 13)
INTENSITY, URGENCY, TOPIC = 13, 14, slice(15, 22)
# Each emotion's polarity. The emotions and the polarity head together judge better than either.
_SIDES = np.eye(3)[[{"neutral": 1, "surprise": 1, "joy": 2}.get(name, 0) for name in EMOTIONS]]
# The default model knows slang, emoticons and shouting, which the encoder hardly saw.
_DEFAULT_SHARE = 0.4
# What is left of a person around the X, and would tell "o seu marido" from "a sua mulher".
_AROUND_PEOPLE = {
    "es": re.compile(r"\b[Ss]us? (?=X\b)"),
    "pt": re.compile(r"\b(?:(?:X )?(?:[Ss]eus?|[Ss]uas?)|X d[eoa]s?) (?=X\b)"),
}
_FEMININE_ENDING = re.compile(r"(\bX (?:\w+ ){0,2}?\w{3,}(?:ad|id|os))a(?=s?\b)")  # in those two


def _shown(sentences: Sequence[Sentence]) -> list[str]:
    """A name says what a sentence is about, but must not say how it feels."""
    patterns = (_AROUND_PEOPLE.get(each.lang.partition("-")[0].lower()) for each in sentences)
    return [
        _FEMININE_ENDING.sub(r"\1o", pattern.sub("", text)) if pattern else text
        for pattern, text in zip(patterns, anonymous_texts(sentences), strict=True)
    ]


class Neural:
    """A multilingual encoder, by its name on Hugging Face or its folder, plus our adapter.

    `fast` has no effect. Stored configurations hold it.
    """

    languages = frozenset(
        """ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn
        mr ms my nb nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh""".split()
    )

    def __init__(
        self, task: str = "sentiment", encoder: str | Path = ENCODER, fast: bool = False
    ) -> None:
        self.task = task
        self._options = (task, encoder)
        adapter = load_arrays(ADAPTER, kind=KIND, version=FORMAT_VERSION).arrays
        self._encoder = AdaptedEncoder(str(encoder), adapter)
        metadata, arrays, _ = load_arrays(HEAD, kind=KIND, version=FORMAT_VERSION)
        self._head, self._bias = arrays["head"].astype(float), arrays["bias"].astype(float)
        self._topic_threshold = float(metadata["topic_threshold"])

    def predict(self, sentences: Sequence[Sentence]) -> list[Prediction]:
        if self.task == "domain":
            return topic_predictions(self.topic_shares(sentences), self._topic_threshold)
        outputs = self._outputs(_shown(sentences))
        emotions = rate.softmax(outputs[:, EMOTION])
        feelings = np.column_stack(
            [
                outputs[:, VAD],
                (rate.softmax(outputs[:, POLARITY]) + emotions @ _SIDES) / 2,
                emotions,
                outputs[:, INTENSITY].clip(0, 1),
                expit(outputs[:, URGENCY]),
            ]
        )
        return feeling_predictions(rate.blended(sentences, feelings, _DEFAULT_SHARE))

    def topic_shares(self, sentences: Sequence[Sentence]) -> NDArray[np.float64]:
        """(n, 7): the probability of each of `intone.rate.TOPICS`, however unsure."""
        return rate.softmax(self._outputs(whole_texts(sentences))[:, TOPIC])

    def _outputs(self, texts: list[str]) -> NDArray[np.float64]:
        # The encoder splits capitals into pieces that it hardly knows.
        texts = [text.capitalize() if text.isupper() else text for text in texts]
        outputs: NDArray[np.float64] = self._encoder.encode(texts) @ self._head + self._bias
        return outputs

    def __reduce__(self) -> tuple[type["Neural"], tuple[str, str | Path]]:
        # A worker loads the encoder itself, instead of being sent it.
        return type(self), self._options
