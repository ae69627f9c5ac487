"""Affective lexica: look words up, read norms, and expand them to a whole vocabulary."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from intone_lexica.errors import IntoneError
from intone_lexica.folding import fold
from intone_lexica.ratings import DIMENSIONS, Kind, Ratings, Source

if TYPE_CHECKING:
    from intone_lexica.contexts import ContextSimilarity
    from intone_lexica.corpus import count_corpus, count_texts
    from intone_lexica.encoder import Encoder
    from intone_lexica.evaluation import cross_validate
    from intone_lexica.expansion import RatedWords, expand
    from intone_lexica.lexicon import Lexicon
    from intone_lexica.norms import Norms, read_norms
    from intone_lexica.regression import Method
    from intone_lexica.vectors import read_vectors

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
    "ContextSimilarity": "contexts",
    "Encoder": "encoder",
    "Lexicon": "lexicon",
    "Method": "regression",
    "Norms": "norms",
    "RatedWords": "expansion",
    "count_corpus": "corpus",
    "count_texts": "corpus",
    "cross_validate": "evaluation",
    "expand": "expansion",
    "read_norms": "norms",
    "read_vectors": "vectors",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
