"""The rows that the recipe makes from clauses."""

import random

import pytest

from intone_lexica import LANGUAGES
from plugins.recipes.cases import resembles_a_case, words_of
from plugins.recipes.sentence_models.clauses import clause_rows
from plugins.recipes.sentence_models.open_sets import tact_rows

JOINERS = {name: [name] for name in ("but", "although", "and", "if", "without", "nor")}


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_pattern_has_its_clauses_and_none_makes_a_held_out_row(lang):
    rows = list(clause_rows(lang, JOINERS, random.Random(0)))
    assert {row.tone for row in rows} == {"grave", "harmless", "glad", "alarm", "felt"}
    held_out = {words_of(row.text) for split in ("dev", "test") for row in tact_rows(split)}
    assert [row.text for row in rows if words_of(row.text) in held_out] == []


def test_a_row_that_nearly_copies_a_case_is_known():
    assert resembles_a_case("Oh great, yet another flat tyre!")
    assert not resembles_a_case("Oh great, the printer is jammed.")
