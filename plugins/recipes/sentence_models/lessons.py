"""What the students learn from: the teacher's labels, the open sets' own, and our rows."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from intone.rate import TOPICS

from .open_sets import Row, as_triple, everyday_rows, labelled_rows, open_rows, tact_rows
from .taught import taught_rows

# The students' outputs, in order.
RATED, FELT, POLARITY, EMOTION = slice(0, 3), slice(3, 6), slice(6, 9), slice(9, 16)
INTENSITY, URGENCY, GRAVITY, OUTPUTS = range(16, 20)

# How often a row is shown in an epoch. People's labels on forum posts and subtitles are noisy.
_SHOWN = {
    "emobank": 2.0,
    "alm-tales": 1.2,
    "brighter": 6.0,
    "goemotions": 0.25,
    "labelled": 4.0,
    "dynasent": 0.6,
    "tact": 3.0,
    "everyday": 3.5,
    "xed": 0.0,
    "hwu": 0.0,
    "sib200": 0.0,
}
_TAUGHT_SHOWN = {"clipped": 1.5, "words": 0.8, "brighter": 1.5}
_REVISED = {"harmless": 3.0, "grave": 1.5, "clauses": 3.0, "everyday construction": 3.0}
# Taken from the logit of neutral. Printed prose understates its feeling, and forums overstate it.
_BOLDNESS = {"emobank": 1.2, "clipped": 0.9, "goemotions": -0.85}
# Talk and narration have no topic, whichever the teacher thinks the least unlikely.
TOPICLESS = ("xed", "books", "novels", "novel parts", "alm-tales", "poem", "brighter", "goemotions")
_OUR_TOPICLESS = ("everyday dialogue", "everyday story")
# Some of their sentences have one.
_MIXED = ("frames", "frame parts", "prose parts", "clipped", "emobank")
_NO_TOPIC = np.full(len(TOPICS), 1 / len(TOPICS))
# No set rates intensity as we mean it. In these a feeling is only reported, unless someone speaks.
_NARRATED = (
    *("novels", "books", "alm-tales", "frames", "clipped", "examples", "definitions", "sib200"),
    *("emobank", "tact emotion", "tact cruel-scene", "labelled story", "everyday story"),
    *("frame parts", "novel parts", "prose parts", "everyday headline", "everyday prose"),
)
_SOMEONE_SPEAKS = re.compile(
    r"""[?"“”„«»—]|^['‘-]|\b(?:i|my|me|we|our|you|your|ich|mi(?:r|ch)|mein\w*|wir|du|di(?:r|ch)
    |yo|mis?|te|tú|estoy|soy|tengo|eu|meu|minha|você|estou|sou|tenho|μου|σου|μας|είμαι|νιώθω)\b""",
    re.IGNORECASE | re.VERBOSE,
)
# Our other rows are written to mislead. They teach the label, but would skew the plain valence.
_OUR_TYPICAL = (
    *("labelled", "everyday post", "everyday anecdote", "everyday story", "everyday headline"),
    *("everyday prose", "everyday dialogue", "everyday assistant", "everyday medical"),
    *("everyday construction", "everyday grammar"),
)
_OUR_VALENCE = 0.75  # our rows use more of the scale than the means of readers do
_REPORTED, _EXPRESSED, _EXCLAIMED = 0.24, 0.58, 0.82


def _intensity(row: Row) -> float:
    if row.source == "words":
        return math.nan
    if row.source == "clauses" or math.isnan(row.intensity):
        return row.intensity
    if "!" in row.text:
        return max(row.intensity, _EXCLAIMED)
    if row.source in _NARRATED and not _SOMEONE_SPEAKS.search(row.text):
        return _REPORTED
    return row.intensity if row.tone else max(row.intensity, _EXPRESSED)


@dataclass(frozen=True, slots=True)
class Lesson:
    row: Row
    shown: float  # in an epoch of feeling
    topics: NDArray[np.float64] | None = None
    topic_shown: float = 0.0

    def revised(self) -> float:
        """How often it is shown in the short last epoch, which dwells on tact."""
        tone, source = self.row.tone or "", self.row.source
        return 0.25 * self.shown * _REVISED.get(tone, 1) * _REVISED.get(source, 1)

    def targets(self) -> tuple[float, ...]:
        """A value for each of the students' outputs, or NaN."""
        row, unknown = self.row, float("nan")
        polarity = row.polarity or (unknown,) * 3
        gravity = 1.0 if row.tone in ("grave", "alarm") else polarity[0]
        emotion = row.emotion or (unknown,) * 7
        is_typical = row.source.startswith(_OUR_TYPICAL)
        rated = (_OUR_VALENCE * row.felt[0], unknown, unknown) if is_typical else row.rated
        return (*rated, *row.felt, *polarity, *emotion, _intensity(row), row.urgency, gravity)


def emboldened(row: Row) -> Row:
    if row.polarity is None or row.source not in _BOLDNESS:
        return row
    odds = np.exp([0, -_BOLDNESS[row.source], 0]) * np.array(row.polarity)
    return replace(row, polarity=as_triple(odds / odds.sum()))


def lessons(data: Path, work: Path) -> Iterator[Lesson]:
    """Everything to learn from. DynaSent has no training split here, so its dev split serves."""
    for row, topics in taught_rows(work):
        lesson = Lesson(emboldened(row), _TAUGHT_SHOWN.get(row.source, 1.0), topics)
        if row.source in TOPICLESS:
            yield replace(lesson, topics=0.7 * _NO_TOPIC + 0.3 * topics, topic_shown=0.05)
        elif row.source == "words":
            yield replace(lesson, topic_shown=0.3 * (topics.max() > 0.6))
        else:
            yield replace(lesson, topic_shown=0.15 if row.source in _MIXED else 0.4)
    for row in map(
        emboldened, [*open_rows(data), *labelled_rows(), *tact_rows(), *everyday_rows()]
    ):
        family = row.source.split()[0]
        if row.split == "train" or family == "dynasent":
            shown = _SHOWN.get(family, 1.0)
            if row.topic is None:
                topicless = 0.05 * (family in TOPICLESS) + 0.5 * (row.source in _OUR_TOPICLESS)
                yield Lesson(row, shown, _NO_TOPIC, topicless)
            else:
                yield Lesson(row, shown, np.vstack([np.eye(len(TOPICS)), _NO_TOPIC])[row.topic], 8)
