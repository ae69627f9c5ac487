"""`intone speak`."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from intone.cli.options import CLASSIFYING, LANGUAGE, PROSODY, READING, Options, main_options
from intone.cli.progress import progress
from intone_lexica.errors import IntoneError

if TYPE_CHECKING:
    from intone.audio.audiobook import Edition

_STANDARD = "-"


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="PATH",
    help="A .wav, .mp3, .opus, .flac or .m4b, a folder, or - for standard output.",
)
@click.option("--format", metavar="NAME", help="In a folder or a pipe: wav (default), mp3, ...")
@click.option("--chapters/--no-chapters", help="A file for each chapter, in the folder of -o.")
@click.option("--timings", metavar="FILE.vtt", help="Also write when each sentence is heard.")
@click.option("--title", default="", metavar="TEXT", help="Default: the book's own.")
@click.option("--author", default="", metavar="TEXT", help="Default: the book's own.")
@click.option("--cover", metavar="FILE", help="A JPEG or PNG. Default: the book's own.")
@click.option("--jobs", type=int, default=1, metavar="N", help="Speak on N cores; -1: on all.")
@click.option(
    "--engine", default="espeak", metavar="NAME", help="espeak (default), piper or kokoro."
)
@main_options("voice", "dialogue_voice", *LANGUAGE, *READING, *CLASSIFYING, *PROSODY)
def speak(
    options: Options,
    files: Sequence[str],
    output: str,
    format: str | None,
    chapters: bool,
    timings: str | None,
    title: str,
    author: str,
    cover: str | None,
    jobs: int,
    engine: str,
) -> None:
    """Write sound or an audiobook through an engine. Reads standard input if no file is named."""
    from importlib.metadata import version

    from intone.audio import Speaker, check_format, load_engine
    from intone.audio.audiobook import Audiobook
    from intone.events import BookInfo
    from intone.write.output_files import Protected

    if jobs < 1 and jobs != -1:
        raise click.UsageError(f"jobs must be 1 or more, or -1 for every core, not {jobs}")
    if "" in (*files, output, timings, cover):
        raise click.UsageError("a file's name is empty")
    files = files or [_STANDARD]
    # A configuration file's dialect is for `convert`; the voices here are the engine's.
    voices = options.given.get("voice"), options.given.get("dialogue_voice")
    frontend = options.frontend(dialect="w3c", voice=None, max_bytes=None)
    read = [*files, *options.files(), *filter(None, (cover, *voices))]
    protected = Protected(read, frontend.settings)
    protected.check(1 if output == _STANDARD else output)
    edition = _edition(files, output, format and format.lower(), chapters)
    check_format(edition.format)
    edition = replace(
        edition,
        timings=_timings(timings) if timings else None,
        info=BookInfo(title, author, Path(cover).read_bytes() if cover else b""),
        encoding=options.encoding,
    )
    speaker = Speaker(frontend, load_engine(engine, *voices))
    if jobs == -1:
        from joblib import cpu_count

        jobs = cpu_count()
    book = Audiobook(speaker, edition, repr((version("intone"), engine, voices)))
    book.write(files, jobs, protected.check, partial(progress, "Speaking"))


def _edition(files: Sequence[str], output: str, format: str | None, chapters: bool) -> "Edition":
    """What the output's name asks for."""
    from intone.audio import FORMATS
    from intone.audio.audiobook import Edition
    from intone.audio.binding import STDOUT
    from intone.write.output_files import has_known_extension

    path = STDOUT if output == _STANDARD else Path(output)
    named = path.suffix.lower().removeprefix(".")
    is_file = path.exists() or named in FORMATS or has_known_extension(path)
    if _names_a_folder(output) or (not is_file and (chapters or (len(files) > 1 and not named))):
        if path.exists() and not path.is_dir():
            raise click.UsageError(f"{output} is a file: name a folder with -o")
        if _STANDARD in files and not chapters:
            raise click.UsageError(f"{output} is a folder: name a file with -o for standard input")
        return Edition(path, format or "wav", "chapter" if chapters else "input")
    if chapters and named != "m4b":  # which has its chapters anyway
        raise click.UsageError("--chapters writes several files: name a folder with -o")
    if output == _STANDARD and sys.stdout.isatty():
        raise IntoneError("a terminal cannot play sound: name a file with -o, or pipe it")
    if named and named not in FORMATS and (not format or has_known_extension(path)):
        extensions = ", ".join(f".{each}" for each in FORMATS)
        raise IntoneError(f"{output}: speak writes only sound, named {extensions}")
    if named in FORMATS and FORMATS[named] is not FORMATS.get(format or named):
        raise click.UsageError(f"{output} is not named as {format}: leave out --format")
    return Edition(path, named if named in FORMATS else format or "wav")


def _names_a_folder(name: str) -> bool:
    return name != _STANDARD and (name.endswith(("/", os.sep)) or Path(name).is_dir())


def _timings(name: str) -> Path:
    path = Path(name)
    if _names_a_folder(name) == (path.suffix.lower() == ".vtt"):
        raise IntoneError(f"{name}: timings are WebVTT, so name a .vtt file or a folder")
    if not (path.parent if path.suffix.lower() == ".vtt" else Path()).is_dir():
        raise IntoneError(f"{name}: its folder does not exist")
    return path
