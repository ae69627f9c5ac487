"""Fitting the estimator of unknown words to a lexicon's own entries."""

from collections import Counter

import numpy as np
from marisa_trie import Trie
from scipy import sparse
from scipy.sparse.linalg import lsqr

from intone_lexica.entries import LONGEST_WORD, Entries
from intone_lexica.estimator import (
    GRAM_UNIT,
    SHORTEST_TYPO,
    Estimator,
    feeling_of,
    find_parts,
    hash_grams,
    slips,
)
from intone_lexica.ratings import Kind

_BUCKETS = 1 << 16
_DAMPING = 4.0
# A context is rarer than an n-gram and tells more, so it is damped less.
_CONTEXT_GAIN = 8.0
_RAREST_CONTEXT = 12
_TYPO_WORDS = 5000
_FEELING = 0.3


def fit_estimator(entries: Entries, keys: list[str], *, examples: int = 40_000) -> Estimator:
    """Fit to at most `examples` entries, each rated from the others. `keys` go by frequency."""
    numbers = np.fromiter(map(entries.trie.key_id, keys), np.intp, len(keys))
    content = np.flatnonzero(entries.kinds[numbers] == Kind.content)
    sample = [keys[at] for at in content[:: len(content) // examples + 1]]
    parsed = {
        key: parts
        for key in sample
        if len(key) <= LONGEST_WORD and (parts := find_parts(entries.trie, key))
    }
    counts = Counter(name for parts in parsed.values() for part in parts for name in part[2:])
    common = [name for name, count in counts.items() if count >= _RAREST_CONTEXT]
    contexts = {name: index for index, name in enumerate(["", *common])}
    weights = np.zeros((_BUCKETS + len(contexts), 3))
    if parsed:
        grams = hash_grams(list(parsed), _BUCKETS)
        rows, columns = np.nonzero(grams)
        gram_counts = sparse.csr_array(
            (np.ones(len(rows)), (rows, grams[rows, columns])), (len(parsed), _BUCKETS)
        )
        terms = [
            (row, part[1], contexts[name])
            for row, parts in enumerate(parsed.values())
            for part in parts
            for name in part[2:]
            if name in contexts
        ]
        term_rows, term_numbers, term_contexts = np.array(terms, np.intp).reshape(-1, 3).T
        known = feeling_of(entries, term_numbers) * _CONTEXT_GAIN
        targets = feeling_of(entries, np.array([entries.trie[key] for key in parsed]))
        for dimension in range(3):
            by_context = sparse.csr_array(
                (known[:, dimension], (term_rows, term_contexts)), (len(parsed), len(contexts))
            )
            design = sparse.hstack([gram_counts, by_context], format="csr")
            fitted = lsqr(design, targets[:, dimension], damp=_DAMPING, atol=1e-4, iter_lim=100)
            weights[:, dimension] = fitted[0]

    felt = np.abs(feeling_of(entries, numbers)[:, 0]) >= _FEELING
    meant: dict[str, int] = {}
    long_enough = [at for at in np.flatnonzero(felt) if SHORTEST_TYPO <= len(keys[at]) <= 20]
    for at in reversed(long_enough[:_TYPO_WORDS]):  # so that the more frequent word wins
        meant |= dict.fromkeys(slips(keys[at]), numbers[at])
    typos = Trie(list(meant))
    return Estimator(
        np.rint(weights[:_BUCKETS] / GRAM_UNIT).clip(-127, 127).astype(np.int8),
        contexts,
        (weights[_BUCKETS:] * _CONTEXT_GAIN).astype(np.float32),
        typos,
        np.array([meant[slip] for slip in sorted(meant, key=typos.key_id)], np.int32),
    )
