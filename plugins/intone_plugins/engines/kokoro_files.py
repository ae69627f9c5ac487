"""Finds Kokoro's model and voices, in the user's folder or on the publisher's hub."""

import json
import os
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from intone import IntoneError
from intone_plugins.engines.hub import fetch

REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
FOLDER_VARIABLE = "INTONE_KOKORO"
VOICE_NAME = re.compile(r"[a-z][fm]_[a-z]+")
STYLE_SIZE = 256

_WHERE = f"https://huggingface.co/{REPOSITORY}"


def kokoro_file(name: str) -> Path:
    """The file that has this path in the repository. The folder may also hold it at its top."""
    if folder := os.environ.get(FOLDER_VARIABLE):
        top = Path(folder).expanduser()
        if not top.is_dir():
            raise IntoneError(f"{FOLDER_VARIABLE} names {folder}, which is not a folder")
        for path in (top / name, top / Path(name).name):
            if path.is_file():
                return path
    remedy = (
        f"check its name at {_WHERE} and the network, or put it in a folder named by "
        f"{FOLDER_VARIABLE} (the npm package kokoro-js also has the voices)"
    )
    return fetch(REPOSITORY, name, f"Kokoro's {name}", remedy)


def vocabulary() -> dict[str, int]:
    """The number of each phoneme."""
    return dict(json.loads(kokoro_file("tokenizer.json").read_bytes())["model"]["vocab"])


def styles(voice: str) -> NDArray[np.float32]:
    """A voice: one row for each length of a phrase."""
    if VOICE_NAME.fullmatch(voice):
        path = kokoro_file(f"voices/{voice}.bin")
    elif not (path := Path(voice).expanduser()).is_file():
        raise IntoneError(
            f"Kokoro voice {voice!r} is neither a .bin file nor a name like af_heart: "
            f"{_WHERE} lists the voices"
        )
    rows, rest = divmod(path.stat().st_size, 4 * STYLE_SIZE)
    if rest or not 500 <= rows <= 512:
        raise IntoneError(f"{path} is not a Kokoro voice")
    return np.fromfile(path, "<f4").reshape(rows, 1, STYLE_SIZE)
