"""Small operations on sound."""

import numpy as np

from intone.audio.engine import Samples

_QUIET = 0.01  # of the peak
_CEILING = 0.98
_LIMITER_SECONDS = 0.02


def trimmed(samples: Samples) -> Samples:
    """Without the silence at either end."""
    size = np.abs(samples)
    heard = np.flatnonzero(size > _QUIET * size.max(initial=0))
    return samples[heard[0] : heard[-1] + 1] if heard.size else samples[:0]


def levelled(samples: Samples, reference: Samples, decibels: float) -> Samples:
    """At that level above the reference. A change of pitch or rate moves the level by itself."""
    if not (samples.any() and reference.any()):
        return samples
    ratio = np.mean(np.square(reference)) / np.mean(np.square(samples))
    return samples * float(np.sqrt(ratio) * 10 ** (decibels / 20))


def limited(samples: Samples, sample_rate: int) -> Samples:
    """Turned down smoothly around any peak that would clip, and only there."""
    if np.abs(samples).max(initial=0) <= _CEILING:
        return samples
    from scipy.ndimage import minimum_filter1d, uniform_filter1d

    width = round(_LIMITER_SECONDS * sample_rate) | 1
    allowed = _CEILING / np.maximum(np.abs(samples), _CEILING)
    gain: Samples = uniform_filter1d(minimum_filter1d(allowed, width), width)
    return samples * gain
