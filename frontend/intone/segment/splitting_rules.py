"""What a language adds to the general rules for splitting."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

Words = frozenset[str]


@dataclass(frozen=True)
class Script:
    """A language's own alphabet. Its letters are given as they stand inside a pattern's `[]`."""

    letters: str  # all of them: text that mostly has these is in the language
    lower: str = ""
    upper: str = ""
    question_marks: str = ""  # that ask only in a sentence with these letters
    plain_word: str = ""  # a pattern for the words that spaCy's rules cannot tell apart
    stand_in: str = ""  # one such word, which is in none of its special cases

    @cached_property
    def words(self) -> re.Pattern[str]:
        """Finds runs of its letters. One alone may be a symbol in any language."""
        return re.compile(f"[{self.letters}]{{2,}}")


@dataclass(frozen=True, eq=False)
class SplittingRules:
    """Word lists, without final stops. An entry in lower case also matches with capitals."""

    titles: Words = frozenset()  # abbreviations that never end a sentence: Dr., e.g.
    abbreviations: Words = frozenset()  # those that end one only before a starter: Inc., a.m.
    finals: Words = frozenset()  # those that end one before any capital: etc.
    numbered: Words = frozenset()  # words that are abbreviations only before a number: No. 5
    abbreviated_endings: Words = frozenset()  # those that end a compound: Hauptstr.
    one_letter_words: Words = frozenset()  # that can end a sentence, and so are no initials
    leads: Words = frozenset()  # words that hardly ever end a sentence: the, of, we
    code_nouns: Words = frozenset()  # beside them `pathlib.Path` is one name: class, module
    capitalized_words: Words = frozenset()  # that have a capital anywhere, and are no names: I
    capitalized_nouns: bool = False
    starters: Words = frozenset()  # words that have a capital only at a sentence's start
    speech_verbs: Words = frozenset()  # where the speaker comes first: "Who?" Ann asked.
    ordinals: bool = False  # whether 5. is how one writes fifth
    ordinal_leads: Words = frozenset()  # words after which it surely is
    script: Script | None = None  # unless it is written in Latin letters

    @cached_property
    def listed(self) -> Words:
        """Every word after which a stop may be no sentence end, in lower case."""
        words = self.titles | self.abbreviations | self.finals | self.numbered
        return frozenset(word.lower() for word in words)

    @cached_property
    def endings(self) -> tuple[str, ...]:
        """`abbreviated_endings` as `str.endswith` takes them."""
        return tuple(self.abbreviated_endings)

    @cached_property
    def capitalized_titles(self) -> Words:
        """These are safe in any language, and often come before any evidence of theirs."""
        return frozenset(title for title in self.titles if not title.islower())

    def with_titles(self, titles: Iterable[str]) -> "SplittingRules":
        """These rules with more titles, as people write them: `z. B.` adds `z` and `B`."""
        added = {part.removesuffix(".") for title in titles for part in title.split()}
        return replace(self, titles=self.titles | added) if added else self


def merged(rules: Iterable[SplittingRules]) -> SplittingRules:
    """The rules for text whose language is not known yet."""
    rules = list(rules)
    lists: dict[str, Any] = {
        field.name: Words().union(*(getattr(each, field.name) for each in rules))
        for field in fields(SplittingRules)
        if isinstance(field.default, frozenset)
    }
    return SplittingRules(**lists)
