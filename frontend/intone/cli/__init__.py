"""The `intone` command."""

import errno
import gc
import logging
import os
import signal
import sys
from importlib import import_module

import click

from intone import spacy_import
from intone_lexica.errors import IntoneError

# Each is `intone.cli.<name>.<name>`, imported only when it runs, so that help is instant.
_COMMANDS = {
    "convert": "Turn text into SSML, requests or an analysis (the default).",
    "speak": "Write sound or an audiobook through a speech engine.",
    "explain": "Show which words drove each sentence.",
    "train": "Train a classifier on labelled text.",
    "evaluate": "Cross-validate and compare classifiers.",
    "lexicon": "Look words up; expand and evaluate lexica.",
    "plugins": "List the plugins and where they came from.",
    "serve": "Run the HTTP service and its playground.",
}


class _Commands(click.Group):
    """Runs `convert` unless the first argument names another command."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*_COMMANDS, "-h", "--help", "--version"):
            args = ["convert", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            _discard_output()  # the reader has all it wants
            return None
        return result

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command: click.Command = getattr(import_module(f"intone.cli.{cmd_name}"), cmd_name)
        return command

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))
        convert = self.get_command(ctx, "convert")
        convert.format_options(click.Context(convert, parent=ctx), formatter)


@click.group(
    cls=_Commands,
    options_metavar="[COMMAND] [OPTIONS]",
    subcommand_metavar="[FILE]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="intone")
def commands() -> None:
    """Text in, expressive SSML out. Reads standard input if no file is named."""


def complaint(error: Exception) -> str:
    """The one line that a user sees for bad input."""
    if isinstance(error, click.ClickException):
        message = error.format_message()
    elif isinstance(error, OSError) and error.errno == errno.EBADF and not error.filename:
        message = "standard output is closed"
    elif isinstance(error, OSError) and error.strerror:
        message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    else:
        message = str(error)
    return "intone: " + " ".join(message.splitlines())


def _discard_output() -> None:
    """What is left in the buffer must not fail again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _stop(number: int, frame: object) -> None:
    """Leave as an exception does, so that temporary files and workers are cleared away."""
    signal.signal(number, signal.SIG_IGN)  # a second one must not cut that short
    sys.exit(128 + number)


def main() -> None:
    if sys.stdout is None:
        # Opened for reading, it takes the free descriptor, and a write fails with the cause.
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _stop)
    # Output is UTF-8 in any locale.
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # The chain makes no cycles, and looking for them takes a fifth of spaCy's import.
    gc.set_threshold(100_000)
    spacy_import.lean = True
    logging.basicConfig(format="intone: %(message)s")
    try:
        status = commands.main(prog_name="intone", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        status = error.exit_code
    except (click.ClickException, IntoneError, OSError) as error:
        click.echo(complaint(error), err=True)
        status = getattr(error, "exit_code", 1)
        try:
            sys.stdout.flush()
        except OSError:
            _discard_output()
    except (click.Abort, KeyboardInterrupt):
        status = 130
    gc.freeze()  # nor is it worth looking for them on the way out
    sys.exit(status)
