"""The students' lessons as numbers, read by the very code that predicts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from intone.rate.pairs import Pairs, pair_keys
from intone.rate.topics import topical_entries
from intone.rate.vocabulary import SKIPPED, Vocabulary, shown
from intone.testing import make_sentences
from intone.words.skimming import Skim, skim
from intone.words.word_table import tokens_of

_MOST_PAIRS, _LEAST_PAIR_COUNT = 60_000, 8


@dataclass(frozen=True)
class Encoded:
    """The tokens that a student reads of some sentences, end to end."""

    entries: NDArray[np.int32]
    values: NDArray[np.float32]  # the VAD of each in the lexicon, or of its idiom
    negated: NDArray[np.bool_]
    lengths: NDArray[np.intp]

    @classmethod
    def joined(cls, parts: Sequence["Encoded"]) -> "Encoded":
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))


def pairs_in(entries: NDArray[np.int32], lengths: NDArray[np.intp]) -> NDArray[np.int32]:
    """The key of each token and the one before it."""
    before = np.roll(entries, 1)
    before[(lengths.cumsum() - lengths)[lengths > 0]] = SKIPPED
    return pair_keys(before, entries)


def common_pairs(encoded: Encoded, shown: NDArray[np.float64]) -> Pairs:
    """The pairs that are shown often in an epoch."""
    keys, back = np.unique(pairs_in(encoded.entries, encoded.lengths), return_inverse=True)
    counts = np.bincount(back, shown.repeat(encoded.lengths))
    commonest = np.argsort(-counts, kind="stable")[:_MOST_PAIRS]
    return Pairs(np.pad(keys[commonest[counts[commonest] >= _LEAST_PAIR_COUNT]], (1, 0)))


def skimmed(code: str, texts: Sequence[str]) -> list[Skim]:
    """In the order of the texts, none of which may be empty."""
    return [skim(tokens) for tokens in tokens_of(make_sentences(texts, code))]


def key_counts(skims: list[Skim]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for found in skims:
        for key, count in zip(
            found.tokens.table.keys, np.bincount(found.tokens.rows), strict=False
        ):
            counts[key] += count
    return counts


def for_feeling(found: Skim, vocabulary: Vocabulary) -> Encoded:
    """What `Network.pooled` would look up."""
    tokens, table = found.tokens, found.tokens.table
    seen = shown(found, vocabulary.look_up(table, slice(len(table.forms))))
    values = table.ratings()[0][tokens.rows[seen.places]]
    values[seen.idioms] = np.reshape(seen.idiom_values, (-1, 3))
    lengths = np.bincount(seen.owners, minlength=len(tokens.starts))
    negated = np.zeros(len(seen.places), bool)
    negated[seen.negated] = True
    return Encoded(seen.entries, values, negated, lengths)


def for_topics(found: Skim, vocabulary: Vocabulary) -> Encoded:
    """What `Topics.means` would look up."""
    tokens, rows = found.tokens, slice(len(found.tokens.table.forms))
    entries = topical_entries(vocabulary.trie, vocabulary.entries, tokens.table, rows)[tokens.rows]
    counts = entries >= 0
    lengths = np.add.reduceat(counts.astype(np.intp), tokens.starts)
    unused = np.zeros((lengths.sum(), 3), np.float32), np.zeros(lengths.sum(), bool)
    return Encoded(entries[counts], *unused, lengths)
