"""What a language adds to the general rules for splitting."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace

Words = frozenset[str]


@dataclass(frozen=True, eq=False)
class SplittingRules:
    """Word lists, in lower case and without a final stop."""

    titles: Words = frozenset()  # abbreviations that never end a sentence: Dr., e.g.
    abbreviations: Words = frozenset()  # those that end one only before a starter: Inc., a.m.
    finals: Words = frozenset()  # those that end one before any capital: etc.
    numbered: Words = frozenset()  # words that are abbreviations only before a number: No. 5
    starters: Words = frozenset()  # words that have a capital only at a sentence's start
    ordinal_leads: Words = frozenset()  # where 5. is an ordinal: the words that come before one
    speech_verbs: Words = frozenset()  # where the speaker comes first: "Who?" Ann asked.

    def with_titles(self, titles: Iterable[str]) -> "SplittingRules":
        """These rules, with a user's abbreviations added."""
        added = {part for title in titles for part in abbreviation_keys(title)}
        return replace(self, titles=self.titles | added) if added else self


def abbreviation_keys(abbreviation: str) -> list[str]:
    """The list entries for one as people write it: `z. B.` is `z` and `b`."""
    return [part.lower().removesuffix(".") for part in abbreviation.split()]


def merged(rules: Iterable[SplittingRules]) -> SplittingRules:
    """The rules for text whose language is not known yet."""
    rules = list(rules)
    return SplittingRules(
        *(Words().union(*(getattr(each, f.name) for each in rules)) for f in fields(SplittingRules))
    )
