"""Tells marks that point to a note or source, and role-play actions, from what looks like them."""

import re

from intone_plugins.readers.vocabulary import last_word, listed

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

_AFTER_CLAUSE = re.compile(r"(?:[^\s.,;:!?…][.,;:!?…]+[)*_]*|[^\s\[(=][”’»«“\"][.,;:!?]?)\Z")
_ENDS_CLAUSE = tuple(".,;:!?…")


def follows_clause(before: str) -> bool:
    """Whether a mark stands directly after punctuation, where nothing else would."""
    return _AFTER_CLAUSE.search(before[-8:]) is not None


def is_raised_note(before: str, following: str) -> bool:
    """Whether raised digits are a note's mark, and not as in `m²`, `10³` or `¹⁴C`."""
    if following.isalnum() or following in ("/", "⁄"):
        return False
    word = last_word(before).strip("()") if not before[-1].isspace() else ""
    return follows_clause(before) or (
        len(word) > 3 and word.isalpha() and word not in listed("units")
    )


def may_take_note(before: str, following: str) -> bool:
    """Whether `[1]` directly after a word may be a note's mark, and not as in `argv[1]`."""
    word = last_word(before).strip("*")
    is_word = len(word) > 2 and word.isalpha() and word not in listed("variables")
    is_year = len(word) == 4 and word.isdigit()
    return (is_word or is_year) and not following.isalnum() and following not in ("(", "=", ":")


def is_citation(before: str, numbers: list[int], following: str) -> bool:
    """Whether numbers in brackets name a chat reply's sources, and the sentence needs none."""
    if 0 in numbers or numbers != sorted(numbers):
        return False
    written = before.rstrip(" \t")
    if written == before and before[-1] != "\n":
        is_closed = before[-1] in ")%" and not following.isalnum()
        return follows_clause(before) or is_closed or may_take_note(before, following)
    if not written or written[-1] in "\n:=,(|":
        return False
    word = last_word(written).lstrip("(").rstrip(".")
    if written[-1] == "." and word not in ("ref", "vgl", "βλ"):
        return True
    return word not in listed("before_object") and word not in listed("before_value")


def is_action(before: str, words: str, following: str) -> bool:
    """Whether `*words*` are role play, and not stressed as in `I *really* do` or `*Never* go`."""
    first = words.split()[0].lower()
    written = before.rstrip(" \t")
    opens = not written[-1:].isalnum() and written[-1:] != ","
    if first in listed("actions"):
        return opens or not following.isalpha() or following.isupper() or first[-1] == "s"
    if not opens:
        return words[0].islower() and " " in words and following.isupper()
    if following.islower():
        return words[0].islower() and written[-1:] in ("", "\n", ".", "!", "?")
    is_exclaimed = words[0].isupper() and (" " not in words or words[-1] in "!?:")
    return not is_exclaimed and not (words[0].isupper() and following in _ENDS_CLAUSE)
