"""eSpeak NG, which reads the `espeak` dialect from a pipe."""

import io
import shutil
import subprocess
import wave
from dataclasses import replace

import numpy as np

from intone.audio import Samples
from intone.audio.signals import levelled, trimmed
from intone.data import FLAT, Prosody, Sentence, Tag
from intone.registry import installed
from intone.settings import Settings
from intone.ssml import Renderer
from intone_lexica.errors import IntoneError

# The default of 100 peaks near full scale, which leaves no room for a louder sentence.
_AMPLITUDE = "50"
_CLOSE_ENOUGH = 0.02  # of the duration
_TRIES = 3
# No others reach eSpeak: it opens the files that `audio` and `voice` name.
_SAFE_TAGS = ("emphasis", "phoneme", "prosody", "say-as", "sub")


class Espeak:
    """`voice` is one of `espeak-ng --voices`, perhaps with a variant, as in `en-us+f3`."""

    def __init__(self, voice: str | None = None) -> None:
        program = shutil.which("espeak-ng")
        if program is None:
            raise IntoneError(
                "eSpeak NG is not installed: apt install espeak-ng, or brew install espeak-ng"
            )
        self._command = [program, "-m", "-b", "1", "-a", _AMPLITUDE, "--stdin", "--stdout"]
        self._voice = voice
        # The voice is named on the command line, and a language in the SSML would outweigh it.
        dialect = replace(installed().get("dialect", "espeak")(), root_lang=False, switch=None)
        self._renderer = Renderer(dialect, Settings(dialect="espeak"))
        self.sample_rate, _ = self._run(".", "en")

    def check_language(self, tag: str) -> None:
        self._run(".", tag)

    def synthesize(self, sentence: Sentence) -> Samples:
        markup = tuple(edge for edge in sentence.markup if _is_safe(edge.tag))
        sentence = replace(sentence, markup=markup, pause_ms=0)
        plan = sentence.prosody
        flat = self._speak(sentence, FLAT)
        if plan == FLAT or not flat.size or any(edge.tag.name == "prosody" for edge in markup):
            return flat
        # How much of a rate arrives depends on the words, so measure it against the flat reading.
        asked = replace(plan, volume_db=0)
        attempts = []
        for _ in range(_TRIES):
            attempts.append(self._speak(sentence, asked))
            excess = attempts[-1].size * plan.rate / flat.size
            if abs(excess - 1) <= _CLOSE_ENOUGH:
                break
            asked = replace(asked, rate=asked.rate * excess**0.8)
        best = min(attempts, key=lambda each: abs(each.size * plan.rate - flat.size))
        return levelled(best, flat, plan.volume_db)

    def _speak(self, sentence: Sentence, prosody: Prosody) -> Samples:
        documents = self._renderer.each([replace(sentence, prosody=prosody)])
        return trimmed(self._run("\n".join(documents), sentence.lang)[1])

    def _run(self, ssml: str, lang: str) -> tuple[int, Samples]:
        voice = self._voice or lang.lower()
        done = subprocess.run(
            [*self._command, "-v", voice], input=f"{ssml}\n".encode(), capture_output=True
        )
        complaint = " ".join(done.stderr.decode(errors="replace").split())
        if done.returncode and "voice does not exist" in complaint:
            raise IntoneError(f"eSpeak NG has no voice {voice!r}: espeak-ng --voices lists them")
        if done.returncode or not done.stdout.startswith(b"RIFF"):
            raise IntoneError(f"eSpeak NG failed (status {done.returncode}): {complaint}")
        with wave.open(io.BytesIO(done.stdout)) as wav:
            frames = np.frombuffer(wav.readframes(len(done.stdout)), np.int16)
            return wav.getframerate(), (frames / 32768).astype(np.float32)


def _is_safe(tag: Tag) -> bool:
    return tag.name in _SAFE_TAGS and not tag.content
