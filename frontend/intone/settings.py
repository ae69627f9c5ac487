"""The options of a `Frontend`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from intone.config import by_option_name, read_toml
from intone_lexica.errors import IntoneError

File = str | PathLike[str]


@dataclass(frozen=True)
class Settings:
    """Every option, under its name on the command line."""

    lang: str = "auto"
    fallback_lang: str = "en"
    from_: str = "text"
    lines: bool = False
    first_clause: bool = False
    abbreviations: Sequence[str] = ()
    code_blocks: str = "skip"
    urls: str = "keep"
    emoji: str = "keep"

    lexicon: File | None = None
    words: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    task: str = "sentiment"
    classifier: Any = None  # a name or an instance; by default the model's kind, else maxent
    model: File | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    stages: Sequence[str] = ()

    styles: File | Mapping[str, Mapping[str, float]] | None = None
    expressiveness: float = 1.0
    narration: float = 1.0  # factors on expressiveness, outside and inside quoted speech
    dialogue: float = 1.0
    pauses: Mapping[str, int] = field(default_factory=dict)  # milliseconds, by boundary
    pronunciations: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    dialect: str = "w3c"
    voice: str | None = None
    marks: bool = False
    max_bytes: int | None = None

    def __post_init__(self) -> None:
        for name in ("expressiveness", "narration", "dialogue"):
            if not 0 <= getattr(self, name) <= 2:
                raise IntoneError(f"{name} must be from 0 to 2, not {getattr(self, name)}")
        if self.task not in ("sentiment", "domain"):
            raise IntoneError(f"unknown task {self.task!r} (known: domain, sentiment)")


def read_config(path: File) -> dict[str, Any]:
    """The options in a configuration file."""
    return by_option_name(read_toml(path), str(path))


def load_settings(config: File | None = None, **options: Any) -> Settings:
    """The settings of a configuration file, with the given options over them."""
    return Settings(**(read_config(config) if config else {}) | by_option_name(options, "options"))
