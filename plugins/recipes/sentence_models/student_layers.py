"""The students as they are trained. Their word layers are folded into tables afterwards."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from intone.rate import TOPICS
from intone.rate.network import DILATIONS, LARGEST, REMEMBERED
from intone.rate.pairs import Pairs
from intone.rate.vocabulary import RARE, SHARED_ENTRIES, STATED, rating_terms

from .lessons import OUTPUTS
from .student_rows import Encoded, pairs_in
from .student_words import RATING_GAIN, Words
from .word_features import SPACY

WIDTH = 24  # of a word's vector
UNIT = 72  # the stored value of a word's vector that stands for 1
_LARGEST = LARGEST / UNIT
_WORD_HIDDEN, _HIDDEN = 192, 96
_LEAST_OWN_COUNT = 4
_FEATURES_KEPT, _PAIRS_KEPT = 0.95, 0.7
# How often a word is shown by its rating alone, as a rare one and as one that the user rated.
_AS_RARE, _AS_STATED = 0.04, 0.005


@dataclass(frozen=True)
class Batch:
    """Tokens of one language, and the sentence of each."""

    code: str
    lengths: Tensor
    owners: Tensor
    entries: Tensor
    values: NDArray[np.float32]
    negated: Tensor

    @classmethod
    def of(cls, code: str, encoded: Encoded, ends: NDArray[np.intp], chosen: Any) -> "Batch":
        lengths = encoded.lengths[chosen]
        places = np.repeat(ends[chosen] - lengths.cumsum(), lengths) + np.arange(lengths.sum())
        owners = np.repeat(np.arange(len(lengths)), lengths)
        return cls(
            code,
            torch.from_numpy(lengths),
            torch.from_numpy(owners),
            torch.from_numpy(encoded.entries[places]).long(),
            encoded.values[places],
            torch.from_numpy(encoded.negated[places].nonzero()[0]),
        )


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
        size = SPACY.stop - SPACY.start
        self.shared = nn.Linear(self.features["en"].shape[1] - size, _WORD_HIDDEN)
        self.by_language = nn.ParameterDict({c: torch.zeros(_WORD_HIDDEN, size) for c in words})
        self.out = nn.Linear(_WORD_HIDDEN, width)
        often = {code: count >= _LEAST_OWN_COUNT for code, count in counts.items()}
        self.own_rows = {code: torch.from_numpy(o.cumsum() * o) for code, o in often.items()}
        self.own = nn.ModuleDict(
            {
                code: nn.Embedding(o.sum() + 1, width, 0, _weight=torch.zeros(o.sum() + 1, width))
                for code, o in often.items()
            }
        )

    def forward(self, code: str, entries: Tensor) -> Tensor:
        distinct, back = torch.unique(entries, return_inverse=True)
        # Few distinct shapes, because the matrix library compiles a kernel for each.
        padded = functional.pad(distinct, (0, -len(distinct) % 256))
        before, after = self.shared.weight.tensor_split([SPACY.start], dim=1)
        weight = torch.cat([before, self.by_language[code], after], dim=1)
        weight = weight * self._mask(weight.shape[1])
        hidden = self.features[code].index_select(0, padded) @ weight.bfloat16().T
        hidden = (hidden + self.shared.bias.bfloat16()).relu()
        values = hidden @ (self.out.weight * self._mask(_WORD_HIDDEN)).bfloat16().T
        values = values.float() + self.out.bias + self.own[code](self.own_rows[code][padded])
        return torch.index_select(values, 0, back)

    def _mask(self, size: int) -> Tensor:
        """One dropout mask for the batch: nearly as good as one a word, and far cheaper."""
        return functional.dropout(torch.ones(size), 1 - _FEATURES_KEPT, self.training)


class FeelingStudent(nn.Module):  # type: ignore[misc, unused-ignore]
    """The trainable twin of `Network`."""

    def __init__(
        self, words: dict[str, Words], counts: dict[str, NDArray[Any]], pairs: dict[str, Pairs]
    ) -> None:
        super().__init__()
        self.words = WordLayers(words, counts, WIDTH)
        self.pairs = pairs
        self.pair_vectors = nn.ParameterDict(
            {code: torch.zeros(len(own.keys), WIDTH) for code, own in pairs.items()}
        )
        self.terms = {
            code: torch.from_numpy(rating_terms(own.features[:, -3:] / RATING_GAIN)).float()
            for code, own in words.items()
        }
        self.shared_entries = nn.Parameter(0.1 * torch.randn(len(SHARED_ENTRIES), WIDTH))
        self.from_rating = nn.Parameter(0.7 * torch.randn(1, 6, WIDTH).repeat(2, 1, 1))
        self.negation = nn.Parameter(0.3 * torch.eye(WIDTH))
        self.memory = nn.Parameter(0.1 * torch.randn(REMEMBERED, WIDTH))
        self.convolutions = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.hidden = nn.Linear(2 * WIDTH, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, OUTPUTS)
        # The sets of each language have their own idea of how often there is no feeling.
        self.offsets = nn.ParameterDict({code: torch.zeros(OUTPUTS) for code in words})

    def word_vectors(self, code: str, entries: Tensor) -> Tensor:
        """The lexicon's rating comes first, and the word layers learn what it leaves open."""
        learnt: Tensor = self.words(code, entries)
        return learnt + self.terms[code][entries] @ self.from_rating[RARE]

    def _entries(self, batch: Batch) -> Tensor:
        entries = batch.entries
        if not self.training:
            return entries
        unrated = (entries < 0) | torch.from_numpy(~batch.values.any(1))
        draws = torch.rand(len(entries)) + unrated
        entries = torch.where(draws < _AS_RARE + _AS_STATED, RARE, entries)
        return torch.where(draws < _AS_STATED, STATED, entries)

    def _paired(self, batch: Batch, entries: Tensor) -> Tensor:
        keys = pairs_in(entries.int().numpy(), batch.lengths.numpy())
        rows = torch.from_numpy(self.pairs[batch.code].rows(keys).astype(int))
        rows *= torch.rand(len(rows)) < (_PAIRS_KEPT if self.training else 1)
        return functional.embedding(rows, self.pair_vectors[batch.code], padding_idx=0)

    def _vectors(self, batch: Batch, entries: Tensor) -> Tensor:
        places = (entries < 0).nonzero()[:, 0]
        kinds = entries[places]
        terms = torch.from_numpy(rating_terms(batch.values[places.numpy()])).float()
        shared = functional.one_hot(kinds + len(SHARED_ENTRIES), len(SHARED_ENTRIES)).float()
        shared = shared @ self.shared_entries
        for kind in STATED, RARE:
            shared = shared + (terms * (kinds == kind)[:, None]) @ self.from_rating[kind]
        vectors = self.word_vectors(batch.code, entries.clamp(0)).index_copy(0, places, shared)
        denied = vectors[batch.negated].clamp(-_LARGEST, _LARGEST) @ self.negation
        return functional.hardtanh(
            vectors.index_copy(0, batch.negated, denied), -_LARGEST, _LARGEST
        )

    def forward(self, batch: Batch) -> Tensor:
        entries, owners = self._entries(batch), batch.owners
        vectors = self._vectors(batch, entries)
        floors = owners.double() * LARGEST
        peaks = (vectors[:, :REMEMBERED].relu().T + floors).cummax(1).values - floors
        remembered = peaks.T.float() @ self.memory
        vectors = vectors + self._paired(batch, entries)
        layers: list[Any] = list(self.convolutions)
        for step, convolution in zip(DILATIONS, layers, strict=True):
            near = (owners[step:] == owners[:-step]).float()[:, None]
            left, middle, right = convolution.weight.chunk(3, dim=1)
            change = torch.addmm(remembered + convolution.bias, vectors, middle.T)
            change = change + functional.pad(vectors[:-step] * near @ left.T, (0, 0, step, 0))
            change = change + functional.pad(vectors[step:] * near @ right.T, (0, 0, 0, step))
            vectors = vectors + change.relu()
        bounds = batch.lengths.cumsum(0) - batch.lengths
        sums, greatest = (
            functional.embedding_bag(torch.arange(len(owners)), vectors, bounds, mode=mode)
            for mode in ("sum", "max")
        )
        pooled = torch.cat([sums / (batch.lengths[:, None] + 2).sqrt(), greatest.relu()], dim=1)
        outputs: Tensor = self.output(self.hidden(pooled).relu()) + self.offsets[batch.code]
        return outputs


class TopicStudent(nn.Module):  # type: ignore[misc, unused-ignore]
    """The trainable twin of `Topics`: a weighted mean of the words' topic scores."""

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
        sums = torch.zeros(len(batch.lengths), len(weighted.T)).index_add(0, batch.owners, weighted)
        return sums[:, 1:] / (sums[:, :1] + 0.5) + self.bias
