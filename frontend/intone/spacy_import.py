"""Imports spaCy. Its tokenizer needs neither torch nor spaCy's command line, which it brings along.

They are most of the import's time and memory.
"""

import gc
import sys
from importlib import import_module
from threading import Lock
from types import SimpleNamespace
from typing import Any

lean = False
"""Only a process that is intone's own may set this: any other may want spaCy's models later."""

_INFO = "spacy.cli.info"  # `spacy.info` is all that spaCy takes from its command line

_lock = Lock()


def import_spacy() -> None:
    with _lock:
        if lean and "spacy" not in sys.modules:
            _import_lean()
        import_module("spacy")


def _import_lean() -> None:
    stand_ins: dict[str, Any] = {_INFO: SimpleNamespace(info=None)}
    if "torch" not in sys.modules:
        stand_ins["torch"] = None  # Python's "not installed"
    sys.modules.update(stand_ins)
    try:
        names = vars(import_module("spacy"))
    finally:
        for name in stand_ins:
            del sys.modules[name]
    gc.freeze()  # to search all that for garbage would add a seventh to the import

    def complete(name: str) -> Any:
        """A plugin still finds `spacy.info`, `spacy.cli` and all else that comes with them."""
        names.pop("__getattr__", None)
        names["info"] = import_module(_INFO).info
        return getattr(sys.modules["spacy"], name)

    names.pop("info", None)
    names["__getattr__"] = complete
