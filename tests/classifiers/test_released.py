"""Models and lexica that earlier releases stored give the answers recorded beside them."""

import json

import pytest

from intone import Frontend
from intone_lexica import DIMENSIONS, Lexicon


@pytest.fixture
def releases(shared):
    folders = sorted(path for path in (shared / "released").iterdir() if path.is_dir())
    assert folders
    return folders


def recorded(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@pytest.mark.parametrize("name", ["maxent", "arnr", "nec"])
def test_a_released_model_gives_its_labels_and_confidences(releases, name):
    for folder in releases:
        script = (folder / "script.txt").read_text("utf-8")
        found = Frontend(model=folder / f"{name}.model").analyze(script).sentences
        answers = [{"text": s.text, "label": s.label, "confidence": s.confidence} for s in found]
        assert answers == recorded(folder / f"{name}.expected.jsonl")


@pytest.mark.parametrize("name", ["maxent", "nec"])
def test_a_released_model_answers_in_a_language_that_it_does_not_carry(releases, name):
    for folder in releases:
        labels = {row["label"] for row in recorded(folder / f"{name}.expected.jsonl")}
        frontend = Frontend(model=folder / f"{name}.model", lang="de")
        (sentence,) = frontend.analyze("Der neue Rechner hat mehr Speicher.").sentences
        assert sentence.label in labels


def test_a_released_lexicon_gives_its_ratings(releases):
    for folder in releases:
        rows = recorded(folder / "it.expected.jsonl")
        found = Lexicon.open(folder / "it.lexicon").rate([row["word"] for row in rows])
        for row, values in zip(rows, found.values.tolist(), strict=True):
            assert values == pytest.approx([row[name] for name in DIMENSIONS], abs=6e-4)
