"""Analysed sentences to sound."""

from intone.audio.encoding import FORMATS, check_format, encode, write_wav
from intone.audio.engine import Engine, load_engine, measure_level
from intone.audio.pcm import pcm_chunks
from intone.audio.signals import Samples, amplified, level, levelled, trimmed
from intone.audio.speaker import Speaker

__all__ = [
    "FORMATS",
    "Engine",
    "Samples",
    "Speaker",
    "amplified",
    "check_format",
    "encode",
    "level",
    "levelled",
    "load_engine",
    "measure_level",
    "pcm_chunks",
    "trimmed",
    "write_wav",
]
