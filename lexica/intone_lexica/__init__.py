"""Affective lexica: look words up, read norms, and expand them to a whole vocabulary."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from intone_lexica.errors import IntoneError
from intone_lexica.folding import fold
from intone_lexica.ratings import DIMENSIONS, Kind, Ratings, Source

if TYPE_CHECKING:
    from intone_lexica.lexicon import Lexicon
    from intone_lexica.norms import Norms, read_norms

LANGUAGES = ("en", "de", "el", "es", "pt")
# These import NumPy, which `intone --help` should not wait for.
_LAZY = {"Lexicon": "lexicon", "Norms": "norms", "read_norms": "norms"}

__all__ = [
    "DIMENSIONS",
    "LANGUAGES",
    "IntoneError",
    "Kind",
    "Lexicon",
    "Norms",
    "Ratings",
    "Source",
    "fold",
    "read_norms",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
