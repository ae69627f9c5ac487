"""Tells lines of verse from prose in a narrow column."""

from itertools import pairwise

from intone_plugins.readers.scanning import compiled
from intone_plugins.readers.vocabulary import starters

WIDEST = 64
"""The lines that open a stanza are no wider, with their indentation."""

STOPS = tuple(".!?…")

_MARKS = "\"'“”‘’„«»_()¿¡—–- \t"
_NOT_VERSE = r"^\s*(?:[-*•+>#] |\d)|[|=<>{}/\\@]|\w-$"  # lists, tables, code and broken words


def ends_in_stop(line: str) -> bool:
    return line.rstrip(_MARKS).endswith(STOPS)


def may_be_verse(line: str) -> bool:
    return (
        len(line) <= WIDEST and not compiled(_NOT_VERSE).search(line) and bool(line.strip(_MARKS))
    )


def is_verse(lines: list[str]) -> bool:
    """Judges the lines of a paragraph up to its first stop."""
    bare = [line.strip(_MARKS) for line in lines]
    if all(line[0].isupper() for line in bare):
        is_indented = all(line.startswith(("  ", "\t")) for line in lines)
        first_words = {line.split()[0].strip(",;:!").lower() for line in bare[1:]} - {"i"}
        return len(lines) > 2 or is_indented or not first_words.isdisjoint(starters())
    if len(lines) < 3 or not ends_in_stop(lines[-1]):
        return False
    paused = sum(not line[-1].isalnum() for line in bare[:-1])
    width = max(map(len, lines))
    had_room = any(len(line) + len(after.split()[0]) + 2 < width for line, after in pairwise(lines))
    return 2 * paused >= len(lines) or (had_room and 2 * (paused + 1) >= len(lines) > 3)
