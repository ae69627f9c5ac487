"""Sentences without the people in them, for models that would judge by who is meant."""

from collections.abc import Sequence

import numpy as np

from intone.data import Sentence
from intone.words.skimming import skim
from intone.words.word_table import PERSONAL, offsets_in, tokens_of
from intone_lexica.word_lists import gendered_words

_SOMEONE = "X"


def whole_texts(sentences: Sequence[Sentence]) -> list[str]:
    """All that counts toward each sentence's feeling, spoken or not."""
    return [f"{sentence.text} {sentence.unspoken}".strip() for sentence in sentences]


def anonymous_texts(sentences: Sequence[Sentence]) -> list[str]:
    """`whole_texts` with an X for each run of names, groups of people and gendered words."""
    texts = whole_texts(sentences)
    for tokens in tokens_of(sentences):
        table, rows = tokens.table, tokens.rows.tolist()
        personal = np.isin(table.ratings()[2][tokens.rows], PERSONAL)
        personal[skim(tokens).names] = True
        gendered = gendered_words(table.language.code)
        words = [
            (table.forms[row], hidden or table.keys[row] in gendered)
            for row, hidden in zip(rows, personal.tolist(), strict=True)
        ]
        for place, start, length in zip(tokens.places, tokens.starts, tokens.lengths, strict=True):
            texts[place] = _without_people(texts[place], words[start : start + length])
    return texts


def _without_people(text: str, words: list[tuple[str, bool]]) -> str:
    parts: list[str] = []
    end, in_run = 0, False
    offsets = offsets_in(text, [form for form, _ in words])
    for (form, hidden), start in zip(words, offsets, strict=True):
        if start >= 0:
            if not (hidden and in_run):
                parts += text[end:start], _SOMEONE if hidden else form
            end, in_run = start + len(form), hidden
    return "".join(parts) + text[end:]
