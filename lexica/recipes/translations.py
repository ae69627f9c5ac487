"""Which words of the five languages mean the same, from wordnets and Wiktionary dictionaries."""

import gzip
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from intone_lexica.files.tables import read_tsv

_ISO_639_3 = {"eng": "en", "deu": "de", "ell": "el", "spa": "es", "por": "pt"}
_WORDNETS = ["omw-1.4/ell/wn-data-ell.tab", "omw-1.4/mcr/wn-data-spa.tab"]
_WORDNETS += ["omw-1.4/por/wn-data-por.tab"]
_WORDNETS += [f"extended_omw/wikt/wn-wikt-{code}.tab" for code in ("deu", "ell", "spa", "por")]
# Only these of FreeDict's dictionaries are CC BY-SA. The others are GPL.
_DICTIONARIES = ["ell-eng", "ell-spa", "ell-por", "deu-spa", "deu-ell", "por-spa"]
_DICTIONARY_ENTRY = re.compile(r"^(\S+) /.*/ <(?!pn)[^>\n]*>\n(?:1\. )?(.+)", re.MULTILINE)

# For each language and spelling, its concepts and how likely each is to be the one meant.
Senses = dict[str, dict[str, dict[str, float]]]


def read_senses(corpora: Path, dictionaries: Path) -> Senses:
    """`corpora` is nltk_data/corpora, and `dictionaries` holds Debian's freedict-*.dict.dz."""
    senses: Senses = {code: defaultdict(dict) for code in _ISO_639_3.values()}
    for code, word, concept, weight in (*_wordnet_links(corpora), *_dictionary_links(dictionaries)):
        if word.isalpha() and (code == "de" or word.islower()):
            senses[code][word][concept] = senses[code][word].get(concept, 0) + weight
    return senses


def _wordnet_links(corpora: Path) -> Iterator[tuple[str, str, str, float]]:
    for part in ("noun", "verb", "adj", "adv"):
        for line in (corpora / f"wordnet/index.{part}").read_text(encoding="utf-8").splitlines():
            if not line.startswith(" "):
                word, letter, count, *rest = line.split()
                # English senses are listed from the commonest down.
                for rank, offset in enumerate(rest[-int(count) :], 1):
                    yield "en", word, f"{offset}-{letter}", rank**-2
    for name in _WORDNETS:
        for row in read_tsv(corpora / name, ("synset", "relation", "word")):
            if row["relation"].endswith("lemma"):
                yield _ISO_639_3[name[-7:-4]], row["word"], row["synset"].replace("-s", "-a"), 1


def _dictionary_links(folder: Path) -> Iterator[tuple[str, str, str, float]]:
    for name in _DICTIONARIES:
        source, target = (_ISO_639_3[code] for code in name.split("-"))
        text = gzip.decompress((folder / f"freedict-{name}.dict.dz").read_bytes()).decode()
        for word, translations in _DICTIONARY_ENTRY.findall(text):
            yield source, word, f"{name} {word}", 1
            for translation in re.sub(r" \d\.$", "", translations).split(", "):
                yield target, translation, f"{name} {word}", 1
