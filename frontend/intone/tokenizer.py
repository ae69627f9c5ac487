"""Splits a run of text without white space into tokens, as spaCy does."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from threading import Lock
from typing import Any

# A word with everyday punctuation around it, which every spaCy tokenizer splits the same way.
_PLAIN = re.compile(r"([\"“«(¿¡]?)([^\W\d_]{2,}(?<=[a-zß-öø-ÿά-ώ]))([,;:!?.]?)([\"”»)]?)")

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
    """A language's spaCy tokenizer, without the pipeline around it. Safe between threads."""

    def __init__(self, code: str) -> None:
        self._defaults = spacy_defaults(code)
        self._exceptions = self._defaults.tokenizer_exceptions
        self._lock = Lock()
        self._renew()

    def __call__(self, chunk: str) -> Sequence[str]:
        exceptions = self._exceptions
        if chunk.isalpha():
            if chunk not in exceptions:
                return (chunk,)
        elif plain := _PLAIN.fullmatch(chunk):
            parts = plain.groups()
            if parts[1] not in exceptions and parts[1] + parts[2] not in exceptions:
                return [part for part in parts if part]
        return self.by_spacy(chunk) if len(chunk) <= _LONGEST_CHUNK else (chunk,)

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
