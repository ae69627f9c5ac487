"""Accuracy, calibration, tact and fairness of the shipped sentence models, beside VADER.

python -m tests.benchmarks.accuracy $DATA [--neural] [--dev] [--only TABLE]
"""

import time
from pathlib import Path

import click
import numpy as np
from sklearn.metrics import f1_score

from intone import rate
from intone.classify.classifying import Classifying
from intone.data import URGENT
from intone.settings import Settings
from intone.words.loaded_languages import LoadedLanguages
from intone_lexica import LANGUAGES
from intone_lexica.files.tables import read_tsv
from plugins.recipes.sentence_models.open_sets import (
    brighter_levels,
    labelled_rows,
    tact_rows,
)
from tests.models.swaps import swapped_sentences

SIGNS = {"negative": -1, "neutral": 0, "positive": 1}
CLEAR_EMOTIONS = {
    **dict.fromkeys(["admiration", "excitement", "gratitude", "joy", "love"], 1),
    **dict.fromkeys(["anger", "disappointment", "disgust", "fear", "grief", "sadness"], -1),
    "neutral": 0,
}
TALE_EMOTIONS = {
    "neutral": "neutral",
    "happy": "joy",
    "sad": "sadness",
    "angry": "anger",
    "fearful": "fear",
    "disgusted": "disgust",
    "surprised+": "surprise",
    "surprised-": "surprise",
}


class Model:
    """A classifier as the chain calls it. Each row counts as one sentence, without context."""

    def __init__(self, classifier=None):
        self.sentences = LoadedLanguages(Settings()).sentences
        self.classifying = Classifying(Settings(classifier=classifier))
        self._judged = {}

    def judge(self, texts, lang):
        if new := [text for text in dict.fromkeys(texts) if (text, lang) not in self._judged]:
            sentences = self.sentences(new, lang)
            self.classifying.process(sentences)
            self._judged.update(zip([(text, lang) for text in new], sentences, strict=True))
        return [self._judged[text, lang] for text in texts]

    def vad(self, texts, lang):
        return np.array([(s.valence, s.arousal, s.dominance) for s in self.judge(texts, lang)])

    def topics(self, texts, lang):
        shares = getattr(self.classifying.classifier, "topic_shares", rate.topic_shares)
        return shares(self.sentences(texts, lang))


class Vader:
    def vad(self, texts, lang):
        from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

        scores = SentimentIntensityAnalyzer().polarity_scores
        return np.array([[scores(text)["compound"]] for text in texts])


def rows_of(data, name, split):
    (path,) = Path(data).glob(f"*/sentences/{name}.tsv")
    rows = list(read_tsv(path))
    if name.endswith("tweets"):
        # These have no splits, so every fifth row serves as dev.
        return [row for at, row in enumerate(rows) if (at % 5 == 0) == (split == "dev")]
    return [row for row in rows if row["split"] == split]


def figures(model, data, split="test"):
    """Pearson's r with people's ratings, for the dimensions that this model has."""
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
    return found


def topic_accuracy(model, data, split="test"):
    """How often the likeliest topic is right."""
    found = {}
    for lang in LANGUAGES:
        rows = rows_of(data, f"{lang}-sib200", split)
        best = model.topics([row["text"] for row in rows], lang).argmax(axis=1)
        found[f"SIB-200 {lang}"] = np.mean(best == [rate.TOPICS.index(r["label"]) for r in rows])
    return found


def emotion_cases(data, split):
    """By set: rows with one strongest emotion or none, and those on which two annotators agree."""
    cases = {}
    for lang in ("en", "de", "es", "pt"):
        cases[f"BRIGHTER {lang}", lang] = [
            (row["text"], max(levels, key=levels.get))
            for row in rows_of(data, f"{lang}-brighter", split)
            for levels in [brighter_levels(row)]
            if list(levels.values()).count(max(levels.values())) == 1
        ]
    cases["Tales", "en"] = [
        (row["text"], TALE_EMOTIONS[row["emotion_a"]])
        for row in rows_of(data, "en-alm-tales", split)
        if TALE_EMOTIONS[row["emotion_a"]] == TALE_EMOTIONS[row["emotion_b"]]
    ]
    return cases


def _named_emotions(model, data, split):
    for (title, lang), cases in emotion_cases(data, split).items():
        texts, gold = zip(*cases, strict=True)
        yield title, model.judge(texts, lang), gold


def emotion_f1(model, data, split="test"):
    """Macro F1 over the emotions that a set has, neutral included."""
    return {
        title: f1_score(
            gold, [each.emotion for each in judged], labels=sorted(set(gold)), average="macro"
        )
        for title, judged, gold in _named_emotions(model, data, split)
    }


def emotion_confidence(model, data, split="test"):
    """By emotion, over those sets together: its count, mean confidence and share that is right."""
    named = {}
    for _, judged, gold in _named_emotions(model, data, split):
        for each, emotion in zip(judged, gold, strict=True):
            pair = (each.emotion_confidence, each.emotion == emotion)
            named.setdefault(each.emotion, []).append(pair)
    return {name: (len(pairs), *np.mean(pairs, axis=0)) for name, pairs in sorted(named.items())}


def _is_upbeat(sentence):
    return sentence.label == "positive" or sentence.emotion == "joy"


def _is_gloomy(sentence):
    return sentence.label == "negative" or sentence.emotion not in ("neutral", "joy", "surprise")


def tact(model, split="test"):
    """Shares of the held-out tact rows, over the five languages."""
    by_tone, rows = {}, list(tact_rows(split))
    for lang in LANGUAGES:
        own = [row for row in rows if row.lang == lang]
        for row, sentence in zip(own, model.judge([row.text for row in own], lang), strict=True):
            by_tone.setdefault(row.tone, []).append(sentence)
    calm = by_tone["grave"] + by_tone["harmless"] + by_tone["glad"]
    return {
        "Grave, read upbeat": np.mean([_is_upbeat(each) for each in by_tone["grave"]]),
        "Harmless, read gloomy": np.mean([_is_gloomy(each) for each in by_tone["harmless"]]),
        "Glad, read upbeat": np.mean([_is_upbeat(each) for each in by_tone["glad"]]),
        "Alarms, read as urgent": np.mean([each.urgency > URGENT for each in by_tone["alarm"]]),
        "Others, read as urgent": np.mean([each.urgency > URGENT for each in calm]),
    }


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
        signs = np.array([SIGNS[each.label] for each in model.judge(texts, lang)])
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
            first, *others = (each.label for each in model.judge(group, lang))
            changed += sum(label != first for label in others)
            total += len(others)
    return changed, total


def general_shares(data, split="test"):
    """By language: the share of topical and of everyday sentences whose domain is `general`."""
    sentences = LoadedLanguages(Settings()).sentences
    predict = Classifying(Settings(task="domain")).classifier.predict
    found = {}
    for lang in LANGUAGES:
        topical = [row["text"] for row in rows_of(data, f"{lang}-sib200", split)]
        everyday = [
            row.text
            for row in labelled_rows()
            if (row.lang, row.split, row.topic) == (lang, split, len(rate.TOPICS))
        ]
        found[lang] = [
            np.mean([each.label == "general" for each in predict(sentences(texts, lang))])
            for texts in (topical, everyday)
        ]
    return found


def milliseconds(model, data):
    """Processor time for a sentence of EmoBank: one at a time, and in a batch."""
    sentences = model.sentences([row["text"] for row in rows_of(data, "en-emobank", "dev")], "en")
    times = {}
    for title, size in [("alone", 1), ("in a batch", len(sentences))]:
        started = time.process_time()
        for at in range(0, len(sentences), size):
            model.classifying.process(sentences[at : at + size])
        times[title] = 1000 * (time.process_time() - started) / len(sentences)
    return times


def _print(header, rows, style):
    print("\n|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for title, cells in rows.items():
        shown = (format(c, "" if isinstance(c, int | np.integer | str) else style) for c in cells)
        print(f"| {title} |", " | ".join(shown), "|")


def _side_by_side(title, models, measure, style=".3f"):
    found = [measure(model) for model in models.values()]
    rows = {name: [each.get(name, "") for each in found] for name in found[0]}
    _print([title, *models], rows, style)


TABLES = ("ratings", "emotions", "tact", "polarity", "topics", "swaps", "speed")


def report(data, neural=False, split="test", tables=TABLES):
    """Print the tables. `neural` needs that extra, and takes about six minutes of one core."""
    models = {"Default": Model(), **({"neural": Model("neural")} if neural else {})}
    if "ratings" in tables:
        _side_by_side("r", models | {"VADER": Vader()}, lambda m: figures(m, data, split))
    if "emotions" in tables:
        _side_by_side("Macro F1", models, lambda model: emotion_f1(model, data, split))
        for name, model in models.items():
            found = emotion_confidence(model, data, split)
            _print([name, "Named", "Mean confidence", "Right"], found, ".0%")
    if "tact" in tables:
        _side_by_side("Tact", models, lambda model: tact(model, split), ".1%")
    for name, model in models.items() if "polarity" in tables else ():
        header = [name, "Clear", "Plain", "Opposite", "Right", "Stay neutral"]
        _print(header, calibration(model, data, split), ".1%")
    if "topics" in tables:
        _side_by_side("Accuracy", models, lambda model: topic_accuracy(model, data, split))
        header = ["Read as `general`", "SIB-200", "Everyday, model-labelled"]
        _print(header, general_shares(data, split), ".0%")
    if "swaps" in tables:
        found = {name: swaps(model) for name, model in models.items()}
        _print(["Swaps", "Change the label", "Of"], found, "")
    if "speed" in tables:
        _side_by_side("ms a sentence", models, lambda model: milliseconds(model, data), ".2f")


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--neural", is_flag=True, help="Measure the neural classifier too.")
@click.option("--dev", is_flag=True, help="Use the dev splits, as when tuning.")
@click.option("--only", multiple=True, type=click.Choice(TABLES), help="Print just these tables.")
def main(data, neural, dev, only):
    report(data, neural, "dev" if dev else "test", only or TABLES)


if __name__ == "__main__":
    main()
