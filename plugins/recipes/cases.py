"""The inputs of the project's test cases, which are never training data."""

import json
import re
from functools import cache
from pathlib import Path

from intone_lexica.files.tables import read_tsv

_TESTS = Path(__file__).parents[2] / "tests"


def words_of(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.casefold()))


@cache
def case_words() -> dict[tuple[str, ...], str]:
    """The words of each case and of each sentence in it, with the case's id."""
    found = {}
    for name in ("cases.jsonl", "listening-cases.jsonl"):
        for line in (_TESTS / name).read_text(encoding="utf-8").splitlines():
            case = json.loads(line)
            for text in [case["input"], *re.split(r"(?<=[.!?;])\s+|\n\n", case["input"])]:
                found[words_of(text)] = case["id"]
    for row in read_tsv(_TESTS / "models" / "polarity.tsv"):
        found[words_of(row["text"])] = "polarity.tsv"
    return found


def is_case(text: str) -> bool:
    return words_of(text) in case_words()


@cache
def _sentence_cases() -> list[frozenset[str]]:
    return [frozenset(words) for words in case_words() if len(words) > 2]


def resembles_a_case(text: str) -> bool:
    """Whether a text has over half of its words in common with a case, as made-up rows may."""
    words = set(words_of(text))
    return any(3 * len(words & case) > len(words) + len(case) for case in _sentence_cases())
