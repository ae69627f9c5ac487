"""The main options, for every command that takes some of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, wraps
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from intone.frontend import Frontend
    from intone.settings import Settings

Command = Callable[..., Any]

LANGUAGE = ("lang", "fallback_lang")
READING = ("from_", "encoding", "lines", "code_blocks", "urls", "emoji", "actions", "front_matter")
CLASSIFYING = ("task", "classifier", "model", "options", "lexicon")
PROSODY = (
    "styles",
    "expressiveness",
    "narration",
    "dialogue",
    "speed",
    "spell_out",
    "stages",
    "stage_options",
)
RENDERING = (
    "dialect",
    "voice",
    "dialogue_voice",
    "max_bytes",
    "marks",
    "fragments",
    "first_clause",
)


def typed_pairs(pairs: Sequence[str]) -> dict[str, Any]:
    """KEY=VALUE pairs. A value that reads as JSON arrives typed, any other as text."""
    import json

    typed = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not key or not equals:
            raise click.BadParameter(f"{pair!r} is not KEY=VALUE")
        try:
            typed[key] = json.loads(value.lower() if value in ("True", "False") else value)
        except (ValueError, RecursionError):
            typed[key] = value
    return typed


def _by_stage(pairs: Sequence[str]) -> dict[str, dict[str, Any]]:
    stages: dict[str, dict[str, Any]] = {}
    for dotted, value in typed_pairs(pairs).items():
        name, _, key = dotted.rpartition(".")
        if not name or not key:
            raise click.BadParameter(f"{dotted!r} is not NAME.KEY")
        stages.setdefault(name, {})[key] = value
    return stages


def _option(
    flag: str, metavar: str | None, text: str, **how: Any
) -> Callable[[str], Callable[[Command], Command]]:
    return lambda name: click.option(flag, name, metavar=metavar, help=text, **how)


_switch = partial(_option, default=None)

# None has a default here: `Settings` holds the defaults, and checks the values.
_OPTIONS = {
    "lang": _option("--lang", "TAG", "auto (default), en, de, el, pt, es, or a tag such as pt-BR."),
    "fallback_lang": _option("--fallback-lang", "TAG", "For text too short to tell. Default: en."),
    "from_": _option(
        "--from",
        "FORMAT",
        "text, markdown, html, epub, docx, subtitles, ssml or jsonl. Default: told by the file.",
    ),
    "encoding": _option("--encoding", "NAME", "Of the input. Default: detected."),
    "lines": _switch("--lines/--no-lines", None, "Each input line is an utterance of its own."),
    "code_blocks": _option("--code-blocks", "MODE", "In Markdown: skip (default) or keep."),
    "urls": _option("--urls", "MODE", "keep, host or skip. Default: host in Markdown, else keep."),
    "emoji": _option("--emoji", "MODE", "keep or skip. Default: skip in Markdown, else keep."),
    "actions": _option("--actions", "MODE", "Role play, as *sighs*: keep (default) or skip."),
    "front_matter": _option(
        "--front-matter", "MODE", "Contents and licences: skip (default) or keep."
    ),
    "task": _option("--task", "TASK", "sentiment (default) or domain."),
    "classifier": _option("--classifier", "NAME", "maxent (default), arnr, nec, neural, a plugin."),
    "model": _option("--model", "FILE", "A model that `intone train` wrote."),
    "options": _option(
        "--option",
        "KEY=VALUE",
        "For the classifier.",
        multiple=True,
        callback=lambda _context, _parameter, pairs: typed_pairs(pairs) or None,
    ),
    "lexicon": _option("--lexicon", "FILE", "Your own ratings of words."),
    "styles": _option("--styles", "FILE", "A TOML table of styles, or the built-in `assistant`."),
    "expressiveness": _option(
        "--expressiveness", "0..2", "0 gives structure only. Default: 1.", type=float
    ),
    "narration": _option("--narration", "0..2", "A factor on it outside quotes.", type=float),
    "dialogue": _option("--dialogue", "0..2", "A factor on it in quoted speech.", type=float),
    "speed": _option("--speed", "0.5..2", "A factor on every rate.", type=float),
    "spell_out": _switch(
        "--spell-out/--no-spell-out", None, "Numbers and dates as words. Default: where needed."
    ),
    "stages": _option("--stage", "NAME", "A plugin's extra step; repeatable.", multiple=True),
    "stage_options": _option(
        "--stage-option",
        "NAME.KEY=VALUE",
        "For a stage.",
        multiple=True,
        callback=lambda _context, _parameter, pairs: _by_stage(pairs) or None,
    ),
    "dialect": _option(
        "--dialect",
        "NAME",
        "w3c (default), w3c-1.0, espeak, polly, polly-neural, azure, google, alexa, marytts, "
        "elevenlabs, cartesia, gemini, inworld, fish or plain.",
    ),
    "voice": _option("--voice", "NAME", "The synthesizer's voice."),
    "dialogue_voice": _option("--dialogue-voice", "NAME", "The voice of quoted speech."),
    "fragments": _switch("--fragments/--no-fragments", None, "SSML without its root."),
    "max_bytes": _option("--max-bytes", "N", "Documents of at most N bytes, one a line.", type=int),
    "marks": _switch("--marks/--no-marks", None, "Put a <mark> before each sentence."),
    "first_clause": _switch(
        "--first-clause/--no-first-clause", None, "Let the opening clause leave early."
    ),
}


@dataclass(frozen=True)
class Options:
    """What the configuration file and the flags say, together."""

    given: dict[str, Any]  # keywords of `Frontend`; a default is absent
    encoding: str | None = None
    config: str | None = None  # the file's path

    def settings(self, **fixed: Any) -> "Settings":
        """The settings, with those over them that the command itself fixes."""
        from intone.settings import load_settings

        return load_settings(**self.given | fixed)

    def files(self) -> list[str]:
        """What no output may replace, beyond the files that the settings name."""
        return [self.config] if self.config else []

    def frontend(self, **fixed: Any) -> "Frontend":
        from intone.frontend import Frontend

        return Frontend(**self.given | fixed)


def _read_config(
    context: click.Context, parameter: click.Parameter, path: str | None
) -> dict[str, Any]:
    """The file's settings. Its values for the command's own options become their defaults."""
    if path is None:
        return {}
    from intone.settings import COMMAND_OPTIONS, read_config, value_checks
    from intone.settings.toml_files import option_name

    table = read_config(path, context.command.name)
    context.default_map = defaults = {}
    for own in context.command.params:
        key = option_name(own.opts[-1])
        if own.name and key in table and own.name not in _OPTIONS:
            values = table[key] if own.multiple and isinstance(table[key], list) else [table[key]]
            if not all(isinstance(value, str | int | float) for value in values):
                value_checks.refuse(table[key], f"{path}: {key}", "a single value")
            try:
                written = [str(value) for value in values]  # as if typed, so that 1.5 is not 1
                defaults[own.name] = written if own.multiple else written[0]
                own.type_cast_value(context, defaults[own.name])
            except click.BadParameter as error:
                raise click.UsageError(f"{path}: {key}: {error.message}") from None
    settings = {key: value for key, value in table.items() if key not in COMMAND_OPTIONS}
    return settings | {"config": path, "encoding": table.get("encoding")}


def main_options(*names: str) -> Callable[[Command], Command]:
    """Add `--config` and the named options to a command, which receives them as `options`.

    The file also gives the defaults of the command's own options.
    """

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(config: dict[str, Any], **parameters: Any) -> Any:
            flags = {name: parameters.pop(name) for name in names}
            given = config | {name: flag for name, flag in flags.items() if flag not in (None, ())}
            if flags.get("options"):
                given["options"] = config.get("options", {}) | flags["options"]
            if flags.get("stage_options"):
                filed = config.get("stage_options", {})
                given["stage_options"] = filed | {
                    name: filed.get(name, {}) | own for name, own in flags["stage_options"].items()
                }
            encoding, path = given.pop("encoding", None), given.pop("config", None)
            if encoding is not None:
                from intone_lexica.decoding import codec_name

                codec_name(str(encoding))
            return command(options=Options(given, encoding, path), **parameters)

        decorated: Command = click.option(
            "--config",
            metavar="FILE",
            is_eager=True,
            callback=_read_config,
            help="A TOML file that holds any option; flags win over it.",
        )(run)
        for name in reversed(names):
            decorated = _OPTIONS[name](name)(decorated)
        return decorated

    return decorate
