"""The table that gives each emotion, manner and label its way of speaking."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from intone.data import EMOTIONS, MANNERS
from intone.settings import File, value_checks
from intone.settings.toml_files import read_toml
from intone_lexica.errors import IntoneError

ALARM = "alarm"

PROSODY_CHECKS: dict[str, value_checks.Check] = {
    "pitch_st": value_checks.number(-12, 12),
    "rate": value_checks.number(0.2, 3),
    "volume_db": value_checks.number(-20, 20),
    "range": value_checks.number(0, 3),
}
"""What a user may write for each field of `Prosody`."""

_STYLE = value_checks.record(
    **PROSODY_CHECKS, feeling=value_checks.number(0, 4), vendor_style=value_checks.text_or_empty
)


@dataclass(frozen=True, slots=True)
class Style:
    """Fixed offsets and factors as in `Prosody`, and the weight of a sentence's own feeling."""

    feeling: float = 0.0
    pitch_st: float = 0.0
    rate: float = 1.0
    volume_db: float = 0.0
    range: float = 1.0
    vendor_style: str | None = None  # as in `Sentence`


def load_styles(source: File | Mapping[str, Any] | None) -> Mapping[str, Style]:
    """The styles of a name, file or mapping. They replace the built-in ones, except for manners."""
    if source is None:
        return _built_in("styles")
    if source == "assistant":
        return _built_in("assistant")
    own = _parse(source, "styles") if isinstance(source, Mapping) else _read(source)
    return {**{manner: _built_in("styles")[manner] for manner in MANNERS}, **own}


def unmatched(styles: Mapping[str, Style], labels: Collection[str]) -> list[str]:
    """The names of a user's styles that no sentence with one of these labels can get."""
    reachable = {*EMOTIONS, *MANNERS, ALARM, *map(str.casefold, labels)}
    shipped = [*_built_in("styles").items(), *_built_in("assistant").items()]
    return [each[0] for each in styles.items() if each[0] not in reachable and each not in shipped]


@cache
def _built_in(name: str) -> Mapping[str, Style]:
    return _read(Path(__file__).with_name(f"{name}.toml"))


def _read(path: File) -> dict[str, Style]:
    tables = read_toml(path)
    nested = tables.get("styles")
    is_wrapped = isinstance(nested, dict) and all(isinstance(v, dict) for v in nested.values())
    return _parse(nested if is_wrapped and nested else tables, str(path))


def _parse(tables: Mapping[str, Any], where: str) -> dict[str, Style]:
    styles = {}
    for label, table in tables.items():
        if not isinstance(table, Mapping):
            raise IntoneError(f"{where}: {label} must be a table, such as [{label}] rate = 1.1")
        table = {key.replace("-", "_"): value for key, value in table.items()}
        styles[label.casefold()] = Style(**_STYLE(table, f"{where}: {label}"))
    return styles
