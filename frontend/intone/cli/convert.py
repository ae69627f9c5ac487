"""`intone convert`."""

import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from intone.cli import complaint
from intone.cli.options import (
    CLASSIFYING,
    LANGUAGE,
    PROSODY,
    READING,
    RENDERING,
    Options,
    main_options,
)

if TYPE_CHECKING:
    from intone.frontend import Frontend
    from intone.write.conversion import Format, Output

_STANDARD = "-"


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("-o", "--output", metavar="PATH", help="A file, or a folder for several inputs.")
@click.option("--to", metavar="WRITER", help="ssml or jsonl. Default: by -o, else the dialect's.")
@click.option("--chapters/--no-chapters", help="A file for each chapter, in the folder of -o.")
@click.option("--stream/--no-stream", help="Write each sentence as soon as it ends, one a line.")
@click.option("--jobs", type=int, default=1, metavar="N", help="Files at once; -1: every core.")
@main_options(*LANGUAGE, *READING, *CLASSIFYING, *PROSODY, *RENDERING)
def convert(
    options: Options,
    files: Sequence[str],
    output: str | None,
    to: str | None,
    chapters: bool,
    stream: bool,
    jobs: int,
) -> None:
    """Turn text into SSML, requests or an analysis. Reads standard input if no file is named."""
    from intone.write.conversion import Format
    from intone.write.output_files import writer_by_name

    if jobs < 1 and jobs != -1:
        raise click.UsageError(f"jobs must be 1 or more, or -1 for every core, not {jobs}")
    if output == "" or "" in files:
        raise click.UsageError("a file's name is empty")
    files, output = files or [_STANDARD], output or _STANDARD
    into_folder = not chapters and _is_folder(output, files)
    # Elsewhere there is no fork, or the system's own libraries do not survive one.
    if into_folder and jobs != 1 and len(files) > 1 and sys.platform == "linux":
        from intone.cli.forking import forked_workers

        click.get_current_context().with_resource(forked_workers(jobs, len(files)))
    frontend = options.frontend()
    form, config = Format(to, stream, options.encoding), options.files()
    if chapters:
        succeeded = _into_chapters(frontend, form, files, output, config)
    elif into_folder:
        succeeded = _into_folder(frontend, form, files, output, jobs, config)
    else:
        form = replace(form, to=writer_by_name(output, to, frontend.settings))
        succeeded = _into_one(frontend, form, files, output, config)
    if not succeeded:
        click.get_current_context().exit(1)


def _is_folder(output: str, files: Sequence[str]) -> bool:
    from intone.write.output_files import has_known_extension

    if output == _STANDARD:
        return False
    path = Path(output)
    is_device = path.exists() and not path.is_file()
    names_a_file = len(files) == 1 or is_device or has_known_extension(path)
    return path.is_dir() or output.endswith(("/", os.sep)) or not names_a_file


def _into_one(
    frontend: "Frontend", form: "Format", files: Sequence[str], output: str, config: list[str]
) -> bool:
    from intone.write.conversion import Conversion
    from intone.write.output_files import Protected

    conversion = Conversion(frontend, form)
    Protected([*files, *config], frontend.settings).check(1 if output == _STANDARD else output)
    failures: list[Exception] = []

    def report(error: Exception) -> None:
        failures.append(error)
        click.echo(complaint(error), err=True)
        if len(failures) == len(files):
            click.get_current_context().exit(1)

    if form.stream or frontend.settings.lines:
        frontend.warm_up(spacy=False)  # while the first text is still on its way
    with _opened(output, form.stream) as file:
        conversion.write(files, file, report if len(files) > 1 else None)
    return not failures


def _opened(output: str, stream: bool) -> AbstractContextManager["Output"]:
    from intone.write.output_files import GrowingFile
    from intone_lexica.storage import atomic_write

    if output == _STANDARD:
        return nullcontext(sys.stdout.buffer)
    # A stream's file is read while it grows. Any other appears only when it is whole.
    return closing(GrowingFile(output)) if stream else atomic_write(output)


def _into_chapters(
    frontend: "Frontend", form: "Format", files: Sequence[str], folder: str, config: list[str]
) -> bool:
    from intone.write.conversion import Conversion
    from intone.write.output_files import Protected, has_known_extension

    path = Path(folder)
    if folder == _STANDARD or path.is_file() or (has_known_extension(path) and not path.is_dir()):
        raise click.UsageError("--chapters writes several files: name a folder with -o")
    protected = Protected([*files, *config], frontend.settings)
    Conversion(frontend, form).write_chapters(files, path, protected.check)
    return True


def _into_folder(
    frontend: "Frontend",
    form: "Format",
    files: Sequence[str],
    folder: str,
    jobs: int,
    config: list[str],
) -> bool:
    from intone.batch import convert_files
    from intone.cli.progress import progress

    if _STANDARD in files:
        raise click.UsageError(f"{folder} is a folder: name a file with -o for standard input")
    if Path(folder).is_file():
        raise click.UsageError(f"{folder} is a file: name a folder with -o")
    succeeded = True
    with progress("Converting", len(files)) as advance:
        for outcome in convert_files(
            frontend, files, folder, form=form, jobs=jobs, also_protect=config
        ):
            if outcome.error:
                print(complaint(outcome.error), file=sys.stderr)  # the bar replaces sys.stderr
                succeeded = False
            advance(1)
    return succeeded
