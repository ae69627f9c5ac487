"""Fine-tune low-rank adapters on the multilingual encoder, on all the open sentence sets.

python -m plugins.recipes.sentence_models.train_teacher $DATA WORK
"""

import random
import time
from collections import defaultdict
from pathlib import Path

import click
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from intone.rate import TOPICS
from intone_plugins.classifiers.neural_encoder import ENCODER, like_lengths

from .open_sets import POLARITY, POLARITY_GAIN, Row, anonymous, draw, open_rows, rated_words

RANK = 16
FROZEN_LAYERS = 3
BATCH_TOKENS = 640
MAX_TOKENS = 72
# The rest keep their people, as single words do, and as the domain task reads them.
ANONYMOUS_SHARE = 0.8
CHECKPOINT_STEPS = 200
# Rows drawn from each set, by (language, source).
MIX = {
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
}
TOPIC = slice(POLARITY.stop, POLARITY.stop + len(TOPICS))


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


def _training_rows(data: Path, chance: random.Random) -> list[Row]:
    sets = defaultdict(list)
    for row in [*open_rows(data), *rated_words(data)]:
        # DynaSent has no training split here; the other dev splits are kept for calibration.
        if row.split == "train" or row.source == "dynasent":
            sets[row.lang, row.source].append(row)
    return [row for key, count in MIX.items() for row in draw(sets[key], count, chance)]


def _loss(outputs: Tensor, rows: list[Row]) -> Tensor:
    graded = torch.tensor([row.rated + row.felt for row in rows])
    errors = (outputs[:, :6] - graded.nan_to_num()) * ~graded.isnan()
    shares = torch.tensor([row.polarity or (0.0, 0.0, 0.0) for row in rows])
    topics = torch.tensor([-100 if row.topic is None else row.topic for row in rows])
    return (
        (errors**2 @ torch.tensor([8.0, 6.0, 5.0, 3.0, 4.0, 1.5])).sum()
        + 0.4
        * functional.cross_entropy(POLARITY_GAIN * outputs[:, POLARITY], shares, reduction="sum")
        + 0.5 * functional.cross_entropy(6 * outputs[:, TOPIC], topics, reduction="sum")
    ) / 32


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(path_type=Path))
def main(data: Path, work: Path) -> None:
    """Write the adapters and their head to WORK/teacher.npz."""
    chance = random.Random(0)
    torch.manual_seed(0)
    rows = _training_rows(data, chance)
    chance.shuffle(rows)
    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    texts = [
        hidden if row.topic is None and chance.random() < ANONYMOUS_SHARE else row.text
        for row, hidden in zip(rows, anonymous(rows), strict=True)
    ]
    ids = tokenizer(texts, truncation=True, max_length=MAX_TOKENS).input_ids
    batches = like_lengths([len(row) for row in ids], BATCH_TOKENS, rows=64)
    chance.shuffle(batches)
    encoder = _adapted_encoder()
    head = nn.Linear(768, TOPIC.stop)
    nn.init.zeros_(head.weight)
    nn.init.zeros_(head.bias)
    adapters = {name: value for name, value in encoder.named_parameters() if value.requires_grad}
    trained = adapters | {"head.weight": head.weight, "head.bias": head.bias}
    optimizer = torch.optim.AdamW(trained.values(), lr=7e-4, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 60, 1 - step / len(batches))
    )
    work.mkdir(parents=True, exist_ok=True)
    started, losses = time.monotonic(), []
    for step, batch in enumerate(batches, 1):
        inputs = tokenizer.pad({"input_ids": [ids[i] for i in batch]}, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            states = encoder(**inputs).last_hidden_state.float()
        mask = inputs["attention_mask"][..., None]
        loss = _loss(head((states * mask).sum(1) / mask.sum(1)), [rows[i] for i in batch])
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % 20 == 0:
            seconds = time.monotonic() - started
            click.echo(f"{step}/{len(batches)} loss {np.mean(losses[-20:]):.3f} {seconds:.0f} s")
        if step % CHECKPOINT_STEPS == 0 or step == len(batches):
            state = {name: value.detach().numpy() for name, value in trained.items()}
            np.savez(work / "teacher.npz", allow_pickle=False, **state)


if __name__ == "__main__":
    main()
