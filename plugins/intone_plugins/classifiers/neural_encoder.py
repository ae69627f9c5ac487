"""The multilingual sentence encoder with our low-rank adapter merged into its weights."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intone_lexica.errors import IntoneError

ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
MAX_PIECES = 128
_BATCH_PIECES = 1024


class AdaptedEncoder:
    """Turns texts into vectors. `adapter` maps `<layer>.up` and `<layer>.down` to matrices."""

    def __init__(self, name: str, adapter: Mapping[str, NDArray[Any]], fast: bool = False) -> None:
        try:
            import torch
            import transformers
        except ImportError:
            raise IntoneError(
                "the neural classifier needs an extra: pip install 'intone[neural]'"
            ) from None
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call, unused-ignore]
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            self._model = transformers.AutoModel.from_pretrained(name, dtype=torch.float32).eval()
        except (OSError, ValueError) as error:
            cause = str(error).strip().splitlines()[0]
            raise IntoneError(f"cannot load the encoder {name}: {cause}") from None
        self._model.requires_grad_(False)
        layers = dict(self._model.named_modules())
        for layer in (key.removesuffix(".up") for key in adapter if key.endswith(".up")):
            up, down = (torch.tensor(adapter[f"{layer}.{part}"]).float() for part in ("up", "down"))
            if layer not in layers or layers[layer].weight.shape != (len(up), down.shape[1]):
                raise IntoneError(f"the adapter does not fit {name}: it was made for {ENCODER}")
            layers[layer].weight += up @ down
        self._fast = fast
        if fast:
            for module in layers.values():
                if isinstance(module, torch.nn.Linear):
                    module.bfloat16()
        # The tokenizer keeps its settings in shared state.
        self._lock = threading.Lock()

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row a text: the mean of the last layer. Texts of like length share a pass."""
        import torch

        vectors = np.zeros((len(texts), self._model.config.hidden_size), np.float32)
        if not texts:
            return vectors
        with self._lock:
            pieces = self._tokenizer(list(texts), truncation=True, max_length=MAX_PIECES).input_ids
        for batch in like_lengths([len(ids) for ids in pieces], _BATCH_PIECES):
            inputs = self._tokenizer.pad(
                {"input_ids": [pieces[row] for row in batch]}, return_tensors="pt", verbose=False
            )
            with torch.inference_mode(), torch.autocast("cpu", torch.bfloat16, self._fast):
                states = self._model(**inputs).last_hidden_state.float()
            mask = inputs["attention_mask"][..., None]
            vectors[batch] = ((states * mask).sum(1) / mask.sum(1)).numpy()
        return vectors


def like_lengths(lengths: Sequence[int], pieces: int, rows: int = 256) -> list[list[int]]:
    """Group row numbers into batches of at most `pieces` after padding, with little padding."""
    batches: list[list[int]] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or len(batches[-1]) >= min(rows, pieces // lengths[row]):
            batches.append([])
        batches[-1].append(row)
    return batches
