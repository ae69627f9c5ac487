"""The students' lessons: sentences with targets, read by the very code that predicts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from intone.rate import TOPICS
from intone.rate.network import nearest_key, rating_terms, worth_a_guess
from intone.testing import make_sentences
from intone.words.cues import LITERAL, cues_in
from intone.words.in_context import Reading, read
from intone.words.word_table import tokens_of
from intone_lexica import Kind

from .open_sets import Row, as_triple, labelled_rows, open_rows
from .student_words import Words
from .taught import taught_rows

# How often a row is shown in an epoch. People's labels on forum posts and subtitles are noisy.
_SHOWN = {"emobank": 3.0, "alm-tales": 2.2, "goemotions": 0.36, "labelled": 3.0, "xed": 0, "hwu": 0}
_TAUGHT_SHOWN, _CLIPPED_SHOWN = 1.2, 1.8
# Taken from the logit of neutral. Printed prose understates its feeling, and forums overstate it.
_BOLDNESS = {"emobank": 1.2, "clipped": 0.3, "frames": 0.15, "goemotions": -0.85}
# Talk and narration have no topic, whichever the teacher thinks the least unlikely.
_TOPICLESS = ("xed", "books", "alm-tales", "poem", "brighter")
_MIXED = ("frames", "clipped", "emobank")  # some of their sentences have one
PLAIN, NEGATED, REVERSED = range(3)


@dataclass(frozen=True)
class Lesson:
    row: Row
    shown: float  # in an epoch of feeling
    topics: NDArray[np.float64] | None = None
    topic_shown: float = 0.0


@dataclass(frozen=True)
class Encoded:
    """The tokens that count in some sentences, end to end."""

    entries: NDArray[np.intp]  # in `Words`, or -1
    guessed: NDArray[np.float32]  # `rating_terms` of a word without an entry
    stated: NDArray[np.float32]  # and of an idiom
    states: NDArray[np.intp]
    shares: NDArray[np.float32]
    degrees: NDArray[np.float32]
    lengths: NDArray[np.intp]


def _emboldened(row: Row) -> Row:
    if row.polarity is None or row.source not in _BOLDNESS:
        return row
    odds = np.exp([0, -_BOLDNESS[row.source], 0]) * np.array(row.polarity)
    return replace(row, polarity=as_triple(odds / odds.sum()))


def lessons(data: Path, corpora: Path, work: Path) -> Iterator[Lesson]:
    """Everything to learn from, and the dev rows (never shown) to check on."""
    flat = np.full(len(TOPICS), 1 / len(TOPICS))
    for row, topics in taught_rows(data, corpora, work):
        shown = _CLIPPED_SHOWN if row.source == "clipped" else _TAUGHT_SHOWN
        if row.source in _TOPICLESS:
            yield Lesson(_emboldened(row), shown, 0.7 * flat + 0.3 * topics, 0.25)
        else:
            yield Lesson(_emboldened(row), shown, topics, 0.4 if row.source in _MIXED else 0.8)
    for row in map(_emboldened, [*open_rows(data), *labelled_rows()]):
        family = row.source.split()[0]
        if row.split == "test":
            continue
        shown = _SHOWN.get(family, 1.0)
        if row.topic is not None:
            topics = flat if row.topic == len(TOPICS) else np.eye(len(TOPICS))[row.topic]
            lesson = Lesson(row, 0 if family == "sib200" else shown, topics, 3.0)
        else:
            lesson = Lesson(row, shown, flat, 0.1 * (family in _TOPICLESS))
        held_out = row.split == "dev" and family != "dynasent"
        yield replace(lesson, shown=0, topic_shown=0) if held_out else lesson


def readings(code: str, texts: Sequence[str]) -> list[Reading]:
    """In the order of the texts, none of which may be empty."""
    return [read(tokens) for tokens in tokens_of(make_sentences(texts, code))]


def key_counts(read_texts: list[Reading]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for reading in read_texts:
        counts.update(map(reading.tokens.table.keys.__getitem__, reading.tokens.rows.tolist()))
    return counts


def encode(reading: Reading, words: Words, for_topics: bool) -> Encoded:
    """What `Network.pooled`, or else `Network.meaning`, would look up for these sentences."""
    tokens, table = reading.tokens, reading.tokens.table
    values, _, kinds = (column[tokens.rows] for column in table.ratings())
    keys = [nearest_key(words.trie, key) for key in table.keys] if for_topics else table.keys
    entries = np.array([words.entries.get(key, -1) for key in keys])[tokens.rows]
    guessed, stated = np.zeros((2, len(entries), 6), np.float32)
    states = np.full(len(entries), PLAIN)
    if for_topics:
        counts = (entries >= 0) & words.topical[entries] & np.isin(kinds, [Kind.content, Kind.name])
    else:
        listed = (entries >= 0) & (reading.codes & LITERAL > 0)
        rare = ~listed & worth_a_guess(reading.codes, values, cues_in(table.language.cues))
        guessed[rare] = rating_terms(values[rare])
        known = listed & words.felt[entries]
        counts = (known | rare) & ~np.isin(kinds, [Kind.number, Kind.name, Kind.group])
        entries[~known] = -1
        idioms = reading.idioms
        entries[idioms], guessed[idioms], counts[idioms] = -1, 0, True
        stated[idioms] = rating_terms(np.array(reading.idiom_values))
        states[reading.negated], states[reading.reversed] = NEGATED, REVERSED
        counts &= reading.shares > 0
    columns = (entries, guessed, stated, states, reading.shares, reading.degrees)
    lengths = np.add.reduceat(counts.astype(np.intp), tokens.starts)
    return Encoded(*(column[counts] for column in columns), lengths)  # type: ignore[call-arg]
