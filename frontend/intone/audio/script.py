"""The analysed text of a book, kept on disk in passages that can be spoken in any order."""

import logging
import pickle
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from threading import Lock
from typing import IO

from intone.audio.engine import Engine, check_language
from intone.data import Sentence
from intone.write.chapters import ChapterText
from intone_lexica.errors import IntoneError

_PASSAGE_CHARACTERS = 3000  # three minutes: short enough that jobs finish together
_STRAY_SHARE = 0.05  # of the characters

logger = logging.getLogger("intone")


@dataclass(frozen=True)
class Passage:
    """Some sentences of one chapter."""

    key: str  # the same only for the same place, words, plan and voice
    characters: int
    position: int  # in the script's file


class Script:
    """Reading it all first means that what would fail after hours fails at once."""

    def __init__(self, spool: IO[bytes], engine: Engine, voice_key: str) -> None:
        self._spool = spool  # a file that no one else can open, since it holds pickles
        self._engine = engine
        self._voice_key = voice_key
        self._characters: Counter[str] = Counter()  # by language
        self._read_as: dict[str, str] = {}
        self._count = 0
        self._reading = Lock()

    def add(self, chapter: ChapterText) -> Iterator[Passage]:
        sentences: list[Sentence] = []
        characters = 0
        for batch in chapter.batches:
            for sentence in batch:
                self._characters[sentence.lang] += len(sentence.text)
                if characters >= _PASSAGE_CHARACTERS:
                    yield self._stored(sentences, characters)
                    sentences, characters = [], 0
                sentences.append(_by_itself(sentence))
                characters += len(sentence.text)
        yield self._stored(sentences, characters)

    def _stored(self, sentences: list[Sentence], characters: int) -> Passage:
        self._count += 1
        position = self._spool.tell()
        pickle.dump(sentences, self._spool)
        digest = sha256(ascii((self._voice_key, sentences)).encode()).hexdigest()
        return Passage(f"{self._count}-{digest[:24]}", characters, position)

    def check_languages(self, asked: str) -> None:
        """Refuse a text that the voice cannot speak. A stray quotation is no reason to.

        Nor is a language that the markup names, if the user has `asked` for another.
        """
        refusals: dict[str, IntoneError] = {}
        languages = [lang for lang, count in self._characters.most_common() if count]
        for lang in languages:
            try:
                check_language(self._engine, lang)
            except IntoneError as refusal:
                refusals[lang] = refusal
        if not refusals:
            return
        foreign = sum(self._characters[lang] for lang in refusals)
        if asked != "auto":
            check_language(self._engine, own := asked)
        elif foreign <= _STRAY_SHARE * self._characters.total():
            own = next(lang for lang in languages if lang not in refusals)
        else:
            raise next(iter(refusals.values()))
        self._read_as = dict.fromkeys(refusals, own)
        logger.warning("the voice lacks %s, so it reads that as %s", ", ".join(refusals), own)

    def sentences(self, passage: Passage) -> list[Sentence]:
        """Once all chapters are added, threads may ask."""
        with self._reading:
            self._spool.seek(passage.position)
            sentences: list[Sentence] = pickle.load(self._spool)
        for sentence in sentences:
            sentence.lang = self._read_as.get(sentence.lang, sentence.lang)
        return sentences


def _by_itself(sentence: Sentence) -> Sentence:
    """Without references to the chain's tables."""
    parts = tuple(replace(part, alone=None) for part in sentence.parts)
    return replace(sentence, words=tuple(sentence.words), parts=parts)
