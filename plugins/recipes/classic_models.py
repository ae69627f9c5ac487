"""Train the shipped ARN-R and NEC. Run it after the lexica and the sentence models are built.

python -m plugins.recipes.classic_models $DATA WORK
"""

import random
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import click
import numpy as np
import wordfreq
from numpy.typing import NDArray

from intone.data import Sentence
from intone.model_files import save_model
from intone.rate import GENERAL, POLARITIES, TOPICS
from intone.testing import make_sentences
from intone.words.cues import NEGATOR, cues_in
from intone.words.word_table import tokens_of
from intone_lexica import LANGUAGES, Kind
from intone_plugins.classifiers.arnr import STEM, WEIGHTINGS, Network, variant_name
from intone_plugins.classifiers.base import PLAIN_LABELS, Arrays, Scorer
from intone_plugins.classifiers.decision import Decision, calibrate
from intone_plugins.classifiers.maxent import MaxEnt
from intone_plugins.classifiers.nec import SPACES, Centroids, means
from intone_plugins.classifiers.terms import Terms, is_part
from intone_plugins.languages import load_language

from .sentence_models.lessons import TOPICLESS
from .sentence_models.open_sets import Row, everyday_rows, labelled_rows, open_rows
from .sentence_models.taught import taught_rows

LABELS = {"sentiment": list(POLARITIES), "domain": [*TOPICS, GENERAL]}
LEAST_TELLING = 8  # half the G statistic of a term's counts; below it, a term is noise
WORD_WEIGHT = 12  # a labelled word counts as this many occurrences
FREQUENT_WORDS = 30_000
SURE = 0.75  # the least share of its label that makes a row an example
TALK = ("xed", "alm-tales", "everyday dialogue", "everyday anecdote", "everyday construction")
# What a threshold must achieve on the held-out rows.
PLAIN_KEPT = {"sentiment": 0.9, "domain": 0.92}
MOST_WRONG = {"sentiment": 0.03, "domain": 0.1}  # the opposite feeling, or another topic

Example = tuple[str, int, bool]  # text, class, and whether it is held out


@dataclass(frozen=True)
class Lesson:
    """Tokenized examples with their classes."""

    sentences: list[Sentence]
    classes: NDArray[np.intp]

    @classmethod
    def of(cls, examples: Iterable[Example], lang: str) -> "Lesson":
        texts, classes, _ = zip(*examples, strict=True)
        return cls(make_sentences(texts, lang), np.array(classes))


def _held_out(row: Row) -> bool:
    # Our labelled rows are plain prose of every kind, so they are all kept for calibration.
    own = row.source.startswith("labelled")
    return own or row.split == "dev" or zlib.crc32(row.text.encode()) % 20 == 0


def sentiment_examples(rows: list[Row]) -> Iterator[Example]:
    for row in rows:
        if row.polarity and max(row.polarity) >= SURE:
            yield row.text, int(np.argmax(row.polarity)), _held_out(row)
        elif row.polarity is None and row.source in ("sib200", "hwu"):
            yield row.text, POLARITIES.index("neutral"), _held_out(row)


def domain_examples(rows: list[Row]) -> Iterator[Example]:
    talk = [row for row in rows if row.source in TALK and row.topic is None]
    chosen = random.Random(0).sample(talk, min(len(talk), 3000))
    for row in [*rows, *(replace(each, topic=len(TOPICS)) for each in chosen)]:
        if row.topic is not None:
            yield row.text, row.topic, _held_out(row)


def word_examples(lang: str, task: str) -> Iterator[Example]:
    """Frequent words as the default model labels them, since the sets hold too few words."""
    words = [word for word in wordfreq.top_n_list(lang, FREQUENT_WORDS) if word.isalpha()]
    kinds = load_language(lang).lexicon().rate(words).kinds
    words = [word for word, kind in zip(words, kinds, strict=True) if kind == Kind.content]
    for word, found in zip(words, MaxEnt(task).predict(make_sentences(words, lang)), strict=True):
        if found.confidence >= SURE and found.label != GENERAL:
            yield word, LABELS[task].index(found.label), False


def network_for(examples: list[Example], lang: str, task: str) -> Network:
    """The network of the terms that best tell the classes apart."""
    lesson = Lesson.of([*examples, *word_examples(lang, task)], lang)
    terms = Terms.learn(
        lesson.sentences,
        collocations=True,
        cuts=STEM,
        impersonal=True,
        affirmed=task == "sentiment",
    )
    weights = np.eye(len(LABELS[task]))[lesson.classes]
    weights[len(examples) :] *= WORD_WEIGHT
    counts = terms.counts(lesson.sentences).T @ weights
    overall = counts.sum(axis=1, keepdims=True)
    expected = overall.clip(1) * counts.sum(axis=0) / counts.sum()
    telling = (counts * np.log(counts.clip(1) / expected)).sum(axis=1)
    terms, kept = terms.subset((telling > LEAST_TELLING) & ~_grammar(terms, lang))
    return Network(terms, counts[kept], "share")


def _grammar(terms: Terms, lang: str) -> NDArray[np.bool_]:
    """Function words but for negation. They tell only of the source, or of someone's gender."""
    language = load_language(lang)
    cues = cues_in(language.cues).words
    words = [word for word in terms.words if not is_part(word)]
    dull = [
        word
        for word, kind in zip(words, language.lexicon().rate(words).kinds, strict=True)
        if kind in (Kind.function, Kind.punctuation) and not cues.get(word, 0) & NEGATOR
    ]
    stems = Terms.learn(make_sentences(dull, lang), collocations=False, cuts=STEM).words
    unwanted = {*dull, *filter(is_part, stems)}
    return np.append([word in unwanted for word in terms.words], np.zeros(len(terms.pairs), bool))


def decision_for(scorer: Scorer, lesson: Lesson, task: str) -> Decision:
    """Calibrated on held-out rows, with the least threshold at which plain rows stay plain."""
    labels, plain = LABELS[task], PLAIN_LABELS[task]
    (tokens,) = tokens_of(lesson.sentences)
    scores, informed = scored = scorer.score(tokens)
    classes = lesson.classes[tokens.places]
    truth = np.array(labels)[classes]
    decision = Decision(labels, plain, plain, *calibrate(scores[:, informed], classes[informed]))
    for threshold in np.arange(0, 100) / 100:
        found = np.array([each.label for each in decision.predictions(scored, threshold)])
        wrong = ((found != truth) & (found != plain))[truth != plain].mean()
        kept = (found == plain)[truth == plain].mean()
        if kept >= PLAIN_KEPT[task] and wrong <= MOST_WRONG[task]:
            break
    return replace(decision, threshold=float(threshold))


def _evened(examples: list[Example], plain: int) -> list[Example]:
    """At most 500 of each class, and as many plain ones as all the others together."""
    seen: Counter[int] = Counter()
    most = {each: min(count, 500) for each, count in Counter(e[1] for e in examples).items()}
    most[plain] = sum(most.values()) - most[plain]
    kept = []
    for example in random.Random(0).sample(examples, len(examples)):
        seen[example[1]] += 1
        if seen[example[1]] <= most[example[1]]:
            kept.append(example)
    return kept


def build(rows: list[Row], lang: str, output: Path) -> None:
    stored: dict[str, tuple[dict[str, Any], Arrays]] = {"arnr": ({}, {}), "nec": ({}, {})}
    for task, examples_of in (("sentiment", sentiment_examples), ("domain", domain_examples)):
        labels, examples = LABELS[task], list(examples_of(rows))
        taught = [each for each in examples if not each[2]]
        held = [each for each in examples if each[2]]
        check = Lesson.of(_evened(held, labels.index(PLAIN_LABELS[task])), lang)

        network = network_for(taught, lang, task)
        metadata, arrays = network.stored()
        metadata["decisions"] = {
            variant_name(*each): asdict(decision_for(network.variant(*each), check, task))
            for each in product(WEIGHTINGS, (True, False))
        }
        stored["arnr"][0][task] = metadata
        stored["arnr"][1].update({f"{task}.{name}": array for name, array in arrays.items()})

        lesson = Lesson.of(taught, lang)
        for space, points_of in SPACES.items():
            points = means(points_of(lesson.sentences), lesson.classes)
            decision = decision_for(Centroids(space, points), check, task)
            stored["nec"][0][f"{task}.{space}"] = asdict(decision)
            stored["nec"][1][f"{task}.{space}"] = points
    for name, (metadata, arrays) in stored.items():
        save_model(output / f"{lang}-{name}.npz", name, metadata, arrays)


def _taught(work: Path) -> Iterator[Row]:
    for row, topics in taught_rows(work):
        # `word_examples` has more words, and SIB-200 has its own topics.
        if row.source not in ("words", "sib200"):
            is_whole = not row.source.endswith("parts")
            is_topical = topics.max() >= 0.9 and is_whole and row.source not in TOPICLESS
            yield replace(row, topic=int(topics.argmax())) if is_topical else row


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(exists=True, path_type=Path))
@click.option("--output", type=click.Path(path_type=Path), default=load_language("en").models)
def main(data: Path, work: Path, output: Path) -> None:
    """WORK is the folder in which the sentence models' teacher has read its text."""
    own = [row for row in [*labelled_rows(), *everyday_rows()] if row.split != "test"]
    # Where the teacher has read a row of an open set, its label stands: the sets of four
    # languages call nearly every row emotional.
    rows = {(row.lang, row.text): row for row in [*open_rows(data), *_taught(work), *own]}
    for lang in LANGUAGES:
        build([row for row in rows.values() if row.lang == lang], lang, output)


if __name__ == "__main__":
    main()
