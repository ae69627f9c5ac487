"""The median pitch of clean synthetic speech. The pitch trackers on offer are GPL or heavy."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from intone.audio import Samples

_LOWEST_HZ, _HIGHEST_HZ = 55, 450
_STEP_SECONDS = 0.01
_MOST_FRAMES = 800  # enough for a median
_AT_ONCE = 32  # frames, each of which takes 40 KB
_VOICED = 0.55  # the least correlation of a period with the next
_AUDIBLE = 0.03  # of the peak
_OCTAVE_COST = 0.05  # two periods repeat as well as one does


def median_semitones(samples: Samples, sample_rate: int) -> float | None:
    """Above 1 Hz, by Boersma's windowed autocorrelation. None if nothing is voiced."""
    shortest, longest = sample_rate // _HIGHEST_HZ, sample_rate // _LOWEST_HZ
    width = 5 * longest // 2
    if samples.size < width:
        return None
    step = max(round(_STEP_SECONDS * sample_rate), samples.size // _MOST_FRAMES)
    frames = sliding_window_view(samples, width)[::step]
    frames = frames[np.abs(frames).max(1) > _AUDIBLE * np.abs(samples).max()]
    if not len(frames):
        return None
    window = np.hanning(width).astype(np.float32)
    blocks = (frames[at : at + _AT_ONCE] * window for at in range(0, len(frames), _AT_ONCE))
    correlations = np.vstack([_correlations(block, longest) for block in blocks])
    periods = np.arange(shortest, longest)
    # The window's own taper is divided out.
    strengths = (correlations / _correlations(window[None], longest))[:, shortest:]
    best = np.argmax(strengths - _OCTAVE_COST * np.log2(periods), axis=1)
    voiced = periods[best[(strengths.max(1) > _VOICED) & (best > 0)]]
    return float(12 * np.log2(sample_rate / np.median(voiced))) if voiced.size else None


def _correlations(frames: Samples, lags: int) -> Samples:
    """Of each frame with itself, from 1 at no lag."""
    spectra = np.fft.rfft(frames, 1 << (frames.shape[1] + lags).bit_length())
    products = np.fft.irfft(spectra.real**2 + spectra.imag**2)
    return np.asarray(products[:, :lags] / (products[:, :1] + 1e-12))
