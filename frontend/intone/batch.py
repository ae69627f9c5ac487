"""Converts many files into a folder, on any of joblib's back ends."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from logging.handlers import BufferingHandler
from pathlib import Path

from intone.conversion import Conversion, Format, naming
from intone.frontend import Frontend
from intone.outputs import Protected, output_names
from intone.settings import File, Settings
from intone_lexica.errors import IntoneError
from intone_lexica.storage import atomic_write

logger = logging.getLogger("intone")


@dataclass(frozen=True)
class Outcome:
    """What became of one file. After an error, nothing was written."""

    source: Path
    output: Path
    error: Exception | None = None
    notices: list[str] = field(default_factory=list, repr=False)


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
    form = form or Format(by_extension=frontend.settings.from_ == "text")
    sources = list({Path(file).absolute(): Path(file) for file in files}.values())
    protected = Protected([*sources, *also_protect], frontend.settings)
    Path(folder).mkdir(parents=True, exist_ok=True)
    tasks: dict[str, Outcome] = {}
    for source, name in zip(sources, output_names(sources, form.to), strict=True):
        task = Outcome(source, Path(folder, name))
        try:
            protected.check(task.output)
            other = tasks.setdefault(os.path.realpath(task.output), task)
            if other is not task:
                raise IntoneError(f"{task.output} is a link to the output for {other.source}")
        except IntoneError as error:
            yield replace(task, error=error)
    if jobs == 1 or len(tasks) < 2:
        conversion = Conversion(frontend, form)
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
    paths = {name: getattr(settings, name) for name in ("lexicon", "model", "styles")}
    settings = settings.changed(
        **{k: Path(v).absolute() for k, v in paths.items() if isinstance(v, str | os.PathLike)}
    )
    # The longest first, so that no worker is left with one at the end.
    tasks.sort(key=lambda task: -task.source.stat().st_size if os.path.isfile(task.source) else 0)  # noqa: PTH113
    run = os.urandom(16)
    parallel = Parallel(n_jobs=min(jobs, len(tasks)), return_as="generator_unordered")
    noticed: set[str] = set()
    for outcome in parallel(
        delayed(_in_worker)(run, settings, form, task.source.absolute(), task.output.absolute())
        for task in tasks
    ):
        for notice in outcome.notices:
            if notice not in noticed:
                noticed.add(notice)
                logger.warning("%s", notice)
        yield outcome


_worker_frontend: dict[bytes, Frontend] = {}  # of the latest run, so that its caches stay warm


def _in_worker(run: bytes, settings: Settings, form: Format, source: Path, output: Path) -> Outcome:
    notices = BufferingHandler(capacity=10_000)
    if not logger.hasHandlers():  # a process of its own, whose notices the caller gives once
        logger.addHandler(notices)
    try:
        if (frontend := _worker_frontend.get(run)) is None:
            _worker_frontend.clear()
            frontend = _worker_frontend[run] = Frontend(**vars(settings))
        outcome = _convert(Conversion(frontend, form), Outcome(source, output))
    finally:
        logger.removeHandler(notices)
    return replace(outcome, notices=[record.getMessage() for record in notices.buffer])
