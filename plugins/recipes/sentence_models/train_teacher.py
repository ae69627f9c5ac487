"""Fine-tune low-rank adapters on the multilingual encoder, on all the open sentence sets.

python -m plugins.recipes.sentence_models.train_teacher $DATA WORK

The first round teaches VAD, polarity and topic. The second adds emotion, intensity, urgency and
tact, and the third our everyday sentences. A round that WORK already holds is not run again.
"""

import random
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from intone.data import EMOTIONS
from intone_lexica import LANGUAGES
from intone_lexica.storage import atomic_write
from intone_plugins.classifiers.neural_encoder import ENCODER

from .open_sets import (
    POLARITY,
    POLARITY_GAIN,
    Row,
    anonymous,
    draw,
    everyday_rows,
    labelled_rows,
    open_rows,
    rated_words,
    tact_rows,
)
from .taught import (
    EMOTION,
    EMOTION_ROUND,
    EVERYDAY_ROUND,
    INTENSITY,
    LOGIT_GAIN,
    OUTPUTS,
    POLARITY_ROUND,
    TOPIC,
    URGENCY,
)

Weights = Mapping[str, NDArray[np.float32]]

RANK = 16
FROZEN_LAYERS = 3
BATCH_TOKENS = 640
BATCH_ROWS = 64
MAX_TOKENS = 72
# The rest keep their people, as single words do, and as the domain task reads them.
ANONYMOUS_SHARE = 0.8


class Round(NamedTuple):
    file_name: str
    learning_rate: float
    emotional: bool  # whether emotion, intensity and urgency are taught
    mix: dict[tuple[str, str], int]  # rows drawn from each set, by (language, source)


_TACT = {("en", "tact"): 1270, **{(lang, "tact"): 690 for lang in ("de", "el", "es", "pt")}}
ROUNDS = [
    Round(
        POLARITY_ROUND,
        7e-4,
        False,
        {
            ("en", "emobank"): 21300,
            ("en", "alm-tales"): 8500,
            ("en", "dynasent"): 5500,
            ("en", "goemotions"): 7000,
            ("en", "brighter"): 2000,
            ("en", "xed"): 2000,
            ("en", "poem"): 890,
            ("en", "glasgow"): 3000,
            ("de", "brighter"): 1900,
            ("es", "brighter"): 1990,
            ("pt", "brighter"): 2200,
            ("pt", "brighter-mz"): 1000,
            ("de", "xed"): 700,
            ("el", "xed"): 1500,
            ("es", "xed"): 400,
            ("pt", "xed"): 400,
            ("en", "sib200"): 701,
            **{(lang, "sib200"): 350 for lang in ("de", "el", "es", "pt")},
        },
    ),
    Round(
        EMOTION_ROUND,
        6e-4,
        True,
        {
            ("en", "emobank"): 3500,
            ("en", "alm-tales"): 2500,
            ("en", "alm-tales, rare"): 1800,
            ("en", "dynasent"): 1200,
            ("en", "goemotions"): 3000,
            ("en", "goemotions, rare"): 3500,
            ("en", "brighter"): 2700,
            ("en", "xed"): 1200,
            ("en", "enisear"): 600,
            ("de", "brighter"): 2000,
            ("es", "brighter"): 2000,
            ("pt", "brighter"): 2000,
            ("pt", "brighter-mz"): 600,
            ("el", "xed"): 1200,
            **_TACT,
            **{(lang, "sib200"): 100 for lang in LANGUAGES},
        },
    ),
    Round(
        EVERYDAY_ROUND,
        5e-4,
        True,
        {
            ("en", "everyday"): 19000,
            **{(lang, "everyday"): 6800 for lang in ("de", "el", "es", "pt")},
            ("en", "emobank"): 7100,
            ("en", "alm-tales"): 3000,
            ("en", "alm-tales, rare"): 1200,
            ("en", "dynasent"): 1000,
            ("en", "goemotions"): 3000,
            ("en", "goemotions, rare"): 1500,
            ("en", "brighter"): 4000,
            ("de", "brighter"): 2000,
            ("es", "brighter"): 2000,
            ("pt", "brighter"): 2200,
            **_TACT,
            **{(lang, "labelled"): 330 for lang in LANGUAGES},
            **{(lang, "sib200"): 200 for lang in LANGUAGES},
        },
    ),
]


class LowRank(nn.Module):  # type: ignore[misc, unused-ignore]
    """A frozen linear layer plus a trained correction of low rank."""

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(RANK, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, RANK))

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs.bfloat16()
        correction = functional.linear(functional.linear(inputs, self.down), self.up)
        result: Tensor = self.frozen(inputs) + correction
        return result


def _adapted_encoder() -> nn.Module:
    # Left in evaluation mode: dropout doubles the cost of a step on a CPU.
    encoder: nn.Module = AutoModel.from_pretrained(ENCODER, add_pooling_layer=False)
    encoder.requires_grad_(False)
    for name, module in list(encoder.named_modules()):
        if isinstance(module, nn.Linear):
            module.bfloat16()
            if int(name.split(".")[2]) >= FROZEN_LAYERS:
                encoder.set_submodule(name, LowRank(module))
    return encoder


def _set_of(row: Row, mix: Mapping[tuple[str, str], int]) -> tuple[str, str]:
    """Rows of an emotion other than joy are few, so a mix may draw them apart, as `rare`."""
    name = row.source.split()[0]
    is_rare = row.emotion is not None and sum(row.emotion[EMOTIONS.index("sadness") :]) > 0.85
    rare = (row.lang, f"{name}, rare")
    return rare if is_rare and rare in mix else (row.lang, name)


def _training_rows(data: Path, lesson: Round, share: float, chance: random.Random) -> list[Row]:
    sets = defaultdict(list)
    ours = [*tact_rows(), *everyday_rows(), *(replace(row, topic=None) for row in labelled_rows())]
    for row in [*open_rows(data), *rated_words(data), *ours]:
        # DynaSent has no training split here; the other dev splits are kept for calibration.
        if row.split == "train" or row.source == "dynasent":
            sets[_set_of(row, lesson.mix)].append(row)
    counts = {key: round(count * share) for key, count in lesson.mix.items()}
    return [row for key, count in counts.items() for row in draw(sets[key], count, chance)]


def _like_lengths(lengths: list[int]) -> list[list[int]]:
    """Row numbers in batches that need little padding."""
    batches: list[list[int]] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or len(batches[-1]) >= min(BATCH_ROWS, BATCH_TOKENS // lengths[row]):
            batches.append([])
        batches[-1].append(row)
    return batches


def _polarity_loss(outputs: Tensor, rows: list[Row]) -> Tensor:
    graded = torch.tensor([row.rated + row.felt for row in rows])
    errors = (outputs[:, :6] - graded.nan_to_num()) * ~graded.isnan()
    shares = torch.tensor([row.polarity or (0.0, 0.0, 0.0) for row in rows])
    topics = torch.tensor([-100 if row.topic is None else row.topic for row in rows])
    return (
        (errors**2 @ torch.tensor([8.0, 6.0, 5.0, 3.0, 4.0, 1.5])).sum()
        + 0.4
        * functional.cross_entropy(POLARITY_GAIN * outputs[:, POLARITY], shares, reduction="sum")
        + 0.5 * functional.cross_entropy(LOGIT_GAIN * outputs[:, TOPIC], topics, reduction="sum")
    )


def _emotion_loss(outputs: Tensor, rows: list[Row]) -> Tensor:
    shares = torch.tensor([row.emotion or (0.0,) * len(EMOTIONS) for row in rows])
    intensity, urgency = torch.tensor([(row.intensity, row.urgency) for row in rows]).T
    alarms = functional.binary_cross_entropy_with_logits(
        LOGIT_GAIN * outputs[:, URGENCY], urgency.nan_to_num(), ~urgency.isnan(), reduction="sum"
    )
    loss: Tensor = (
        functional.cross_entropy(LOGIT_GAIN * outputs[:, EMOTION], shares, reduction="sum")
        + 4 * ((outputs[:, INTENSITY] - intensity.nan_to_num()) ** 2 * ~intensity.isnan()).sum()
        + alarms
    )
    return loss


def _start_emotions(head: nn.Linear) -> None:
    """Each emotion starts as its polarity, and hardly anything is urgent."""
    sides = [{"neutral": 1, "surprise": 1, "joy": 2}.get(name, 0) for name in EMOTIONS]
    with torch.no_grad():
        for values in (head.weight, head.bias):
            values[EMOTION] = values[POLARITY][sides] * POLARITY_GAIN / LOGIT_GAIN
        head.bias[EMOTION][EMOTIONS.index("sadness") :] -= 1.4 / LOGIT_GAIN
        head.bias[INTENSITY], head.bias[URGENCY] = 0.55, -4 / LOGIT_GAIN


def _train(lesson: Round, rows: list[Row], start: Weights, chance: random.Random) -> Weights:
    chance.shuffle(rows)
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    texts = [
        hidden if row.topic is None and chance.random() < ANONYMOUS_SHARE else row.text
        for row, hidden in zip(rows, anonymous(rows), strict=True)
    ]
    ids = tokenizer(texts, truncation=True, max_length=MAX_TOKENS).input_ids
    batches = _like_lengths([len(row) for row in ids])
    chance.shuffle(batches)
    encoder = _adapted_encoder()
    head = nn.Linear(768, OUTPUTS)
    nn.init.zeros_(head.weight)
    nn.init.zeros_(head.bias)
    adapters = {name: value for name, value in encoder.named_parameters() if value.requires_grad}
    trained = adapters | {"head.weight": head.weight, "head.bias": head.bias}
    for name, values in start.items():
        trained[name].data.copy_(torch.tensor(values))
    if lesson.file_name == EMOTION_ROUND:
        _start_emotions(head)
    optimizer = torch.optim.AdamW(trained.values(), lesson.learning_rate, (0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 60, 1 - step / len(batches))
    )
    started, losses = time.monotonic(), []
    for step, batch in enumerate(batches, 1):
        inputs = tokenizer.pad({"input_ids": [ids[i] for i in batch]}, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            states = encoder(**inputs).last_hidden_state.float()
        mask = inputs["attention_mask"][..., None]
        outputs, taught = head((states * mask).sum(1) / mask.sum(1)), [rows[i] for i in batch]
        loss = _polarity_loss(outputs, taught)
        loss = (loss + _emotion_loss(outputs, taught) if lesson.emotional else loss) / 32
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % 20 == 0:
            seconds = time.monotonic() - started
            click.echo(f"{step}/{len(batches)} loss {np.mean(losses[-20:]):.3f} {seconds:.0f} s")
    return {name: value.detach().numpy() for name, value in trained.items()}


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(path_type=Path))
@click.option("--share", default=1.0, help="Train on this share of the rows, to try the recipe.")
def main(data: Path, work: Path, share: float) -> None:
    """Write the adapters and their head to WORK/teacher.npz."""
    work.mkdir(parents=True, exist_ok=True)
    weights: Weights = {}
    for lesson in ROUNDS:
        if not (path := work / lesson.file_name).exists():
            chance = random.Random(0)
            torch.manual_seed(0)
            weights = _train(lesson, _training_rows(data, lesson, share, chance), weights, chance)
            with atomic_write(path) as file:
                np.savez(file, allow_pickle=False, **weights)
        weights = dict(np.load(path))


if __name__ == "__main__":
    main()
