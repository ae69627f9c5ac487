"""Splits a run of text without white space into tokens, as spaCy does."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from threading import Lock
from typing import Any

# spaCy's rules read a word's first and last letters, and care only for their script and case.
_LATIN_WORD = r"[A-Za-zÀ-ÖØ-öø-ÿ][a-zß-öø-ÿ]+"
_GREEK_WORD = r"[Α-Ωά-ώ][ά-ώ]{2,}"  # some shorter ones have rules of their own
_MOST_SHAPES = 20_000

# spaCy keeps every string it has seen, so its tokenizer is replaced after this much text.
_CHARACTERS_PER_TOKENIZER = 500_000

# spaCy's affix rules take quadratic time, and a run this long is no word.
_LONGEST_CHUNK = 80


@cache
def spacy_defaults(code: str) -> Any:
    """spaCy's rules for a language, or its language-neutral ones."""
    from spacy.util import get_lang_class

    try:
        return get_lang_class(code).Defaults
    except ImportError:
        return get_lang_class("xx").Defaults


class SpacyTokenizer:
    """A language's spaCy tokenizer, without the pipeline around it. Safe between threads.

    `"Hello,` and `"Goodbye,` split alike, so spaCy is asked once for each such shape.
    """

    def __init__(self, code: str) -> None:
        self._defaults = spacy_defaults(code)
        self._exceptions = self._defaults.tokenizer_exceptions
        letters, self._stand_in = (_GREEK_WORD, "ξψξψ") if code == "el" else (_LATIN_WORD, "zqzq")
        word = re.compile(rf"(?<![^\W_])(?<!\.)({letters})(?![^\W_])")
        self._split_at_words = word.split
        self._cases: dict[str, list[str]] = {}  # spaCy's special cases, under each of their words
        for case in self._exceptions:
            for each in word.findall(case):
                self._cases.setdefault(each, []).append(case)
        self._shapes: dict[str, str] = {}
        self._lock = Lock()
        self._renew()

    def __call__(self, chunk: str) -> Sequence[str]:
        if (chunk.isalpha() and chunk not in self._exceptions) or len(chunk) > _LONGEST_CHUNK:
            return (chunk,)
        if chunk[-1] == "," and (word := chunk[:-1]).isalpha() and word not in self._exceptions:
            return (word, ",")  # the commonest shape by far
        parts = self._split_at_words(chunk)
        words = tuple(parts[1::2])
        if not words:
            return (chunk,) if chunk.isdecimal() else self.by_spacy(chunk)
        for word in words:
            if word in self._cases and any(case in chunk for case in self._cases[word]):
                return self.by_spacy(chunk)
        shape = " ".join(parts[::2])
        template = self._shapes.get(shape)
        if template is None:
            template = " ".join(self.by_spacy(shape.replace(" ", self._stand_in)))
            if (
                "%" in shape
                or template.count(self._stand_in) != len(words)
                or self._stand_in in shape
            ):
                return self.by_spacy(chunk)
            if len(self._shapes) > _MOST_SHAPES:
                self._shapes.clear()
            template = self._shapes[shape] = template.replace(self._stand_in, "%s")
        return (template % words).split()

    def by_spacy(self, chunk: str) -> list[str]:
        with self._lock:
            self._characters += len(chunk)
            if self._characters > _CHARACTERS_PER_TOKENIZER:
                self._renew()
            return [token.text for token in self._tokenizer(chunk)]

    def _renew(self) -> None:
        from spacy import util
        from spacy.tokenizer import Tokenizer
        from spacy.vocab import Vocab

        defaults = self._defaults
        self._characters = 0
        self._tokenizer = Tokenizer(
            Vocab(),
            rules=self._exceptions,
            prefix_search=util.compile_prefix_regex(defaults.prefixes).search,
            suffix_search=util.compile_suffix_regex(defaults.suffixes).search,
            infix_finditer=util.compile_infix_regex(defaults.infixes).finditer,
            token_match=defaults.token_match,
            url_match=defaults.url_match,
        )


@cache
def tokenizer_for(code: str) -> Callable[[str], Sequence[str]]:
    return SpacyTokenizer(code)
