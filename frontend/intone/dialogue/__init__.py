"""Divides sentences into quoted speech and narration, and reads their speech tags."""

from intone.dialogue.refitting import refit

__all__ = ["refit"]
