"""Converts many files into a folder, on any of joblib's back ends."""

import gc
import logging
import os
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from logging.handlers import BufferingHandler
from pathlib import Path

from intone import spacy_import
from intone.frontend import Frontend
from intone.settings import File, Settings
from intone.write.conversion import Conversion, Format, naming
from intone.write.output_files import Protected, output_names
from intone_lexica.errors import IntoneError
from intone_lexica.storage import atomic_write, discard_unfinished

logger = logging.getLogger("intone")


@dataclass(frozen=True)
class Outcome:
    """What became of one file. After an error, nothing was written."""

    source: Path
    output: Path
    error: Exception | None = None


def convert_files(
    frontend: Frontend,
    files: Iterable[File],
    folder: File,
    *,
    form: Format | None = None,
    jobs: int = 1,
    also_protect: Iterable[File] = (),
) -> Iterator[Outcome]:
    """Yield each file's outcome when it is done. `jobs` is joblib's `n_jobs`."""
    form = form or Format()
    conversion = Conversion(frontend, form)
    sources = list({Path(file).absolute(): Path(file) for file in files}.values())
    protected = Protected([*sources, *also_protect], frontend.settings)
    Path(folder).mkdir(parents=True, exist_ok=True)
    tasks: dict[str, Outcome] = {}
    names = output_names(sources, conversion.writer.extension)
    for source, name in zip(sources, names, strict=True):
        task = Outcome(source, Path(folder, name))
        try:
            protected.check(task.output)
            other = tasks.setdefault(os.path.realpath(task.output), task)
            if other is not task:
                raise IntoneError(f"{task.output} is a link to the output for {other.source}")
        except IntoneError as error:
            yield replace(task, error=error)
    if jobs == 1 or len(tasks) < 2:
        yield from (_convert(conversion, task) for task in tasks.values())
    else:
        yield from _in_parallel(frontend.settings, form, list(tasks.values()), jobs)


def _convert(conversion: Conversion, task: Outcome) -> Outcome:
    try:
        with atomic_write(task.output) as output:
            conversion.write([task.source], output)
    except (IntoneError, OSError) as error:
        return replace(task, error=naming(task.source, error))
    return task


def _in_parallel(
    settings: Settings, form: Format, tasks: list[Outcome], jobs: int
) -> Iterator[Outcome]:
    from joblib import Parallel, delayed

    # A worker has a working directory of its own.
    settings = settings.changed(**{name: Path(file).absolute() for name, file in settings.files()})
    run = _Run(os.urandom(16), Path.cwd(), settings, form, spacy_import.lean)
    # The longest first, so that no worker is left with one at the end.
    tasks.sort(key=_size, reverse=True)
    parallel = Parallel(n_jobs=min(jobs, len(tasks)), return_as="generator_unordered")
    noticed: set[str] = set()
    results = parallel(delayed(_in_worker)(run, task) for task in tasks)
    try:
        for outcome, notices in results:
            for notice in notices:
                if notice not in noticed:
                    noticed.add(notice)
                    logger.warning("%s", notice)
            yield outcome
    except BaseException:
        with warnings.catch_warnings(action="ignore"):  # that tasks were cancelled
            results.close()  # kills the workers, which cannot then clear up
        for task in tasks:
            discard_unfinished(task.output)
        raise


def _size(task: Outcome) -> int:
    try:
        return task.source.stat().st_size
    except OSError:
        return 0


@dataclass(frozen=True)
class _Run:
    """What a worker needs to know."""

    token: bytes
    directory: Path
    settings: Settings
    form: Format
    lean_spacy: bool


_worker_frontend: dict[bytes, Frontend] = {}  # of the latest run, so that its caches stay warm


def _in_worker(run: _Run, task: Outcome) -> tuple[Outcome, list[str]]:
    notices, thresholds = BufferingHandler(capacity=10_000), gc.get_threshold()
    if is_apart := not logger.hasHandlers():  # in a process of its own
        logger.addHandler(notices)  # for the caller to give once
        spacy_import.lean = run.lean_spacy
        gc.set_threshold(100_000)  # as in the command: the chain makes no cycles to look for
    try:
        if (frontend := _worker_frontend.get(run.token)) is None:
            _worker_frontend.clear()
            frontend = _worker_frontend[run.token] = Frontend(**vars(run.settings))
        base = Path() if Path.cwd() == run.directory else run.directory
        local = Outcome(base / task.source, base / task.output)
        error = _convert(Conversion(frontend, run.form), local).error
        if is_apart:
            gc.freeze()  # joblib's workers collect every second, and would walk all that is loaded
    finally:
        logger.removeHandler(notices)
        gc.set_threshold(*thresholds)
    return replace(task, error=error), [record.getMessage() for record in notices.buffer]
