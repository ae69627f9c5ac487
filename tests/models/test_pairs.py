"""The table of word pairs."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from intone.rate.pairs import Pairs, pair_keys
from intone.rate.vocabulary import SKIPPED
from plugins.recipes.sentence_models.student_rows import pairs_in

ENTRY = st.integers(SKIPPED, 45_000)


def keys_of(pairs):
    return pair_keys(*np.array(pairs, np.int32).reshape(-1, 2).T)


@given(st.lists(st.tuples(ENTRY, ENTRY), min_size=2, max_size=30, unique=True))
def test_a_pair_finds_its_own_row_or_none(pairs):
    known, unknown = keys_of(pairs[::2]), keys_of(pairs[1::2])
    table = Pairs(np.pad(known, (1, 0)))
    rows = table.rows(known)
    assert rows[0] == 1
    assert all(row in (0, place) for place, row in enumerate(rows, 1))
    assert not table.rows(unknown).any()


def test_the_commoner_of_two_pairs_keeps_their_slot():
    keys = np.array([0, 7, 7 + 524_287], np.int32)
    assert Pairs(keys).rows(keys[1:]).tolist() == [1, 0]


def test_no_pair_spans_two_sentences_in_training():
    found = pairs_in(np.array([3, 4, 5], np.int32), np.array([2, 0, 1]))
    assert found.tolist() == keys_of([(SKIPPED, 3), (3, 4), (SKIPPED, 5)]).tolist()
