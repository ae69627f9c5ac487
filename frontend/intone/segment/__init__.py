"""Finds where sentences end, and which language each is in."""

from intone.segment.characters import spoken_form
from intone.segment.splitting_rules import Script, SplittingRules

__all__ = ["Script", "SplittingRules", "spoken_form"]
