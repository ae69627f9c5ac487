"""No test case, and no held-out tact row, is training data."""

import pytest

from plugins.recipes.cases import case_words, is_case, words_of
from plugins.recipes.sentence_models.open_sets import (
    everyday_rows,
    labelled_rows,
    open_rows,
    tact_rows,
)

_NEARLY = 0.8  # of the words of two texts are in both
_TELLING = 5  # words: shorter texts are alike by chance


@pytest.fixture(scope="module")
def own_rows():
    return [row.text for row in [*labelled_rows(), *tact_rows(), *everyday_rows()]]


def test_both_case_files_are_known():
    assert is_case("YOUR biopsy came back positive for cancer")
    assert {"p-el-01", "p-es-03"} <= set(case_words().values())


def test_no_labelled_row_is_a_case_or_nearly_one(own_rows):
    cases = [(set(words), name) for words, name in case_words().items() if len(words) >= _TELLING]
    copies = [text for text in own_rows if is_case(text)]
    for text in own_rows:
        words = set(words_of(text))
        copies += [
            (text, name)
            for case, name in cases
            if len(words & case) >= _NEARLY * max(len(words), len(case))
        ]
    assert copies == []


def test_held_out_tact_rows_are_not_trained_on(own_rows):
    held_out = {words_of(row.text) for split in ("dev", "test") for row in tact_rows(split)}
    assert [text for text in own_rows if words_of(text) in held_out] == []


def test_a_case_in_an_open_set_is_left_out(tmp_path):
    (folder := tmp_path / "open" / "sentences").mkdir(parents=True)
    texts = ["Your biopsy came back positive for cancer.", "Wake me at six."]
    (folder / "en-hwu.tsv").write_text("text\n" + "\n".join(texts), encoding="utf-8")
    assert [row.text for row in open_rows(tmp_path)] == texts[1:]
