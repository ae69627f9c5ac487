"""The inputs of the project's test cases, which are never training data."""

import json
import re
from functools import cache
from pathlib import Path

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
    return found


def is_case(text: str) -> bool:
    return words_of(text) in case_words()
