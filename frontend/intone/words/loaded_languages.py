"""The languages of one front end, each with its word table."""

import logging
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from threading import Lock

from intone.data import Sentence
from intone.language import Language, primary_code
from intone.registry import installed
from intone.segment.characters import spoken_form
from intone.segment.language_detection import Detector
from intone.segment.language_tracking import DetectingTracker, LanguageTracker
from intone.segment.splitting_rules import SplittingRules, merged
from intone.settings import Settings
from intone.words.tokenizer import tokenizer_for
from intone.words.word_table import WordTable
from intone_lexica import Lexicon
from intone_lexica.errors import IntoneError

logger = logging.getLogger("intone")

_TAG = re.compile(r"[a-z]{2,3}(?:(?:-[a-z0-9])?-[a-z0-9]{2,8})*", re.IGNORECASE | re.ASCII)


def _real_language(code: str) -> str | None:
    """The usual form of an ISO 639 code, as `de` for `deu`."""
    from langcodes import Language as Registered

    language = Registered.get(code)
    is_special = code in ("und", "mul", "mis", "zxx") or (len(code) == 3 and "qaa" <= code <= "qtz")
    if is_special or not language.is_valid():
        return None
    return code if len(code) == 2 else language.language


class LoadedLanguages:
    """Loads a language when its first sentence arrives. Shared between threads."""

    def __init__(self, settings: Settings) -> None:
        self._own_lexicon = None if settings.lexicon is None else Lexicon.open(settings.lexicon)
        self._own_words = settings.words
        self._languages: dict[str, Language] = {}
        self._tables: dict[str, WordTable] = {}
        self._registered = frozenset(installed().names("language"))
        self._unusable: set[str] = set()
        self._lock = Lock()

    def tag(self, written: str) -> str:
        """A user's language in its usual spelling, as `pt-BR`, or an error if it is none."""
        spelled = written.replace("_", "-")
        code, *subtags = spelled.lower().split("-")
        if not _TAG.fullmatch(spelled):
            installed().get("language", written)
        if code not in self._registered:
            real = _real_language(code)
            if real is None and not self._own_lexicon:
                installed().get("language", written)
            code = real or code
        if code in self._registered:
            self.language(code)
        elif lexicon := self._own_lexicon:
            self._languages.setdefault(code, Language(code, lambda: lexicon))
        cased = [t.upper() if len(t) == 2 else t.title() if len(t) == 4 else t for t in subtags]
        return "-".join([code, *cased])

    def knows(self, code: str) -> bool:
        return code in self._languages or (code in self._registered and code not in self._unusable)

    def language(self, code: str) -> Language:
        if code not in self._languages:
            self._languages.setdefault(code, installed().build("language", code))
        return self._languages[code]

    @cached_property
    def usable(self) -> list[Language]:
        """All that are installed and start."""
        languages = []
        for code in sorted(self._registered):
            try:
                languages.append(self.language(code))
            except IntoneError as error:  # it stops only those who ask for it by name
                logger.warning("%s", error)
                self._unusable.add(code)
        return languages

    @cached_property
    def detector(self) -> Detector:
        return Detector(self.usable)

    @cached_property
    def _any_rules(self) -> SplittingRules:
        return merged(each.splitting for each in self.usable)

    def tracker(
        self, lang: str, fallback: str, abbreviations: Sequence[str] = ()
    ) -> LanguageTracker:
        """Follows the language through one input."""
        if lang == "auto":
            return DetectingTracker(self.detector, fallback, abbreviations)
        code = primary_code(lang)
        rules = self.language(code).splitting if self.knows(code) else self._any_rules
        return LanguageTracker(lang, rules, abbreviations, lambda: self.usable)

    def tokenize(self, sentences: Sequence[Sentence]) -> None:
        """Give sentences their words."""
        for tag, group in groupby(sentences, attrgetter("lang")):
            code = primary_code(tag).lower()
            if self.knows(code):
                self._table(code).tokenize(list(group))
            else:
                for sentence in group:
                    sentence.words = ()

    def sentences(
        self, texts: Iterable[str], lang: str = "auto", fallback: str = "en"
    ) -> list[Sentence]:
        """Each text as one tokenized sentence, as for training. All get a known language."""
        fallback = self.tag(fallback)
        lang = lang if lang == "auto" else self.tag(lang)
        self.language(primary_code(fallback if lang == "auto" else lang))  # it needs a lexicon
        tracker = self.tracker(lang, fallback)
        sentences = []
        for written in texts:
            text = spoken_form(written)
            tag = tracker.settle(text, text.split(), "paragraph")
            if not self.knows(primary_code(tag)):
                tag = fallback
            sentences.append(Sentence(text, 0, len(written), tag, "utterance"))
        self.tokenize(sentences)
        return sentences

    def warm_up(self, tag: str) -> None:
        """Load spaCy, which a language otherwise does at the first shape of text that is new."""
        code = primary_code(self.tag(tag))
        if self.knows(code) and self.language(code).tokenizer is None:
            tokenizer_for(code).spacy.lengths("Ready.")

    def _table(self, code: str) -> WordTable:
        table = self._tables.get(code)
        if table is None or table.full:
            with self._lock:
                if self._tables.get(code) is table:
                    lexicon = table.lexicon if table else self._lexicon(code)
                    self._tables[code] = WordTable(self.language(code), lexicon)
                return self._tables[code]
        return table

    def _lexicon(self, code: str) -> Lexicon:
        lexicon = self.language(code).lexicon()
        if self._own_lexicon is not None and self._own_lexicon is not lexicon:
            lexicon = lexicon.overridden_by(self._own_lexicon)
        if self._own_words:
            lexicon = lexicon.overridden_by(Lexicon.from_entries(self._own_words))
        return lexicon
