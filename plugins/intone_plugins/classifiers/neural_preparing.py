"""Makes the file that the neural classifier runs, once, from the publisher's weights."""

import hashlib
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import cached_assets_path, hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray

from intone_lexica.errors import IntoneError
from intone_lexica.storage import atomic_write

Adapter = Mapping[str, NDArray[Any]]
"""`<layer>.up` and `<layer>.down`, whose product is added to a layer's weights, and `MARK`."""

MARK = "embeddings.LayerNorm.bias"
"""A small tensor of the encoder, which tells it from others of the same shape."""

WEIGHTS_FILE, TOKENIZER_FILE = "model.safetensors", "tokenizer.json"
_GRAPH_VERSION = 1


def prepared_file(encoder: str, adapter: Adapter) -> Path:
    """The encoder, by its name on the hub or its folder, with the adapter merged into it."""
    # Only one encoder fits an adapter, so the file is the same wherever its weights came from.
    digest = hashlib.sha256(f"{_GRAPH_VERSION}".encode())
    for name in sorted(name for name in adapter if name.endswith((".up", ".down"))):
        digest.update(adapter[name].tobytes())
    if _folder(encoder):  # checked each time, so that a wrong one does not go unnoticed
        _check(source_file(encoder, WEIGHTS_FILE), encoder, adapter)
    else:
        digest.update(encoder.encode())
    path = cached_assets_path("intone", "neural") / f"{digest.hexdigest()[:16]}.onnx"
    if not path.exists():
        _prepare(encoder, adapter, path)
    return path


def _folder(encoder: str) -> Path | None:
    path = Path(encoder).expanduser()
    return path if path.exists() or path.is_absolute() or encoder.startswith(".") else None


def source_file(encoder: str, file: str) -> Path:
    """One of the publisher's files: from a folder, from the hub's cache, or downloaded."""
    if folder := _folder(encoder):
        if not (folder / file).is_file():
            raise IntoneError(f"cannot load the encoder {encoder}: there is no {folder / file}")
        return folder / file
    try:
        cached = try_to_load_from_cache(encoder, file)
        return Path(cached if isinstance(cached, str) else hf_hub_download(encoder, file))
    except Exception as error:  # the hub's own, its HTTP client's, or the disk's
        raise IntoneError(
            f"cannot download the encoder {encoder} ({type(error).__name__}): check the name and "
            "the network, or name a copy with --option encoder=FOLDER"
        ) from error


def _check(weights: Path, encoder: str, adapter: Adapter) -> None:
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(weights, "numpy") as tensors:
            names = tensors.keys()
            mark = tensors.get_tensor(MARK) if MARK in names else np.zeros(0)
    except (SafetensorError, TypeError) as error:  # NumPy has no bfloat16
        raise IntoneError(f"cannot load the encoder {encoder}: {weights}: {error}") from None
    if mark.shape != adapter[MARK].shape or not np.allclose(mark, adapter[MARK], atol=1e-3):
        raise IntoneError(f"the adapter does not fit {encoder}: it was made for another encoder")


def _prepare(encoder: str, adapter: Adapter, path: Path) -> None:
    from rich.console import Console
    from rich.progress import track
    from safetensors import safe_open
    from tokenizers import Tokenizer

    from intone_plugins.classifiers.neural_graph import LAYERS, encoder_model

    weights = source_file(encoder, WEIGHTS_FILE)
    _check(weights, encoder, adapter)
    pieces = source_file(encoder, TOKENIZER_FILE)
    try:
        tokenizer = Tokenizer.from_file(str(pieces)).to_str()
    except Exception as error:  # it raises nothing more specific
        raise IntoneError(f"cannot load the encoder {encoder}: {pieces}: {error}") from None
    layers = track(
        range(LAYERS),
        "Preparing the neural classifier, once",
        console=Console(stderr=True),
        disable=not sys.stderr.isatty(),
    )
    with safe_open(weights, "numpy") as tensors, atomic_write(path) as file:

        def merged(name: str) -> NDArray[np.float32]:
            values: NDArray[np.float32] = tensors.get_tensor(name).astype(np.float32, copy=False)
            layer = name.removesuffix(".weight")
            if f"{layer}.up" not in adapter:
                return values
            # In single precision the product would depend on how many threads share it.
            up, down = (adapter[f"{layer}.{part}"].astype(np.float64) for part in ("up", "down"))
            return np.asarray(values + up @ down, np.float32)

        file.write(encoder_model(merged, layers, {TOKENIZER_FILE: tokenizer}))
