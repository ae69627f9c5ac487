"""The five built-in languages. Each is a folder of data."""

import tomllib
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from intone.hookspecs import Register, hookimpl

if TYPE_CHECKING:
    from intone.language import Language

_HERE = Path(__file__).parent


@cache
def load_language(code: str) -> "Language":
    from intone.language import Language
    from intone.segment import Script, SplittingRules
    from intone_lexica import Lexicon

    with (_HERE / code / "words.toml").open("rb") as file:
        table = tomllib.load(file)
    hints = table.pop("hints", "")
    phrases: dict[str, Any] = {
        name: frozenset(map(str.strip, table.pop(name, "").split(","))) - {""}
        for name in ("greetings", "replies")
    }
    if "script" in table:
        table["script"] = Script(**table["script"])
    lists: dict[str, Any] = {
        name: frozenset(value.split()) if isinstance(value, str) else value
        for name, value in table.items()
    }
    return Language(
        code,
        lexicon=partial(Lexicon.shipped, code),
        markers=lists.pop("markers"),
        hints=hints,
        overrated=lists.pop("overrated", False),
        **phrases,
        splitting=SplittingRules(**lists),
        cues=_HERE / code,
        models=_HERE.parent / "models",
    )


@hookimpl
def register_languages(register: Register) -> None:
    for code in ("en", "de", "el", "pt", "es"):
        register(code, partial(load_language, code))
