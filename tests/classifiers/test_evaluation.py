import json
from typing import ClassVar

import numpy as np
import pytest
from scipy import stats

from intone import Prediction
from intone.settings import Settings
from intone.testing import make_sentences
from intone.training import train
from intone.training.cross_validation import Fold, cross_validate, make_folds, paired_p_value
from intone.training.examples import Examples, read_examples


class Echo:
    """Answers with a text's first letter."""

    def predict(self, sentences):
        return [Prediction(each.text[0], 1.0) for each in sentences]


def test_the_scores_of_a_known_confusion():
    # Of 6 a, 4 are answered a, one b and one z, which is no class. Both b are answered b.
    examples = Examples(
        "rows", [f"{letter} {i}" for i, letter in enumerate("aaaabzbb")], list("aaaaaabb")
    )
    halves = np.array([[0, 1, 4, 6], [2, 3, 5, 7]])
    folds = [Fold(*halves[::-1]), Fold(*halves)]
    (scores,) = cross_validate(examples, [Settings(classifier=Echo())], folds)
    # F1 of a is .8 in both folds; of b it is 2/3 in the first and 1 in the second.
    assert scores.fold_f1 == pytest.approx([(0.8 + 2 / 3) / 2, 0.9])
    assert scores.macro_f1 == pytest.approx(0.81667, abs=1e-5)
    assert scores.macro_f1_std == pytest.approx((0.9 - 0.73333) / 2**0.5, abs=1e-5)
    # Macro precision is 3/4 and then 1; macro recall is 5/6.
    assert scores.harmonic_f1 == pytest.approx((15 / 19 + 10 / 11) / 2)
    assert (scores.labels, scores.confusion) == (["a", "b", "z"], [[4, 1, 1], [0, 2, 0], [0, 0, 0]])
    assert scores.classes["b"] == pytest.approx(
        {"precision": 2 / 3, "recall": 1, "f1": 0.8, "support": 2}
    )
    assert (scores.accuracy, scores.trained) == (0.75, False)


class Spy:
    runs: ClassVar = []

    def fit(self, sentences, labels):
        assert not hasattr(self, "seen")
        self.seen = {each.text for each in sentences}

    def predict(self, sentences):
        self.runs.append((self.seen, {each.text for each in sentences}))
        return [Prediction("a", 1.0)] * len(sentences)


def test_each_row_is_tested_once_by_a_model_that_never_saw_it():
    texts = [f"row {number}" for number in range(20)]
    examples, added = Examples("rows", texts, list("ab" * 10)), Examples("more", ["extra"], ["a"])
    cross_validate(examples, [Settings(classifier=Spy())], make_folds(examples, 5), added=added)
    assert sorted(text for _, tested in Spy.runs for text in tested) == sorted(texts)
    assert all(seen == {*texts, "extra"} - tested for seen, tested in Spy.runs)


def test_the_corrected_t_test():
    # The gaps .1, .2, .3 have mean .2 and variance .01, so t = .2 / sqrt(.01 (1/3 + 1/2)).
    expected = 2 * stats.t.sf(2.19089, df=2)
    assert paired_p_value([0.6, 0.7, 0.8], [0.5] * 3) == pytest.approx(expected, abs=1e-5)
    assert paired_p_value([0.5, 0.6], [0.5, 0.6]) == 1


def test_comparing_classifiers(intone, domains):
    arguments = "evaluate", domains / "adverts.csv", "--folds", 5, "--lang", "en"
    arguments += "--classifier", "arnr:weighting=tf,collocations=false", "--classifier", "arnr"
    report = json.loads(intone(*arguments, "--json")[1])
    plain, ours = report["results"]
    assert (report["rows"], report["best"], report["macro_f1"]) == (90, "arnr", plain["macro_f1"])
    assert plain["options"] == {"weighting": "tf", "collocations": False}
    assert report["comparisons"][0]["p_value"] == paired_p_value(plain["fold_f1"], ours["fold_f1"])
    shown = intone(*arguments)[1]
    assert f"macro F1 {100 * ours['macro_f1']:.2f} ± {100 * ours['macro_f1_std']:.2f}" in shown
    assert ["cosmetics", *map(str, ours["confusion"][0])] in map(str.split, shown.splitlines())
    assert json.loads(intone(*arguments, "--json", "--jobs", 2)[1]) == report


def test_a_saved_model_is_scored_and_not_trained(intone, domains, tmp_path):
    data = domains / "adverts.csv"
    intone("train", data, "--classifier", "arnr", "-o", tmp_path / "model")
    report = json.loads(intone("evaluate", data, "--model", tmp_path / "model", "--json")[1])
    assert (report["classifier"], report["trained"], report["accuracy"]) == ("arnr", False, 1)


def test_splits(intone, tmp_path):
    rows = [f"word{i % 2} {i},{i % 2},{'Dev' if i < 4 else 'test'}" for i in range(12)]
    (tmp_path / "data.csv").write_text("\n".join(["text,label,split", *rows]))

    def sizes(*flags):
        arguments = "evaluate", tmp_path / "data.csv", "--classifier", "arnr", "--folds", 2
        report = json.loads(intone(*arguments, "--json", *flags)[1])
        return report["rows"], report["added_rows"]

    assert sizes() == (12, 0)
    assert sizes("--split", "test") == (8, 0)
    assert sizes("--add-split", "dev") == (8, 4)


def test_labels_stay_text_in_a_terminal(intone, tmp_path):
    rows = [f"word {i},{label}" for i, label in enumerate(["[bold]x", "\x1b[31my"] * 2)]
    (tmp_path / "data.csv").write_text("\n".join(["text,label", *rows]))
    shown = intone("evaluate", tmp_path / "data.csv", "--classifier", "arnr", "--folds", 2)[1]
    assert ("[bold]x" in shown, "\x1b" in shown) == (True, False)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("a" * 20, "has only one class, 'a'"),
        ("aabb", "has 4 rows, fewer than the 10 folds"),
        ("abc" * 4, "fewer rows in every class than the 10 folds: add rows, or use --folds 4"),
        ("a" * 20 + "b", "has one row of 'b'"),
    ],
)
def test_too_little_data_is_explained(intone, tmp_path, labels, message):
    rows = [f"row {i},{label}" for i, label in enumerate(labels)]
    (tmp_path / "data.csv").write_text("\n".join(["text,label", *rows]))
    status, out, err = intone("evaluate", tmp_path / "data.csv")
    assert (status, out, err.count("\n"), message in err) == (1, "", 1, True), err


@pytest.mark.parametrize(
    ("name", "source"), [("maxent", "en-sib200"), ("arnr", "en-sib200"), ("nec", "en-poem")]
)
def test_confidence_is_the_chance_of_being_right(shared, name, source):
    examples = read_examples(shared / f"data/open/sentences/{source}.tsv")
    classifier = train(examples.of_splits(["train"]), Settings(classifier=name, lang="en"))
    unseen = examples.of_splits(["dev"])
    answers = classifier.predict(make_sentences(unseen.texts))
    right = np.array([each.label for each in answers]) == unseen.labels
    confidence = np.array([each.confidence for each in answers])
    assert confidence.mean() == pytest.approx(right.mean(), abs=0.12)
    sure = confidence > np.median(confidence)
    assert right[sure].mean() > right[~sure].mean() + 0.1


@pytest.mark.parametrize(
    ("source", "split", "name", "least"),
    [
        ("semeval2007", "dev", "maxent", 0.61),
        ("semeval2007", "dev", "arnr", 0.52),
        ("semeval2007", "dev", "nec", 0.58),
        ("huffpost3", "train", "maxent", 0.87),
    ],
)
def test_default_options_reach_their_figures(intone, shared, source, split, name, least):
    data = shared / f"data/evaluation/sentences/en-{source}.tsv"
    options = "--split", split, "--lang", "en", "--classifier", name, "--json"
    assert json.loads(intone("evaluate", data, *options)[1])["macro_f1"] >= least
