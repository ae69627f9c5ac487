"""Shares a classifier's verdict out among a sentence's words, as Shapley values.

The classifier is shown the sentence with words left out. A word's contribution is what it adds
when it is put back, on average over orders of putting them back. So two words that each suffice
for a verdict get half of it each, where leaving out one word at a time would credit neither.
"""

import math
import random
from collections.abc import Callable, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple

import numpy as np

from intone.classify.classifying import DEFAULT, Classifying
from intone.classify.prediction_check import verdicts_of
from intone.data import Sentence, Word
from intone.rate import rate_sentences
from intone.settings import Settings
from intone.words.cues import NEGATOR, cues_in
from intone.words.word_table import table_of
from intone_lexica import fold

Tokenize = Callable[[Sequence[Sentence]], object]

# About as many words are read for one sentence. A long one gets fewer orders, and beyond
# `_MOST_PLAYERS` words, neighbours are put back together and share their credit.
_WORDS_READ = 3000
_MOST_PLAYERS = 48
_MOST_ORDERS = 120
_SIGNS = {"negative": -1, "neutral": 0, "positive": 1}


class Explanation(NamedTuple):
    """`contributions` has a number for each of `sentence.words`. `measure` says what they move.

    It is `valence` for the default classifier and for one that gives its own. For another, it is
    `polarity`, the confidence with the sign of a sentiment label, or else the label's `confidence`.
    """

    measure: str
    contributions: list[float]


def explain(
    sentence: Sentence, classifying: Classifying, settings: Settings, tokenize: Tokenize
) -> Explanation:
    """Of a sentence with quoted speech, the speech is explained, as its feeling is the speech's."""
    spans = _judged_spans(sentence) if settings.task == "sentiment" else []
    spans = spans or [(0, len(sentence.text))]
    words = [w for w in sentence.words if any(start <= w.offset < end for start, end in spans)]
    if not words:
        return Explanation("valence", [0.0] * len(sentence.words))
    size = math.ceil(len(words) / _MOST_PLAYERS)
    players = [words[at : at + size] for at in range(0, len(words), size)]
    orders = _orders(_negating(sentence, players), len(words))
    # A set of players is a number with a bit for each. The whole sentence comes first.
    steps = [np.cumsum([0, *(1 << player for player in order)]).tolist() for order in orders]
    sets = list(dict.fromkeys([steps[0][-1], *(each for step in steps for each in step)]))
    shortened = [
        _without(sentence, spans, [w for at, p in enumerate(players) if ~bits >> at & 1 for w in p])
        for bits in sets
    ]
    tokenize(shortened)
    measure, scores = _scores(shortened, classifying, settings)
    score_of = dict(zip(sets, scores, strict=True))
    gains = np.zeros(len(players))
    for order, step in zip(orders, steps, strict=True):
        gains[order] += [score_of[after] - score_of[before] for before, after in pairwise(step)]
    found = {
        word.offset: round(gain / len(orders) / len(player), 3) + 0.0
        for player, gain in zip(players, gains.tolist(), strict=True)
        for word in player
    }
    return Explanation(measure, [found.get(word.offset, 0.0) for word in sentence.words])


def _judged_spans(sentence: Sentence) -> list[tuple[int, int]]:
    return [(p.start, p.end) for p in sentence.parts if p.role == "speech" and p.alone is None]


def _negating(sentence: Sentence, players: list[list[Word]]) -> list[bool]:
    table = table_of(sentence)
    cues = cues_in(table.language.cues).words if table else {}
    return [any(cues.get(fold(word.text), 0) & NEGATOR for word in each) for each in players]


def _orders(negating: list[bool], words: int) -> list[list[int]]:
    """All orders of the players, or a fixed sample with the reverse of each.

    Negators go first: "good" never stood there without its "not", so it counts against.
    """
    players = range(len(negating))
    wanted = min(_MOST_ORDERS, 2 * _WORDS_READ // (words * len(players)))
    orders: list[Sequence[int]]
    if math.factorial(len(players)) <= wanted:
        orders = list(permutations(players))
    else:
        chance = random.Random(0)
        orders = [chance.sample(players, len(players)) for _ in range(max(1, wanted // 2))]
        orders += [order[::-1] for order in orders]
    return [sorted(order, key=lambda player: not negating[player]) for order in orders]


def _without(sentence: Sentence, spans: list[tuple[int, int]], absent: list[Word]) -> Sentence:
    characters = list(sentence.text)
    for word in absent:
        # The space before it goes too, unless a word such as "n't" is left to need it.
        end = word.offset + len(word.text)
        start = word.offset
        if sentence.text[start - 1 : start] == " " and not sentence.text[end : end + 1].isalnum():
            start -= 1
        characters[start:end] = [""] * (end - start)
    text = " ".join(" ".join("".join(characters[start:end]) for start, end in spans).split())
    return Sentence(
        text.lstrip(",;: ") or ".",
        sentence.start,
        sentence.end,
        sentence.lang,
        sentence.follows,
        unspoken=sentence.unspoken,
    )


def _scores(
    sentences: list[Sentence], classifying: Classifying, settings: Settings
) -> tuple[str, list[float]]:
    rated = rate_sentences(sentences)
    given = verdicts_of(classifying.classifier, classifying.name, rated)
    estimated = rated.rating.vad[:, 0].tolist()
    valences = [
        estimate if own is None else own
        for own, estimate in zip(given.valence or estimated, estimated, strict=True)
    ]
    verdicts = list(zip(given.label, given.confidence, strict=True))
    # A valence that is only the chain's estimate says nothing of another classifier.
    is_default = classifying.name == DEFAULT and settings.model is None
    if settings.task == "sentiment" and (is_default or valences != estimated):
        return "valence", valences
    if _SIGNS.keys() >= set(given.label):
        return "polarity", [_SIGNS[label] * confidence for label, confidence in verdicts]
    return "confidence", [confidence * (label == given.label[0]) for label, confidence in verdicts]
