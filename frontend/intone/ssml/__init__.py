"""Spells analysed sentences as SSML, in the dialect of one synthesizer."""

from intone.ssml.dialect import Dialect
from intone.ssml.elements import xml_builder
from intone.ssml.renderer import Renderer
from intone.write import Limit, Scale, Style

__all__ = ["Dialect", "Limit", "Renderer", "Scale", "Style", "xml_builder"]
