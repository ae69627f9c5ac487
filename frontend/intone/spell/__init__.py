"""Spells out numbers, dates, abbreviations and capitals, for synthesizers that misread them."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from intone.data import Sentence, Tag
from intone.language import Language, primary_code
from intone.spell.enclosing import enclose

if TYPE_CHECKING:
    from intone.spell.rules import Rules

RULES_FILE = "spelling.toml"
_MOST_TAGS = 200


class SpellingOut:
    """Puts `sub` around each form that its language's rules are sure of. The text is unchanged."""

    def __init__(self, knows: Callable[[str], bool], language: Callable[[str], Language]) -> None:
        self._knows, self._language = knows, language
        self._rules: dict[str, Rules | None] = {}

    def process(self, sentences: Sequence[Sentence]) -> None:
        known = self._rules
        for sentence in sentences:
            lang = sentence.lang
            if rules := known[lang] if lang in known else self._load(lang):
                for start, end, alias in rules.spell(sentence.text, sentence.follows):
                    enclose(sentence, start, end, Tag("sub", {"alias": alias}))

    def _load(self, tag: str) -> "Rules | None":
        from intone.spell.rules import load_rules

        code = primary_code(tag).lower()
        folder = self._language(code).cues if self._knows(code) else None
        rules = None
        if folder and (folder / RULES_FILE).is_file():
            rules = load_rules(folder / RULES_FILE, tag.rpartition("-")[2].upper() * ("-" in tag))
        if len(self._rules) < _MOST_TAGS:
            self._rules[tag] = rules
        return rules
