"""Folds trained students into the whole-number tables that `Network` reads."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from intone.rate import TOPICS
from intone.rate.network import MEANINGS, UNIT, WIDTH

from .student_layers import FeelingStudent, TopicStudent
from .student_words import Words
from .word_features import ENCODED

_TOPIC_STEP = 0.2
_TOPIC_WEIGHT_UNIT = 2 * UNIT - 1  # so that `Network.meaning` damps by a half, as in training


def _array(values: Tensor) -> NDArray[np.float64]:
    return np.asarray(values.detach().numpy(), float)


def _with_count_column(turn: Tensor) -> NDArray[np.float32]:
    matrix = np.eye(WIDTH, dtype=np.float32)
    matrix[1:, 1:] = (_array(turn).clip(-2, 2) * 128).round() / 128
    return matrix


def _main_directions(words: dict[str, Words]) -> NDArray[np.float32]:
    """Where frequent words differ most, for the classifiers that users train."""
    sample = np.vstack([w.features[500:8000, ENCODED] for w in words.values()], dtype=np.float32)
    variances, directions = np.linalg.eigh(np.cov(sample.T))
    count = MEANINGS - 1 - len(TOPICS)
    return np.asarray(directions[:, -count:] / np.sqrt(variances[-count:]), np.float32)


def write_students(
    words: dict[str, Words], feeling: FeelingStudent, topic: TopicStudent, work: Path
) -> None:
    """Write WORK/<code>-student.npz, with all the outputs and no calibration yet."""
    directions = _main_directions(words)
    shared: dict[str, Any] = {
        "guessed": np.pad(_array(feeling.guessed) * UNIT, ((0, 0), (1, 0))),
        "stated": np.pad(_array(feeling.stated) * UNIT, ((0, 0), (1, 0))),
        "negation": _with_count_column(feeling.turns[0]),
        "reversal": _with_count_column(feeling.turns[1]),
        "hidden": _array(feeling.hidden.weight).T / UNIT,
        "hidden_bias": _array(feeling.hidden.bias),
        "output": _array(feeling.output.weight).T,
        "output_bias": _array(feeling.output.bias),
        "topic_scale": np.array(_TOPIC_STEP),
        "topic_bias": _array(topic.bias),
    }
    for code, own in words.items():
        entries = torch.arange(len(own.felt))
        vectors = np.pad(
            _array(feeling.word_vectors(code, entries)), ((0, 0), (1, 0)), constant_values=1
        )
        scores = _array(topic.word_vectors(code, entries))
        meanings = np.hstack(
            [
                scores[:, :1] * _TOPIC_WEIGHT_UNIT,
                scores[:, 1:] / _TOPIC_STEP,
                own.features[:, ENCODED].astype(np.float32) @ directions * 8,
            ]
        )
        trie = own.trie
        order = np.array([own.entries[key] for key in sorted(own.entries, key=trie.key_id)])
        vectors = (vectors * UNIT * own.felt[:, None]).round()[order]
        meanings = (meanings * own.topical[:, None]).round().clip(-127, 127)[order]
        np.savez(
            work / f"{code}-student.npz",
            trie=np.frombuffer(trie.tobytes(), np.uint8),
            vectors=np.pad(vectors, ((0, 1), (0, 0))).astype(np.uint8),
            meanings=np.pad(meanings, ((0, 1), (0, 0))).astype(np.int8),
            **shared,
        )
