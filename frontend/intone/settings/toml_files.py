"""TOML files, and the names of options."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from intone_lexica.decoding import decode
from intone_lexica.errors import IntoneError

_ALIASES = {
    "from": "from_",
    "option": "options",
    "stage": "stages",
    "stage_option": "stage_options",
}


def read_toml(path: str | PathLike[str]) -> dict[str, Any]:
    """The table of a TOML file, in whichever encoding and line ends an editor saved it."""
    import tomllib

    text = decode(Path(path).read_bytes(), name=str(path))
    try:
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except (ValueError, RecursionError) as error:
        raise IntoneError(f"{path} is not valid TOML: {error}") from None


def reject_unknown(keys: Iterable[str], known: Iterable[str], where: str) -> None:
    """Raise for the first key that is not known, and name the nearest one that is."""
    known = sorted(known)
    for key in keys:
        if key not in known:
            from difflib import get_close_matches

            nearest = get_close_matches(str(key).lower(), known, n=1, cutoff=0)
            hint = f" (the nearest is {nearest[0].rstrip('_')!r})" if nearest else ""
            raise IntoneError(f"{where}: unknown key {key!r}{hint}")


def option_name(key: str) -> str:
    """The keyword for an option, as it is spelt on the command line or in a file."""
    name = key.lower().lstrip("-").replace("-", "_")
    return _ALIASES.get(name, name)


def by_option_name(table: Mapping[str, Any], where: str) -> dict[str, Any]:
    """The same values, under their keywords."""
    spellings: dict[str, str] = {}
    for key in table:
        if (other := spellings.setdefault(option_name(key), key)) != key:
            raise IntoneError(f"{where}: {other!r} and {key!r} are the same option")
    return {name: table[key] for name, key in spellings.items()}
