"""Analysed sentences to sound."""

from intone.audio.encoding import FORMATS, check_format, encode, write_wav
from intone.audio.engine import Engine, load_engine
from intone.audio.pcm import pcm_chunks
from intone.audio.signals import Samples, level, levelled, trimmed
from intone.audio.speaker import Speaker

__all__ = [
    "FORMATS",
    "Engine",
    "Samples",
    "Speaker",
    "check_format",
    "encode",
    "level",
    "levelled",
    "load_engine",
    "pcm_chunks",
    "trimmed",
    "write_wav",
]
