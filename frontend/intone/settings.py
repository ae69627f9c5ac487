"""The options of a `Frontend`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

from intone import checks
from intone.config import by_option_name, read_toml, reject_unknown
from intone_lexica.errors import IntoneError

File = str | PathLike[str]

COMMANDS = ("convert", "speak", "explain", "train", "evaluate", "serve")
"""Each may have a table of its own in a configuration file."""

COMMAND_OPTIONS = frozenset(
    {"encoding", "to", "output", "stream", "jobs", "engine", "engine_voice", "host", "port"}
    | {"max_body", "text_column", "label_column", "split", "folds", "seed", "json"}
    | {"add_split", "as_is"}
)
"""What a configuration file may hold for the commands alone."""

_PATHS = ("lexicon", "model", "styles", "output")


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
    urls: str | None = None  # by default `host` in Markdown, else `keep`
    emoji: str | None = None  # by default `skip` in Markdown, else `keep`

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
        for name, check in _CHECKS.items():
            object.__setattr__(self, name, check(getattr(self, name), name.rstrip("_")))

    def changed(self, **options: Any) -> "Settings":
        """These settings but for those options, in any of their spellings."""
        options = by_option_name(options, "options")
        if misplaced := sorted(COMMAND_OPTIONS & options.keys()):
            raise IntoneError(f"{misplaced[0]!r} is an option of the commands, not of a Frontend")
        reject_unknown(options, _CHECKS, "options")
        return replace(self, **options)


_FEELING = checks.number(-1, 1)
_RATINGS = checks.record(valence=_FEELING, arousal=_FEELING, dominance=_FEELING)
_SOUND = checks.record(sub=checks.text, phoneme=checks.text, alphabet=checks.text)
_PAUSE = checks.number(0, 60_000, whole=True)


def _pronunciation(value: Any, name: str) -> dict[str, str]:
    entry: dict[str, str] = _SOUND(value, name)
    if entry.keys() not in ({"sub"}, {"phoneme"}, {"phoneme", "alphabet"}):
        checks.refuse(value, name, "either a sub, or a phoneme with its alphabet")
    return entry


def _styles(value: Any, name: str) -> Any:
    return value if isinstance(value, Mapping) else checks.file(value, name)


def _classifier(value: Any, name: str) -> Any:
    if isinstance(value, bool | int | float | list | dict):
        checks.refuse(value, name, "a name, or an object with predict()")
    return value


_CHECKS: dict[str, checks.Check] = {
    **dict.fromkeys(("lang", "fallback_lang", "from_", "dialect"), checks.text),
    **dict.fromkeys(("lines", "first_clause", "marks"), checks.switch),
    **dict.fromkeys(("abbreviations", "stages"), checks.texts),
    **dict.fromkeys(("lexicon", "model"), checks.optional(checks.file)),
    **dict.fromkeys(("expressiveness", "narration", "dialogue"), checks.number(0, 2)),
    "code_blocks": checks.choice("skip", "keep"),
    "urls": checks.optional(checks.choice("keep", "host", "skip")),
    "emoji": checks.optional(checks.choice("keep", "skip")),
    "words": checks.table_of(_RATINGS),
    "task": checks.choice("sentiment", "domain"),
    "classifier": _classifier,
    "options": checks.table_of(checks.anything),
    "styles": checks.optional(_styles),
    "pauses": checks.record(paragraph=_PAUSE, heading=_PAUSE, item=_PAUSE, scene=_PAUSE),
    "pronunciations": checks.table_of(_pronunciation),
    "voice": checks.optional(checks.text),
    "max_bytes": checks.optional(checks.number(1, 10**12, whole=True)),
}


def read_config(path: File, command: str | None = None) -> dict[str, Any]:
    """The options in a configuration file, with those of the command's own table over them."""
    shared = by_option_name(read_toml(path), str(path))
    reject_unknown(shared, [*_CHECKS, *COMMAND_OPTIONS, *COMMANDS], str(path))
    own: dict[str, dict[str, Any]] = {name: shared.pop(name) for name in COMMANDS if name in shared}
    shared = _checked(shared, Path(path), str(path))
    for name, table in own.items():
        where = f"{path}: [{name}]"
        table = by_option_name(checks.table_of(checks.anything)(table, where), where)
        reject_unknown(table, [*_CHECKS, *COMMAND_OPTIONS], where)
        own[name] = _checked(table, Path(path), where)
    if command != "convert":  # a WAV or a model must not replace the SSML
        shared.pop("output", None)
    return shared | own.get(command or "", {})


def _checked(table: dict[str, Any], path: Path, where: str) -> dict[str, Any]:
    """With its settings checked, and its paths taken from the file's own folder."""
    checked = {}
    for name, value in table.items():
        try:
            value = _CHECKS.get(name, checks.anything)(value, name.rstrip("_"))
        except IntoneError as error:
            raise IntoneError(f"{where}: {error}") from None
        if isinstance(value, str) and value != "-" and (name in _PATHS or value.endswith(".onnx")):
            # Unlike pathlib, this keeps the slash that marks an output as a folder.
            value = os.path.join(path.parent, os.path.expanduser(value))  # noqa: PTH111, PTH118
        checked[name] = value
    return checked


def load_settings(config: File | None = None, **options: Any) -> Settings:
    """The settings of a configuration file, with the given options over them."""
    table = {} if config is None else read_config(checks.file(config, "config"))
    return Settings(**{name: table[name] for name in _CHECKS if name in table}).changed(**options)
