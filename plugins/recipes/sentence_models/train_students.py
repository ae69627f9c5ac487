"""Train the default models of all five languages together, and write them.

python -m plugins.recipes.sentence_models.train_students $DATA CORPORA PIPELINES CACHE WORK

CORPORA is `nltk_data/corpora`; PIPELINES and CACHE are those of the lexicon recipe.
Run `calibrate` afterwards.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path

import click
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from intone_lexica import LANGUAGES

from .drills import contrast_drills, drills, topic_drills
from .open_sets import POLARITY, POLARITY_GAIN
from .student_files import write_students
from .student_layers import Batch, FeelingStudent, TopicStudent
from .student_rows import Encoded, Lesson, encode, key_counts, lessons, readings
from .student_words import Words, model_words
from .word_features import WordFeatures

_BATCH = 192
_FEELING_EPOCHS, _TOPIC_EPOCHS = 8, 5
_OWN_DECAY = 1.0


@dataclass(frozen=True)
class Course:
    """One language's sentences for one student."""

    encoded: Encoded
    targets: Tensor
    shown: NDArray[np.float64]


def _joined(parts: list[Encoded]) -> Encoded:
    return Encoded(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Encoded)))


def prepare(code: str, given: list[Lesson], features: WordFeatures) -> tuple[Words, Course, Course]:
    """A language's words, and its courses in feeling and in topics."""
    read = readings(code, [lesson.row.text for lesson in given])
    words = model_words(code, key_counts(read), features)
    real = [lesson.row for lesson in given]
    drilled = [
        *drills(code, words, real),
        *contrast_drills(code, real),
        *topic_drills(code, features),
    ]
    read += readings(code, [lesson.row.text for lesson in drilled])
    given = given + drilled
    targets = np.array([(*x.row.rated, *x.row.felt, *(x.row.polarity or (0,) * 3)) for x in given])
    # The network learns the arousal that is left when the raised voice is taken away.
    targets[:, [1, 4]] -= np.concatenate([reading.raised for reading in read])[:, None]
    topics = np.array([np.zeros(7) if x.topics is None else x.topics for x in given])
    feeling, topic = (_joined([encode(r, words, kind) for r in read]) for kind in (False, True))
    return (
        words,
        Course(feeling, torch.tensor(targets).float(), np.array([x.shown for x in given])),
        Course(topic, torch.tensor(topics).float(), np.array([x.topic_shown for x in given])),
    )


def feeling_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    graded = targets[:, :6]
    errors = (outputs[:, :6] - graded.nan_to_num()) * ~graded.isnan()
    logits = POLARITY_GAIN * outputs[:, POLARITY]
    return (errors**2 @ torch.tensor([10.0, 10.0, 12.0, 3.0, 10.0, 1.0])).mean() + 0.5 * (
        functional.cross_entropy(logits, targets[:, POLARITY])
    )


def entry_counts(
    words: dict[str, Words], courses: dict[str, Course]
) -> dict[str, NDArray[np.intp]]:
    return {
        code: np.bincount(course.encoded.entries + 1, minlength=len(words[code].felt) + 1)[1:]
        for code, course in courses.items()
    }


def train(
    student: FeelingStudent | TopicStudent,
    courses: dict[str, Course],
    loss: Callable[[Tensor, Tensor], Tensor],
    epochs: int,
) -> None:
    chance = np.random.default_rng(0)
    steps = []
    for _ in range(epochs):
        epoch = []
        for code, course in courses.items():
            times = (course.shown + chance.random(len(course.shown))).astype(int)
            order = chance.permutation(np.repeat(np.arange(len(times)), times))
            epoch += [(code, part) for part in np.array_split(order, len(order) // _BATCH)]
        steps += [epoch[at] for at in chance.permutation(len(epoch))]
    groups = defaultdict(list)
    for name, value in student.named_parameters():
        decay = _OWN_DECAY if ".own." in name else 0.3 if name.startswith("words.") else 0.0
        groups[decay].append(value)
    optimizer = torch.optim.AdamW(
        [{"params": values, "weight_decay": decay} for decay, values in groups.items()], fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, 3e-3, total_steps=len(steps), pct_start=0.05, anneal_strategy="linear"
    )
    for code, sentences in steps:
        course = courses[code]
        outputs = student(Batch.of(code, course.encoded, sentences))
        torch.autograd.backward(loss(outputs, course.targets[sentences]))
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    student.eval()


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("corpora", type=click.Path(exists=True, path_type=Path))
@click.argument("pipelines", type=click.Path(exists=True, path_type=Path))
@click.argument("cache", type=click.Path(path_type=Path))
@click.argument("work", type=click.Path(exists=True, path_type=Path))
def main(data: Path, corpora: Path, pipelines: Path, cache: Path, work: Path) -> None:
    """Write WORK/<code>-student.npz."""
    torch.manual_seed(0)
    given = [lesson for lesson in lessons(data, corpora, work) if lesson.row.text.strip()]
    features = WordFeatures(pipelines, cache, work)
    words, feelings, topics = {}, {}, {}
    for code in LANGUAGES:
        own = [lesson for lesson in given if lesson.row.lang == code]
        words[code], feelings[code], topics[code] = prepare(code, own, features)
    feeling = FeelingStudent(words, entry_counts(words, feelings))
    train(feeling, feelings, feeling_loss, _FEELING_EPOCHS)
    topic = TopicStudent(words, entry_counts(words, topics))
    train(topic, topics, functional.cross_entropy, _TOPIC_EPOCHS)
    write_students(words, feeling, topic, work)


if __name__ == "__main__":
    main()
