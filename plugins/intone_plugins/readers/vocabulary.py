"""The words of `words.toml`. A reader runs before the chain has told the language."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from intone_plugins.languages import load_language

_WORD = re.compile(r"[^\W\d_]+")


@cache
def _tables() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


@cache
def listed(name: str) -> frozenset[str]:
    """The list of this name, in all languages together."""
    return frozenset(word for table in _tables().values() for word in table.get(name, "").split())


@cache
def any_of(name: str) -> str:
    """A pattern for the words of a list."""
    return f"(?:{'|'.join(sorted(listed(name), reverse=True))})"


@cache
def starters() -> frozenset[str]:
    """Words that have a capital only at the start of a sentence, or of a line of verse."""
    return frozenset().union(*(load_language(code).splitting.starters for code in _tables()))


def word_for(sign: str, code: str | None) -> str | None:
    return _tables().get(code or "", {}).get("say", {}).get(sign)  # type: ignore[no-any-return]


def hyphenates(code: str) -> bool:
    return "hyphenates" in _tables().get(code, {})


def last_word(text: str) -> str:
    """What stands after the last space, in lower case."""
    return "".join(text[-40:].rsplit(None, 1)[-1:]).lower()


def likely_language(text: str) -> str | None:
    """The built-in language that a short text shows the most signs of, if any."""
    text = text.lower()
    words = _WORD.findall(text)
    scores = {}
    for code in _tables():
        language = load_language(code)
        scores[code] = 3 * sum(word in language.markers for word in words)
        scores[code] += len(re.findall(language.hints, text)) if language.hints else 0
        if script := language.splitting.script:
            scores[code] += len(re.findall(f"[{script.letters}]{{3,}}", text))
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else None
