"""Splits a run of text without white space into tokens, as spaCy does.

Importing spaCy takes longer than all the rest of a start. So its answers for the common shapes of
text are shipped with a language, and it is imported only for a shape that is new.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from marisa_trie import BytesTrie

from intone.registry import installed
from intone.segment.splitting_rules import Script
from intone.spacy_import import import_spacy
from intone_lexica.storage import load_arrays, save_arrays

ANSWERS_FILE = "tokens.npz"
_KIND, _VERSION = "table of tokens", 1

# spaCy's rules read a word's first and last letters, and care only for their script and case.
# After a digit or a colon, and before a dollar sign, they know whole words: 5km, Kund:in, US$.
_UPPER, _LOWER = "A-ZÀ-ÖØ-Þ", "a-zß-öø-ÿ"
_LATIN_WORD = (
    rf"[{_UPPER}{_LOWER}][{_LOWER}]+|[{_UPPER}]{{2,}}|(?<!\.)[{_UPPER}{_LOWER}]+[{_LOWER}]"
)
_CODE_LETTERS = r"(?<![.@/'’-])(?:[A-Z]+|[A-Z]?[a-z]+)(?=[0-9]+(?![\w$]))"  # LH401, Q3, v2
_LONGEST_NUMBER = 6  # no rule counts more digits
_NUMBER = "(?!0(?![0-9]))[0-9]+"  # a lone 0 is an eye in too many smileys
_PICTURES = range(0x2600, 0x27C0), range(0x1F000, 0x1FB00)
_PICTURE = "[{}]".format("".join(f"{chr(each[0])}-{chr(each[-1])}" for each in _PICTURES))
_STAND_INS = "zqzq", "Zqzq", "ZQZQ"
_ICON, _NO_ICON = "☂", "\U0001f3fb"

_MOST_SHAPES = 20_000

# spaCy keeps every string it has seen, so its tokenizer is replaced after this much text.
_CHARACTERS_PER_TOKENIZER = 500_000

# spaCy's affix rules take quadratic time, and a run this long is no word.
LONGEST_CHUNK = 80


class LiveSpacy:
    """A language's spaCy tokenizer, without the pipeline around it. Safe between threads."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._tokenizer: Any = None
        self._characters = 0
        self._lock = Lock()

    def defaults(self) -> Any:
        """spaCy's rules for the language, or its language-neutral ones."""
        import_spacy()
        from spacy.util import get_lang_class

        try:
            return get_lang_class(self._code).Defaults
        except ImportError:
            return get_lang_class("xx").Defaults

    def lengths(self, chunk: str) -> bytes:
        """Of each token."""
        with self._lock:
            self._characters += len(chunk)
            if self._tokenizer is None or self._characters > _CHARACTERS_PER_TOKENIZER:
                self._tokenizer, self._characters = self._new_tokenizer(), 0
            return bytes(map(len, self._tokenizer(chunk)))

    def _new_tokenizer(self) -> Any:
        import_spacy()
        from spacy import util
        from spacy.tokenizer import Tokenizer
        from spacy.vocab import Vocab

        defaults = self.defaults()
        return Tokenizer(
            Vocab(),
            rules=defaults.tokenizer_exceptions,
            prefix_search=util.compile_prefix_regex(defaults.prefixes).search,
            suffix_search=util.compile_suffix_regex(defaults.suffixes).search,
            infix_finditer=util.compile_infix_regex(defaults.infixes).finditer,
            token_match=defaults.token_match,
            url_match=defaults.url_match,
        )


@dataclass(frozen=True)
class Answers:
    """What spaCy said about a language."""

    cases: frozenset[str]  # its special cases
    icons: str  # the pictures that it splits from a word
    lengths: BytesTrie  # of the tokens of each text that it was asked about

    @staticmethod
    def ask(spacy: LiveSpacy, texts: Iterable[str] = ()) -> "Answers":
        import_spacy()
        from spacy.lang.char_classes import ICONS

        pictures = "".join(chr(code) for each in _PICTURES for code in each)
        return Answers(
            frozenset(spacy.defaults().tokenizer_exceptions),
            "".join(re.findall(f"[{ICONS}]", pictures)),
            BytesTrie((text, spacy.lengths(text)) for text in sorted(texts)),
        )

    @staticmethod
    def load(path: Path) -> "Answers":
        about, arrays, _ = load_arrays(path, kind=_KIND, version=_VERSION)
        lengths = BytesTrie().frombytes(arrays["lengths"].tobytes())
        return Answers(frozenset(about["cases"]), about["icons"], lengths)

    def save(self, path: Path) -> None:
        about = {"cases": sorted(self.cases), "icons": self.icons}
        arrays = {"lengths": np.frombuffer(self.lengths.tobytes(), np.uint8)}
        save_arrays(
            path, kind=_KIND, version=_VERSION, metadata=about, arrays=arrays, compress=True
        )


class SpacyTokenizer:
    """`"Hello,` and `"Goodbye,` split alike, so there is one answer for each such shape.

    A shape is a run of text with a stand-in for each plain word, number and picture.
    """

    def __init__(self, code: str, script: Script | None = None, folder: Path | None = None) -> None:
        self.spacy = LiveSpacy(code)
        shipped = folder and folder / ANSWERS_FILE
        self.answers = (
            Answers.load(shipped) if shipped and shipped.exists() else Answers.ask(self.spacy)
        )
        own = script.stand_in if script else ""
        self._own_stand_ins = own, own.title(), own.upper()
        words = script.plain_word if script and script.plain_word else _LATIN_WORD
        word = rf"(?<![^\W_])(?<!:)(?:(?:{words})(?![^\W_]|\$)|{_CODE_LETTERS})"
        piece = re.compile(f"({word}|{_NUMBER}|{_PICTURE})")
        self._split_at_pieces = piece.split
        self._cases = self.answers.cases
        self._cases_with: dict[str, list[str]] = {}  # under each of their pieces
        for case in self._cases:
            for each in piece.findall(case):
                self._cases_with.setdefault(each, []).append(case)
        self._templates: dict[tuple[str, ...], str] = {}

    def __call__(self, chunk: str) -> Sequence[str]:
        if (chunk.isalpha() and chunk not in self._cases) or len(chunk) > LONGEST_CHUNK:
            return (chunk,)
        shape, pieces = self.shape(chunk)
        template = self._templates.get(shape)
        if template is None:
            if len(self._templates) > _MOST_SHAPES:
                self._templates.clear()
            template = self._templates[shape] = self._template(shape)
        if template:
            return (template % pieces).split()
        return [chunk[start:end] for start, end in pairwise([0, *self._ends(chunk)])]

    def shape(self, chunk: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Text as written and stand-ins by turns, and the pieces that those stand for."""
        parts = self._split_at_pieces(chunk)
        pieces: tuple[str, ...] = ()
        at = len(parts)
        while (at := at - 2) > 0:
            piece = parts[at]
            if piece in self._cases_with and any(map(chunk.__contains__, self._cases_with[piece])):
                parts[at - 1 : at + 2] = ["".join(parts[at - 1 : at + 2])]
                continue
            pieces = (piece, *pieces)
            if not piece.isalpha():
                is_icon = piece in self.answers.icons
                digits = "2" * min(len(piece), _LONGEST_NUMBER)
                parts[at] = digits if piece.isascii() else _ICON if is_icon else _NO_ICON
            else:
                lower, title, upper = self._own_stand_ins if piece[0] > "ÿ" else _STAND_INS
                parts[at] = lower if piece[0].islower() else upper if piece.isupper() else title
        return tuple(parts), pieces

    def _template(self, shape: tuple[str, ...]) -> str:
        """The tokens between spaces, with %s for each stand-in. Empty if spaCy cuts one."""
        ends = set(self._ends("".join(shape)))
        template, length = "", 0
        for at, part in enumerate(shape):
            for unit in (part,) if at % 2 else part:
                length += len(unit)
                template += "%s" if at % 2 else unit.replace("%", "%%")
                if length in ends:
                    ends.remove(length)
                    template += " "
        return "" if ends else template

    def _ends(self, text: str) -> Iterable[int]:
        known = self.answers.lengths.get(text)
        return accumulate(known[0] if known else self.spacy.lengths(text))


@cache
def tokenizer_for(code: str) -> SpacyTokenizer:
    """Shared by all front ends."""
    if code not in installed().names("language"):
        return SpacyTokenizer(code)
    language = installed().build("language", code)
    return SpacyTokenizer(code, language.splitting.script, language.cues)
