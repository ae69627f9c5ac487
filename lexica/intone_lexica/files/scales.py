"""Which scale a column of ratings is on. A wrong guess moves neutral, so doubt is an error."""

import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from intone_lexica.errors import IntoneError

Scale = tuple[float, float]

_OURS = (-1, 1)
# Narrowest first, among those that could be taken for each other.
_USUAL: list[Scale] = [
    (0, 1), (1, 5), (1, 7), (1, 9), (0, 100),
    _OURS, (-2, 2), (-3, 3), (-4, 4), (-5, 5), (-10, 10), (-100, 100),
]  # fmt: skip
_ENOUGH_TO_SPAN = 30
# A list of pleasant words on -1..1, -5..5 or -100..100 spans one of these. Only the norms of a
# whole vocabulary are sure to have unpleasant words too.
_UPPER_HALVES = ((0, 1), (1, 5), (0, 100))
_WHOLE_VOCABULARY = 5000
_NUMBER = r"([-+−]?\d+(?:\.\d+)?)"
_RANGE = re.compile(rf"{_NUMBER}\s*(?:\.\.+|to|[-–:,])\s*{_NUMBER}")


def parse_scale(text: str) -> Scale:
    """Read "1..9", "1-9" or "-3 to 3"."""
    match = _RANGE.fullmatch(text.strip())
    low, high = (float(end.replace("−", "-")) for end in match.groups()) if match else (0, 0)
    if low >= high:
        raise IntoneError(f"{text!r} is not a scale: write its two ends, as in 1..9 or -3..3")
    return low, high


def settle_scales(
    name: str,
    ratings: Mapping[str, NDArray[np.float64]],
    headings: Mapping[str, str],
    stated: Mapping[str, Scale],
) -> dict[str, Scale]:
    """Give each dimension the scale that is stated, or written in its heading, or evident."""
    settled: dict[str, Scale] = {}
    for dimension, column in ratings.items():
        seen = column[~np.isnan(column)]
        written = _RANGE.search(headings[dimension])
        scale = stated.get(dimension) or (parse_scale(written[0]) if written else None)
        scale = scale or _shared(seen, settled) or _evident(dimension, seen, ratings)
        found = f"{name}: column {headings[dimension]!r} runs from {seen.min():g} to {seen.max():g}"
        if scale is None:
            example = f"'{dimension} {'-1..1' if _holds(_OURS, seen) else '1..9'}'"
            remedy = f"state it in the heading, as {example}, or with --scale {dimension}=LOW..HIGH"
            raise IntoneError(f"{found}, which leaves its scale in doubt; {remedy}")
        if not _holds(scale, seen):
            raise IntoneError(f"{found}, outside its scale of {scale[0]:g}..{scale[1]:g}")
        settled[dimension] = scale
    return settled


def _holds(scale: Scale, seen: NDArray[np.float64]) -> bool:
    return bool(scale[0] <= seen.min() and seen.max() <= scale[1])


def _shared(seen: NDArray[np.float64], settled: Mapping[str, Scale]) -> Scale | None:
    """The scale of an earlier dimension, which most norms keep for all three."""
    for low, high in settled.values():
        beyond_middle = seen.max() > (low + high) / 2
        if _holds((low, high), seen) and (beyond_middle or len(seen) < _ENOUGH_TO_SPAN):
            # Beside valence on -1..1, arousal often runs from 0 to 1, and then is never negative.
            never_negative = low < 0 <= seen.min() and len(seen) >= _ENOUGH_TO_SPAN
            return None if never_negative else (low, high)
    return None


def _evident(
    dimension: str, seen: NDArray[np.float64], ratings: Mapping[str, NDArray[np.float64]]
) -> Scale | None:
    if len(seen) < _ENOUGH_TO_SPAN:
        # A few overrides need not reach the ends of their scale: only ours and 1..9 are told apart.
        together = np.concatenate(list(ratings.values()))
        together = together[~np.isnan(together)]
        if _holds(_OURS, together):
            return _OURS
        return (1, 9) if _holds((1, 9), together) and together.max() > 7 else None
    for low, high in _USUAL:
        if _holds((low, high), seen):
            may_be_signed = dimension == "valence" or high == 1
            if (low, high) in _UPPER_HALVES and may_be_signed and len(seen) < _WHOLE_VOCABULARY:
                return None
            quarter = (high - low) / 4
            # Where there are negative ratings, neutral is 0 whichever of the scales it is.
            spans = seen.min() <= low + quarter and seen.max() >= high - quarter
            spans |= seen.min() < 0 < seen.max()
            # One stray value, such as a total or 99 for "missing", must not choose the scale.
            inner = np.unique(seen)[1:-1]
            balanced = len(inner) < 4 or inner[0] < (low + high) / 2 < inner[-1]
            return (low, high) if spans and balanced else None
    return None
