"""eSpeak NG, which reads the `espeak` dialect from a pipe."""

import io
import logging
import shutil
import subprocess
import wave
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from math import inf
from tempfile import TemporaryFile

import numpy as np

from intone import IntoneError
from intone.audio import Samples, level, levelled, trimmed
from intone.data import FLAT, Prosody, Sentence, Tag
from intone.registry import installed
from intone.settings import Settings
from intone.ssml import Renderer
from intone_plugins.engines.pitch import median_semitones

# The default of 100 peaks near full scale, which leaves no room for a louder sentence.
_AMPLITUDE = "50"
_WORDS_A_MINUTE = 175  # its default
_NEAR_SEMITONES = 0.3
_NEAR_DURATION = 0.025
_DAMPING = 0.8
_TRIES = 4
_LAST_SAMPLES, _SILENT_DECIBELS = 50, -60
# No others reach eSpeak: it opens the files that `audio` and `voice` name.
_SAFE_TAGS = ("emphasis", "phoneme", "prosody", "say-as", "sub")
_LAST_RESORT = "en"
_PROBE = "The old man walked down to the harbour, and looked at the boats for a while."

logger = logging.getLogger("intone")


class _NoSuchVoice(IntoneError):
    pass


class Espeak:
    """`voice` is one of `espeak-ng --voices`, perhaps with a variant, as in `en-us+f3`.

    A variant alone, such as `+f3`, applies to the voice of each sentence's language.
    """

    spells_out = True

    def __init__(self, voice: str | None = None) -> None:
        program = shutil.which("espeak-ng")
        if program is None:
            raise IntoneError(
                "eSpeak NG is not installed: apt install espeak-ng, or brew install espeak-ng"
            )
        self._command = [program, "-m", "-b", "1", "-a", _AMPLITUDE, "--stdin", "--stdout"]
        self._voice = voice or ""
        _check_variant(program, self._voice.partition("+")[2])
        # The voice is named on the command line, and a language in the SSML would outweigh it.
        dialect = replace(installed().get("dialect", "espeak")(), root_lang=False, switch="none")
        self._renderer = Renderer(dialect, Settings(dialect="espeak"))
        self._voice_for = lru_cache(maxsize=256)(self._find_voice)
        self.sample_rate, _ = self._run(".", self._voice_for(_LAST_RESORT))

    @cached_property
    def plain_level(self) -> float:
        """Variants differ by several decibels."""
        return level(self._speak(Sentence(_PROBE, 0, 0, _LAST_RESORT), FLAT))

    def _find_voice(self, lang: str) -> str:
        if self._voice.partition("+")[0]:
            return self._voice
        try:
            self._run(".", lang.lower())
        except _NoSuchVoice:
            logger.warning("eSpeak NG lacks the language %r: its English voice reads it", lang)
            return _LAST_RESORT + self._voice
        return lang.lower() + self._voice

    def synthesize(self, sentence: Sentence) -> Samples:
        markup = tuple(edge for edge in sentence.markup if _is_safe(edge.tag))
        sentence = replace(sentence, markup=markup, pause_ms=0, parts=())
        plan = sentence.prosody
        if any(edge.tag.name == "prosody" for edge in markup):  # the author's is not corrected
            return self._speak(sentence, Prosody(rate=sentence.speed))
        flat = self._speak(sentence, FLAT)
        if plan == FLAT or not flat.size:
            return flat
        return levelled(self._closest(sentence, flat), level(flat) + plan.volume_db)

    def _closest(self, sentence: Sentence, flat: Samples) -> Samples:
        """How much of a pitch or rate arrives depends on the words, so listen and ask again."""
        plan = sentence.prosody
        flat_pitch = median_semitones(flat, self.sample_rate)
        # The dialect's calibration is good to this many semitones. More is a mismeasurement.
        leeway = 1.5 * abs(plan.range - 1) + 0.15 * abs(plan.pitch_st)
        asked, lowered = replace(plan, volume_db=0), 0.0
        best, least_miss = flat, inf
        for _ in range(_TRIES):
            sound = self._speak(sentence, asked)
            pitch = median_semitones(sound, self.sample_rate)
            too_high = pitch - flat_pitch - plan.pitch_st if pitch and flat_pitch else 0
            too_long = sound.size * plan.rate / flat.size
            miss = max(abs(too_high) / _NEAR_SEMITONES, abs(too_long - 1) / _NEAR_DURATION)
            if miss < least_miss:
                best, least_miss = sound, miss
            if miss <= 1:
                break
            if abs(too_high) > _NEAR_SEMITONES:
                lowered = max(-leeway, min(leeway, lowered + _DAMPING * too_high))
            rate = asked.rate * too_long**_DAMPING
            asked = replace(asked, pitch_st=plan.pitch_st - lowered, rate=rate)
        return best

    def _speak(self, sentence: Sentence, prosody: Prosody) -> Samples:
        # The dialect's rates span too little for a plan on top of the listener's own speed.
        speed = 1.0 if prosody is FLAT else sentence.speed
        if speed != 1:
            prosody = replace(prosody, rate=prosody.rate / speed)
        documents = self._renderer.each([replace(sentence, prosody=prosody, speed=1.0)])
        return trimmed(self._run("\n".join(documents), self._voice_for(sentence.lang), speed)[1])

    def _run(self, ssml: str, voice: str, speed: float = 1.0) -> tuple[int, Samples]:
        command = [*self._command, "-v", voice, "-s", f"{_WORDS_A_MINUTE * speed:.0f}"]
        with TemporaryFile() as file:  # a pipe would wake us for every 4 KB, and hold up other jobs
            done = subprocess.run(
                command, input=f"{ssml}\n".encode(), stdout=file, stderr=subprocess.PIPE
            )
            file.seek(0)
            output = file.read()
        complaint = " ".join(done.stderr.decode(errors="replace").split())
        if done.returncode and "voice does not exist" in complaint:
            raise _NoSuchVoice(f"eSpeak NG has no voice {voice!r}: espeak-ng --voices lists them")
        if done.returncode or not output.startswith(b"RIFF"):
            raise IntoneError(f"eSpeak NG failed (status {done.returncode}): {complaint}")
        with suppress(EOFError, ValueError, wave.Error), wave.open(io.BytesIO(output)) as wav:
            frames = np.frombuffer(wav.readframes(len(output)), np.int16)
            samples: Samples = np.divide(frames, 32768, dtype=np.float32)
            # Its header states no length, but whole output ends in silence.
            if samples.size and level(samples[-_LAST_SAMPLES:]) < _SILENT_DECIBELS:
                return wav.getframerate(), samples
        raise IntoneError(f"eSpeak NG's output was cut off. {complaint}".strip())


def _check_variant(program: str, variant: str) -> None:
    """It ignores one that it lacks. A number also names one."""
    if variant and not variant.isdigit():
        listed = subprocess.run([program, "--voices=variant"], capture_output=True).stdout
        if f"v/{variant} ".encode() not in listed.replace(b"\\", b"/"):
            raise IntoneError(
                f"eSpeak NG has no variant {variant!r}: espeak-ng --voices=variant lists them"
            )


def _is_safe(tag: Tag) -> bool:
    return tag.name in _SAFE_TAGS and not tag.content
