"""Piper. It reads no SSML, so the planned numbers are applied to its sound."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from itertools import groupby
from operator import itemgetter

import numpy as np

from intone.audio import Samples, levelled, measure_level, trimmed
from intone.data import FLAT, Sentence
from intone.language import primary_code
from intone.registry import describe
from intone.ssml.tree import Nodes, grow
from intone_lexica.errors import IntoneError
from intone_plugins.engines.piper_voices import DEFAULT_VOICE, WHERE, voice_files

_MODULES = ("piper", "python_stretch", "huggingface_hub")
_MOST_PHONEMES = 500  # at once: the model's memory grows with the square of their number
_BLOCK_SECONDS = 0.08  # of the pitch shifter; its preset for music blurs consonants more
_SPELLED = ("characters", "spell-out", "digits")


class Piper:
    """`voice` is a name in rhasspy/piper-voices, or the path of an .onnx file."""

    spells_out = True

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
        self.plain_level = measure_level(self, self._voice.config.espeak_voice)

    def check_language(self, tag: str) -> None:
        own = primary_code(self._voice.config.espeak_voice)
        if primary_code(tag).lower() != own:
            raise IntoneError(
                f"Piper voice {self._name} speaks {own}, but the text has a sentence in {tag}: "
                f"choose another --voice ({WHERE}), or --lang {own} to read it all as {own}"
            )

    def synthesize(self, sentence: Sentence) -> Samples:
        self.check_language(sentence.lang)
        parts = [
            np.asarray(self._voice.phoneme_ids_to_audio(ids, self._settings)).ravel()
            for ids in map(self._voice.phonemes_to_ids, _portions(self._phonemes(sentence)))
        ]
        flat = trimmed(np.concatenate([np.zeros(0, np.float32), *parts]))
        plan = sentence.prosody
        shaped = flat
        if replace(plan, volume_db=0, range=1) != FLAT:
            shaped = self._stretched(flat, plan.pitch_st, plan.rate)
        return levelled(shaped, flat, plan.volume_db)

    def _phonemes(self, sentence: Sentence) -> list[str]:
        phonemes: list[str] = []
        for is_ipa, runs in groupby(_runs(grow(sentence, lambda tag: True)), itemgetter(0)):
            text = "".join(run for _, run in runs)
            if is_ipa:
                phonemes += unicodedata.normalize("NFD", text)
                continue
            # After IPA a comma would be lost, since the phonemizer drops one that comes first.
            words = text.lstrip(" .,;:!?") if phonemes else text
            phonemes += text.removesuffix(words)
            # Piper would take whatever stands in double brackets for phonemes.
            for spoken in self._voice.phonemize(words.replace("[", "(").replace("]", ")")):
                phonemes += spoken if spoken[-1:] == [" "] else [*spoken, " "]
        if phonemes[-1:] == [" "]:
            phonemes.pop()
        return [each for each in phonemes if each in self._voice.config.phoneme_id_map]

    def _stretched(self, samples: Samples, semitones: float, rate: float) -> Samples:
        """Piper's own `length_scale` delivers only about two thirds of the rate asked for."""
        from python_stretch import Signalsmith

        block = round(_BLOCK_SECONDS * self.sample_rate)
        stretch = Signalsmith.Stretch(0)
        stretch.configure(1, block, block // 4)
        stretch.setTransposeSemitones(semitones)
        stretch.setTimeFactor(rate)
        return np.array(stretch.process(samples[None]), np.float32).ravel()


def _runs(nodes: Nodes) -> Iterator[tuple[bool, str]]:
    """What to say, each run with whether it is IPA."""
    for node in nodes:
        if isinstance(node, str):
            yield False, node
            continue
        name, attributes = node.tag.name, node.tag.attributes
        if name == "sub" and "alias" in attributes:
            yield False, attributes["alias"]
        elif (
            name == "phoneme" and attributes.get("alphabet", "ipa") == "ipa" and "ph" in attributes
        ):
            yield True, attributes["ph"]
        elif name == "say-as" and attributes.get("interpret-as") in _SPELLED:
            yield from ((False, " ".join(run.upper())) for _, run in _runs(node.children))
        else:
            yield from _runs(node.children)


def _portions(phonemes: list[str]) -> Iterator[list[str]]:
    while len(phonemes) > _MOST_PHONEMES:
        spaces = (at for at in range(_MOST_PHONEMES, 0, -1) if phonemes[at] == " ")
        end = next(spaces, _MOST_PHONEMES)
        yield phonemes[:end]
        phonemes = phonemes[end:]
    if phonemes:
        yield phonemes
