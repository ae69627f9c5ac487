"""Analysed sentences to sound."""

from intone.audio.engine import Engine, Samples, load_engine
from intone.audio.pcm import pcm_chunks, write_wav

__all__ = ["Engine", "Samples", "load_engine", "pcm_chunks", "write_wav"]
