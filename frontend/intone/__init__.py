"""Text in, expressive SSML out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from intone.data import Analysis, Part, Prediction, Prosody, Sentence, Word
    from intone.frontend import Frontend
    from intone.hookspecs import hookimpl
    from intone.language import Language
    from intone.segment.splitting_rules import SplittingRules
    from intone.stream import Item, Stream
    from intone_lexica.errors import IntoneError

__all__ = [
    "Analysis",
    "Frontend",
    "IntoneError",
    "Item",
    "Language",
    "Part",
    "Prediction",
    "Prosody",
    "Sentence",
    "SplittingRules",
    "Stream",
    "Word",
    "hookimpl",
]

# Names load on first use, so that `intone --help` pays for neither NumPy nor spaCy.
_HOMES = {
    "Frontend": "intone.frontend",
    "IntoneError": "intone_lexica.errors",
    "Item": "intone.stream",
    "Language": "intone.language",
    "SplittingRules": "intone.segment.splitting_rules",
    "Stream": "intone.stream",
    "hookimpl": "intone.hookspecs",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'intone' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_HOMES.get(name, "intone.data")), name)
    return value
