"""The regular expressions of a language's rules, which may call each other by name."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache

_CALL = re.compile(r"(?<!\?P)<(?:(\w+)=)?(\w+)>")
_LOOK_BACK = 60  # characters


class Patterns:
    """`<name>` stands for a named pattern or a table's keys, and `<group=name>` captures it."""

    def __init__(self, named: Mapping[str, str], tables: Mapping[str, Iterable[str]]) -> None:
        self._named = {name: either(keys) for name, keys in tables.items()} | {
            name: re.sub(r"\s*\n\s*", "", pattern.strip()) for name, pattern in named.items()
        }
        # Each is compiled when a text first needs it, since most texts need few.
        self.compiled: Callable[[str], re.Pattern[str]] = cache(self._compiled)

    def precedes(self, pattern: str, text: str, at: int) -> bool:
        """Whether the words before `at` end in the pattern, in any case."""
        compiled = self.compiled(rf"(?<!\w)(?i:{pattern}) ?\Z")
        return compiled.search(text, max(0, at - _LOOK_BACK), at) is not None

    def begins(self, pattern: str, text: str) -> bool:
        """Whether the text's first words are the pattern, in any case."""
        return self.compiled(rf" ?(?i:{pattern})(?!\w)").match(text) is not None

    def _compiled(self, pattern: str) -> re.Pattern[str]:
        return re.compile(self._expanded(pattern))

    def _expanded(self, pattern: str) -> str:
        def call(found: re.Match[str]) -> str:
            group, name = found.groups()
            return f"({f'?P<{group}>' if group else '?:'}{self._expanded(self._named[name])})"

        return _CALL.sub(call, pattern)


def either(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
