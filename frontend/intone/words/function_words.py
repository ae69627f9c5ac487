"""The words that carry no feeling, in a language whose lexicon does not mark them."""

from functools import cache

import numpy as np

from intone_lexica import LANGUAGES, Kind, Lexicon, Ratings, fold

# spaCy's lists hold a few true words of feeling too, such as the Italian "benissimo" and "male".
_STRONG_VALENCE = 0.6


def mark_function_words(rated: Ratings, code: str, lexicon: Lexicon) -> None:
    """Give spaCy's stop words that kind, but for those which the user rated by hand."""
    if code not in LANGUAGES:
        listed, own = _stop_words(code), lexicon.own_entries()
        dull = np.array([key in listed and key not in own for key in rated.keys], bool)
        dull &= (rated.kinds == Kind.content) & (np.abs(rated.values[:, 0]) < _STRONG_VALENCE)
        rated.kinds[dull] = Kind.function


@cache
def _stop_words(code: str) -> frozenset[str]:
    from spacy.util import get_lang_class

    try:
        words = frozenset(map(fold, get_lang_class(code).Defaults.stop_words))
    except ImportError:
        return frozenset()
    # A lexicon finds "l'" under "l".
    return words | {word.strip("'-") for word in words}
