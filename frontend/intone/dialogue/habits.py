"""How a language writes dialogue: the file speech.toml in its folder of cues."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from unicodedata import normalize

from intone.data import EMOTIONS, MANNERS
from intone.settings import value_checks
from intone.settings.toml_files import read_toml

_WORD = re.compile(r" ?([a-z\w]++|[,;:.!?])")  # `re` is faster with the space and the range
# Older spellings have more kinds of accent, and breathings.
_WITH_OLD_ACCENT = re.compile("[\u1f00-\u1fff]")
_OLD_ACCENTS = {0x300: 0x301, 0x342: 0x301, 0x313: None, 0x314: None, 0x345: None}

_TEXT = value_checks.text
_BY_CUE = value_checks.record(**dict.fromkeys(("plain", *MANNERS, *EMOTIONS[1:]), _TEXT))
_WORD_LISTS = (
    "speakers",
    "persons",
    "subjects",
    "joins",
    "negations",
    "reporting",
    "naming",
    "elisions",
)
_FILE = value_checks.record(
    **dict.fromkeys(
        ("opening", "dashes", "participles", "past_endings", "other_endings", *_WORD_LISTS), _TEXT
    ),
    **dict.fromkeys(
        ("dashes_are_usual", "tags_within_quotes", "unmarked_paragraphs"), value_checks.switch
    ),
    **dict.fromkeys(("verbs", "phrases", "gestures"), _BY_CUE),
)

Phrases = Mapping[str, list[tuple[list[str], str]]]
"""By first word: the other words and the manner or emotion, the longest phrase first."""


@dataclass(frozen=True, eq=False)
class Habits:
    """A language without the file has its quotation marks read, and no tags."""

    opening: str = "“‘«‹"  # the marks that open a quotation, where spacing does not tell
    dashes: str = "—―"  # those that may open a line of dialogue
    dashes_are_usual: bool = False  # so one that begins any sentence opens a line
    tags_within_quotes: bool = False  # a tag may interrupt a quotation without closing it
    unmarked_paragraphs: bool = False  # a quotation's later paragraphs repeat no mark
    speakers: frozenset[str] = frozenset()  # pronouns before a verb of speech
    subjects: frozenset[str] = frozenset()  # pronouns and articles after such a verb
    joins: frozenset[str] = frozenset()  # words that part a tag from the rest of the narration
    negations: frozenset[str] = frozenset()
    reporting: frozenset[str] = frozenset()  # they bring in indirect speech
    naming: frozenset[str] = frozenset()  # verbs of speech that may also bring in a name or term
    elisions: frozenset[str] = frozenset()  # words that begin with an apostrophe
    persons: frozenset[str] = frozenset()  # words for the speaker and the listener
    past_endings: tuple[str, ...] = ()
    participles: tuple[str, ...] = ()  # endings of a word that goes on with a tag after its comma
    verbs: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # with manner and emotion
    past: frozenset[str] = frozenset()  # those of the verbs that tell a story
    phrases: Phrases = field(default_factory=dict)  # of a tag
    gestures: Phrases = field(default_factory=dict)  # of the sentence before a speech


def words_of(text: str) -> list[str]:
    """Words and the marks that end a clause, spelled as `Habits` holds them."""
    if not text.isascii():
        text = normalize("NFC", text)
        text = _WITH_OLD_ACCENT.sub(lambda found: _respelled(found[0]), text)
    return _WORD.findall(text.lower())


@cache
def _respelled(letter: str) -> str:
    return normalize("NFC", normalize("NFD", letter).translate(_OLD_ACCENTS))


@cache
def load_habits(folder: Path | None) -> Habits:
    if folder is None or not (path := folder / "speech.toml").is_file():
        return Habits()
    table = _FILE(read_toml(path), str(path))
    past_endings, other_endings = (table.pop(f"{k}_endings", "") for k in ("past", "other"))
    verbs: dict[str, tuple[str, ...]] = {}
    past: set[str] = set()
    for cue, listed in table.pop("verbs", {}).items():
        past.update(_inflected(listed, past_endings))
        for verb in _inflected(listed, f"{past_endings} {other_endings}"):
            verbs[verb] = (*verbs.get(verb, ()), cue)
    table |= {name: frozenset(words_of(table.get(name, ""))) for name in _WORD_LISTS}
    table |= {name: _indexed(table.get(name, {})) for name in ("phrases", "gestures")}
    table["participles"] = tuple(words_of(table.get("participles", "")))
    table["past_endings"] = tuple(words_of(past_endings))
    return Habits(verbs=verbs, past=frozenset(past), **table)


def _inflected(listed: str, endings: str) -> list[str]:
    """A verb that ends in a hyphen is a stem."""
    stems = [each[:-1] for each in listed.split() if each.endswith("-")]
    whole = [each for each in listed.split() if not each.endswith("-")]
    return words_of(" ".join(whole + [stem + end for stem in stems for end in endings.split()]))


def _indexed(lists: Mapping[str, str]) -> Phrases:
    phrases = [(words_of(each), cue) for cue, text in lists.items() for each in text.split(",")]
    index: dict[str, list[tuple[list[str], str]]] = {}
    for words, cue in sorted(phrases, key=lambda phrase: -len(phrase[0])):
        if words:
            index.setdefault(words[0], []).append((words[1:], cue))
    return index
