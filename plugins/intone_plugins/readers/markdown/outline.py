"""Which headings begin a chapter."""

from intone.events import Break, Chapter
from intone_plugins.readers.headings import is_labelled

NO_LEVEL = 7
"""Of a line of bold text, which is a heading but begins no chapter."""


class Outline:
    """The highest level so far makes chapters. A first heading may be the title of them all."""

    def __init__(self) -> None:
        self._level = NO_LEVEL - 1
        self._is_first = True

    def before(self, title: str, level: int) -> Break | Chapter:
        """The event that goes before a heading."""
        if level == NO_LEVEL or not title:
            return Break("section")
        has_label = is_labelled(title)
        begins_chapter = level <= self._level or has_label
        if has_label or not self._is_first:
            self._level = min(self._level, level)
        else:
            self._level = min(self._level, level + 1)
        self._is_first = False
        return Chapter(title) if begins_chapter else Break("section")
