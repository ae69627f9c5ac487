"""Small operations on sound."""

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
"""Mono sound. Full scale is 1."""

_QUIET = 0.01  # of the peak
_LIMITER_SECONDS = 0.02
_COMPRESSOR_SECONDS = 0.005  # within a period of the voice, or loud speech could get no louder
_NEAR_DECIBELS = 0.2
_LIMITER_PASSES = 4


def trimmed(samples: Samples) -> Samples:
    """Without the silence at either end."""
    size = np.abs(samples)
    heard = np.flatnonzero(size > _QUIET * size.max(initial=0))
    return samples[heard[0] : heard[-1] + 1] if heard.size else samples[:0]


def level(samples: Samples) -> float:
    """The mean power in decibels from full scale."""
    return float(10 * np.log10(np.square(samples).sum() / max(samples.size, 1) + 1e-20))


def amplified(samples: Samples, decibels: float) -> Samples:
    return samples * np.float32(10 ** (decibels / 20))


def levelled(samples: Samples, decibels: float) -> Samples:
    """At that `level`. Silence stays silence."""
    return amplified(samples, decibels - level(samples))


def resampled(samples: Samples, old_rate: int, new_rate: int) -> Samples:
    if old_rate == new_rate or not samples.size:
        return samples
    from scipy.signal import resample_poly

    return np.asarray(resample_poly(samples, new_rate, old_rate), np.float32)


def limited(
    samples: Samples, sample_rate: int, ceiling: float, seconds: float = _LIMITER_SECONDS
) -> Samples:
    """Turned down smoothly around any peak over the ceiling, and only there."""
    size = np.abs(samples)
    if size.max(initial=0) <= ceiling:
        return samples
    from scipy.ndimage import minimum_filter1d, uniform_filter1d

    width = round(seconds * sample_rate) | 1
    allowed = ceiling / np.maximum(size, ceiling)
    gain: Samples = uniform_filter1d(minimum_filter1d(allowed, width), width)
    return samples * gain


def compressed(samples: Samples, sample_rate: int, ceiling: float) -> Samples:
    """Limited, and yet as loud as before, so that a shout stays a shout."""
    if not samples.size:
        return samples
    wanted, boost = level(samples), 0.0
    for _ in range(_LIMITER_PASSES):
        sound = limited(amplified(samples, boost), sample_rate, ceiling, _COMPRESSOR_SECONDS)
        lost = wanted - level(sound)
        if lost < _NEAR_DECIBELS:
            break
        boost += 1.5 * lost  # the limiter takes part of it again
    return sound
