"""Copies of the files that a trained model's features come from.

A model is fitted to the output of one lexicon and one sentence model. A later release ships
others, so the saved model carries its own, and turns to them when the installed ones differ.
"""

import shutil
import weakref
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intone import Sentence
from intone.rate import NETWORK_FILE
from intone.words import Tokens, WordTable, table_of
from intone_lexica import Lexicon

Files = dict[str, bytes]  # by `lexicon/lexicon.npz`, `cues/<name>` or `models/<name>`

_PREFIX = "snapshot/"
_FOLDERS = ("lexicon", "cues", "models")
_LEXICON = "lexicon/lexicon.npz"
_FORMAT_1_NETWORK_FILE = "{code}-maxent.npz"


def _installed(table: WordTable, models: bool) -> Files:
    language = table.language
    paths = {_LEXICON: table.lexicon.path} if table.lexicon.path else {}
    if language.cues:
        for name in ("cues.toml", "idioms.tsv"):
            paths[f"cues/{name}"] = language.cues / name
    if language.models and models:
        name = NETWORK_FILE.format(code=language.code)
        paths[f"models/{name}"] = language.models / name
    return {name: path.read_bytes() for name, path in paths.items() if path.is_file()}


class Snapshot:
    """The files of each language that a model was trained on. Safe between threads."""

    def __init__(self, files: Mapping[str, Files], models: bool) -> None:
        self._files = dict(files)
        self._models = models
        # For each table met: None if its files are ours, else the table that stands in for it.
        self._stand_ins: weakref.WeakKeyDictionary[WordTable, WordTable | None]
        self._stand_ins = weakref.WeakKeyDictionary()
        self._folders: dict[str, Path] = {}
        self._lock = Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot, (self._files, self._models)

    @classmethod
    def of(cls, sentences: Sequence[Sentence], *, models: bool) -> "Snapshot":
        """With `models`, the sentence models too, besides the lexica and cues."""
        tables = {table.language.code: table for table in map(table_of, sentences) if table}
        return cls({code: _installed(tables[code], models) for code in sorted(tables)}, models)

    def view(self, tokens: Tokens) -> Sequence[Sentence]:
        """The sentences as they were rated when the model was trained."""
        with self._lock:
            if tokens.table not in self._stand_ins:
                self._stand_ins[tokens.table] = self._stand_in(tokens.table)
            stand_in = self._stand_ins[tokens.table]
        if stand_in is None:
            return tokens.sentences
        # It sees no word that its original has not, and goes when that does: so it is bounded.
        copies = list(map(copy, tokens.sentences))
        stand_in.tokenize(copies)
        return copies

    def _stand_in(self, table: WordTable) -> WordTable | None:
        code = table.language.code
        files = self._files.get(code)
        if files is None or files == _installed(table, self._models):
            return None
        if code not in self._folders:
            self._folders[code] = self._unpacked(files)
        folder = self._folders[code]
        lexicon = table.lexicon
        if _LEXICON in files:
            lexicon = lexicon.with_base(Lexicon.open(folder / _LEXICON))
        cues, models = (
            path if path.is_dir() else None for path in (folder / "cues", folder / "models")
        )
        return WordTable(replace(table.language, cues=cues, models=models), lexicon)

    def _unpacked(self, files: Files) -> Path:
        folder = Path(mkdtemp(prefix="intone-"))
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        for name, content in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
        return folder

    def stored(self) -> dict[str, NDArray[Any]]:
        return {
            f"{_PREFIX}{code}/{name}": np.frombuffer(content, np.uint8)
            for code, files in self._files.items()
            for name, content in files.items()
        }

    @classmethod
    def restored(cls, arrays: Mapping[str, NDArray[Any]], *, models: bool) -> "Snapshot":
        files: dict[str, Files] = {}
        for key, content in arrays.items():
            if key.startswith(_PREFIX):
                _, code, folder, name = key.split("/")
                # These names become paths, so none may lead out of its folder.
                if folder not in _FOLDERS or not name.replace("-", "").replace(".", "").isalnum():
                    raise ValueError(key)
                if name == _FORMAT_1_NETWORK_FILE.format(code=code):
                    name = NETWORK_FILE.format(code=code)
                files.setdefault(code, {})[f"{folder}/{name}"] = content.tobytes()
        return cls(files, models)
