"""From text to plan: how sentences of each true emotion are spoken, and what context adds.

python -m tests.benchmarks.prosody $DATA [--dev]
"""

from bisect import bisect
from collections import defaultdict
from itertools import accumulate, groupby
from pathlib import Path

import click
from sklearn.metrics import accuracy_score, f1_score

from intone import Frontend
from intone.data import EMOTIONS
from intone_lexica.files.tables import read_tsv

_IN_TALES = {
    "angry": "anger",
    "disgusted": "disgust",
    "fearful": "fear",
    "happy": "joy",
    "sad": "sadness",
    "surprised+": "surprise",
    "surprised-": "surprise",
    "neutral": "neutral",
}
_GRAVE = ("sadness", "anger", "fear", "disgust")


def rises(plan):
    return plan.pitch_st >= 1


def falls_or_slows(plan):
    return plan.pitch_st <= -1 or plan.rate <= 0.95


def stays_plain(plan):
    return abs(plan.pitch_st) < 1 and 0.95 < plan.rate < 1.05 and abs(plan.volume_db) < 1


WANTED = {
    **dict.fromkeys(("anger", "fear", "surprise", "joy"), rises),
    "sadness": falls_or_slows,
    "neutral": stays_plain,
}


def _rows(data, name, split):
    (path,) = Path(data).glob(f"*/sentences/{name}.tsv")
    return [row for row in read_tsv(path) if row["split"] == split]


def _agreed(row):
    one, other = _IN_TALES[row["emotion_a"]], _IN_TALES[row["emotion_b"]]
    return one if one == other else None


def labelled_sets(data, split):
    """Each set's texts with their true emotion. Ekman's groups count curiosity as surprise."""
    comments = _rows(data, "en-goemotions", split)
    return {
        "Comments (GoEmotions)": [(row["text"], row["emotions"]) for row in comments],
        "Tweets (EmoEvent)": [
            (row["text"], row["emotion"].replace("others", "neutral"))
            for row in _rows(data, "en-emoevent", split)
        ],
        "Comments, by Ekman's groups": [(row["text"], row["ekman"]) for row in comments],
        "Tales": [(row["text"], _agreed(row)) for row in _rows(data, "en-alm-tales", split)],
    }


def _longest(sentences):
    return max(sentences, key=lambda sentence: len(sentence.text))


def outcomes(frontend, rows):
    """By emotion, whether each text is planned as wanted. Its longest sentence stands for it."""
    rows = [(text, emotion) for text, emotion in rows if emotion in WANTED]
    found = defaultdict(list)
    analysed = frontend.analyze_many(text for text, _ in rows)
    for (_, emotion), sentences in zip(rows, analysed, strict=True):
        if sentences:
            found[emotion].append(WANTED[emotion](_longest(sentences).prosody))
    return found


def plan_shares(data, split):
    frontend = Frontend(lang="en")
    found = {name: outcomes(frontend, rows) for name, rows in labelled_sets(data, split).items()}
    comments, tweets, *_ = found.values()
    found = {"Comments and tweets": {e: comments[e] + tweets[e] for e in WANTED}, **found}
    return {name: {e: sum(own[e]) / len(own[e]) for e in WANTED} for name, own in found.items()}


def read_in_order(frontend, texts):
    """The emotion of each text, when they are the paragraphs of one input."""
    ends = list(accumulate(len(text) + 2 for text in texts))
    by_text = defaultdict(list)
    for sentence in frontend.analyze("\n\n".join(texts)).sentences:
        by_text[bisect(ends, sentence.start)].append(sentence)
    return [_longest(by_text[at]).emotion if by_text[at] else "neutral" for at in range(len(texts))]


def read_alone(frontend, texts):
    return [_longest(each).emotion if each else "neutral" for each in frontend.analyze_many(texts)]


def context_figures(data, split):
    """On the tales' sentences whose two annotators agree, all being read."""
    frontend = Frontend(lang="en")
    rows = _rows(data, "en-alm-tales", split)
    tales = [[row["text"] for row in own] for _, own in groupby(rows, lambda row: row["story"])]
    figures = {}
    for name, read in {"Each sentence alone": read_alone, "In order": read_in_order}.items():
        emotions = [emotion for tale in tales for emotion in read(frontend, tale)]
        pairs = [pair for pair in zip(map(_agreed, rows), emotions, strict=True) if pair[0]]
        true, found = zip(*pairs, strict=True)
        grave = [pair for pair in pairs if pair[0] in _GRAVE]
        figures[name] = {
            "Macro F1": f1_score(true, found, labels=EMOTIONS, average="macro"),
            "Accuracy": accuracy_score(true, found),
            "Negative emotions found": sum(one == other for one, other in grave) / len(grave),
            "Negative read as joy": sum(other == "joy" for _, other in grave) / len(grave),
        }
    return figures


def _print_table(rows, form):
    columns = list(next(iter(rows.values())))
    print("| |", " | ".join(columns), "|\n" + "|---" * (len(columns) + 1) + "|")
    for name, row in rows.items():
        print(f"| {name} |", " | ".join(format(value, form) for value in row.values()), "|")


def report(data, split="test"):
    _print_table(plan_shares(data, split), ".0%")
    print()
    _print_table(context_figures(data, split), ".3f")


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--dev", is_flag=True, help="Measure the development splits.")
def main(data, dev):
    report(data, "dev" if dev else "test")


if __name__ == "__main__":
    main()
