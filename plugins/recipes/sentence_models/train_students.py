"""Train the networks of all five languages together.

python -m plugins.recipes.sentence_models.train_students $DATA PIPELINES CACHE WORK

PIPELINES and CACHE are those of the lexicon recipe. Run `calibrate` afterwards.
"""

from collections import defaultdict
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

import click
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from intone.rate import TOPICS
from intone_lexica import LANGUAGES

from .drills import drills
from .lessons import EMOTION, FELT, INTENSITY, POLARITY, RATED, Lesson, lessons
from .student_files import write_students
from .student_layers import Batch, FeelingStudent, TopicStudent
from .student_rows import Encoded, common_pairs, for_feeling, for_topics, key_counts, skimmed
from .student_words import Words, model_words
from .word_features import WordFeatures

_BATCH = 384
_SHARED_EPOCHS, _OWN_EPOCHS, _TOPIC_EPOCHS = 3, 3, 5
_WARM_UP_STEPS, _COPIES, _REVISING_PACE = 60, 2, 0.25
# The learning rate and weight decay of the parameters whose name holds the key.
_RATES = {
    "pair_vectors": (5e-3, 0.8),
    "words.own": (5e-3, 0.6),
    "words.shared": (1.2e-3, 0.15),
    "words.by_language": (1.5e-3, 0.4),
    "words.out": (3e-3, 0.1),
    "": (6e-3, 0.02),
}
_VAD_WEIGHTS = torch.tensor([30.0, 20.0, 20.0, 3.0, 5.0, 1.0])
_LEVEL_WEIGHTS = torch.tensor([2.0, 1.5, 0.4])  # of intensity, urgency and gravity


@dataclass(frozen=True)
class Course:
    """One language's sentences for one student."""

    encoded: Encoded
    targets: Tensor
    shown: NDArray[np.float64]


def with_drills(code: str, given: list[Lesson]) -> list[Lesson]:
    own = [each for each in given if each.row.lang == code and each.row.text.strip()]
    return [each for each in own if each.shown or each.topic_shown] + list(drills(code, own))


def courses_of(code: str, given: list[Lesson], words: Words) -> tuple[Course, Course]:
    """A language's courses in feeling and in topics."""
    skims = skimmed(code, [lesson.row.text for lesson in given])
    targets = np.array([lesson.targets() for lesson in given])
    # The network learns what is left when the raised voice is taken away.
    raised = np.concatenate([found.raised for found in skims])
    targets[:, [RATED.start + 1, FELT.start + 1, INTENSITY]] -= raised[:, None]
    topics = np.array([np.zeros(len(TOPICS)) if x.topics is None else x.topics for x in given])
    feeling, topic = (
        Encoded.joined([encode(found, words.vocabulary) for found in skims])
        for encode in (for_feeling, for_topics)
    )
    return (
        Course(feeling, torch.tensor(targets).float(), np.array([x.shown for x in given])),
        Course(topic, torch.tensor(topics).float(), np.array([x.topic_shown for x in given])),
    )


def feeling_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    known, targets = ~targets.isnan(), targets.nan_to_num()
    errors = ((outputs - targets) * known)[:, : FELT.stop]
    levels = functional.binary_cross_entropy_with_logits(
        outputs[:, INTENSITY:], targets[:, INTENSITY:].clamp(0, 1), reduction="none"
    )
    return (
        (errors**2 @ _VAD_WEIGHTS + (levels * known[:, INTENSITY:]) @ _LEVEL_WEIGHTS).mean()
        + 0.6 * functional.cross_entropy(outputs[:, POLARITY], targets[:, POLARITY])
        + 0.8 * functional.cross_entropy(outputs[:, EMOTION], targets[:, EMOTION])
    )


def entry_counts(
    words: dict[str, Words], courses: dict[str, Course]
) -> dict[str, NDArray[np.intp]]:
    entries = {code: course.encoded.entries for code, course in courses.items()}
    return {
        code: np.bincount(own[own >= 0], minlength=len(words[code].features))
        for code, own in entries.items()
    }


def train(
    student: FeelingStudent | TopicStudent,
    courses: dict[str, Course],
    loss: Callable[[Tensor, Tensor], Tensor],
    epochs: int,
    pace: float = 1.0,
) -> None:
    chance = np.random.default_rng(int(torch.randint(2**31, ())))
    student.train()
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
        groups[next(each for part, each in _RATES.items() if part in name)].append(value)
    optimizer = torch.optim.AdamW(
        [
            {"params": own, "lr": rate, "weight_decay": decay}
            for (rate, decay), own in groups.items()
        ],
        betas=(0.9, 0.99),
        fused=True,
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: pace * min((step + 1) / _WARM_UP_STEPS, 1 - step / len(steps))
    )
    ends = {code: course.encoded.lengths.cumsum() for code, course in courses.items()}
    for code, chosen in steps:
        course = courses[code]
        outputs = student(Batch.of(code, course.encoded, ends[code], chosen))
        torch.autograd.backward(loss(outputs, course.targets[chosen]))
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    student.eval()


def specialised(
    student: FeelingStudent, code: str, course: Course, revised: NDArray[np.float64]
) -> FeelingStudent:
    """A copy that has had more epochs of its own language, so that it need not serve five.

    A short last epoch shows each row as often as `revised` says. The result is the mean of
    several such copies, which has fewer whims than any one.
    """
    copies = [
        deepcopy(student, {id(student.words.features): student.words.features})
        for _ in range(_COPIES)
    ]
    for own in copies:
        train(own, {code: course}, feeling_loss, _OWN_EPOCHS)
        train(own, {code: replace(course, shown=revised)}, feeling_loss, 1, _REVISING_PACE)
    for values in zip(*(own.parameters() for own in copies), strict=True):
        values[0].data = torch.stack(values).mean(dim=0).data
    return copies[0]


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("pipelines", type=click.Path(exists=True, path_type=Path))
@click.argument("cache", type=click.Path(path_type=Path))
@click.argument("work", type=click.Path(exists=True, path_type=Path))
@click.option("--seed", default=0, help="Runs differ a little: compare a few on the dev splits.")
def main(data: Path, pipelines: Path, cache: Path, work: Path, seed: int) -> None:
    """Write WORK/<code>-student.npz."""
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)  # decayed weights would slow every step
    given, features = list(lessons(data, work)), WordFeatures(pipelines, cache)
    words, feelings, topics, revised = {}, {}, {}, {}
    for code in LANGUAGES:
        own = with_drills(code, given)
        counts = key_counts(skimmed(code, [lesson.row.text for lesson in own]))
        words[code] = model_words(code, counts, features)
        feelings[code], topics[code] = courses_of(code, own, words[code])
        revised[code] = np.array([lesson.revised() for lesson in own])
    pairs = {code: common_pairs(own.encoded, own.shown) for code, own in feelings.items()}
    feeling = FeelingStudent(words, entry_counts(words, feelings), pairs)
    train(feeling, feelings, feeling_loss, _SHARED_EPOCHS)
    topic = TopicStudent(words, entry_counts(words, topics))
    train(topic, topics, functional.cross_entropy, _TOPIC_EPOCHS)
    students = {
        code: specialised(feeling, code, feelings[code], revised[code]) for code in LANGUAGES
    }
    write_students(words, students, topic, work)


if __name__ == "__main__":
    main()
