"""Plans how each sentence sounds: context, then pitch, rate, volume and range, then pauses.

The names here are for a reader that gives whole sentences.
"""

from intone.prosody.replanning import UNDETECTED, UNDIVIDED, UNPLANNED
from intone.prosody.styles import PROSODY_CHECKS

__all__ = ["PROSODY_CHECKS", "UNDETECTED", "UNDIVIDED", "UNPLANNED"]
