"""Word vectors from a Hugging Face encoder (the `encoder` extra)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from intone_lexica.errors import IntoneError

_BATCH = 256
_MAX_PIECES = 32


class Encoder:
    """Embeds each word alone, as the mean of the encoder's last layer."""

    vocabulary: Sequence[str] = ()

    def __init__(self, name: str) -> None:
        try:
            import torch
            import transformers
        except ImportError:
            raise IntoneError("an encoder needs an extra: pip install 'intone[encoder]'") from None
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call, unused-ignore]
        # bfloat16 is four times as fast where the processor has it, and slower where it has not.
        native = torch.cpu._is_avx512_bf16_supported()
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            self._model = transformers.AutoModel.from_pretrained(
                name, dtype=torch.bfloat16 if native else torch.float32
            ).eval()
        except (OSError, ValueError) as error:
            cause = str(error).strip().splitlines()[0]
            raise IntoneError(f"cannot load the encoder {name}: {cause}") from None

    def embed(self, words: Sequence[str]) -> NDArray[np.float32]:
        import torch

        vectors = np.zeros((len(words), self._model.config.hidden_size), np.float32)
        if not words:
            return vectors
        pieces = self._tokenizer(list(words), truncation=True, max_length=_MAX_PIECES)["input_ids"]
        lengths = np.array([len(ids) for ids in pieces])
        # Words of one length need no padding, which would be most of the work.
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            for start in range(0, len(rows), _BATCH):
                batch = rows[start : start + _BATCH]
                with torch.inference_mode():
                    output = self._model(torch.tensor([pieces[row] for row in batch]))
                vectors[batch] = output.last_hidden_state.float().mean(dim=1).numpy()
        return vectors
