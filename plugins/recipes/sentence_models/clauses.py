"""Lessons in tact, made by joining our model-labelled clauses.

The same pleasant words come before good news and before bad, so only the news tells them apart.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from intone_lexica.files.tables import read_tsv

from .open_sets import Row, emotion_shares, polarity_of

_CLAUSES = Path(__file__).parent.parent / "labelled" / "clauses"
_NAN = float("nan")


class Label(NamedTuple):
    tone: str
    emotions: dict[str, float]
    valence: float
    arousal: float
    intensity: float


_PLAIN = Label("harmless", {"neutral": 1}, 0, 0, _NAN)
_GLAD = Label("glad", {"joy": 1}, 0.7, 0.45, 0.6)
_RELIEVED = Label("glad", {"joy": 0.8, "neutral": 0.2}, 0.42, 0.1, 0.4)
_SOBER = Label("grave", {"neutral": 0.85, "fear": 0.15}, -0.18, 0.05, 0.3)
_BAD = Label("grave", {"neutral": 0.35, "sadness": 0.65}, -0.4, -0.05, 0.35)
_MOURNING = Label("grave", {"sadness": 1}, -0.55, -0.25, 0.5)
_FOND = Label("grave", {"neutral": 0.6, "sadness": 0.4}, -0.05, -0.1, 0.35)
_SOUR = Label("grave", {"anger": 0.85, "sadness": 0.15}, -0.5, 0.35, 0.5)
_CRUEL = Label("grave", {"fear": 0.45, "disgust": 0.3, "sadness": 0.25}, -0.7, 0.4, 0.4)
_ALARM = Label("alarm", {"fear": 1}, -0.55, 0.85, 0.85)
_FEELINGS = {
    "joy": ("glad", 0.8, 0.65),
    "sadness": ("felt", -0.75, -0.1),
    "anger": ("felt", -0.75, 0.75),
    "fear": ("felt", -0.7, 0.65),
    "surprise": ("felt", 0.0, 0.6),
    "disgust": ("felt", -0.7, 0.5),
}
# A pattern of kinds of clause and of joining words, its label, and how often each clause of its
# most numerous kind is used.
_PATTERNS: list[tuple[str, Label, int]] = [
    ("{bad_news}", _BAD, 2),
    ("{pleasantry}, {but} {bad_news}", _BAD, 4),
    ("{pleasantry}{link}{bad_news}", _BAD, 3),
    ("{bad_news}{link}{pleasantry}", _BAD, 1),
    ("{pleasantry}{link}{good_news}", _GLAD, 3),
    ("{good_news}", _GLAD, 3),
    ("{good_news}!", _GLAD, 2),
    ("{cheer}, {good_news}", _GLAD, 3),
    ("{good_news}, {cheer}!", _GLAD, 2),
    ("{good_news}, {without} {trouble}", _GLAD, 2),
    ("{good_news}, {without} {trouble} {nor} {trouble}", _GLAD, 2),
    ("{although} {mishap}, {good_news}", _GLAD, 2),
    ("{mishap}, {but} {good_news}", _GLAD, 1),
    ("{cheer}!", _GLAD, 2),
    ("{relief}", _RELIEVED, 8),
    ("{best}", _GLAD, 10),
    ("{worst}", _SOUR, 10),
    ("{death}", _MOURNING, 3),
    ("{condolence}", _MOURNING, 6),
    ("{tribute}", _FOND, 6),
    ("{tribute}{link}{death}", _MOURNING, 6),
    ("{death}{link}{tribute}", _MOURNING, 4),
    ("{condolence}{link}{tribute}", _MOURNING, 5),
    ("{pleasantry}{link}{condolence}", _MOURNING, 2),
    ("{pleasantry}{link}{death}", _MOURNING, 2),
    ("{wish}", _MOURNING, 8),
    ("{cheer}, {mishap}", _SOUR, 8),
    ("{mishap}, {cheer}", _SOUR, 4),
    ("{cheer}, {mishap}!", _SOUR, 2),
    ("{cheer}, {mishap}, {cheer}", _SOUR, 7),
    ("{cheer}, {bad_news}", _SOUR, 1),
    ("{irony}", _SOUR, 6),
    ("{cheer}, {irony}", _SOUR, 2),
    ("{mishap}, {irony}", _SOUR, 2),
    ("{gloat} {and} {cruelty}", _CRUEL, 10),
    ("{cruelty}{link}{gloat}", _CRUEL, 4),
    ("{gloat} {and} {joy_told}", _RELIEVED, 6),
    ("{gloat} {and} {good_news}", _GLAD, 1),
    ("{scene}", _CRUEL, 6),
    ("{warning}", _SOBER, 8),
    ("{harmless}", _PLAIN, 6),
    ("{harmless}{link}{instruction}", _PLAIN, 2),
    ("{instruction}", _PLAIN, 5),
    ("{instruction}!", _PLAIN, 1),
    ("{question}", _PLAIN, 6),
    ("{if} {feared}, {instruction}", _PLAIN, 10),
    ("{instruction} {if} {feared}", _PLAIN, 5),
    ("{if} {hoped}, {instruction}", _PLAIN, 4),
    ("{if} {good_news}, {instruction}", _PLAIN, 2),
    ("{if} {good_news}, {warning}", _SOBER, 1),
    ("{instruction} {if} {hoped}", _PLAIN, 2),
    ("{alarm}", _ALARM, 5),
    ("{alarm}!", _ALARM, 3),
    ("{hazard}!", _ALARM, 4),
    ("{command}!", _ALARM, 4),
    ("{hazard}, {command}!", _ALARM, 4),
    ("{command}, {hazard}!", _ALARM, 4),
    ("{hazard}{link}{command}", _ALARM, 3),
    ("{command}{link}{hazard}", _ALARM, 2),
    ("{instruction}, {command}!", _ALARM, 1),
]
for _name, (_tone, _valence, _arousal) in _FEELINGS.items():
    _said = Label(_tone, {_name: 1}, _valence, _arousal, 0.8)
    _told = Label(_tone, {_name: 1}, 0.75 * _valence, 0.4 * _arousal, 0.24)
    _PATTERNS += [(f"{{{_name}_said}}", _said, 8), (f"{{{_name}_told}}", _told, 8)]


def as_sentence(text: str) -> str:
    """With a capital, single spaces and a stop."""
    text = " ".join(text.split())
    first = next(at for at, each in enumerate(text) if each.isalnum())
    stop = "" if text.endswith((".", "!", "?", ";")) else "."
    return text[:first] + text[first].upper() + text[first + 1 :] + stop


def clause_rows(
    code: str, joiners: Mapping[str, Sequence[str]], chance: random.Random
) -> Iterator[Row]:
    """`joiners` has the language's words for `but`, `although`, `and`, `if`, `without`, `nor`."""
    kinds = defaultdict(list)
    for cells in read_tsv(_CLAUSES / f"{code}.tsv"):
        kinds[cells["kind"]].append(cells["text"])
    words = {**joiners, "link": [", ", ", ", ": ", f", {joiners['and'][0]} "]}
    for pattern, label, times in _PATTERNS:
        pieces = [piece.partition("}") for piece in pattern.split("{")[1:]]
        most = max((name for name, _, _ in pieces), key=lambda name: len(kinds[name]))
        for clause in kinds[most] * times:
            text = "".join(
                (clause if name == most else chance.choice(words.get(name) or kinds[name])) + after
                for name, _, after in pieces
            )
            if text.endswith("!") and "opening" in joiners and joiners["opening"][0] not in text:
                text = chance.choice(joiners["opening"]) + text
            yield Row(
                as_sentence(text),
                code,
                "clauses",
                "train",
                felt=(label.valence, label.arousal, _NAN),
                polarity=polarity_of(label.valence),
                emotion=emotion_shares(label.emotions),
                intensity=label.intensity,
                urgency=float(label.tone == "alarm"),
                tone=label.tone,
            )
