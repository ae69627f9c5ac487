"""The sentence network: vectors for words and pairs, residual convolutions, pooling, a layer.

No result depends on what else is in the batch. Up to the pooling all values are small whole
numbers and all weights multiples of 1/`STEPS`, so that products are exact in any order of
summation. The rest is double precision.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from marisa_trie import Trie
from numpy.typing import ArrayLike, NDArray

from intone.rate.arithmetic import Matrix, product
from intone.rate.pairs import Pairs, pair_keys
from intone.rate.rating import EMOTION, NO_FEELING, POLARITY, VAD
from intone.rate.topics import Topics
from intone.rate.vocabulary import PERSON, RARE, SKIPPED, STATED, Vocabulary, rating_terms, shown
from intone.words.skimming import Skim
from intone.words.word_table import Columns, WordTable

DILATIONS = (1, 3)  # how far away the two neighbours are that each convolution reads
GAP = max(DILATIONS)  # places without a word before and after each sentence
REMEMBERED = 4  # of these first values of a vector, a word sees the greatest so far
STEPS = 256
LARGEST = 127  # value of a word's vector
_AT_ONCE = 2500  # words, so that their arrays stay in the processor's cache
_NO_WORD = np.array([SKIPPED], np.int32)

# Each output is its odds over those of its rivals. That is a softmax for polarity and emotion, and
# the logistic function for one that stands alone, which for the VAD is stretched to a tanh.
_RIVALS = np.eye(len(NO_FEELING))
_RIVALS[POLARITY, POLARITY] = _RIVALS[EMOTION, EMOTION] = 1
_ALONE = 1.0 * (_RIVALS.sum(axis=0, keepdims=True) == 1)
_LEAST = np.zeros_like(_ALONE)
_LEAST[:, VAD] = -1
_SPANS = 1 - _LEAST
_LARGEST_LOGIT = 700.0  # whose odds are still a number


@dataclass(frozen=True, eq=False)
class Network:
    """One language's model."""

    vocabulary: Vocabulary
    topics: Topics
    pairs: Pairs
    vectors: NDArray[np.int8]  # (entries, width)
    pair_vectors: NDArray[np.int8]  # (pairs, width), each added to its second word's
    from_rating: Matrix  # (2, 6, width): `rating_terms` to a vector, if `STATED` and if `RARE`
    negation: NDArray[np.float32]  # turns the vector of a negated word
    memory: NDArray[np.float32]  # (REMEMBERED, width)
    kernels: NDArray[np.float32]  # (convolutions, 3, width, width)
    kernel_biases: NDArray[np.float32]
    hidden: Matrix
    hidden_bias: Matrix
    output: Matrix  # to the columns of a `Rating`, as logits but for the VAD
    output_bias: Matrix

    @classmethod
    def of(cls, stored: Mapping[str, NDArray[Any]]) -> "Network":
        arrays: dict[str, Any] = {"pair_keys": np.zeros(1, np.int32), **stored}
        arrays.setdefault("pair_vectors", np.zeros_like(arrays["vectors"][:1]))
        trie, entries = Trie().frombytes(arrays.pop("trie").tobytes()), arrays.pop("entries")
        meanings = (arrays.pop(name) for name in ("meanings", "topic_scale", "topic_bias"))
        vocabulary = Vocabulary(trie, entries, int(arrays.pop("common")))
        topics = Topics(trie, entries, *meanings)
        return cls(vocabulary, topics, Pairs(arrays.pop("pair_keys")), **arrays)

    @cached_property
    def _of_settings(self) -> list[NDArray[np.float32]]:
        """Each convolution's memory and bias, and what keeps a gap at zero."""
        silence = np.full_like(self.memory[0], -1e9)
        return [np.vstack([self.memory, bias, silence]) for bias in self.kernel_biases]

    def _rated_vectors(self, entry: int, values: ArrayLike) -> Matrix:
        return _whole(self.vectors[entry] + product(rating_terms(values), self.from_rating[entry]))

    def _word_columns(self, table: WordTable, rows: slice) -> Columns:
        entries = self.vocabulary.look_up(table, rows)
        vectors = self.vectors.take(entries, axis=0)
        for entry in {STATED, RARE}.intersection(entries.tolist()):
            chosen = entries == entry
            vectors[chosen] = self._rated_vectors(entry, table.ratings()[0][rows][chosen])
        return entries, vectors

    def pooled(self, found: Skim) -> Matrix:
        """(n, 2 * width): the damped sum and the maximum of each sentence's words in context."""
        tokens, count = found.tokens, len(found.tokens.starts)
        word_entries, word_vectors = tokens.table.columns(self, self._word_columns)
        places, entries, owners, negated, idioms, idiom_values = shown(found, word_entries)
        # One more word stands for every gap.
        entries, width = np.concatenate([entries, _NO_WORD]), self.vectors.shape[1]
        vectors = np.zeros((len(entries), width), np.int8)
        word_vectors.take(tokens.rows.take(places), axis=0, out=vectors[:-1], mode="clip")
        if found.names:
            vectors[entries == PERSON] = self.vectors[PERSON]
        if idiom_values:
            vectors[idioms] = self._rated_vectors(STATED, idiom_values)
        if len(negated):
            vectors[negated] = _whole(product(vectors.take(negated, axis=0), self.negation))

        lengths = np.bincount(owners, minlength=count)
        firsts = lengths.cumsum() - lengths
        pooled = np.empty((count, 2 * width))
        for some in _of_like_length(lengths):
            grid = _side_by_side(firsts.take(some), lengths.take(some))
            states = self._in_context(vectors.take(grid, axis=0), entries.take(grid))
            pooled[some] = np.concatenate([np.add.reduce(states), np.maximum.reduce(states)], 1)
        pooled[:, :width] /= np.sqrt(lengths + 2.0)[:, None]
        return pooled

    def _in_context(
        self, vectors: NDArray[np.int8], entries: NDArray[np.int32]
    ) -> NDArray[np.float32]:
        """The convolutions, on arrays by place and then by sentence."""
        _, count, width = vectors.shape
        states = vectors.astype(np.float32).reshape(-1, width)
        start, end = GAP * count, len(states) - GAP * count
        inner, zeros = states[start:end], _zeros(1 << end.bit_length(), width)[start:end]
        # A sentence's first word pairs with the gap. No pair ends in one.
        flat = entries.ravel()
        pairs = self.pairs.rows(pair_keys(flat[start - count : end - count], flat[start:end]))
        inner += self.pair_vectors.take(pairs, axis=0).astype(np.float32)

        # For each word: its sentence's greatest remembered values so far, a 1, and if it is a gap.
        settings = np.empty((REMEMBERED + 2, *entries.shape), np.float32)
        remembered = vectors[..., :REMEMBERED].transpose(2, 0, 1).astype(np.intp, order="C")
        settings[:REMEMBERED] = np.fmax.accumulate(remembered, axis=1)  # `maximum` is slower
        settings[-2], settings[-1] = 1, entries == SKIPPED
        settings = settings.reshape(len(settings), -1).T[start:end]

        for step, kernel, weights in zip(DILATIONS, self.kernels, self._of_settings, strict=True):
            change = product(settings, weights)
            for shift, matrix in zip((-step * count, 0, step * count), kernel, strict=True):
                change += product(states[start + shift : end + shift], matrix)
            inner += np.rint(np.maximum(change, zeros, out=change), out=change)
        return states.reshape(vectors.shape)[GAP - 1 : -GAP]  # one gap, for a maximum of 0 or more

    def rate(self, found: Skim) -> Matrix:
        """The columns of a `Rating`, but for the raised voice and the user's own words."""
        hidden = product(self.pooled(found), self.hidden)
        hidden += self.hidden_bias[None]
        logits = product(np.maximum(hidden, 0.0, out=hidden), self.output) + self.output_bias[None]
        odds = np.exp(np.minimum(np.maximum(logits * _SPANS, -_LARGEST_LOGIT), _LARGEST_LOGIT))
        columns: Matrix = odds / (product(odds, _RIVALS) + _ALONE) * _SPANS + _LEAST
        return columns


def _whole(vectors: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(np.minimum(np.maximum(np.rint(vectors), -LARGEST), LARGEST))


def _of_like_length(lengths: NDArray[np.intp]) -> Iterator[NDArray[np.intp]]:
    """Sentences in groups that fit the processor's cache, and in which few places are gaps."""
    order = lengths.argsort()
    ascending, end = lengths.take(order).tolist(), len(order)
    while end:
        start = max(end - 1 - _AT_ONCE // (ascending[end - 1] + GAP), 0)
        yield order[start:end]
        end = start


def _side_by_side(firsts: NDArray[np.intp], lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    """A column for each sentence, the longest last: where its words are, and -1 around them."""
    steps = np.arange(-GAP, lengths[-1] + GAP)[:, None]
    return np.where((steps >= 0) & (steps < lengths), steps + firsts, -1)


@cache
def _zeros(rows: int, width: int) -> NDArray[np.float32]:
    """`maximum` is slow with a lone zero."""
    return np.zeros((rows, width), np.float32)
