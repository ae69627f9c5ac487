"""The open sentence sets, each brought to the same few kinds of target."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from intone.rate import GENERAL, POLARITIES, TOPICS
from intone.testing import make_sentences
from intone.words.anonymity import anonymous_texts
from intone_lexica import LANGUAGES

Triple = tuple[float, float, float]
# EmoBank's means of several readers hardly leave 2..4 on their scale of 1..5.
EMOBANK_CENTRE = np.array([3.0, 3.0, 3.05])
EMOBANK_SPREAD = np.array([1.2, 1.1, 0.9])

# Where each emotion word lies, after Russell and Mehrabian's circumplex (model-labelled).
EMOTIONS: dict[str, Triple] = {
    "admiration": (0.65, 0.35, 0.2),
    "amusement": (0.55, 0.4, 0.2),
    "anger": (-0.75, 0.7, 0.4),
    "annoyance": (-0.5, 0.35, 0.2),
    "anticipation": (0.15, 0.25, 0.1),
    "approval": (0.25, 0.05, 0.2),
    "caring": (0.35, 0.1, 0.2),
    "confusion": (-0.12, 0.12, -0.3),
    "curiosity": (0.0, 0.12, -0.1),
    "desire": (0.2, 0.25, -0.1),
    "disappointment": (-0.55, -0.05, -0.3),
    "disapproval": (-0.35, 0.15, 0.2),
    "disgust": (-0.7, 0.5, 0.15),
    "embarrassment": (-0.5, 0.25, -0.5),
    "excitement": (0.75, 0.8, 0.3),
    "fear": (-0.7, 0.65, -0.6),
    "gratitude": (0.65, 0.25, 0.1),
    "grief": (-0.85, -0.2, -0.5),
    "joy": (0.8, 0.55, 0.3),
    "love": (0.8, 0.45, 0.2),
    "nervousness": (-0.5, 0.5, -0.5),
    "neutral": (0.0, 0.0, 0.0),
    "optimism": (0.4, 0.2, 0.2),
    "pride": (0.7, 0.45, 0.6),
    "realization": (0.0, 0.1, 0.0),
    "relief": (0.55, 0.0, 0.1),
    "remorse": (-0.45, -0.05, -0.4),
    "sadness": (-0.75, -0.15, -0.45),
    "surprise": (0.0, 0.55, -0.15),
    "surprised+": (0.55, 0.6, 0.0),
    "surprised-": (-0.55, 0.65, -0.3),
    "trust": (0.35, 0.05, 0.2),
}
EMOTIONS |= {
    adjective: EMOTIONS[noun]
    for adjective, noun in [
        ("angry", "anger"),
        ("disgusted", "disgust"),
        ("fearful", "fear"),
        ("happy", "joy"),
        ("sad", "sadness"),
    ]
}
_UNKNOWN = float("nan")
# The outputs of the teacher and of the students, in order, and the factor on the polarity logits.
RATED, FELT, POLARITY = slice(0, 3), slice(3, 6), slice(6, 9)
POLARITY_GAIN = 4


@dataclass(frozen=True)
class Row:
    """A sentence and whatever its set knows of it; NaN and None mark the rest."""

    text: str
    lang: str
    source: str
    split: str
    rated: Triple = (_UNKNOWN,) * 3  # readers' own VAD ratings
    felt: Triple = (_UNKNOWN,) * 3  # the VAD of the emotions that annotators named
    polarity: Triple | None = None  # shares of POLARITIES
    topic: int | None = None  # an index of TOPICS, or one beyond them for none


def read_table(path: Path) -> list[dict[str, str]]:
    """Read one of the data folder's files: UTF-8, tabs, a header and no quoting."""
    header, *lines = path.read_text(encoding="utf-8").rstrip("\n").split("\n")
    return [dict(zip(header.split("\t"), line.split("\t"), strict=False)) for line in lines]


def as_triple(values: np.ndarray) -> Triple:
    return float(values[0]), float(values[1]), float(values[2])


def polarity_of(valence: float) -> Triple:
    """Shares of the three labels that a graded valence stands for."""
    share = float(np.clip((abs(valence) - 0.12) / 0.3, 0, 1))
    return (share, 1 - share, 0.0) if valence < 0 else (0.0, 1 - share, share)


def one_hot(label: str) -> Triple | None:
    """The shares of a plain label; mixed and disputed rows have none."""
    return as_triple(np.eye(3)[POLARITIES.index(label)]) if label in POLARITIES else None


def _felt(source: str, cells: dict[str, str]) -> Triple:
    if source == "alm-tales":
        names = [cells[column] for column in ("emotion_a", "emotion_b", "mood_a", "mood_b")]
        return as_triple(np.average([EMOTIONS[name] for name in names], 0, [3, 3, 1, 1]))
    if source.startswith("brighter"):
        levels = {name: float(cells[name]) for name in cells if name in EMOTIONS}
        if not any(levels.values()):
            return EMOTIONS["neutral"]
        mean = np.average([EMOTIONS[name] for name in levels], 0, list(levels.values()))
        return as_triple(mean * (0.5 + 0.22 * max(levels.values())))
    return as_triple(np.mean([EMOTIONS[name] for name in cells["emotions"].split(",")], 0))


def _row(lang: str, source: str, cells: dict[str, str]) -> Row:
    head = (cells["text"], lang, source, cells["split"])
    if source == "emobank":
        raw = np.array([float(cells[name]) for name in ("valence", "arousal", "dominance")])
        rated = as_triple((raw - EMOBANK_CENTRE) / EMOBANK_SPREAD)
        return Row(*head, rated=rated, polarity=polarity_of(rated[0]))
    if source == "sib200":
        return Row(*head, topic=TOPICS.index(cells["label"]))
    if source == "hwu":
        return Row(*head)
    label = one_hot(cells["label"])
    if source in ("dynasent", "poem"):
        valence = 0.6 * (label[2] - label[0]) if label else _UNKNOWN
        return Row(*head, felt=(valence, _UNKNOWN, _UNKNOWN), polarity=label)
    felt = _felt(source, cells)
    # These sets' own labels count mere approval or anticipation as positive.
    graded = label is not None or source == "alm-tales"
    return Row(*head, felt=felt, polarity=polarity_of(felt[0]) if graded else None)


def open_rows(data: Path) -> Iterator[Row]:
    """Every open sentence that may be trained on, which is all but the split `test`."""
    for path in sorted((data / "open" / "sentences").glob("*.tsv")):
        lang, source = path.stem.split("-", 1)
        for cells in read_table(path):
            if cells["split"] != "test":
                yield _row(lang, source, cells)


def labelled_rows() -> Iterator[Row]:
    """Our model-labelled sentences, all splits. `source` is `labelled` and the row's kind."""
    for lang in LANGUAGES:
        for cells in read_table(Path(__file__).parent.parent / "labelled" / f"{lang}.tsv"):
            felt = (float(cells["valence"]), float(cells["arousal"]), _UNKNOWN)
            topic = {name: at for at, name in enumerate([*TOPICS, GENERAL])}.get(cells["topic"])
            head = (cells["text"], lang, f"labelled {cells['kind']}", cells["split"])
            yield Row(
                *head,
                rated=(*felt[:1], _UNKNOWN, _UNKNOWN),
                felt=felt,
                polarity=one_hot(cells["label"]),
                topic=topic,
            )


def rated_words(data: Path) -> list[Row]:
    """The Glasgow Norms as one-word sentences."""
    return [
        Row(cells["word"], "en", "glasgow", "train", felt=(valence, _UNKNOWN, _UNKNOWN))
        for cells in read_table(data / "open" / "words" / "en-glasgow.tsv")
        if "(" not in cells["word"]
        for valence in [(float(cells["valence"]) - 5.2) / 4.5]
    ]


def anonymous(rows: list[Row]) -> list[str]:
    """The rows' texts as the neural classifier shows them to its encoder."""
    texts = [""] * len(rows)
    for lang in LANGUAGES:
        places = [at for at, row in enumerate(rows) if row.lang == lang]
        sentences = make_sentences([rows[at].text for at in places], lang)
        for at, text in zip(places, anonymous_texts(sentences), strict=True):
            texts[at] = text
    return texts


def draw(rows: list[Row], count: int, chance: random.Random) -> list[Row]:
    """`count` rows, none repeated before all have been used."""
    whole, rest = divmod(count, len(rows))
    return rows * whole + chance.sample(rows, rest)
