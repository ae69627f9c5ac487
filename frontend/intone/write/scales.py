"""Planned prosody in a synthesizer's units."""

import re
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf, log2, log10
from typing import Literal, NamedTuple


class _Unit(NamedTuple):
    of_factor: Callable[[float], float]
    to_factor: Callable[[float], float]
    form: str


_UNITS = {
    "st": _Unit(lambda factor: 12 * log2(factor), lambda st: 2 ** (st / 12), "{:+g}st"),
    "dB": _Unit(lambda factor: 20 * log10(factor), lambda db: 10 ** (db / 20), "{:+g}dB"),
    "change": _Unit(lambda factor: 100 * (factor - 1), lambda change: 1 + change / 100, "{:+g}%"),
    "percent": _Unit(lambda factor: 100 * factor, lambda percent: percent / 100, "{:g}%"),
    "factor": _Unit(float, float, "{:g}"),
}
_PLANNED_IN = {"pitch": "st", "rate": "factor", "volume": "dB", "range": "factor"}
_LEAST_FACTOR = 0.01
_VALUE = re.compile(r"([+-]?)\d{0,3}\.?\d+(st|dB|%)")


@dataclass(frozen=True, eq=False)
class Scale:
    """How pitch, rate, volume or range is written. All numbers here are in its `unit`."""

    unit: Literal["st", "dB", "change", "percent", "factor"]  # +2st, +3dB, +10%, 110%, 1.1
    step: float = 1.0
    low: float = -inf
    high: float = inf
    # Measured pairs of (planned, written), ascending, where what is asked is not what arrives.
    curve: Sequence[Sequence[float]] = ()

    def number(self, quantity: str, planned: float) -> float | None:
        """A field of `Prosody` in this unit, or None if it rounds to no change."""
        of_factor = _UNITS[self.unit].of_factor
        if self.curve:
            value = _interpolate(self.curve, planned)
        else:
            value = of_factor(max(_UNITS[_PLANNED_IN[quantity]].to_factor(planned), _LEAST_FACTOR))
        value = round(min(max(round(value / self.step) * self.step, self.low), self.high), 6)
        return None if value == of_factor(1) else value

    def text(self, quantity: str, planned: float) -> str | None:
        """`number` with its sign and unit."""
        value = self.number(quantity, planned)
        return None if value is None else _UNITS[self.unit].form.format(value)


def as_planned(quantity: str, value: str) -> float | None:
    """A relative value of SSML's `prosody`, such as `110%`, in the unit that `Prosody` has."""
    if quantity not in _PLANNED_IN or not (found := _VALUE.fullmatch(value)):
        return None
    sign, unit = found.groups()
    number = float(value.removesuffix(unit))
    factor = _UNITS[unit if unit != "%" else "change" if sign else "percent"].to_factor(number)
    return _UNITS[_PLANNED_IN[quantity]].of_factor(max(factor, _LEAST_FACTOR))


def _interpolate(curve: Sequence[Sequence[float]], planned: float) -> float:
    after = min(max(bisect([point[0] for point in curve], planned), 1), len(curve) - 1)
    (x0, y0), (x1, y1) = curve[after - 1], curve[after]
    return y0 + (y1 - y0) * (planned - x0) / (x1 - x0)
