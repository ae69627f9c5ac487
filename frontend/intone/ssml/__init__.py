"""Spells analysed sentences as SSML, in the dialect of one synthesizer."""

from intone.ssml.dialect import Dialect, Limit, Scale, Style
from intone.ssml.renderer import Renderer

__all__ = ["Dialect", "Limit", "Renderer", "Scale", "Style"]
