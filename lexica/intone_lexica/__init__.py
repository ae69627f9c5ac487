"""Affective lexica: look words up, read norms, and expand them to a whole vocabulary."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from intone_lexica.errors import IntoneError
from intone_lexica.folding import fold
from intone_lexica.ratings import DIMENSIONS, Kind, Ratings, Source

if TYPE_CHECKING:
    from intone_lexica.encoder import Encoder
    from intone_lexica.expansion.contexts import ContextSimilarity
    from intone_lexica.expansion.corpus import count_corpus, count_texts
    from intone_lexica.expansion.evaluation import cross_validate
    from intone_lexica.expansion.expanding import RatedWords, expand
    from intone_lexica.expansion.regression import Method
    from intone_lexica.expansion.vectors import read_vectors
    from intone_lexica.files.norms import Norms, read_norms
    from intone_lexica.lexicon import Lexicon

LANGUAGES = ("en", "de", "el", "es", "pt")

__all__ = [
    "DIMENSIONS",
    "LANGUAGES",
    "ContextSimilarity",
    "Encoder",
    "IntoneError",
    "Kind",
    "Lexicon",
    "Method",
    "Norms",
    "RatedWords",
    "Ratings",
    "Source",
    "count_corpus",
    "count_texts",
    "cross_validate",
    "expand",
    "fold",
    "read_norms",
    "read_vectors",
]

# These import NumPy or SciPy, which `intone --help` should not wait for.
_LAZY = {
    "ContextSimilarity": "expansion.contexts",
    "Encoder": "encoder",
    "Lexicon": "lexicon",
    "Method": "expansion.regression",
    "Norms": "files.norms",
    "RatedWords": "expansion.expanding",
    "count_corpus": "expansion.corpus",
    "count_texts": "expansion.corpus",
    "cross_validate": "expansion.evaluation",
    "expand": "expansion.expanding",
    "read_norms": "files.norms",
    "read_vectors": "expansion.vectors",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
