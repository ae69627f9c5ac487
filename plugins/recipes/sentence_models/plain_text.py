"""Unlabelled sentences for the teacher to label, from `open/text` and parts of `nltk_data`.

MASC is left out because EmoBank's test sentences come from it. So are FrameNet's whole documents,
some of which are MASC's, and the books that the benchmarks read (Alice, Dom Casmurro).
"""

import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from string import capwords

from lxml import etree

from intone_lexica.files.tables import read_tsv

from ..cases import is_case
from .open_sets import Row, open_rows

_EUROPARL = {"en": "english", "de": "german", "el": "greek", "es": "spanish", "pt": "portuguese"}
_FREQUENT_WORDS = 24_000
_LONGEST_WHOLE = 18  # words
_CLAUSE_BREAK = re.compile(r"""[,;:] |[()"“”«»]| -+ |—""")
_SPEECH_MARKS = ' -—«»"“”„'
_NOVEL_BREAK = re.compile(r"(?<=[.!?;])(?<!\b[MDS]r\.)(?<!Mrs\.)(?<!\b[A-Z]\.)[«»\"“”]? ")
_SENTENCE_END = re.compile(r"(?<!\b[MD]r\.)(?<!Mrs\.)(?:(?<=[.!?])|(?<=[.!?]\")) (?=[\"A-ZÀ-Ú])")
_PADDING = re.compile(r" (?=[,.;:?!)]|n't|'(?:s|ll|re|ve|d|m)\b)|(?<=[(¿¡]) ")
_NOT_IN_HEADLINES = frozenset(
    """a an the is are was were has have had been be being will would his her its their our my your
    this that these those he she it they we i you there and then also""".split()
)


def _read(paths: Iterable[Path], encoding: str) -> str:
    return "\n\n".join(path.read_text(encoding=encoding) for path in sorted(paths))


def _sentences(prose: str) -> Iterator[str]:
    for paragraph in re.split(r"\n\s*\n", prose):
        for sentence in _SENTENCE_END.split(" ".join(paragraph.split())):
            if sentence.endswith((".", "!", "?", '"')):
                yield sentence.replace("\x97", "—")


def _as_sentence(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:] + ("" if phrase.endswith((".", "!", "?")) else ".")


def _frame_examples(folder: Path) -> Iterator[str]:
    for path in sorted(folder.glob("*.xml")):
        for sentence in etree.parse(path).iter("{*}sentence"):
            if "corpID" not in sentence.attrib:
                text = re.sub(r"`+ ?| ''", '"', sentence.findtext("{*}text", ""))
                yield _PADDING.sub("", " ".join(text.split()))


def _clipped(sentences: list[str]) -> Iterator[str]:
    """Clauses cut down to the manner of headlines, of which there is no open corpus here."""
    chance = random.Random(0)
    for sentence in sentences:
        clause = re.split(r"[,.;:?!\"()]| -+ ", sentence)[0].split()
        words = [word for word in clause if word.lower() not in _NOT_IN_HEADLINES]
        if 4 <= len(words) <= 9 and len(words[-1]) > 3:
            headline = " ".join(words)
            yield (
                capwords(headline) if chance.random() < 0.2 else headline[0].upper() + headline[1:]
            )


def _of_novels(path: Path) -> Iterator[str]:
    for cells in read_tsv(path):
        for part in _NOVEL_BREAK.split(cells["text"]):
            sentence = part.strip(_SPEECH_MARKS).removesuffix(";").removesuffix(",")
            if not re.search('[«»"“”„]', sentence):
                yield _as_sentence(sentence)


def _parts(sentences: Iterable[str]) -> Iterator[str]:
    """The clauses of long sentences, which give more labels for the pieces that are read."""
    for sentence in sentences:
        parts = _CLAUSE_BREAK.split(sentence)
        if len(parts) > 1 and len(sentence.split()) > _LONGEST_WHOLE:
            yield from (
                _as_sentence(part.strip()) for part in parts if 4 <= len(part.split()) <= 16
            )


def _sources(data: Path, corpora: Path) -> Iterator[tuple[str, str, Iterable[str]]]:
    for path in sorted((data / "open" / "text").glob("*-eltec.tsv.gz")):
        novels = list(_of_novels(path))
        yield path.name[:2], "novels", (s for s in novels if len(s.split()) <= _LONGEST_WHOLE)
        yield path.name[:2], "novel parts", _parts(novels)
    turns = list(read_tsv(data / "open" / "text" / "en-sgd-assistant.tsv.gz"))
    yield "en", "assistant", _sentences("\n\n".join(cells["text"] for cells in turns))
    for lang, folder in _EUROPARL.items():
        spaced = _read((corpora / "europarl_raw" / folder).iterdir(), "utf-8")
        debates = _PADDING.sub("", spaced).splitlines()
        yield lang, "europarl", debates
        yield lang, "europarl parts", _parts(debates)
    frames = list(_frame_examples(corpora / "framenet_v17" / "lu"))
    yield "en", "frames", frames
    yield "en", "clipped", _clipped(frames)
    yield "en", "frame parts", _parts(frames)
    prose = [r for r in open_rows(data) if r.source in ("emobank", "alm-tales")]
    yield "en", "prose parts", _parts(row.text for row in prose if row.split == "train")
    speeches = _read((corpora / "state_union").glob("[12][09][890]*.txt"), "latin-1")
    yield "en", "speeches", _sentences(speeches)
    stories = _read((corpora / "machado" / "contos").iterdir(), "latin-1")
    yield "pt", "books", _sentences(stories)
    wordnet = _read((corpora / "wordnet").glob("data.*"), "latin-1")
    yield "en", "examples", map(_as_sentence, re.findall(r'; "([^"\n]+)"', wordnet))
    greek = _read([corpora / "omw-1.4" / "ell" / "wn-data-ell.tab"], "utf-8")
    yield "el", "definitions", map(_as_sentence, re.findall(r"ell:def\t\d\t(.+)", greek))


def plain_rows(data: Path, corpora: Path) -> Iterator[Row]:
    """Distinct sentences of 3 to 24 words, and frequent words. `corpora` is `nltk_data`'s."""
    from wordfreq import top_n_list

    for lang, source, sentences in _sources(data, corpora):
        for sentence in dict.fromkeys(sentences):
            if 3 <= len(sentence.split()) <= 24 and not is_case(sentence):
                yield Row(sentence, lang, source, "train")
    for lang in _EUROPARL:
        # The list folds case, and with it Greek's final sigma.
        words = (re.sub("σ$", "ς", word) for word in top_n_list(lang, _FREQUENT_WORDS))
        yield from (Row(w, lang, "words", "train") for w in words if w.isalpha() and not is_case(w))
