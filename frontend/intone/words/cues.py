"""What each word signals to its neighbours: a language's cue lists, and the word's own shape."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from intone.settings.toml_files import read_toml, reject_unknown
from intone.words.phrases import Phrases
from intone.words.word_table import (
    ESTIMATED,
    FROM_USER,
    IS_CONTENT,
    IS_FUNCTION,
    PERSONAL,
    Columns,
    WordTable,
)
from intone_lexica import Lexicon, fold
from intone_lexica.errors import IntoneError
from intone_lexica.files.tables import read_tsv

# A token's code is a sum of these flags. Plain integers, because they are tested in loops.
(
    NEGATOR,
    TRAILING_NEGATOR,
    NEAR_NEGATOR,
    NEGATIVE_VERB,
    ABSOLUTE,
    EQUATIVE,
    COMPARATIVE,
    MODAL,
    CONTRAST,
    CONCESSION,
    INTENSIFIER,
    DIMINISHER,
    OPENER,
    PAUSE,  # punctuation that ends a clause
    PERIOD,
    EXCLAMATION,
    FIRST,  # of its sentence
    WORD,  # or a comma: a capital after it begins no sentence
    CONTENT,
    AFFECTIVE,  # the lexicon gives it a feeling
    UNPLEASANT,
    OWN,  # the user's lexicon rates it
    CAPITAL,
    LOWER,
    LONG_LOWER,  # a headline in title case has none
    UPPER,
    SHOUTED,  # in capitals, and no abbreviation
    STRETCHED,
    LITERAL,  # its lexicon key is the word itself, not just a part of it
) = (1 << bit for bit in range(29))

_LISTS = {
    "false_negations": 0,
    "negators": NEGATOR,
    "trailing_negators": TRAILING_NEGATOR,
    "near_negators": NEAR_NEGATOR,
    "negative_verbs": NEGATIVE_VERB,
    "absolutes": ABSOLUTE,
    "equatives": EQUATIVE,
    "comparatives": COMPARATIVE,
    "modals": MODAL,
    "contrast": CONTRAST,
    "concession": CONCESSION,
    "intensifiers": INTENSIFIER,
    "diminishers": DIMINISHER,
    "clause_openers": OPENER,
}
CUE = sum(_LISTS.values())
CLAUSE_END = FIRST | PAUSE | OPENER | CONTRAST
_AFFECTIVE_VALENCE = float(np.float32(0.3))  # as a lexicon holds it
_AFFECTIVE_AROUSAL = 0.5
_PAUSES = frozenset(',;:.!?¡¿()[]…—–·\u037e\u0387"“”„«»')
# Not "www", "III" or "Schifffahrt", which the lexicon knows as they are.
_STRETCH = re.compile(r"([^\W\d_])\1\1", re.IGNORECASE).search


class Meaning(NamedTuple):
    """A phrase is a cue, or an idiom with a VAD, or else a negation in form only."""

    code: int
    vad: tuple[float, float, float] | None = None


class Cues:
    """The `cues.toml` and `idioms.tsv` of one folder. Either may be missing."""

    def __init__(self, folder: Path | None) -> None:
        self.words: dict[str, int] = {}
        self.capitalized_nouns = False
        self.idioms = list(_idioms(folder / "idioms.tsv")) if folder else []
        phrases: dict[str, int] = {}
        if folder and (path := folder / "cues.toml").exists():
            lists = read_toml(path)
            reject_unknown(lists, [*_LISTS, "capitalized_nouns"], str(path))
            self.capitalized_nouns = bool(lists.get("capitalized_nouns"))
            for name, code in _LISTS.items():
                listed = lists.get(name, [])
                if not (isinstance(listed, list) and all(isinstance(x, str) for x in listed)):
                    raise IntoneError(f"{path}: {name} must be a list of words and phrases")
                for key in filter(None, (fold(entry).strip("_ ") for entry in listed)):
                    home = phrases if " " in key else self.words
                    home[key] = home.get(key, 0) | code
        self.phrases = Phrases([*self.idioms, *((key, Meaning(c)) for key, c in phrases.items())])

    def columns(self, table: WordTable, rows: slice) -> Columns:
        """Each word's code, and then the columns of `Phrases`."""
        values, sources, kinds = table.ratings()
        forms, keys, cue = table.forms[rows], table.keys[rows], self.words.get
        valences, arousals, _ = values[rows].T.tolist()
        rated = zip(valences, arousals, sources[rows].tolist(), kinds[rows].tolist(), strict=True)
        codes = []
        for row, (valence, arousal, source, kind) in enumerate(rated):
            form = forms[row]
            code = _shape(form) | LITERAL
            if source == ESTIMATED:
                if kind <= IS_FUNCTION and _STRETCH(form):
                    code |= STRETCHED
                elif form.isalpha():
                    keys[row] = fold(form)
                    code ^= LITERAL
            code |= cue(keys[row], 0)
            if kind == IS_CONTENT:
                code |= CONTENT | OWN if source == FROM_USER else CONTENT
                if abs(valence) > _AFFECTIVE_VALENCE or arousal > _AFFECTIVE_AROUSAL:
                    code |= AFFECTIVE
                if valence < 0:
                    code |= UNPLEASANT
            elif kind in PERSONAL:
                code &= WORD | CUE  # its spelling must not tell it from another
            if code & SHOUTED and not code & (AFFECTIVE | NEGATOR | INTENSIFIER):
                code ^= SHOUTED
            codes.append(code)
        return np.array(codes, np.int32), *self.phrases.columns(keys)


@lru_cache(maxsize=32)
def cues_in(folder: Path | None) -> Cues:
    return Cues(folder)


class OwnPhrases:
    """The entries of a user's lexicon that are several tokens: "rip-off", "outstanding balance"."""

    def __init__(self, lexicon: Lexicon, split: Callable[[str], Sequence[str]]) -> None:
        entries = []
        for key, rating in lexicon.own_entries().items():
            forms = [] if key.isalpha() else [form for run in key.split() for form in split(run)]
            if len(forms) > 1 and any(map(str.isalnum, key)):
                valence, arousal, dominance = np.nan_to_num(rating).tolist()
                entries.append((" ".join(forms), Meaning(OWN, (valence, arousal, dominance))))
        self.phrases = Phrases(entries, literal=True) if entries else None

    def columns(self, table: WordTable, rows: slice) -> Columns:
        return self.phrases.columns(list(map(fold, table.forms[rows]))) if self.phrases else ()


own_phrases = lru_cache(maxsize=32)(OwnPhrases)


def _shape(form: str) -> int:
    if form.islower():
        return WORD | LOWER | (LONG_LOWER if len(form) > 4 else 0)
    if form.isupper() and len(form) > 1 and form.isalpha():
        return WORD | UPPER | SHOUTED
    if form[:1].isalnum():
        return WORD | (CAPITAL if form[0].isupper() else 0)
    if form in ("-", "--") or _PAUSES.issuperset(form):
        marks = {",": WORD | PAUSE, ".": PERIOD | PAUSE, "-": 0}
        return marks.get(form, PAUSE | (EXCLAMATION if "!" in form else 0))
    return 0


def _idioms(path: Path) -> Iterator[tuple[str, Meaning]]:
    for number, row in enumerate(read_tsv(path) if path.exists() else (), 2):
        try:
            pattern, valence, arousal = row.values()
            vad = (float(valence), float(arousal), float(valence) * 0.4)
            if not (abs(vad[0]) <= 1 and abs(vad[1]) <= 1 and pattern.strip("_ ")):
                raise ValueError
        except ValueError:
            raise IntoneError(
                f"{path}, line {number}: expected an idiom, its valence and its arousal "
                "(from -1 to 1), with tabs between them"
            ) from None
        yield pattern, Meaning(0, vad)
