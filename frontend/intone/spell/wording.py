"""The words for one field of a rule: numbers by unicode-rbnf, months and units by Babel."""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from intone.spell.patterns import Patterns

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_LARGEST = 10**12 - 1


class Wording:
    def __init__(self, data: Mapping[str, Any], patterns: Patterns) -> None:
        self._data = data
        self._patterns = patterns
        self.forms: Mapping[str, list[dict[str, Any]]] = data["forms"]
        self._whole = lru_cache(maxsize=4096)(self._whole_uncached)

    def number(self, form: str, written: str, text: str, at: int, following: str) -> str | None:
        """By the first of the form's choices that suits the number and its neighbours, if any.

        The number stands at `at` in `text`, and `following` is what will be said after it.
        """
        patterns = self._patterns
        fraction = patterns.compiled(r"<point>(\d+)\Z").search(written)
        value = self._value(written[: fraction.start()] if fraction else written)
        for choice in self.forms[form]:
            if (
                value <= choice.get("most", _LARGEST)
                and ("before" not in choice or patterns.precedes(choice["before"], text, at))
                and ("after" not in choice or patterns.begins(choice["after"], following))
            ):
                if fraction:
                    return f"{self._plain(value)} {self._data['point']} {self._digits(fraction[1])}"
                return changed(self._whole(value, choice["rules"]), choice.get("change", ()))
        return None

    def word(self, table: str, written: str, is_one: bool) -> str:
        """A table's entry. It is a word, a singular and a plural, or a name in Unicode's CLDR."""
        entry = self._data["words"][table][written]
        if isinstance(entry, list):
            return str(entry[0] if is_one else entry[1])
        kind, _, name = entry.partition(":")
        count, locale = 1 if is_one else 2, self._data["locale"]
        if kind == "unit":
            from babel.units import format_unit

            return " ".join(format_unit(count, name, locale=locale).replace(str(count), "").split())
        if kind == "currency":
            from babel.numbers import get_currency_name

            return get_currency_name(name, count, locale)
        if kind == "month":
            from babel.dates import get_month_names

            return str(get_month_names(locale=locale)[int(name)])
        return str(entry)

    def _value(self, written: str) -> int:
        if written in self._data.get("letters", ()):
            return int(self._data["letters"][written])
        if not written or not written.isalpha():
            return int(re.sub(r"\D", "", written) or 0)
        values = [_ROMAN[letter] for letter in written.upper()]
        return sum(
            -v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True)
        )

    def _digits(self, digits: str) -> str:
        if len(digits) <= self._data.get("decimals_as_number", 1) and digits[0] != "0":
            return self._plain(int(digits))
        return " ".join(self._plain(int(digit)) for digit in digits)

    def _plain(self, value: int) -> str:
        return self._whole(value, self.forms["number"][-1]["rules"])

    def _whole_uncached(self, value: int, rules: str) -> str:
        words = self._engine.format_number(value, ruleset_names=[f"spellout-{rules}"]).text
        return changed(words, self._data.get("corrections", ()))

    @cached_property
    def _engine(self) -> "RbnfEngine":
        from unicode_rbnf import RbnfEngine

        return RbnfEngine.for_language(self._data["locale"])


def changed(words: str, changes: Any) -> str:
    """`changes` are pairs of a pattern and its replacement."""
    for pattern, replacement in changes:
        words = re.sub(pattern, replacement, words)
    return words
