"""Imports spaCy, which brings torch along where that is installed: twice the time and memory."""

import sys
from importlib import import_module
from threading import Lock

without_torch = False
"""Only a process that is intone's own may set this: any other may want spaCy's models later."""

_lock = Lock()


def import_spacy() -> None:
    with _lock:
        hides = without_torch and sys.modules.keys().isdisjoint(("spacy", "torch"))
        if hides:
            sys.modules["torch"] = None  # type: ignore[assignment]  # Python's "not installed"
        try:
            import_module("spacy")
        finally:
            if hides:
                del sys.modules["torch"]
