"""Applies a language's spelling.toml to a sentence. The manual describes the file."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from intone.data import Boundary
from intone.spell.capitals import Capitals
from intone.spell.patterns import Patterns
from intone.spell.wording import Wording, changed

# A form is a whole token, and never part of a longer number, a code or an address.
_WHOLE_AT_START = (
    r"(?:(?<![^\s(\[\"'“”‘’«»„¿¡—―~])|(?<=[^\W\dA-Z][-–])|(?<=[-–])(?<!\w.)(?=[^\W\d]))"
)
_WHOLE_AT_END = r"(?![\w@°%]|[.,:/⁄]\d|[./]\w+[./@]\w)"
_SENTENCE_END = re.compile(r"[\"'”’“»«)\]]*\Z")
_OPTIONAL = re.compile(r"\[([^\]]*)\]")
_FIELD = re.compile(r"\{(\w+)(?::(\w+))?\}")
_LOOK_AHEAD = 60  # characters


class Rules:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self._patterns = Patterns(data["patterns"], data["words"])
        self._wording = Wording(data, self._patterns)
        self._capitals = Capitals(data["capitals"])
        self._cases: list[dict[str, Any]] = data.get("cases", [])
        self._rules: dict[str, list[dict[str, Any]]] = data["rules"]
        kinds = "|".join(f"<{kind}={kind}_start>" for kind in self._rules)
        self._next_start = self._patterns.compiled(f"{_WHOLE_AT_START}(?:{kinds})").search

    def spell(self, text: str, follows: Boundary) -> Iterator[tuple[int, int, str]]:
        """Where each form starts and ends, and its words. Of two that overlap, the first counts."""
        at = 0
        while start := self._next_start(text, at):
            at = start.start() + 1
            for rule in self._rules[str(start.lastgroup)]:
                if not (found := self._matching(rule, text, start.start(), follows)):
                    continue
                if "say" not in rule:
                    at = found.end()
                    break
                if alias := self._said(rule, found):
                    at = found.end()
                    # An abbreviation's stop may be the sentence's too.
                    ends_both = text[at - 1] == "." and _SENTENCE_END.match(text, at)
                    yield found.start(), at - bool(ends_both), alias
                    break
        yield from self._capitals.spell(text, follows)

    def _matching(
        self, rule: Mapping[str, Any], text: str, at: int, follows: Boundary
    ) -> re.Match[str] | None:
        patterns = self._patterns
        found = patterns.compiled(f"(?:{rule['match']}){_WHOLE_AT_END}").match(text, at)
        suits = (
            found
            and follows in rule.get("follows", follows)
            and ("before" not in rule or patterns.precedes(rule["before"], text, at))
            and not ("unless" in rule and patterns.precedes(rule["unless"], text, at))
        )
        return found if suits else None

    def _said(self, rule: Mapping[str, Any], found: re.Match[str]) -> str | None:
        """None if a number has no form that suits its context."""

        def if_matched(part: re.Match[str]) -> str:
            return part[1] if all(found[name] for name, _ in _FIELD.findall(part[1])) else ""

        template, text = _OPTIONAL.sub(if_matched, rule["say"]), found.string
        fields = list(_FIELD.finditer(template))
        rest = text[found.end() : found.end() + _LOOK_AHEAD]
        alias, done = "", len(template)
        # From the right, since a number agrees with the words that are said after it.
        for index in reversed(range(len(fields))):
            name, form = fields[index].groups()
            alias, done = template[fields[index].end() : done] + alias, fields[index].start()
            words: str | None = found[name]
            if form in self._wording.forms:
                at = found.start(name)
                words = self._wording.number(form, found[name], text, at, alias + rest)
            elif form:
                is_one = index > 0 and found[fields[index - 1][1]].lstrip("0") == "1"
                words = self._wording.word(form, found[name], is_one or "singular" in rule)
            if words is None:
                return None
            alias = words + alias
        alias = template[:done] + alias
        for case in self._cases if "declines" in rule else ():
            if self._patterns.precedes(case["before"], text, found.start()):
                return changed(alias, case["change"])
        return alias


@lru_cache(maxsize=32)
def load_rules(path: Path, region: str) -> Rules:
    data = _read(path)
    for regions, changes in data.get("regions", {}).items():
        if region in regions.split():
            data = _merged(data, changes)
    return Rules(data)


def _read(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        data = tomllib.load(file)
    return _merged(_read(path.parent / data["extends"]), data) if "extends" in data else data


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    return dict(base) | {
        key: _merged(base.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in changes.items()
    }
