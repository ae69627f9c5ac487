"""From files of text to files of sound."""

import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Literal

from intone.audio.binding import Mark, Volume, bind, is_picture
from intone.audio.encoding import FORMATS, wav_seconds
from intone.audio.recording import Recording
from intone.audio.script import Script
from intone.audio.speaker import Speaker
from intone.audio.timings import Cue, write_timings
from intone.data import Sentence
from intone.events import BookInfo
from intone.read.pieces import STDIN
from intone.write.chapters import ChapterText, chapters_of
from intone.write.conversion import naming
from intone.write.output_files import output_names
from intone_lexica.errors import IntoneError

Progress = Callable[[float], AbstractContextManager[Callable[[float], None]]]
"""Given the number of characters, it yields the function that counts those spoken."""

_CHARACTERS_A_SECOND = 14  # an unhurried voice

logger = logging.getLogger("intone")


@dataclass(frozen=True)
class Edition:
    """What to make of the inputs."""

    output: Path  # a folder, unless all goes into one file
    format: str
    file_for: Literal["all", "input", "chapter"] = "all"
    timings: Path | None = None  # a .vtt file, or else a folder for one to each file of sound
    info: BookInfo = field(default_factory=BookInfo)  # over what the inputs say of themselves
    encoding: str | None = None  # of the inputs


class Audiobook:
    """`voice_key` tells this engine and its voices from any other, for a later run."""

    def __init__(self, speaker: Speaker, edition: Edition, voice_key: str) -> None:
        self._speaker, self._edition = speaker, edition
        self._format = FORMATS[edition.format]
        self._voice_key = f"{voice_key} {speaker.sample_rate} {self._format}"

    def write(
        self, files: Sequence[str], jobs: int, check: Callable[[Path], None], progress: Progress
    ) -> None:
        """`check` raises for a file that may not be written."""
        with TemporaryFile() as spool:
            script = Script(spool, self._speaker.engine, self._voice_key)
            volumes = list(self._volumes(files, script))
            script.check_languages(self._speaker.frontend.settings.lang)
            timings = self._timings(volumes)
            for path in [*(volume.path for volume in volumes), *timings]:
                check(path)
                if path.is_dir():
                    raise IntoneError(f"{path} is a folder: name another output")
            characters = sum(each.characters for volume in volumes for each in volume.passages)
            if not characters and (self._format.encoder or not volumes):
                raise IntoneError("there is nothing to speak")
            with self._workplace(volumes) as folder, progress(characters) as advance:
                recording = Recording(folder, script, self._speaker, self._format)
                _record(volumes, recording, jobs, advance)
                for path, timed in timings.items():
                    path.parent.mkdir(parents=True, exist_ok=True)
                    write_timings(path, _cues(timed, recording))

    def _volumes(self, files: Sequence[str], script: Script) -> Iterator[Volume]:
        edition, extension = self._edition, f".{self._edition.format}"
        if edition.file_for == "all":
            yield self._whole(edition.output, files, script)
        elif edition.file_for == "input":
            names = output_names(list(map(Path, files)), extension)
            for file, name in zip(files, names, strict=True):
                yield self._whole(edition.output / name, [file], script)
        else:
            info = self._info(files)
            for chapter in self._chapters(files):
                mark = self._marks(iter([chapter]), script)[0]
                tags = _tags(info) | {"title": mark.title, "track": str(chapter.number)}
                path = edition.output / chapter.file_name(extension)
                yield Volume(path, [mark], tags, info.cover)

    def _whole(self, path: Path, files: Sequence[str], script: Script) -> Volume:
        info = self._info(files)
        return Volume(path, self._marks(self._chapters(files), script), _tags(info), info.cover)

    def _chapters(self, files: Sequence[str]) -> Iterator[ChapterText]:
        return chapters_of((_title(file), self._batches(file)) for file in files)

    def _batches(self, file: str) -> Iterator[list[Sentence]]:
        try:
            yield from self._speaker.frontend.read(file, encoding=self._edition.encoding)
        except IntoneError as error:
            raise naming(file, error) from None

    def _marks(self, chapters: Iterator[ChapterText], script: Script) -> list[Mark]:
        """The chapters of one file."""
        seconds = wav_seconds(self._speaker.sample_rate)
        most = seconds * _CHARACTERS_A_SECOND * self._speaker.frontend.settings.speed
        marks, characters = [], 0
        for chapter in chapters:
            marks.append(Mark(chapter.title or str(chapter.number), []))
            for passage in script.add(chapter):
                marks[-1].passages.append(passage)
                characters += passage.characters
                if characters > most and self._edition.format == "wav":
                    raise IntoneError(
                        f"the text is too long for one WAV file, which holds {seconds / 3600:.0f} "
                        f"hours or {most:,.0f} characters: name an .m4b, or use --chapters"
                    )
        return marks

    def _info(self, files: Sequence[str]) -> BookInfo:
        given, own, first = self._edition.info, BookInfo(), files[0]
        if not self._format.encoder:
            return own
        if first != STDIN and Path(first).is_file():  # a pipe can be read only once
            try:
                own = self._speaker.frontend.info(first)
            except IntoneError as error:
                raise naming(first, error) from None
        cover = (given.cover or own.cover) if self._format.has_cover else b""
        if cover and not is_picture(cover):
            if given.cover:
                raise IntoneError("the cover is no JPEG or PNG")
            logger.warning("%s: its cover is left out, since it is no JPEG or PNG", first)
            cover = b""
        title = given.title or own.title or (_title(first) if len(files) == 1 else "")
        return BookInfo(title, given.author or own.author, cover)

    def _timings(self, volumes: list[Volume]) -> dict[Path, list[Volume]]:
        if (path := self._edition.timings) is None:
            return {}
        if path.suffix.lower() == ".vtt":
            return {path: volumes}
        return {path / f"{volume.path.stem}.vtt": [volume] for volume in volumes}

    @contextmanager
    def _workplace(self, volumes: list[Volume]) -> Iterator[Path]:
        """The folder for passages. It outlasts a failure if the next run can use what it holds."""
        output, is_one = self._edition.output, self._edition.file_for == "all"
        if is_one and _is_device(output):
            with TemporaryDirectory() as temporary:
                yield Path(temporary)
            return
        folder = (
            output.with_name(f".{output.name[:60]}.parts") if is_one else output / ".intone.parts"
        )
        try:
            folder.mkdir(parents=not is_one, exist_ok=True)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(output)) from None
        has_chapters = sum(len(volume.chapters) for volume in volumes) > 1
        resumes = has_chapters and bool(self._format.encoder or not is_one)
        try:
            yield folder
            resumes = False
        finally:
            if not (resumes and any(folder.glob("*.json"))):
                shutil.rmtree(folder, ignore_errors=True)


def _is_device(path: Path) -> bool:
    return path.as_posix().startswith(("/dev/std", "/dev/fd/")) or (
        path.exists() and not path.is_file()
    )


def _title(file: str) -> str:
    return "" if file == STDIN else Path(file).stem


def _tags(info: BookInfo) -> dict[str, str]:
    return {"title": info.title, "album": info.title, "artist": info.author}


def _record(
    volumes: list[Volume], recording: Recording, jobs: int, advance: Callable[[float], None]
) -> None:
    """Speak and bind whatever an earlier run has not."""
    pending = []
    for volume in volumes:
        if _receipt(volume, recording).exists() and all(map(recording.has_take, volume.passages)):
            advance(sum(passage.characters for passage in volume.passages))
        else:
            pending.append(volume)
    total = sum(len(volume.chapters) for volume in volumes)
    marks = [mark for volume in pending for mark in volume.chapters]
    if done := total - sum(not all(map(recording.has_sound, mark.passages)) for mark in marks):
        logger.warning("going on from an earlier run: %d of %d chapters are done", done, total)
    passages = [passage for mark in marks for passage in mark.passages]
    with closing(recording.record(passages, jobs, advance)) as recorded:
        for volume in pending:
            list(islice(recorded, len(volume.passages)))
            bind(volume, recording)
            _receipt(volume, recording).touch()
            recording.discard_sound(volume.passages)


def _receipt(volume: Volume, recording: Recording) -> Path:
    """The empty file that says that the volume, as it now stands on disk, is ours and whole."""
    stamp = None
    with suppress(OSError):
        status = volume.path.stat()
        stamp = status.st_size, status.st_mtime_ns
    made_of = ascii((volume.path.name, volume.tags, stamp))
    keys = "".join(passage.key for passage in volume.passages)
    return recording.folder / f"{sha256((made_of + keys).encode() + volume.cover).hexdigest()}.done"


def _cues(volumes: list[Volume], recording: Recording) -> Iterator[Cue]:
    start = 0.0
    for volume in volumes:
        for take in map(recording.take, volume.passages):
            yield from (cue.later(start) for cue in take.cues)
            start += take.seconds
