"""What becomes of a hyphen at a line's end."""

from intone_lexica import LANGUAGES, Source
from intone_plugins.languages import load_language
from intone_plugins.readers.vocabulary import hyphenates, listed


def joint(left: str, right: str, code: str) -> str:
    """What is spoken between the two parts: nothing, a hyphen, or a hyphen and a space."""
    if right.lower() in listed("conjunctions"):  # Ein- und Ausgang
        return "- "
    if right.lower() in listed("conjunctions_or_endings"):  # in- or outside, but col-or
        return "" if _are_words([left + right], code)[0] else "- "
    if len(left) == 1 and not _are_words([left + right], code)[0]:
        return "-"
    if not (right[0].islower() or (left + right).isupper()) or right[0].isdigit():
        return "-"
    if left.isupper() and right.islower() and len(left) > 1:  # EU-weit
        return "-"
    if not hyphenates(code):
        return ""
    whole, *parts = _are_words([left + right, left, right], code)
    return "-" if all(parts) and not whole else ""


def _are_words(words: list[str], code: str) -> list[bool]:
    if code not in LANGUAGES:
        return [False] * len(words)
    ratings = load_language(code).lexicon().rate(words)
    return [source != Source.estimated for source in ratings.sources.tolist()]
