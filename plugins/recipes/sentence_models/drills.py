"""Made-up lessons in negation, degree, contrast and idioms, which real text shows too unevenly."""

import random
import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from intone.words.cues import cues_in
from intone_lexica import Kind, Lexicon
from intone_plugins.languages import load_language

from ..cases import resembles_a_case
from .clauses import as_sentence, clause_rows
from .lessons import Lesson
from .open_sets import Row, emotion_shares, polarity_of

_FRAMES = tomllib.loads(Path(__file__).with_name("drills.toml").read_text(encoding="utf-8"))
_NAN = float("nan")
# For each kind of frame: the factors on a pleasant and on an unpleasant valence, and its rows.
_EFFECTS = {
    "plain": (0.9, 0.9, 1500),
    "strong": (1.15, 1.15, 600),
    "weak": (0.55, 0.55, 400),
    "utmost": (1.15, 1.15, 300),
    "denied": (-0.8, -0.3, 3200),
    "unreal": (0.05, 0.12, 500),
    "missed": (-0.45, 0.0, 400),
}
_TONES = {"unreal": "harmless", "missed": "grave"}
_GRADED_WORDS, _CONTRASTED_ROWS, _JOINED_ROWS = 500, 1800, 2000
_LIKED_ROWS = 900
_SHOWN = {"drill": 1.0, "clauses": 0.5}


def spelled(pattern: str) -> str:
    """An idiom's pattern as the plainest text that matches it."""
    return " ".join(slot.split("|")[0].rstrip("*") for slot in pattern.split() if slot != "_")


def _row(code: str, text: str, valence: float, turned: bool = False) -> Row:
    negative, neutral, positive = polarity = polarity_of(valence)
    # Which unpleasant emotion a word names is not known here.
    weights = {"sadness": 0.65 * negative, "anger": 0.35 * negative, "neutral": neutral}
    emotion = emotion_shares({**weights, "joy": positive}) if turned or negative < 0.2 else None
    graded, text = (valence, _NAN, _NAN), as_sentence(text)
    return Row(text, code, "drill", "train", graded, graded, polarity, emotion=emotion, urgency=0)


def _framed(code: str, chance: random.Random) -> Iterator[Row]:
    import wordfreq

    frames, lexicon = _FRAMES[code], Lexicon.shipped(code)
    cues = cues_in(load_language(code).cues)

    def rated(words: list[str]) -> list[tuple[str, float]]:
        values, _, kinds, keys = lexicon.rate(words)
        found = zip(words, values[:, 0].tolist(), kinds, keys, strict=True)
        return [
            (w, v) for w, v, kind, key in found if kind == Kind.content and key not in cues.words
        ]

    def filled(kind: str, word: str, among: int | None = None) -> str:
        frame = chance.choice(frames[kind][:among]).replace("@", chance.choice(frames["subjects"]))
        choices = re.compile(r"[\w']+(?:\|[\w']+)+")
        return str(choices.sub(lambda m: chance.choice(m[0].split("|")), frame).format(word))

    frequent = rated([word for word in wordfreq.top_n_list(code, 10_000) if word.isalpha()])
    idioms = [(spelled(pattern), meaning.vad[0]) for pattern, meaning in cues.idioms if meaning.vad]
    pools = [
        [(word, max(value, 0.55)) for word, value in rated(frames["good"].split())],
        [(word, min(value, -0.55)) for word, value in rated(frames["bad"].split())],
        [(word, value) for word, value in frequent if abs(value) > 0.6],
        [(word, 0.0) for word, value in frequent[:4000] if -0.1 < value < 0.15],
        idioms,
    ]
    for kind, (pleasant, unpleasant, count) in _EFFECTS.items():
        for pool in chance.choices(pools, [4, 3, 2, 1.5, 1], k=count):
            word, valence = chance.choice(pool)
            factor = pleasant if valence > 0 else unpleasant
            row = _row(code, filled(kind, word), valence * factor, turned=factor < 0)
            yield replace(row, tone=_TONES.get(kind))
    # The same word in all three degrees, so that nothing else tells them apart.
    for word, valence in chance.choices(pools[0] + pools[1], k=_GRADED_WORDS):
        for kind in ("weak", "plain", "strong"):
            yield _row(code, filled(kind, word, 2), valence * _EFFECTS[kind][0])
    for _ in range(_CONTRASTED_ROWS):
        (first, _), (second, valence) = map(chance.choice, chance.sample(pools[:2], 2))
        said = {kind: chance.choice(words) for kind, words in frames["joiners"].items()}
        conceded, main = (filled("plain", word, 2).strip(" .").lower() for word in (first, second))
        if valence > 0 and chance.random() < 0.3:
            main = filled("liked", chance.choice(frames["likes"].split())).lower()
        frame = chance.choice(["{0}, {but} {1}", "{although} {0}, {1}"])
        yield _row(code, frame.format(conceded, main, **said), 0.8 * valence)
    for word in chance.choices(frames["likes"].split(), k=_LIKED_ROWS):
        yield _row(code, filled("liked", word), 0.55)
        yield _row(code, filled("unliked", word), -0.5, turned=True)
    # Often, as the teacher takes many idioms literally.
    for word, valence in idioms * 3:
        yield _row(code, f"{chance.choice(frames['subjects'])} {word}.", 1.1 * valence)
        yield _row(code, filled("plain", word), 1.1 * valence)
        yield _row(code, word, 1.1 * valence)


def _joined(code: str, real: list[Row], chance: random.Random) -> Iterator[Row]:
    """Two real sentences as one: after "but" the second prevails, and else the bad news does."""
    joiners = _FRAMES[code]["joiners"]
    unwanted = {word for kind in ("but", "although", "if") for word in joiners[kind]}
    short = [
        row
        for row in real
        if row.polarity
        and re.fullmatch(r"[\w']+(?: [\w']+){2,10}\.", row.text)
        and unwanted.isdisjoint(row.text.lower().split())
    ]
    bad, plain, good = (
        [row for row in short if row.polarity and row.polarity[side] > 0.85] for side in range(3)
    )
    grave = [row for row in short if row.tone == "grave"]

    def clause(row: Row) -> str:
        return row.text[0].lower() + row.text[1:-1]

    def like(row: Row, text: str) -> Row:
        return replace(row, text=as_sentence(text), source="drill", rated=(_NAN, _NAN, _NAN))

    for _ in range(_JOINED_ROWS):
        said = {kind: chance.choice(words) for kind, words in joiners.items()}
        glad, sad, fact, news = map(chance.choice, (good, bad, plain, grave))
        conceded, main = (
            (glad, chance.choice([sad, news])) if chance.random() < 0.6 else (sad, glad)
        )
        if chance.random() < 0.75:
            yield like(main, f"{clause(conceded)}, {said['but']} {clause(main)}")
        else:
            yield like(main, f"{said['although']} {clause(conceded)}, {clause(main)}")
        first, second = map(clause, chance.sample([glad, news], 2))
        link = chance.choice([", ", f" {said['and']} ", f", {said['and']} "])
        if chance.random() < 0.6:
            yield like(news, first + link + second)
        if chance.random() < 0.3:
            yield like(fact, f"{said['if']} {clause(chance.choice([glad, sad]))}, {clause(fact)}")


def drills(code: str, real: list[Lesson]) -> Iterator[Lesson]:
    chance = random.Random(0)
    rows = [lesson.row for lesson in real if lesson.shown]
    tactful = clause_rows(code, _FRAMES[code]["joiners"], chance)
    for row in [*_framed(code, chance), *_joined(code, rows, chance), *tactful]:
        if not resembles_a_case(row.text):
            yield Lesson(row, _SHOWN[row.source])
