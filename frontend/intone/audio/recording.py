"""Speaks passages into a folder, where the next run finds them if this one is interrupted."""

import json
import re
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from pathlib import Path
from threading import Event
from typing import IO, NamedTuple

from intone.audio import ffmpeg
from intone.audio.encoding import FORMATS, Format, encoder_of, samples_from
from intone.audio.pcm import SAMPLE_BYTES, pcm, phrases_for
from intone.audio.script import Passage, Script
from intone.audio.speaker import Speaker
from intone.audio.timings import Cue
from intone.data import Sentence
from intone_lexica.storage import atomic_write

_ENCODER_DELAY = 1024  # samples of silence before AAC's first. MP3's are within 4 ms of it.
_BLOCK = 1 << 18


class Take(NamedTuple):
    """What became of a passage."""

    seconds: float
    cues: list[Cue]


class Recording:
    """Each passage's sound is a stream that the next one's can follow: frames, or bare samples."""

    def __init__(self, folder: Path, script: Script, speaker: Speaker, format: Format) -> None:
        self.folder, self.format, self.sample_rate = folder, format, speaker.sample_rate
        self._script, self._engine = script, speaker.engine
        self._stopped = Event()

    def _file(self, passage: Passage, extension: str) -> Path:
        return self.folder / f"{passage.key}.{extension}"

    def has_take(self, passage: Passage) -> bool:
        return self._file(passage, "json").exists()

    def has_sound(self, passage: Passage) -> bool:
        return self.has_take(passage) and self._file(passage, "sound").exists()

    def take(self, passage: Passage) -> Take:
        seconds, cues = json.loads(self._file(passage, "json").read_bytes())
        return Take(seconds, [Cue(*cue) for cue in cues])

    def sound(self, passages: Iterable[Passage]) -> Iterator[bytes]:
        for passage in passages:
            with self._file(passage, "sound").open("rb") as file:
                yield from iter(partial(file.read, _BLOCK), b"")

    def discard_sound(self, passages: Iterable[Passage]) -> None:
        for passage in passages:
            self._file(passage, "sound").unlink()

    def record(
        self, passages: Sequence[Passage], jobs: int, advance: Callable[[float], None]
    ) -> Generator[None, None, None]:
        """Yield once for each passage, in order, when it is done. Closing it stops the jobs."""
        one = partial(self._record, advance=advance)
        if jobs == 1:
            yield from map(one, passages)
            return
        # Threads suffice, as synthesizers and encoders work outside the interpreter.
        with ThreadPoolExecutor(jobs) as pool:
            try:
                yield from pool.map(one, passages)
            finally:
                self._stopped.set()

    def _record(self, passage: Passage, advance: Callable[[float], None]) -> None:
        if self.has_sound(passage):
            advance(passage.characters)
            return
        self._file(passage, "json").unlink(missing_ok=True)
        samples, sound = self._file(passage, "tmp"), self._file(passage, "sound")
        try:
            with samples.open("wb") as file:
                take = self._speak(self._script.sentences(passage), file, advance)
            if self.format.frames and take.seconds:
                take = self._encode(samples, sound, take)
            else:
                samples.replace(sound)
        finally:
            samples.unlink(missing_ok=True)
        with atomic_write(self._file(passage, "json")) as record:  # last, as it marks the end
            record.write(json.dumps(take).encode())

    def _speak(
        self, sentences: list[Sentence], file: IO[bytes], advance: Callable[[float], None]
    ) -> Take:
        cues, now = [], 0.0
        for sentence in sentences:
            heard = []
            for phrase in phrases_for(self._engine, sentence):
                if self._stopped.is_set():
                    raise CancelledError
                file.write(pcm(phrase, self._engine, self.sample_rate))
                began, now = now, file.tell() / SAMPLE_BYTES / self.sample_rate
                if isinstance(phrase, Sentence) and now > began:
                    heard += [began, now]
            if heard:
                cues.append(Cue(heard[0], heard[-1], sentence.text))
            advance(len(sentence.text))
        return Take(now, cues)

    def _encode(self, samples: Path, sound: Path, take: Take) -> Take:
        """An encoder adds silence at both ends, so the frames are counted for the true times."""
        frames = FORMATS[self.format.frames]
        bare = f"-f {frames.container} -write_xing 0 -id3v2_version 0".split()
        source = samples_from(ffmpeg.named(samples), self.sample_rate)
        ffmpeg.run([*source, *encoder_of(frames), *bare, ffmpeg.named(sound)])
        listing = ffmpeg.run(
            [
                "-f",
                self.format.frames,
                "-i",
                ffmpeg.named(sound),
                "-c",
                "copy",
                "-f",
                "framecrc",
                "-",
            ]
        ).decode()
        header = dict(re.findall(r"^#(\w+) 0: (\S+)", listing, re.MULTILINE))
        ticks = sum(int(line.split(",")[3]) for line in listing.splitlines() if line[:1] != "#")
        delay = _ENCODER_DELAY / int(header["sample_rate"])
        return Take(float(ticks * Fraction(header["tb"])), [cue.later(delay) for cue in take.cues])
