"""The options of a `Frontend`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

from intone.settings import value_checks
from intone.settings.toml_files import by_option_name, read_toml, reject_unknown
from intone_lexica.errors import IntoneError

File = str | PathLike[str]

COMMANDS = ("convert", "speak", "explain", "train", "evaluate", "serve")
"""Each may have a table of its own in a configuration file."""

COMMAND_OPTIONS = frozenset(
    {"encoding", "to", "output", "stream", "jobs", "engine", "engine_voice", "host", "port"}
    | {"max_body", "text_column", "label_column", "split", "folds", "seed", "json"}
    | {
        "add_split",
        "as_is",
        "chapters",
        "format",
        "timings",
        "title",
        "author",
        "cover",
        "wyoming",
        "engine_dialogue_voice",
    }
)
"""What a configuration file may hold for the commands alone."""

_PATHS = ("lexicon", "model", "styles", "output", "timings", "cover")


@dataclass(frozen=True)
class Settings:
    """Every option, under its name on the command line."""

    lang: str = "auto"
    fallback_lang: str = "en"
    from_: str = "auto"  # a file's reader is told by its name or content; a string is text
    lines: bool = False
    first_clause: bool = False
    abbreviations: Sequence[str] = ()
    code_blocks: str = "skip"
    urls: str | None = None  # by default `host` in Markdown, else `keep`
    emoji: str | None = None  # by default `skip` in Markdown, else `keep`
    actions: str = "keep"  # of role play, such as *sighs*
    front_matter: str = "skip"  # contents pages, imprints and licences

    lexicon: File | None = None
    words: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    task: str = "sentiment"
    classifier: Any = None  # a name or an instance; by default the model's kind, else maxent
    model: File | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    stages: Sequence[str] = ()
    stage_options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by stage

    styles: File | Mapping[str, Mapping[str, float]] | None = None
    expressiveness: float = 1.0
    narration: float = 1.0  # factors on expressiveness, outside and inside quoted speech
    dialogue: float = 1.0
    speed: float = 1.0  # factor on every rate
    spell_out: bool | None = None  # by default where the dialect or engine needs it
    pauses: Mapping[str, int] = field(default_factory=dict)  # milliseconds, by boundary
    pronunciations: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    dialect: str = "w3c"
    voice: str | None = None
    dialogue_voice: str | None = None
    marks: bool = False
    fragments: bool = False
    max_bytes: int | None = None

    def __post_init__(self) -> None:
        for name, check in _CHECKS.items():
            object.__setattr__(self, name, check(getattr(self, name), name.rstrip("_")))

    def files(self) -> list[tuple[str, File]]:
        """The options that name a file, each with its path."""
        named = ((name, getattr(self, name)) for name in ("lexicon", "model", "styles"))
        return [(name, value) for name, value in named if _is_path(name, value)]

    def changed(self, **options: Any) -> "Settings":
        """These settings but for those options, in any of their spellings."""
        options = by_option_name(options, "options")
        if misplaced := sorted(COMMAND_OPTIONS & options.keys()):
            raise IntoneError(f"{misplaced[0]!r} is an option of the commands, not of a Frontend")
        reject_unknown(options, _CHECKS, "options")
        return replace(self, **options)


_FEELING = value_checks.number(-1, 1)
_RATINGS = value_checks.record(valence=_FEELING, arousal=_FEELING, dominance=_FEELING)
_SOUND = value_checks.record(
    sub=value_checks.text, phoneme=value_checks.text, alphabet=value_checks.text
)
_PAUSED = ("line", "item", "paragraph", "heading", "section", "scene")
_PAUSE = value_checks.number(0, 60_000, whole=True)


def _pronunciation(value: Any, name: str) -> dict[str, str]:
    entry: dict[str, str] = _SOUND(value, name)
    if entry.keys() not in ({"sub"}, {"phoneme"}, {"phoneme", "alphabet"}):
        value_checks.refuse(value, name, "either a sub, or a phoneme with its alphabet")
    return entry


def _styles(value: Any, name: str) -> Any:
    return value if isinstance(value, Mapping) else value_checks.file(value, name)


def _classifier(value: Any, name: str) -> Any:
    if isinstance(value, bool | int | float | list | dict):
        value_checks.refuse(value, name, "a name, or an object with predict()")
    return value


_CHECKS: dict[str, value_checks.Check] = {
    **dict.fromkeys(("lang", "fallback_lang", "from_", "dialect"), value_checks.text),
    **dict.fromkeys(("lines", "first_clause", "marks", "fragments"), value_checks.switch),
    **dict.fromkeys(("abbreviations", "stages"), value_checks.texts),
    **dict.fromkeys(("lexicon", "model"), value_checks.optional(value_checks.file)),
    **dict.fromkeys(("expressiveness", "narration", "dialogue"), value_checks.number(0, 2)),
    **dict.fromkeys(
        ("code_blocks", "actions", "front_matter"), value_checks.choice("skip", "keep")
    ),
    **dict.fromkeys(("voice", "dialogue_voice"), value_checks.optional(value_checks.text)),
    "speed": value_checks.number(0.5, 2),
    "spell_out": value_checks.optional(value_checks.switch),
    "urls": value_checks.optional(value_checks.choice("keep", "host", "skip")),
    "emoji": value_checks.optional(value_checks.choice("keep", "skip")),
    "words": value_checks.table_of(_RATINGS),
    "task": value_checks.choice("sentiment", "domain"),
    "classifier": _classifier,
    "options": value_checks.table_of(value_checks.anything),
    "stage_options": value_checks.table_of(value_checks.table_of(value_checks.anything)),
    "styles": value_checks.optional(_styles),
    "pauses": value_checks.record(**dict.fromkeys(_PAUSED, _PAUSE)),
    "pronunciations": value_checks.table_of(_pronunciation),
    "max_bytes": value_checks.optional(value_checks.number(1, 10**12, whole=True)),
}


def read_config(path: File, command: str | None = None) -> dict[str, Any]:
    """The options in a configuration file, with those of the command's own table over them."""
    shared = by_option_name(read_toml(path), str(path))
    reject_unknown(shared, [*_CHECKS, *COMMAND_OPTIONS, *COMMANDS], str(path))
    own: dict[str, dict[str, Any]] = {name: shared.pop(name) for name in COMMANDS if name in shared}
    shared = _checked(shared, Path(path), str(path))
    for name, table in own.items():
        where = f"{path}: [{name}]"
        table = by_option_name(value_checks.table_of(value_checks.anything)(table, where), where)
        reject_unknown(table, [*_CHECKS, *COMMAND_OPTIONS], where)
        own[name] = _checked(table, Path(path), where)
    if command != "convert":  # a WAV or a model must not replace the SSML
        shared.pop("output", None)
    return shared | own.get(command or "", {})


def _is_path(name: str, value: Any) -> bool:
    if not isinstance(value, str | PathLike) or value == "-":
        return False
    is_built_in = (name, value) == ("styles", "assistant")
    return not is_built_in and (name in _PATHS or str(value).endswith((".onnx", ".bin")))


def _checked(table: dict[str, Any], path: Path, where: str) -> dict[str, Any]:
    """With its settings checked, and its paths taken from the file's own folder."""
    checked = {}
    for name, value in table.items():
        try:
            value = _CHECKS.get(name, value_checks.anything)(value, name.rstrip("_"))
        except IntoneError as error:
            raise IntoneError(f"{where}: {error}") from None
        if _is_path(name, value):
            # Unlike pathlib, this keeps the slash that marks an output as a folder.
            value = os.path.join(path.parent, os.path.expanduser(value))  # noqa: PTH111, PTH118
        checked[name] = value
    return checked


def load_settings(config: File | None = None, **options: Any) -> Settings:
    """The settings of a configuration file, with the given options over them."""
    table = {} if config is None else read_config(value_checks.file(config, "config"))
    return Settings(**{name: table[name] for name in _CHECKS if name in table}).changed(**options)
