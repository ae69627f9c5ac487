"""Built-in dialects: a TOML file each, read when it is first asked for."""

from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from intone.hookspecs import Register, hookimpl

if TYPE_CHECKING:
    from intone.ssml import Dialect
    from intone_plugins.writers.json_dialect import JsonDialect

_FOLDER = Path(__file__).parent


@cache
def _load(name: str) -> "Dialect":
    from intone.ssml import Dialect
    from intone_plugins.dialects.espeak import prepare, select_voice

    code = {"prepare": prepare, "select_voice": select_voice} if name == "espeak" else {}
    return Dialect.load(_FOLDER / f"{name}.toml", **code)


@cache
def _load_json(path: Path) -> "JsonDialect":
    from intone_plugins.writers.json_dialect import JsonDialect

    return JsonDialect.load(path)


@hookimpl
def register_dialects(register: Register) -> None:
    for path in sorted(_FOLDER.glob("*.toml")):
        register(path.stem, partial(_load, path.stem))
    for path in sorted(_FOLDER.glob("json/*.toml")):
        register(path.stem, partial(_load_json, path))
