"""`intone speak`."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING

import click

from intone.cli.options import CLASSIFYING, LANGUAGE, PROSODY, READING, Options, main_options
from intone.cli.progress import progress
from intone_lexica.errors import IntoneError
from intone_lexica.storage import atomic_write

if TYPE_CHECKING:
    from intone.audio import Engine
    from intone.data import Sentence
    from intone.frontend import Frontend

_PIECE = 8192
_CHARACTERS_A_SECOND = 14  # an unhurried voice
_OTHER_FORMATS = (".aac", ".aiff", ".flac", ".m4a", ".m4b", ".mp3", ".ogg", ".opus")


@dataclass
class _Script:
    """The inputs, kept on disk so that they are read twice: to check them, then to speak."""

    spool: IO[str]
    parts: list[tuple["Frontend", int]]  # each input's front end and length

    def sentences(self) -> Iterator["Sentence"]:
        self.spool.seek(0)
        for frontend, length in self.parts:
            sizes = (min(_PIECE, length - start) for start in range(0, length, _PIECE))
            for batch in frontend.batches(map(self.spool.read, sizes)):
                yield from batch

    def check(self, engine: "Engine") -> int:
        """How many characters there are to speak. What would fail after hours fails now."""
        from intone.audio.encoding import wav_seconds

        seconds = wav_seconds(engine.sample_rate)
        check_language = getattr(engine, "check_language", None)
        characters, languages = 0, set()
        for sentence in self.sentences():
            characters += len(sentence.text)
            if characters > seconds * _CHARACTERS_A_SECOND:
                raise IntoneError(
                    f"the text is too long for one WAV file, which holds {seconds / 3600:.0f} "
                    f"hours or {seconds * _CHARACTERS_A_SECOND:,.0f} characters: speak it in parts"
                )
            if check_language and sentence.text and sentence.lang not in languages:
                languages.add(sentence.lang)
                check_language(sentence.lang)
        return characters

    def sound(self, engine: "Engine", advance: Callable[[float], None]) -> Iterator[bytes]:
        from intone.audio import pcm_chunks

        for sentence in self.sentences():
            yield from pcm_chunks([[sentence]], engine)
            advance(len(sentence.text))


@contextmanager
def _wav_file(output: str) -> Iterator[IO[bytes]]:
    """A file that can seek, as a WAV's header needs, and reaches `output` only when whole."""
    with atomic_write("/dev/stdout" if output == "-" else output) as target:
        if "a" not in target.mode:
            yield target
            return
        if target.isatty():
            raise IntoneError("a terminal cannot play a WAV: name a file with -o, or pipe it")
        with TemporaryFile() as spool:
            yield spool
            spool.seek(0)
            shutil.copyfileobj(spool, target)


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("-o", "--output", required=True, metavar="OUT.wav", help="- is standard output.")
@click.option("--engine", default="espeak", metavar="NAME", help="espeak (default) or piper.")
@main_options("voice", *LANGUAGE, *READING, *CLASSIFYING, *PROSODY)
def speak(files: tuple[str, ...], output: str, engine: str, options: Options) -> None:
    """Write a WAV through a speech engine. Reads standard input if no file is named."""
    from intone.audio import load_engine, write_wav

    if Path(output).suffix.lower() in _OTHER_FORMATS:
        raise IntoneError(f"{output}: only WAV is written; name a .wav, or pipe -o - to an encoder")
    if Path(output).is_file() and any(
        name != "-" and Path(name).samefile(output) for name in files
    ):
        raise IntoneError(f"{output} is also an input: name another output")
    # A configuration file's dialect is for `convert`; the voice here is the engine's.
    frontend = options.frontend(dialect="w3c", voice=None, max_bytes=None)
    speaker = load_engine(engine, options.given.get("voice"))
    with (
        _wav_file(output) as wav,
        TemporaryFile("w+", encoding="utf-8", errors="surrogatepass", newline="") as spool,
    ):
        inputs = options.inputs(frontend, files)
        script = _Script(spool, [(each, sum(map(spool.write, pieces))) for each, pieces in inputs])
        with progress("Speaking", script.check(speaker)) as advance:
            write_wav(wav, script.sound(speaker, advance), speaker.sample_rate)
