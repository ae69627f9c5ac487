"""What a plugin says about a language."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from intone.segment.splitting_rules import SplittingRules
from intone_lexica import Lexicon


@dataclass(frozen=True, eq=False)
class Language:
    """A language needs a code and a lexicon; the rest makes it better."""

    code: str  # ISO 639, as in `--lang`
    lexicon: Callable[[], Lexicon]  # called when the first sentence in the language arrives
    splitting: SplittingRules = field(default_factory=SplittingRules)
    markers: frozenset[str] = frozenset()  # frequent words that other languages hardly have
    hints: str = ""  # a pattern for spellings that speak for it, in lower-case text
    tokenizer: Callable[[str], Sequence[str]] | None = None  # by default spaCy's for the code
    cues: Path | None = None  # a folder with cues.toml, idioms.tsv and other steps' files
    models: Path | None = None  # a folder with files named <code>-<model>.npz
    # Phrases in lower case that tell the language at once. A reply must stand alone in its clause.
    greetings: frozenset[str] = frozenset()
    replies: frozenset[str] = frozenset()
    overrated: bool = False  # other languages borrow from it, and the identifier leans to it


def primary_code(tag: str) -> str:
    """The `pt` of `pt-BR`."""
    return tag.partition("-")[0]
