"""The table of Trilla, Alías and Lozano, the shipped ARN-R and NEC, and the time to train.

python -m tests.benchmarks.classifiers $DATA [paper|shipped|training]...
"""

import argparse
import csv
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from intone.classify.classifying import build_classifier
from intone.settings import Settings
from intone.testing import make_sentences
from intone.training.cross_validation import Fold, anova_p_value, cross_validate, make_folds
from intone.training.examples import read_examples
from intone_lexica import LANGUAGES
from intone_lexica.files.tables import read_table

LABELLED = Path(__file__).parents[2] / "plugins/recipes/labelled"
NAMES = ("maxent", "arnr", "nec")


def _arnr(weighting, collocations):
    return "arnr", {"weighting": weighting, "collocations": collocations}


def _maxent(collocations):
    return "maxent", {"features": "words", "collocations": collocations}


# The paper's macro F1: SemEval, with added data; its adverts, with added data.
PAPER = {
    "ARN-R TF": (_arnr("tf", False), 46.73, None, 58.69, None),
    "ARN-R ITF": (_arnr("itf", False), 51.45, 51.81, 79.73, 79.81),
    "ARN-R ITF + collocations": (_arnr("itf", True), 52.27, 54.09, 79.15, 79.40),
    "ARN-R RF": (_arnr("rf", False), 53.96, 55.93, 59.36, 60.06),
    "ARN-R RF + collocations": (_arnr("rf", True), 55.78, 56.18, 68.56, 70.45),
    "MaxEnt": (_maxent(False), 51.74, 53.04, 79.95, 80.36),
    "MaxEnt + collocations": (_maxent(True), 52.18, 53.89, 76.30, 77.56),
    "NEC": (("nec", {"space": "words"}), 49.04, 48.96, None, None),
    "ARN-R, default options": (("arnr", {}), None, None, None, None),
    "NEC, default options": (("nec", {}), None, None, None, None),
    "MaxEnt, default options": (("maxent", {}), None, None, None, None),
}


def _sets(data):
    folder = Path(data) / "evaluation/sentences"
    return (read_examples(folder / f"en-{name}.tsv") for name in ("semeval2007", "huffpost3"))


def paper_table(data):
    """Four columns of `Scores`, in the order of `PAPER`'s rows and figures."""
    candidates = [
        Settings(lang="en", classifier=name, options=options)
        for (name, options), *_ in PAPER.values()
    ]
    semeval, huffpost = _sets(data)
    test, dev = semeval.of_splits(["test"]), semeval.of_splits(["dev"])
    folds, whole = make_folds(test, 10), make_folds(huffpost, 10)
    reduced = [Fold(np.delete(fold.train, slice(None, None, 11)), fold.test) for fold in whole]
    return [
        cross_validate(test, candidates, folds),
        cross_validate(test, candidates, folds, added=dev),
        cross_validate(huffpost, candidates, reduced),
        cross_validate(huffpost, candidates, whole),
    ]


def default_figures(data):
    """Macro F1 in % with default options: on SemEval's test split, all of it, and HuffPost."""
    semeval, huffpost = _sets(data)
    sets = {"semeval test": semeval.of_splits(["test"]), "semeval": semeval, "huffpost3": huffpost}
    candidates = [Settings(classifier=name) for name in NAMES]
    return {
        (title, scores.classifier): 100 * scores.macro_f1
        for title, examples in sets.items()
        for scores in cross_validate(examples, candidates, make_folds(examples, 10))
    }


def _rows(path, column, wanted):
    table = read_table(path, columns=("text", "split"))
    columns = [table.column(name, option="") for name in ("text", column, "split")]
    rows = [(text, label) for text, label, split in zip(*columns, strict=True) if split == wanted]
    return [text for text, _ in rows], np.array([label for _, label in rows])


def shipped_figures(data, name, lang, split="test"):
    """Shares in %, on one split of our model-labelled sentences and of SIB-200."""

    def answers(task, path, column):
        texts, truth = _rows(path, column, split)
        classifier = build_classifier(Settings(classifier=name, task=task))[1]
        found = classifier.predict(make_sentences(texts, lang))
        return np.array([each.label for each in found]), truth

    found, truth = answers("sentiment", LABELLED / f"{lang}.tsv", "label")
    felt = truth != "neutral"
    topics, true_topics = answers(
        "domain", Path(data) / f"open/sentences/{lang}-sib200.tsv", "label"
    )
    talk, true_talk = answers("domain", LABELLED / f"{lang}.tsv", "topic")
    shares = {
        "right feeling": (found == truth)[felt],
        "opposite feeling": ((found != truth) & (found != "neutral"))[felt],
        "neutral kept": (found == truth)[~felt],
        "right topic": topics == true_topics,
        "wrong topic": (topics != true_topics) & (topics != "general"),
        "general kept": talk[true_talk == "general"] == "general",
    }
    return {title: 100 * hits.mean() for title, hits in shares.items()}


def training_seconds(data, name, rows=50_000):
    """The wall time of `intone train` on GoEmotions, start-up and saving included."""
    examples = read_examples(Path(data) / "open/sentences/en-goemotions.tsv")
    with TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            pairs = list(zip(examples.texts, examples.labels, strict=True))[:rows]
            csv.writer(file).writerows([("text", "label"), *pairs])
        command = "train", path, "--classifier", name, "-o", Path(folder, "model")
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "intone", *command], check=True, capture_output=True)
        return time.perf_counter() - started


def _print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_paper(data):
    columns = paper_table(data)
    for title, first in (("SemEval-2007", 0), ("HuffPost", 2)):
        _print_row(title, *["Paper", "Ours", "Harmonic"], "Paper, added", "Ours, added", "Harmonic")
        _print_row(*["---"] * 7)
        for row, (method, (_, *figures)) in enumerate(PAPER.items()):
            cells = []
            for column in (first, first + 1):
                ours = columns[column][row]
                cells += [
                    f"{figures[column]:.2f}" if figures[column] else "",
                    f"{100 * ours.macro_f1:.1f} ± {100 * ours.macro_f1_std:.1f}",
                    f"{100 * ours.harmonic_f1:.1f}",
                ]
            _print_row(method, *cells)
        print(f"\nANOVA over the paper's eight rows: p = {anova_p_value(columns[first][:8]):.2g}\n")
    for (title, name), figure in default_figures(data).items():
        print(f"{title}, {name}, default options: {figure:.1f}")


def print_shipped(data):
    rows = {
        (name, lang): shipped_figures(data, name, lang) for name in NAMES[1:] for lang in LANGUAGES
    }
    _print_row("Classifier", "Language", *map(str.capitalize, rows["nec", "en"]))
    _print_row(*["---"] * 8)
    for key, figures in rows.items():
        _print_row(*key, *(f"{share:.0f}" for share in figures.values()))


def print_training(data):
    for name in NAMES:
        print(f"train {name} on 50,000 rows: {training_seconds(data, name):.1f} s")


def main():
    parts = {"paper": print_paper, "shipped": print_shipped, "training": print_training}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    arguments = parser.parse_args()
    for part in arguments.parts or parts:
        parts[part](arguments.data)


if __name__ == "__main__":
    main()
