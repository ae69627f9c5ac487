"""The students as they are trained. Their word layers are folded into tables afterwards."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from intone.rate import TOPICS
from intone.rate.network import UNIT, WIDTH

from .student_rows import NEGATED, REVERSED, Encoded
from .student_words import Words
from .word_features import SPACY

_WORD_HIDDEN, _HIDDEN = 192, 96
_LEAST_OWN_COUNT = 4


@dataclass(frozen=True)
class Batch:
    """Tokens of one language, and the sentence of each."""

    code: str
    size: int
    owners: Tensor
    entries: Tensor
    guessed: Tensor
    stated: Tensor
    states: Tensor
    shares: Tensor
    degrees: Tensor

    @classmethod
    def of(cls, code: str, encoded: Encoded, sentences: NDArray[np.intp]) -> "Batch":
        lengths = encoded.lengths[sentences]
        ends = encoded.lengths.cumsum()[sentences]
        places = np.repeat(ends - lengths.cumsum(), lengths) + np.arange(lengths.sum())
        owners = np.repeat(np.arange(len(sentences)), lengths)
        columns = [getattr(encoded, each.name)[places] for each in fields(cls)[3:]]
        return cls(code, len(sentences), *map(torch.from_numpy, [owners, *columns]))


class WordLayers(nn.Module):  # type: ignore[misc, unused-ignore]
    """From a word's pretrained features to a few values.

    The encoders' space is shared, so English rows teach the other languages. spaCy's vectors have
    a layer for each language, and a frequent word may add a little of its own.
    """

    def __init__(
        self, words: dict[str, Words], counts: dict[str, NDArray[Any]], width: int
    ) -> None:
        super().__init__()
        self.features = {code: torch.from_numpy(w.features).bfloat16() for code, w in words.items()}
        size = self.features["en"].shape[1]
        self.shared = nn.Linear(size, _WORD_HIDDEN)
        self.register_buffer("is_shared", torch.ones(size))
        self.get_buffer("is_shared")[SPACY] = 0
        self.by_language = nn.ParameterDict(
            {code: torch.zeros(_WORD_HIDDEN, size) for code in words}
        )
        self.out = nn.Linear(_WORD_HIDDEN, width)
        often = {code: count >= _LEAST_OWN_COUNT for code, count in counts.items()}
        self.own_rows = {code: torch.from_numpy(o.cumsum() * o) for code, o in often.items()}
        self.own = nn.ModuleDict(
            {
                code: nn.Embedding(o.sum() + 1, width, 0, _weight=torch.zeros(o.sum() + 1, width))
                for code, o in often.items()
            }
        )
        self.dropout = nn.Dropout(0.2)

    def forward(self, code: str, entries: Tensor) -> Tensor:
        distinct, back = torch.unique(entries, return_inverse=True)
        features = self.features[code][distinct]
        if self.training:
            # One mask for the batch: nearly as good as one for each word, and far cheaper.
            mask = torch.bernoulli(torch.full_like(self.get_buffer("is_shared"), 0.8)) / 0.8
        else:
            mask = torch.ones_like(self.get_buffer("is_shared"))
        shared = self.get_buffer("is_shared")
        weight = (self.shared.weight * shared + self.by_language[code] * (1 - shared)) * mask
        # Few distinct shapes, because the matrix library compiles a kernel for each.
        padded = nn.functional.pad(features, (0, 0, 0, -len(features) % 128))
        hidden = (padded @ weight.bfloat16().T)[: len(features)].float() + self.shared.bias
        values: Tensor = self.out(self.dropout(nn.functional.gelu(hidden)))
        values = values + self.own[code](self.own_rows[code][distinct])
        return torch.index_select(values, 0, back)


class FeelingStudent(nn.Module):  # type: ignore[misc, unused-ignore]
    """The trainable twin of `Network.pooled` and `Network.outputs`."""

    def __init__(self, words: dict[str, Words], counts: dict[str, NDArray[Any]]) -> None:
        super().__init__()
        self.words = WordLayers(words, counts, WIDTH - 1)
        self.guessed = nn.Parameter(torch.rand(6, WIDTH - 1) * 0.1)
        self.stated = nn.Parameter(torch.rand(6, WIDTH - 1) * 0.3)
        self.turns = nn.Parameter(torch.stack([torch.eye(WIDTH - 1) * part for part in (0.3, 0.6)]))
        self.hidden = nn.Linear(2 * WIDTH, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, 9)

    def word_vectors(self, code: str, entries: Tensor) -> Tensor:
        return torch.clamp(self.words(code, entries), 0, 255 / UNIT)

    def forward(self, batch: Batch) -> Tensor:
        vectors = (
            self.word_vectors(batch.code, batch.entries.clamp(0)) * (batch.entries >= 0)[:, None]
        )
        vectors = vectors + (batch.guessed @ self.guessed + batch.stated @ self.stated).relu()
        for state, turn in zip((NEGATED, REVERSED), self.turns, strict=True):
            places = (batch.states == state).nonzero()[:, 0]
            vectors = vectors.index_copy(0, places, vectors[places] @ turn)
        counted = batch.shares[:, None]
        vectors = torch.cat([counted, vectors * counted * batch.degrees[:, None]], dim=1)
        empty = torch.zeros(batch.size, WIDTH)
        sums = empty.index_add(0, batch.owners, vectors)
        peaks = empty.scatter_reduce(0, batch.owners[:, None].expand_as(vectors), vectors, "amax")
        pooled = torch.cat([sums / (sums[:, :1] + 2).sqrt(), peaks], dim=1)
        outputs: Tensor = self.output(self.hidden(pooled).relu())
        return outputs


class TopicStudent(nn.Module):  # type: ignore[misc, unused-ignore]
    """The trainable twin of `Network.meaning`: a weighted mean of the words' topic scores."""

    def __init__(self, words: dict[str, Words], counts: dict[str, NDArray[Any]]) -> None:
        super().__init__()
        self.words = WordLayers(words, counts, 1 + len(TOPICS))
        self.bias = nn.Parameter(torch.zeros(len(TOPICS)))

    def word_vectors(self, code: str, entries: Tensor) -> Tensor:
        """A weight from 0 to 1, and the scores."""
        values = self.words(code, entries)
        return torch.cat([(values[:, :1] - 1).sigmoid(), 4 * values[:, 1:]], dim=1)

    def forward(self, batch: Batch) -> Tensor:
        values = self.word_vectors(batch.code, batch.entries)
        weighted = torch.cat([values[:, :1], values[:, 1:] * values[:, :1]], dim=1)
        sums = torch.zeros(batch.size, weighted.shape[1]).index_add(0, batch.owners, weighted)
        return sums[:, 1:] / (sums[:, :1] + 0.5) + self.bias
