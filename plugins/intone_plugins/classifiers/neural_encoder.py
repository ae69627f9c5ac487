"""Runs the multilingual sentence encoder, with our low-rank adapter, on ONNX Runtime."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intone_lexica.errors import IntoneError

ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
MAX_PIECES = 128
_BATCH_PIECES = 256
_EXTRA = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")


class AdaptedEncoder:
    """Turns texts into vectors. Threads may share it."""

    def __init__(self, name: str, adapter: Mapping[str, NDArray[Any]]) -> None:
        if not all(map(find_spec, _EXTRA)):
            raise IntoneError("the neural classifier needs an extra: pip install 'intone[neural]'")
        import onnxruntime
        from tokenizers import Tokenizer

        from intone_plugins.classifiers.neural_preparing import TOKENIZER_FILE, prepared_file

        path = prepared_file(name, adapter)
        options = onnxruntime.SessionOptions()
        # Workers are given their share of the cores by this variable, which ONNX Runtime ignores.
        threads = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        except Exception as error:  # its errors have no common class
            raise IntoneError(f"{path} is damaged: delete it, and it is made again") from error
        notes = self._session.get_modelmeta().custom_metadata_map
        self._tokenizer = Tokenizer.from_str(notes[TOKENIZER_FILE])
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_PIECES)

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row a text: the mean of the last layer. Texts of one length share a pass."""
        pieces = [self._tokenizer.encode(text).ids for text in texts]
        by_length = defaultdict(list)
        for row, ids in enumerate(pieces):
            by_length[len(ids)].append(row)
        vectors = np.zeros((len(texts), self._session.get_outputs()[0].shape[1]), np.float32)
        for length, rows in by_length.items():
            size = _BATCH_PIECES // length
            for batch in (rows[at : at + size] for at in range(0, len(rows), size)):
                inputs = {"pieces": np.array([pieces[row] for row in batch], np.int64)}
                vectors[batch] = self._session.run(None, inputs)[0]
        return vectors
