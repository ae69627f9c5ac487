"""Kokoro, a neural voice. The plan's pitch, range and rate are applied inside its graph."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from threading import Lock

import numpy as np

from intone import IntoneError, Sentence
from intone.audio import Samples, levelled, trimmed
from intone.language import primary_code
from intone_plugins.engines.kokoro_files import VOICE_NAME, kokoro_file, styles, vocabulary
from intone_plugins.engines.phonemes import phonemes_of, portions

_MODULES = ("onnx", "onnxruntime", "piper", "huggingface_hub")
_DEFAULT_VOICES = {"en": "af_heart", "en-gb": "bf_emma", "es": "ef_dora", "pt": "pf_dora"}
# By the first letter of a voice's name. Its other voices need phonemes that eSpeak NG lacks.
_ACCENTS = {"a": "en-us", "b": "en", "e": "es", "f": "fr", "i": "it", "p": "pt-br"}
_MOST_PHONEMES = 300  # at once. It takes 510, but memory grows with them and the voice hurries.
_BETWEEN_PORTIONS = 0.1  # seconds

# Kokoro learned one letter for each of these sounds.
_JOINED = {"aɪ": "I", "aʊ": "W", "dʒ": "ʤ", "eɪ": "A", "oʊ": "O", "tʃ": "ʧ", "ɔɪ": "Y"}
_ENGLISH = _JOINED | {"əʊ": "Q", "ɚ": "əɹ", "r": "ɹ", "x": "k", "ɬ": "l", "ʲ": "j"}
_RESPELLINGS = {
    "en": _ENGLISH | {"eə": "ɛː"},
    "en-us": _ENGLISH | {"ɜːɹ": "ɜɹ", "ɜː": "ɜɹ", "ː": ""},
}

_PHONEMIZING = Lock()  # eSpeak NG has one voice at a time


class Kokoro:
    """`voice` is a name such as `af_heart`, or the path of a voice's .bin file."""

    spells_out = True
    plain_level = -25.0

    def __init__(self, voice: str | None = None) -> None:
        if not all(map(find_spec, _MODULES)):
            raise IntoneError("Kokoro is not installed: pip install 'intone[kokoro]'")
        from intone_plugins.engines.kokoro_model import SAMPLE_RATE, load_model

        self.sample_rate = SAMPLE_RATE
        self._voice = voice
        self._styles = cache(styles)
        if voice:
            _accent(voice)
            self._styles(voice)
        self._numbers = vocabulary()
        self._model = load_model(kokoro_file("onnx/model.onnx"))

    def check_language(self, tag: str) -> None:
        self._styles(self._voice_for(tag))

    def _voice_for(self, tag: str) -> str:
        code = primary_code(tag).lower()
        if not self._voice:
            if voice := _DEFAULT_VOICES.get(tag.lower(), _DEFAULT_VOICES.get(code)):
                return voice
            raise IntoneError(
                f"Kokoro speaks en, es and pt, but the text has a sentence in {tag}: "
                "choose another --engine, or name its language with --lang"
            )
        if code != (own := primary_code(_accent(self._voice))):
            raise IntoneError(
                f"Kokoro voice {self._voice} speaks {own}, but the text has a sentence in {tag}: "
                f"choose another --voice, or --lang {own} to read it all as {own}"
            )
        return self._voice

    def synthesize(self, sentence: Sentence) -> Samples:
        voice, plan = self._voice_for(sentence.lang), sentence.prosody
        rows = self._styles(voice)
        gap = np.zeros(round(_BETWEEN_PORTIONS * self.sample_rate / plan.rate), np.float32)
        sounds = [gap]
        for portion in portions(self._phonemes(sentence, _accent(voice)), _MOST_PHONEMES):
            if any(map(str.isalpha, portion)):
                numbers = [self._numbers[phoneme] for phoneme in portion]
                sounds += trimmed(self._model.speak(numbers, rows[len(numbers)], plan)), gap
        speech = trimmed(np.concatenate(sounds))
        # Its level moves with the pitch, and a flat reading to compare with would double the work.
        return levelled(speech, self.plain_level + plan.volume_db)

    def _phonemes(self, sentence: Sentence, accent: str) -> list[str]:
        phonemes = "".join(phonemes_of(sentence, partial(_phonemize, accent)))
        phonemes = phonemes.replace(unicodedata.normalize("NFD", "ç"), "ç")
        table = _RESPELLINGS.get(accent, _JOINED)
        phonemes = re.sub("|".join(table), lambda found: table[found[0]], phonemes)
        return [each for each in phonemes.strip() if each in self._numbers]


@cache
def _phonemizer() -> Callable[[str, str], list[list[str]]]:
    from piper.phonemize_espeak import EspeakPhonemizer

    return EspeakPhonemizer().phonemize


def _phonemize(accent: str, text: str) -> list[list[str]]:
    with _PHONEMIZING:
        return _phonemizer()(accent, text)


def _accent(voice: str) -> str:
    """The voice of eSpeak NG that gives its phonemes. A file of another name is American."""
    name = Path(voice).stem
    if accent := _ACCENTS.get(name[0] if VOICE_NAME.fullmatch(name) else "a"):
        return accent
    letters = ", ".join(_ACCENTS)
    raise IntoneError(f"Kokoro voice {voice} cannot be used: take one that begins with {letters}")
