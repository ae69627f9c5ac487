"""Made-up lessons in idioms, negation and contrast, which real text shows too unevenly.

A model that pools its words needs no grammar in them.
"""

import random
from collections.abc import Iterator

from intone.words.cues import CONCESSION, CONTRAST, MODAL, NEGATOR, cues_in
from intone_lexica import Lexicon, fold
from intone_plugins.languages import load_language

from .open_sets import Row, polarity_of
from .student_rows import Lesson
from .student_words import Words
from .word_features import WordFeatures

_NAN = float("nan")
_EACH_KIND = 1000
_SHOWN, _TOPIC_SHOWN = 0.6, 0.4


def spelled(pattern: str) -> str:
    """An idiom's pattern as the plainest text that matches it."""
    return " ".join(slot.split("|")[0].rstrip("*") for slot in pattern.split() if slot != "_")


def _often(words: list[tuple[str, float]], chance: random.Random) -> tuple[str, float]:
    """Any of the words, and the earlier the likelier."""
    return words[int(len(words) * chance.random() ** 2)]


def drills(code: str, words: Words, real: list[Row]) -> Iterator[Lesson]:
    """Set among the words of real plain sentences, or the model would tell a drill by its look."""
    chance = random.Random(0)
    cues = cues_in(load_language(code).cues)
    negators = [word for word, flags in cues.words.items() if flags & NEGATOR][:8]
    keys = [key for key, entry in words.entries.items() if words.felt[entry]][:12_000]
    keys = [key for key in keys if key.isalpha() and key not in cues.words]
    rated = list(zip(keys, Lexicon.shipped(code).rate(keys).values[:, 0].tolist(), strict=True))
    plain = [key for key, valence in rated[:5000] if -0.1 < valence < 0.25]
    good = [(key, valence) for key, valence in rated if valence > 0.5]
    bad = [(key, valence) for key, valence in rated if valence < -0.5]

    blockers = {word for word, flags in cues.words.items() if flags != MODAL}
    settings = [
        setting
        for row in real
        if row.split == "train" and row.polarity and row.polarity[1] > 0.8 and row.text[-1] == "."
        for setting in [row.text[:-1].split()]
        if 2 < len(setting) < 12
        and all(word.isalpha() and fold(word) not in blockers for word in setting)
    ]

    def lesson(text: str, valence: float, arousal: float = _NAN) -> Lesson:
        setting = chance.choice(settings)
        at = chance.randrange(min(len(setting), 5))
        rated, felt = (valence, _NAN, _NAN), (valence, arousal, _NAN)
        text = " ".join([*setting[:at], text, *setting[at + 1 : at + chance.randrange(1, 7)]]) + "."
        return Lesson(Row(text, code, "drill", "train", rated, felt, polarity_of(valence)), _SHOWN)

    def denied(text: str) -> str:
        return f"{chance.choice(negators)} {text}"

    for pattern, meaning in cues.idioms:
        valence, arousal, _ = meaning.vad or (0, 0, 0)
        yield lesson(spelled(pattern), valence, arousal)
        if valence and chance.random() < 0.3:
            yield lesson(denied(spelled(pattern)), valence * (-0.65 if valence > 0 else -0.35))
    for _ in range(_EACH_KIND * (3 if code == "en" else 1)):
        (praise, high), (blame, low) = _often(good, chance), _often(bad, chance)
        yield lesson(denied(praise), -0.75 * high)
        yield lesson(denied(chance.choice(plain)), -0.03, 0)
        if chance.random() < 0.5:
            yield lesson(denied(blame), -0.4 * low)
        else:
            yield lesson(f"{praise}, {denied(blame)}", 0.9 * high)


def contrast_drills(code: str, real: list[Row]) -> Iterator[Lesson]:
    """Two real sentences of opposite feeling, joined so that the second prevails."""
    chance = random.Random(0)
    cues = cues_in(load_language(code).cues)
    but, although = (
        next(word for word, flags in cues.words.items() if flags & kind)
        for kind in (CONTRAST, CONCESSION)
    )
    short = [
        row
        for row in real
        if row.split == "train"
        and row.text[-1] == "."
        and 2 < len(words := row.text[:-1].split()) < 9
        and all(
            w.isalpha() and not cues.words.get(fold(w), 0) & (CONTRAST | CONCESSION) for w in words
        )
    ]
    sides = [
        [
            row
            for row in short
            if row.polarity and row.polarity[side] > 0.85 and abs(row.felt[0]) > 0.4
        ]
        for side in (0, 2)
    ]
    for _ in range(_EACH_KIND * (2 if code == "en" else 1)):
        conceded, main = (chance.choice(side) for side in chance.sample(sides, 2))
        first, second = (row.text[0].lower() + row.text[1:-1] for row in (conceded, main))
        text = (
            f"{first}, {but} {second}."
            if chance.random() < 0.7
            else f"{although} {first}, {second}."
        )
        valence = 0.8 * main.felt[0]
        graded = (valence, _NAN, _NAN)
        yield Lesson(
            Row(text, code, "drill", "train", graded, graded, polarity_of(valence)), _SHOWN
        )


def topic_drills(code: str, features: WordFeatures) -> Iterator[Lesson]:
    """Single words whose topic is plain to the teacher."""
    for word, shares in zip(features.spellings(code), features.topics[code], strict=False):
        if shares.max() > 0.6:
            yield Lesson(Row(word, code, "drill", "train"), 0, shares, _TOPIC_SHOWN)
