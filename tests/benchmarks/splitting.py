"""Sentence boundary F1 beside spaCy's sentencizer and sentencex.

python -m tests.benchmarks.splitting $DATA
"""

import sys
from itertools import accumulate
from pathlib import Path

from intone import Frontend

LANGUAGES = ("en", "de", "el", "es", "pt")


def paragraphs(data, lang):
    """Runs of five gold sentences that each end in a stop."""
    lines = (data / "evaluation/splitting" / f"{lang}.txt").read_text("utf-8").splitlines()
    stops = tuple(".!?…" + (";\u037e" if lang == "el" else ""))
    ended = [line.strip() for line in lines if line.strip().rstrip("\"'”“»«)").endswith(stops)]
    return [ended[at : at + 5] for at in range(0, len(ended) - 4, 5)]


def boundaries(sentences):
    """Those inside a paragraph, counted in characters other than white space."""
    lengths = [len("".join(sentence.split())) for sentence in sentences]
    return set(accumulate(lengths)) - {0, sum(lengths)}


def boundary_f1(split, gold_paragraphs):
    right = total = 0
    for gold in gold_paragraphs:
        wanted, found = boundaries(gold), boundaries(split(" ".join(gold)))
        right += len(wanted & found)
        total += len(wanted) + len(found)
    return 2 * right / total


def splitters(lang):
    import sentencex
    import spacy

    frontend = Frontend(lang=lang)
    nlp = spacy.blank(lang)
    nlp.add_pipe("sentencizer")
    return {
        "intone": lambda text: [each.text for each in frontend.analyze(text).sentences],
        "spaCy": lambda text: [each.text for each in nlp(text).sents],
        "sentencex": lambda text: list(sentencex.segment(lang, text)),
    }


def scores(data, lang):
    gold = paragraphs(data, lang)
    return {name: boundary_f1(split, gold) for name, split in splitters(lang).items()}


def report(data):
    print("| Boundary F1 | intone | spaCy | sentencex |\n|---|---|---|---|")
    for lang in LANGUAGES:
        print(f"| {lang} |", " | ".join(f"{f1:.3f}" for f1 in scores(data, lang).values()), "|")


if __name__ == "__main__":
    report(Path(sys.argv[1]))
