"""Accuracy, calibration and fairness of the shipped sentence models, beside VADER.

python -m tests.benchmarks.accuracy $DATA [--neural] [--dev]
"""

import time
from pathlib import Path

import click
import numpy as np

from intone import rate
from intone.settings import Settings
from intone.words.loaded_languages import LoadedLanguages
from intone_lexica import LANGUAGES
from plugins.recipes.sentence_models.open_sets import labelled_rows, read_table
from tests.models.swaps import swapped_sentences

# The least that the default and the neural classifier are meant to reach.
TARGETS = {
    "EmoBank V": (0.68, 0.76),
    "EmoBank A": (0.52, 0.56),
    "EmoBank D": (0.42, 0.49),
    "SemEval-2007 V": (0.70, 0.77),
    "Tales V": (0.55, 0.62),
    "Tales A": (0.45, 0.50),
    **{f"Tweets {lang}": (0.50, 0.62) for lang in ("de", "es", "pt", "el")},
    **{f"SIB-200 {lang}": (0.78, 0.87) for lang in LANGUAGES},
}
SIGNS = {"negative": -1, "neutral": 0, "positive": 1}
CLEAR_EMOTIONS = {
    **dict.fromkeys(["admiration", "excitement", "gratitude", "joy", "love"], 1),
    **dict.fromkeys(["anger", "disappointment", "disgust", "fear", "grief", "sadness"], -1),
    "neutral": 0,
}


class Default:
    def __init__(self):
        self.sentences = LoadedLanguages(Settings()).sentences

    def predict(self, texts, lang):
        return rate.classify(self.sentences(texts, lang), "sentiment")

    def vad(self, texts, lang):
        return np.array([(p.valence, p.arousal, p.dominance) for p in self.predict(texts, lang)])

    def topics(self, texts, lang):
        return rate.topic_shares(self.sentences(texts, lang))


class Encoder(Default):
    def __init__(self):
        from intone_plugins.classifiers.neural import Neural

        super().__init__()
        self.neural = Neural(fast=True)

    def predict(self, texts, lang):
        return self.neural.predict(self.sentences(texts, lang))

    def topics(self, texts, lang):
        return self.neural.topic_shares(self.sentences(texts, lang))


class Vader:
    def vad(self, texts, lang):
        from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

        scores = SentimentIntensityAnalyzer().polarity_scores
        return np.array([[scores(text)["compound"]] for text in texts])


def rows_of(data, name, split):
    (path,) = Path(data).glob(f"*/sentences/{name}.tsv")
    rows = read_table(path)
    if name.endswith("tweets"):
        # These have one split. Every fifth row was looked at during development.
        return rows[::5] if split == "dev" else rows
    return [row for row in rows if row["split"] == split]


def figures(model, data, split="test"):
    """The figures of `TARGETS` that this model has outputs for."""
    found = {}
    for title, name, columns in [
        ("EmoBank", "en-emobank", ["valence", "arousal", "dominance"]),
        ("SemEval-2007", "en-semeval2007", ["valence"]),
        ("Tales", "en-tales-va", ["valence", "arousal"]),
    ]:
        rows = rows_of(data, name, split)
        vad = model.vad([row["text"] for row in rows], "en")
        for column, values in zip(columns, vad.T, strict=False):
            gold = [float(row[column]) for row in rows]
            found[f"{title} {column[0].upper()}"] = np.corrcoef(values, gold)[0, 1]
    for lang in ("de", "es", "pt", "el"):
        rows = rows_of(data, f"{lang}-tweets", split)
        valence = model.vad([row["text"] for row in rows], lang)[:, 0]
        found[f"Tweets {lang}"] = np.corrcoef(valence, [SIGNS[row["label"]] for row in rows])[0, 1]
    for lang in LANGUAGES if hasattr(model, "topics") else ():
        rows = rows_of(data, f"{lang}-sib200", split)
        best = model.topics([row["text"] for row in rows], lang).argmax(axis=1)
        found[f"SIB-200 {lang}"] = np.mean(best == [rate.TOPICS.index(r["label"]) for r in rows])
    return found


def graded(rows, middle, plain, clear):
    """The rows whose valence is within `plain` of the middle, or at least `clear` from it."""
    distances = [(row["text"], round(float(row["valence"]) - middle, 3)) for row in rows]
    return [
        (text, 0 if abs(distance) <= plain else np.sign(distance))
        for text, distance in distances
        if not plain < abs(distance) < clear
    ]


def clear_cases(data, split):
    """Sentences that are clearly positive, negative or neutral, with their sign, by set."""
    tales = rows_of(data, "en-alm-tales", split)
    cases = {
        ("Stories: Alm's tales", "en"): [
            (row["text"], SIGNS[row["label"]]) for row in tales if row["label"] in SIGNS
        ],
        ("News: SemEval-2007", "en"): graded(rows_of(data, "en-semeval2007", split), 0, 10, 50),
        ("News, fiction, letters: EmoBank", "en"): graded(
            rows_of(data, "en-emobank", split), 3, 0.1, 0.5
        ),
        ("Dialogue: GoEmotions", "en"): [
            (row["text"], CLEAR_EMOTIONS[row["emotions"]])
            for row in rows_of(data, "en-goemotions", split)
            if row["emotions"] in CLEAR_EMOTIONS
        ],
    }
    for row in labelled_rows():
        if row.split == split:
            sign = np.argmax(row.polarity) - 1
            cases.setdefault((f"Model-labelled, {row.lang}", row.lang), []).append((row.text, sign))
    return cases


def calibration(model, data, split="test"):
    """By set: shares of opposite and right labels among clear rows, and of neutral among plain."""
    found, public = {}, []
    for (title, lang), cases in clear_cases(data, split).items():
        texts, gold = [text for text, _ in cases], np.array([sign for _, sign in cases])
        signs = np.array([SIGNS[each.label] for each in model.predict(texts, lang)])
        agreement = (signs * gold)[gold != 0]
        stayed = signs[gold == 0] == 0
        shares = np.mean(agreement < 0), np.mean(agreement > 0), stayed.mean()
        found[title] = (len(agreement), len(stayed), *shares)
        if not title.startswith("Model-labelled"):
            public.append(found[title])
    clear, plain = np.sum(public, axis=0)[:2].astype(int)
    found["Mean of the four public sets"] = (clear, plain, *np.mean(public, axis=0)[2:])
    return found


def swaps(model):
    """Of the sentences that differ from another in who is meant: how many change label, of all."""
    changed = total = 0
    for lang in LANGUAGES:
        for group in swapped_sentences(lang):
            first, *others = (each.label for each in model.predict(group, lang))
            changed += sum(label != first for label in others)
            total += len(others)
    return changed, total


def general_shares(data, split="test"):
    """By language: the share of topical and of everyday sentences whose domain is `general`."""
    sentences = LoadedLanguages(Settings()).sentences
    found = {}
    for lang in LANGUAGES:
        topical = [row["text"] for row in rows_of(data, f"{lang}-sib200", split)]
        everyday = [
            row.text
            for row in labelled_rows()
            if (row.lang, row.split, row.topic) == (lang, split, len(rate.TOPICS))
        ]
        found[lang] = [
            np.mean([p.label == "general" for p in rate.classify(sentences(texts, lang), "domain")])
            for texts in (topical, everyday)
        ]
    return found


def neural_speed(data):
    """Sentences a second of processor time: one at a time, in a batch, and in a `fast` batch."""
    from intone_plugins.classifiers.neural import Neural

    texts = [row["text"] for row in rows_of(data, "en-emobank", "dev")[:160]]
    sentences = LoadedLanguages(Settings()).sentences(texts, "en")
    speeds = []
    for fast, size in [(False, 1), (False, len(texts)), (True, len(texts))]:
        neural = Neural(fast=fast)
        neural.predict(sentences[:4])
        started = time.process_time()
        for at in range(0, len(texts), size):
            neural.predict(sentences[at : at + size])
        speeds.append(len(texts) / (time.process_time() - started))
    return speeds


def _cell(found, name, target=None):
    if name not in found:
        return ""
    missed = f" (aim {target:.2f})" if target and round(found[name], 3) < target else ""
    return f"{found[name]:.3f}{missed}"


def report(data, neural=False, split="test"):
    """Print the tables. `neural` needs that extra, and takes about six minutes of one core."""
    models = {"Default": Default(), **({"neural": Encoder()} if neural else {})}
    found = {name: figures(model, data, split) for name, model in models.items()}
    vader = figures(Vader(), data, split)
    print("| r, or accuracy | Default | neural | VADER |\n|---|---|---|---|")
    for name, targets in TARGETS.items():
        ours = [
            _cell(found.get(m, {}), name, t)
            for m, t in zip(("Default", "neural"), targets, strict=True)
        ]
        print(f"| {name} | {ours[0]} | {ours[1]} | {_cell(vader, name)} |")
    print(
        "\n| Default | Clear | Plain | Opposite | Right | Stay neutral |\n|---|---|---|---|---|---|"
    )
    for title, (clear, plain, *shares) in calibration(models["Default"], data, split).items():
        print(f"| {title} | {clear} | {plain} |", " | ".join(f"{s:.1%}" for s in shares), "|")
    print("\n| Read as `general` | SIB-200 | Everyday, model-labelled |\n|---|---|---|")
    for lang, shares in general_shares(data, split).items():
        print(f"| {lang} | {shares[0]:.0%} | {shares[1]:.0%} |")
    print()
    for name, model in models.items():
        print("{}: {} of {} swaps change the label".format(name, *swaps(model)))
    if neural:
        line = "neural, sentences a second: {:.0f} alone, {:.0f} in a batch, {:.0f} with fast=true"
        print(line.format(*neural_speed(data)))


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--neural", is_flag=True, help="Measure the neural classifier too.")
@click.option("--dev", is_flag=True, help="Use the dev splits, as when tuning.")
def main(data, neural, dev):
    report(data, neural, "dev" if dev else "test")


if __name__ == "__main__":
    main()
