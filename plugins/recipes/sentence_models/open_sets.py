"""The open sentence sets, each brought to the same few kinds of target."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from intone.data import EMOTIONS as CATEGORIES
from intone.rate import GENERAL, POLARITIES, TOPICS
from intone.testing import make_sentences
from intone.words.anonymity import anonymous_texts
from intone_lexica import LANGUAGES
from intone_lexica.files.tables import read_tsv

from ..cases import is_case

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
# Which of the chain's emotions each name means, and how surely. The rest of it is neutral.
_MEANINGS: dict[str, tuple[str, float]] = {
    name: (category, share)
    for category, share, names in [
        ("neutral", 1.0, "neutral anticipation confusion curiosity realization"),
        ("joy", 1.0, "joy happy admiration amusement excitement gratitude love pride relief"),
        ("joy", 0.3, "approval caring desire optimism trust"),
        ("sadness", 1.0, "sadness sad grief disappointment"),
        ("sadness", 0.6, "remorse embarrassment"),
        ("anger", 1.0, "anger angry"),
        ("anger", 0.8, "annoyance"),
        ("anger", 0.3, "disapproval"),
        ("fear", 1.0, "fear fearful nervousness"),
        ("surprise", 1.0, "surprise surprised+ surprised-"),
        ("disgust", 1.0, "disgust disgusted"),
    ]
    for name in names.split()
}
# No set rates intensity as we mean it, so it follows from who speaks: a narrator reports a
# feeling, and the writer of a comment or a figure in a film expresses one.
_REPORTED, _EXPRESSED, _EXCLAIMED = 0.25, 0.6, 0.85
_MASKED_FEELING = re.compile(r"^I (?:felt|feel) \.\.\. (?:when|because|that) ")
_LABELLED = Path(__file__).parent.parent / "labelled"
_HELD_OUT = Path(__file__).parents[3] / "tests" / "models"
_RUN, _RUNS_TO_A_DEV_RUN = 30, 20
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
    emotion: tuple[float, ...] | None = None  # shares of intone.data.EMOTIONS
    intensity: float = _UNKNOWN  # of its emotion; unknown if it has none
    urgency: float = _UNKNOWN  # 1 for an alarm
    tone: str | None = None  # of a tact row, such as grave or harmless


def as_triple(values: np.ndarray) -> Triple:
    return float(values[0]), float(values[1]), float(values[2])


def polarity_of(valence: float) -> Triple:
    """Shares of the three labels that a graded valence stands for."""
    share = float(np.clip((abs(valence) - 0.12) / 0.3, 0, 1))
    return (share, 1 - share, 0.0) if valence < 0 else (0.0, 1 - share, share)


def one_hot(label: str) -> Triple | None:
    """The shares of a plain label; mixed and disputed rows have none."""
    return as_triple(np.eye(3)[POLARITIES.index(label)]) if label in POLARITIES else None


def emotion_shares(weights: dict[str, float]) -> tuple[float, ...]:
    """The shares of the chain's emotions that a set's own names, weighted, stand for."""
    shares = dict.fromkeys(map(str, CATEGORIES), 0.0)
    for name, weight in weights.items():
        category, share = _MEANINGS[name]
        shares[category] += weight * share
        shares["neutral"] += weight * (1 - share)
    return tuple(share / sum(weights.values()) for share in shares.values())


def brighter_levels(cells: dict[str, str]) -> dict[str, float]:
    """The emotions that a BRIGHTER row has, with their strength from 1 to 3; else `neutral`."""
    levels = {name: float(cells[name]) for name in cells if name in EMOTIONS}
    return {name: level for name, level in levels.items() if level} or {"neutral": 1.0}


def _named(source: str, cells: dict[str, str]) -> tuple[Triple, tuple[float, ...], float]:
    """The VAD, the shares and the intensity of the emotions that annotators named."""
    exclaims = "!" in cells["text"]
    intensity = _EXCLAIMED if exclaims else _EXPRESSED
    if source.startswith("brighter"):
        levels = brighter_levels(cells)
        strongest = max(levels.values())
        mean = np.average([EMOTIONS[name] for name in levels], 0, list(levels.values()))
        shares = emotion_shares({name: level**3 for name, level in levels.items()})
        return as_triple(mean * (0.5 + 0.22 * strongest)), shares, intensity + (strongest - 2) / 8
    if source == "alm-tales":
        names = [cells["emotion_a"], cells["emotion_b"]]
        felt = np.mean([EMOTIONS[n] for n in [*names * 3, cells["mood_a"], cells["mood_b"]]], 0)
        if not exclaims:
            intensity = _UNKNOWN if re.search(r"\"|\B'|\bI\b", cells["text"]) else _REPORTED
    else:
        names = cells["emotions"].split(",")
        felt = np.mean([EMOTIONS[name] for name in names], 0)
    return as_triple(felt), emotion_shares(dict.fromkeys(names, 1.0)), intensity


def _row(lang: str, source: str, cells: dict[str, str]) -> Row:
    row = Row(cells["text"], lang, source, cells.get("split", "train"))
    # Only films and tales have alarms often enough to matter.
    row = row if source in ("xed", "alm-tales") else replace(row, urgency=0.0)
    plain = emotion_shares({"neutral": 1.0})
    if source == "emobank":
        raw = np.array([float(cells[name]) for name in ("valence", "arousal", "dominance")])
        rated = as_triple((raw - EMOBANK_CENTRE) / EMOBANK_SPREAD)
        emotion = plain if abs(rated[0]) < 0.1 else None
        return replace(row, rated=rated, polarity=polarity_of(rated[0]), emotion=emotion)
    if source == "sib200":
        return replace(row, topic=TOPICS.index(cells["label"]))
    if source == "enisear" and cells["emotion"] in EMOTIONS and _MASKED_FEELING.match(row.text):
        event, name = _MASKED_FEELING.sub("", row.text), cells["emotion"]
        emotion = emotion_shares({name: 1.0})
        return replace(row, text=event[0].upper() + event[1:], emotion=emotion)
    if source in ("hwu", "enisear"):
        return row
    label = one_hot(cells["label"])
    if source in ("dynasent", "poem"):
        valence = 0.6 * (label[2] - label[0]) if label else _UNKNOWN
        return replace(row, felt=(valence, _UNKNOWN, _UNKNOWN), polarity=label)
    felt, emotion, intensity = _named(source, cells)
    # These sets' own labels count mere approval or anticipation as positive.
    graded = label is not None or source == "alm-tales"
    return replace(
        row,
        felt=felt,
        polarity=polarity_of(felt[0]) if graded else None,
        emotion=emotion,
        intensity=intensity if emotion[0] <= 0.5 else _UNKNOWN,
    )


def open_rows(data: Path) -> Iterator[Row]:
    """Every open sentence that may be trained on: all but the split `test` and our cases."""
    for path in sorted((data / "open" / "sentences").glob("*.tsv")):
        lang, source = path.stem.split("-", 1)
        for cells in read_tsv(path):
            if cells.get("split") != "test" and not is_case(cells["text"]):
                yield _row(lang, source, cells)


def _toned_rows(paths: Iterable[Path], family: str, split: str) -> Iterator[Row]:
    for path in sorted(paths):
        for cells in read_tsv(path):
            valence, arousal = float(cells["valence"]), float(cells["arousal"])
            intensity = 0.1 + 0.2 * abs(valence) + 0.7 * abs(arousal)
            yield Row(
                cells["text"],
                cells.get("lang", path.stem[:2]),
                f"{family} {cells['kind']}",
                split,
                felt=(valence, arousal, _UNKNOWN),
                polarity=polarity_of(valence),
                emotion=emotion_shares({cells["emotion"]: 1.0}),
                intensity=_UNKNOWN if cells["emotion"] == "neutral" else intensity,
                urgency=float(cells["tone"] == "alarm"),
                tone=cells["tone"],
            )


def tact_rows(split: str = "train") -> Iterator[Row]:
    """Our model-labelled tact sentences. `source` is `tact` and the row's kind."""
    held_out = [_HELD_OUT / f"tact-{split}.tsv"]
    paths = (_LABELLED / "tact").glob("*.tsv") if split == "train" else held_out
    return _toned_rows(paths, "tact", split)


def everyday_rows() -> Iterator[Row]:
    """Our model-labelled everyday sentences. `source` is `everyday` and the row's kind.

    Runs of rows are the dev split, and not single ones, as minimal pairs stand together.
    """
    rows = _toned_rows((_LABELLED / "everyday").glob("*.tsv"), "everyday", "train")
    for at, row in enumerate(rows):
        yield replace(row, split="dev") if at // _RUN % _RUNS_TO_A_DEV_RUN == 0 else row


def labelled_rows() -> Iterator[Row]:
    """Our model-labelled sentences, all splits. `source` is `labelled` and the row's kind."""
    for lang in LANGUAGES:
        for cells in read_tsv(_LABELLED / f"{lang}.tsv"):
            felt = (float(cells["valence"]), float(cells["arousal"]), _UNKNOWN)
            topic = {name: at for at, name in enumerate([*TOPICS, GENERAL])}.get(cells["topic"])
            head = (cells["text"], lang, f"labelled {cells['kind']}", cells["split"])
            name = {"neutral": "neutral", "positive": "joy"}.get(cells["label"], cells["kind"])
            yield Row(
                *head,
                rated=(*felt[:1], _UNKNOWN, _UNKNOWN),
                felt=felt,
                polarity=one_hot(cells["label"]),
                topic=topic,
                emotion=emotion_shares({name: 1.0}) if name in _MEANINGS else None,
            )


def rated_words(data: Path) -> list[Row]:
    """The Glasgow Norms as one-word sentences."""
    return [
        Row(cells["word"], "en", "glasgow", "train", felt=(valence, _UNKNOWN, _UNKNOWN))
        for cells in read_tsv(data / "open" / "words" / "en-glasgow.tsv")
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
