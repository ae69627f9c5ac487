"""The table that gives each label its way of speaking."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from intone.settings import File
from intone.settings.toml_files import read_toml, reject_unknown
from intone_lexica.errors import IntoneError

_LIMITS = {
    "feeling": (0, 4),
    "pitch_st": (-12, 12),
    "rate": (0.2, 3),
    "volume_db": (-20, 20),
    "range": (0, 3),
}


@dataclass(frozen=True, slots=True)
class Style:
    """Fixed offsets and factors as in `Prosody`, and the weight of a sentence's own feeling."""

    feeling: float = 0.0
    pitch_st: float = 0.0
    rate: float = 1.0
    volume_db: float = 0.0
    range: float = 1.0


def load_styles(source: File | Mapping[str, Any] | None) -> Mapping[str, Style]:
    """The styles of a file or mapping, which replace the built-in ones."""
    if source is None:
        return _built_in()
    if isinstance(source, Mapping):
        return _parse(source, "styles")
    tables = read_toml(source)
    nested = tables.get("styles")
    is_wrapped = isinstance(nested, dict) and all(isinstance(v, dict) for v in nested.values())
    return _parse(nested if is_wrapped and nested else tables, str(source))


@cache
def _built_in() -> Mapping[str, Style]:
    return load_styles(Path(__file__).with_suffix(".toml"))


def _parse(tables: Mapping[str, Any], where: str) -> dict[str, Style]:
    styles = {}
    for label, table in tables.items():
        if not isinstance(table, Mapping):
            raise IntoneError(f"{where}: {label} must be a table, such as [{label}] rate = 1.1")
        table = {key.lower().replace("-", "_"): value for key, value in table.items()}
        reject_unknown(table, _LIMITS, f"{where}: [{label}]")
        for key, value in table.items():
            low, high = _LIMITS[key]
            if type(value) not in (int, float) or not low <= value <= high:
                raise IntoneError(
                    f"{where}: [{label}] {key} must be a number from {low} to {high}, not {value!r}"
                )
        styles[label.casefold()] = Style(**table)
    return styles
