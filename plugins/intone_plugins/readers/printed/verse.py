"""Tells lines of verse from prose in a narrow column."""

from itertools import pairwise

from intone_plugins.readers.scanning import compiled
from intone_plugins.readers.vocabulary import listed, starters

WIDEST = 62
"""The lines that open a stanza are no wider, with their indentation."""

STOPS = tuple(".!?…")

_SHORT = 40
_MARKS = "\"'“”‘’„«»_()¿¡—–- \t"
# Not of a list, a table or code, and with no broken word.
_VERSE_LINE = r"(?!\s*(?:[-*•+>#] |\d))[^|=<>{}/\\@]*+(?<!\w-)"


def ends_in_stop(line: str) -> bool:
    return line.rstrip(_MARKS).endswith(STOPS)


def may_be_verse(line: str) -> bool:
    return len(line) <= WIDEST and bool(
        compiled(_VERSE_LINE).fullmatch(line) and line.strip(_MARKS)
    )


def is_verse(lines: list[str], ends_with_line: bool, follows_verse: bool) -> bool:
    """Judges the lines of a paragraph up to its first stop, which may come inside the last."""
    bare = [line.strip(_MARKS) for line in lines]
    paused = sum(not line[-1].isalnum() for line in bare[:-1])
    width = max(map(len, lines))
    # Whoever wraps prose fills each line.
    had_room = any(len(line) + len(after.split()[0]) + 2 < width for line, after in pairwise(lines))
    if all(line[0].isupper() for line in bare):
        if follows_verse or all(line.startswith(("  ", "\t")) for line in lines):
            return True
        first_words = {line.split()[0].strip(",;:!").lower() for line in lines[1:]}
        has_capitals = not (first_words - listed("capitalized")).isdisjoint(starters())
        is_even = ends_with_line and len(lines) > 2
        return has_capitals or (is_even and (had_room or paused + len(lines) > 4))
    if len(lines) < 3 or not (ends_with_line and ends_in_stop(lines[-1])):
        return False
    if len(lines) == 4 and width <= _SHORT and not bare[1][-1].isalnum():
        return True  # a quatrain of two halves
    is_paused = 2 * (paused + 1) >= len(lines) or width <= _SHORT
    return paused == len(lines) - 1 or (had_room and is_paused and len(lines) > 3)
