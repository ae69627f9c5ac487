"""Piper. It reads no SSML, so the planned numbers are applied to its sound."""

from dataclasses import replace
from importlib.util import find_spec

import numpy as np

from intone import IntoneError
from intone.audio import Samples, levelled, trimmed
from intone.data import FLAT, Sentence
from intone.language import primary_code
from intone.registry import describe
from intone_plugins.engines.phonemes import phonemes_of, portions
from intone_plugins.engines.piper_voices import DEFAULT_VOICE, WHERE, voice_files

_MODULES = ("piper", "python_stretch", "huggingface_hub")
_MOST_PHONEMES = 500  # at once: the model's memory grows with the square of their number
_BLOCK_SECONDS = 0.08  # of the pitch shifter; its preset for music blurs consonants more


class Piper:
    """`voice` is a name in rhasspy/piper-voices, or the path of an .onnx file."""

    spells_out = True
    plain_level = -25.0

    def __init__(self, voice: str | None = None) -> None:
        if not all(map(find_spec, _MODULES)):
            raise IntoneError("Piper is not installed: pip install 'intone[piper]'")
        from piper import PiperVoice, SynthesisConfig

        self._name = voice or DEFAULT_VOICE
        files = voice_files(self._name)
        try:
            self._voice = PiperVoice.load(*files)
        except Exception as error:  # from json, Piper or ONNX Runtime
            raise IntoneError(f"{self._name} is not a Piper voice: {describe(error)}") from error
        # With noise, two readings of one sentence differ by more than most plans ask for.
        self._settings = SynthesisConfig(noise_scale=0, noise_w_scale=0)
        self.sample_rate = self._voice.config.sample_rate

    def check_language(self, tag: str) -> None:
        own = primary_code(self._voice.config.espeak_voice)
        if primary_code(tag).lower() != own:
            raise IntoneError(
                f"Piper voice {self._name} speaks {own}, but the text has a sentence in {tag}: "
                f"choose another --voice ({WHERE}), or --lang {own} to read it all as {own}"
            )

    def synthesize(self, sentence: Sentence) -> Samples:
        self.check_language(sentence.lang)
        known = self._voice.config.phoneme_id_map
        phonemes = [each for each in phonemes_of(sentence, self._voice.phonemize) if each in known]
        parts = map(self._sound, portions(phonemes, _MOST_PHONEMES))
        flat = trimmed(np.concatenate([np.zeros(0, np.float32), *parts]))
        plan = sentence.prosody
        shaped = flat
        if replace(plan, volume_db=0, range=1) != FLAT:
            shaped = self._stretched(flat, plan.pitch_st, plan.rate)
        # Its own level varies by 6 dB from phrase to phrase, which would hide the plan's.
        return levelled(shaped, self.plain_level + plan.volume_db)

    def _sound(self, phonemes: list[str]) -> Samples:
        ids = self._voice.phonemes_to_ids(phonemes)
        return np.asarray(self._voice.phoneme_ids_to_audio(ids, self._settings)).ravel()

    def _stretched(self, samples: Samples, semitones: float, rate: float) -> Samples:
        """Piper's own `length_scale` delivers only about two thirds of the rate asked for."""
        from python_stretch import Signalsmith

        block = round(_BLOCK_SECONDS * self.sample_rate)
        stretch = Signalsmith.Stretch(0)
        stretch.configure(1, block, block // 4)
        stretch.setTransposeSemitones(semitones)
        stretch.setTimeFactor(rate)
        return np.array(stretch.process(samples[None]), np.float32).ravel()
