"""Which forms a shipped lexicon holds, most frequent first, and their spaCy vectors."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from intone_lexica.expansion.vectors import read_vectors
from intone_lexica.files.tables import read_tsv
from intone_lexica.folding import fold

PIPELINES = {
    "en": "en_core_web_lg",
    "de": "de_core_news_lg",
    "el": "el_core_news_md",
    "es": "es_core_news_md",
    "pt": "pt_core_news_md",
}
# German compounds and Greek inflections need more forms for the same share of running text.
SIZES = {"en": 150_000, "de": 700_000, "el": 220_000, "es": 190_000, "pt": 190_000}
_LATIN_WORD = re.compile(r"[a-zà-öø-ÿ]{1,32}(?:['-][a-zà-öø-ÿ]{1,20}){0,2}").fullmatch
_GREEK_WORD = re.compile(r"[α-ω]{1,32}'?|[a-z]{1,20}").fullmatch


@dataclass(frozen=True)
class Vocabulary:
    """Folded forms, the usual spelling of each, and its vector (zero where there is none)."""

    keys: list[str]
    spellings: list[str]
    vectors: NDArray[np.float16]


def load_vocabulary(code: str, pipelines: Path, cache: Path) -> Vocabulary:
    stem = cache / f"vocabulary-{code}"
    words, vectors = stem.with_suffix(".tsv"), stem.with_suffix(".npy")
    if not words.exists():
        made = _make_vocabulary(code, pipelines / PIPELINES[code])
        np.save(vectors, made.vectors)
        lines = map("\t".join, zip(made.keys, made.spellings, strict=True))
        words.write_text("\n".join(lines), encoding="utf-8")
    rows = list(read_tsv(words, ("key", "spelling")))
    return Vocabulary(
        [row["key"] for row in rows],
        [row["spelling"] for row in rows],
        np.load(vectors, mmap_mode="r"),
    )


def _make_vocabulary(code: str, pipeline: Path) -> Vocabulary:
    import wordfreq

    table = read_vectors(pipeline)
    # Outside German, a capital often marks a heading rather than the word itself.
    usual = {
        key: first if code == "de" else table.place(table.vocabulary[first])
        for key, first in sorted(table.usual.items(), key=lambda item: item[1])
    }
    spellings: dict[str, str] = {}
    for word in wordfreq.iter_wordlist(code):
        spellings.setdefault(fold(word), re.sub("σ$", "ς", word))
    spellings |= {key: table.vocabulary[index] for key, index in usual.items()}
    is_word = _GREEK_WORD if code == "el" else _LATIN_WORD
    keys = [key for key in spellings if is_word(key)][: SIZES[code]]
    vectors = np.zeros((len(keys), table.matrix.shape[1]), np.float16)
    known = [row for row, key in enumerate(keys) if key in usual]
    vectors[known] = table.matrix[table.rows[[usual[keys[row]] for row in known]]]
    return Vocabulary(keys, [spellings[key] for key in keys], vectors)
