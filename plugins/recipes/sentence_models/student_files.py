"""Folds trained students into the whole-number tables that `Network` reads."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from intone.rate.network import LARGEST, STEPS
from intone.rate.topics import DAMPING, MEANINGS
from intone_lexica.storage import atomic_write

from .student_layers import UNIT, WIDTH, FeelingStudent, TopicStudent
from .student_words import Words
from .word_features import ENCODED

STUDENT_FILE = "{code}-student.npz"
_TOPIC_STEP = 0.2
_TOPIC_WEIGHT_UNIT = 2 * DAMPING - 1  # so that `Topics.means` damps by a half, as in training


def _array(values: Tensor) -> NDArray[np.float64]:
    return np.asarray(values.detach().numpy(), float)


def _whole(vectors: Tensor) -> NDArray[np.int8]:
    return (_array(vectors) * UNIT).round().clip(-LARGEST, LARGEST).astype(np.int8)


def _exact(weights: Tensor) -> NDArray[np.float32]:
    return np.ascontiguousarray((_array(weights) * STEPS).round() / STEPS, np.float32)


def _main_directions(words: dict[str, Words]) -> NDArray[np.float32]:
    """Where frequent words differ most, for the classifiers that users train."""
    sample = np.vstack([w.features[500:8000, ENCODED] for w in words.values()], dtype=np.float32)
    variances, directions = np.linalg.eigh(np.cov(sample.T))
    return np.asarray(directions[:, -MEANINGS:] / np.sqrt(variances[-MEANINGS:]), np.float32)


def _layers(feeling: FeelingStudent) -> dict[str, Any]:
    layers: list[Any] = list(feeling.convolutions)
    return {
        "from_rating": _array(feeling.from_rating) * UNIT,
        "negation": _exact(feeling.negation),
        "memory": _exact(feeling.memory),
        "kernels": _exact(torch.stack([each.weight.T.reshape(3, WIDTH, WIDTH) for each in layers])),
        "kernel_biases": _exact(torch.stack([each.bias * UNIT for each in layers])),
        "hidden": np.ascontiguousarray(_array(feeling.hidden.weight).T / UNIT),
        "hidden_bias": _array(feeling.hidden.bias),
        "output": _array(feeling.output.weight).T,
    }


def write_students(
    words: dict[str, Words], feelings: dict[str, FeelingStudent], topic: TopicStudent, work: Path
) -> None:
    """Write WORK/<code>-student.npz, with all the outputs of training and no calibration yet."""
    directions = _main_directions(words)
    for code, own in words.items():
        feeling = feelings[code]
        entries = torch.arange(len(own.features))
        vectors = torch.cat([feeling.word_vectors(code, entries), feeling.shared_entries])
        scores = _array(topic.word_vectors(code, entries))
        meanings = np.hstack(
            [
                scores[:, :1] * _TOPIC_WEIGHT_UNIT,
                scores[:, 1:] / _TOPIC_STEP,
                own.features[:, ENCODED].astype(np.float32) @ directions * 8,
            ]
        )
        with atomic_write(work / STUDENT_FILE.format(code=code)) as file:
            np.savez(
                file,
                trie=np.frombuffer(own.vocabulary.trie.tobytes(), np.uint8),
                entries=own.vocabulary.entries,
                common=np.array(own.vocabulary.common),
                vectors=_whole(vectors),
                pair_keys=feeling.pairs[code].keys,
                pair_vectors=_whole(feeling.pair_vectors[code]),
                meanings=np.pad(meanings.round().clip(-127, 127), ((0, 1), (0, 0))).astype(np.int8),
                output_bias=_array(feeling.output.bias + feeling.offsets[code]),
                topic_scale=np.array(_TOPIC_STEP),
                topic_bias=_array(topic.bias),
                **_layers(feeling),
            )
