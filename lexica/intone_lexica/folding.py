"""The lookup key of a word: what is left when spelling habits are taken away."""

import re
import unicodedata

_APOSTROPHES = dict.fromkeys(map(ord, "’‘ʼ´`᾽᾿′"), "'")
_HYPHENS = dict.fromkeys(map(ord, "\u2010\u2011"), "-")
# Soft hyphen, zero-width marks and emoji presentation selectors.
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u2060\ufeff\ufe0e\ufe0f"), "")
_TYPOGRAPHY = _APOSTROPHES | _HYPHENS | _INVISIBLE
_GREEK_MARKS = re.compile(r"(?<=[\u0370-\u03ff])[\u0300-\u036f]+")
_SKIN_TONES_AND_CONTROLS = re.compile(r"(?<=.)[\U0001f3fb-\U0001f3ff]|[\x00-\x1f\ud800-\udfff]")
_PLAIN_LATIN = re.compile(r"[ -_a-~À-ÿ]*").fullmatch
_PLAIN_GREEK = re.compile(r"[Α-ΡΣ-ώΆΈΉΊΌΎΏ]*").fullmatch
_UNACCENTED = str.maketrans("άέήίόύώϊϋ", "αεηιουωιυ", "\u0301\u0308")


def fold(word: str) -> str:
    """Return the key under which a lexicon holds `word`.

    Case, ß, final sigma, Greek accents and breathings, the shape of apostrophes and emoji skin
    tones are dropped. Latin accents stay, because they tell words apart: schon and schön.
    """
    if (word.isascii() and word.isalpha()) or _PLAIN_LATIN(word):
        return word.casefold()
    if _PLAIN_GREEK(word):
        return word.casefold().translate(_UNACCENTED)
    # Greek marks go before case: casefold would turn an iota subscript into a letter.
    bare = _GREEK_MARKS.sub("", unicodedata.normalize("NFKD", word.translate(_TYPOGRAPHY)))
    return unicodedata.normalize("NFC", _SKIN_TONES_AND_CONTROLS.sub("", bare).casefold())
