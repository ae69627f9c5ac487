"""Unlabelled sentences for the teacher to label, from the open parts of `nltk_data`.

MASC is left out because EmoBank's test sentences come from it, and so are the books that the
benchmarks read (Alice, Dom Casmurro).
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from .open_sets import Row

_EUROPARL = {"en": "english", "de": "german", "el": "greek", "es": "spanish", "pt": "portuguese"}
_BOOKS = ("austen-p*", "bryant*", "burgess*", "chesterton*", "edgeworth*", "melville*")
_SENTENCE_END = re.compile(r"(?<!\b[MD]r\.)(?<!Mrs\.)(?:(?<=[.!?])|(?<=[.!?]\")) (?=[\"A-ZÀ-Ú])")


def _read(paths: Iterable[Path], encoding: str) -> str:
    return "\n\n".join(path.read_text(encoding=encoding) for path in sorted(paths))


def _sentences(prose: str) -> Iterator[str]:
    for paragraph in re.split(r"\n\s*\n", prose):
        for sentence in _SENTENCE_END.split(" ".join(paragraph.split())):
            if sentence.endswith((".", "!", "?", '"')):
                yield sentence.replace("\x97", "—")


def _as_sentence(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:] + ("" if phrase.endswith((".", "!", "?")) else ".")


def _sources(corpora: Path) -> Iterator[tuple[str, str, Iterable[str]]]:
    for lang, folder in _EUROPARL.items():
        spaced = _read((corpora / "europarl_raw" / folder).iterdir(), "utf-8")
        yield lang, "europarl", re.sub(r" (?=[,.;:?!)])|(?<=[(¿¡]) ", "", spaced).splitlines()
    books = [path for name in _BOOKS for path in (corpora / "gutenberg").glob(name)]
    yield "en", "books", _sentences(_read(books, "latin-1"))
    speeches = _read((corpora / "state_union").glob("[12][09][890]*.txt"), "latin-1")
    yield "en", "speeches", _sentences(speeches)
    stories = _read((corpora / "machado" / "contos").iterdir(), "latin-1")
    yield "pt", "books", _sentences(stories)
    yield "de", "books", _sentences(_read([corpora / "genesis" / "german.txt"], "latin-1"))
    wordnet = _read((corpora / "wordnet").glob("data.*"), "latin-1")
    yield "en", "examples", map(_as_sentence, re.findall(r'; "([^"\n]+)"', wordnet))
    yield "en", "definitions", map(_as_sentence, re.findall(r"\| ([^;\n(]+?) *[;\n]", wordnet))
    greek = _read([corpora / "omw-1.4" / "ell" / "wn-data-ell.tab"], "utf-8")
    yield "el", "definitions", map(_as_sentence, re.findall(r"ell:def\t\d\t(.+)", greek))


def plain_rows(corpora: Path) -> Iterator[Row]:
    """Distinct sentences of 3 to 24 words, from the folder `nltk_data/corpora`."""
    for lang, source, sentences in _sources(corpora):
        for sentence in dict.fromkeys(sentences):
            if 3 <= len(sentence.split()) <= 24:
                yield Row(sentence, lang, source, "train")
