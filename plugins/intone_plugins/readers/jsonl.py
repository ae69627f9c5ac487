"""Reads the analysis that `--to jsonl` wrote, with a user's corrections."""

import json
import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, get_args

from intone.data import Boundary, Sentence
from intone.prosody import UNDETECTED
from intone.settings import Settings, value_checks
from intone_lexica.errors import IntoneError
from intone_plugins.readers.jsonl_corrections import FEELING, read_delivery
from intone_plugins.readers.jsonl_markup import MarkupReader

LONGEST_LINE = 1_000_000

_LINE_END = re.compile(r"\r\n?|\n")
_LANGUAGE_TAG = re.compile(r"[A-Za-z]{1,8}(?:-[A-Za-z0-9]{1,8})*")


def _language(value: Any, name: str) -> str:
    tag = value_checks.text(value, name).strip().replace("_", "-")
    if not _LANGUAGE_TAG.fullmatch(tag):
        value_checks.refuse(value, name, "a language tag, such as de or pt-BR")
    code, dash, subtags = tag.partition("-")
    return code.lower() + dash + subtags


_FIELDS: dict[str, value_checks.Check] = {
    **FEELING,
    **dict.fromkeys(("start", "end"), value_checks.number(0, 10**15, whole=True)),
    "lang": _language,
    "follows": value_checks.choice(*get_args(Boundary)),
    "pause_ms": value_checks.number(0, 60_000, whole=True),
    "speed": value_checks.number(0.5, 2),
    "chapter": value_checks.text_or_empty,
    "unfinished": value_checks.switch,
}
_KEYS = (*_FIELDS, "text", "prosody", "parts", "check", "markup", "before", "words")
_ONLY_KEYS = value_checks.record(**dict.fromkeys(_KEYS, value_checks.anything))


class JsonLinesReader:
    """Yields whole sentences. Those whose feeling was corrected get their prosody planned again."""

    def __init__(self, settings: Settings) -> None:
        factors = (settings.expressiveness, settings.narration, settings.dialogue)
        self._plans_all = settings.styles is not None or factors != (1, 1, 1)
        self._markup = MarkupReader()
        self._parts: list[str] = []  # of the line that has not ended
        self._length = 0
        self._number = 1
        self._after_return = False
        self._follows = "utterance"  # what a sentence follows unless it says otherwise

    def feed(self, piece: str) -> Iterator[Sentence]:
        if piece:
            skipped = self._after_return and piece[0] == "\n"
            self._after_return = piece[-1] == "\r"
            for index, part in enumerate(_LINE_END.split(piece[skipped:])):
                if index:
                    yield from self.flush(final=True)
                    self._number += 1
                self._parts.append(part)
                self._length += len(part)
                if self._length > LONGEST_LINE:
                    raise IntoneError(f"line {self._number} is over {LONGEST_LINE:,} characters")

    def flush(self, final: bool) -> list[Sentence]:
        if not final:  # half an object says nothing yet
            return []
        line = "".join(self._parts).strip().lstrip("\ufeff")
        self._parts, self._length = [], 0
        if line in ("", "\x1a"):
            return []
        try:
            record = _as_record(json.loads(line))
            before = record.get("before") or []
            if not isinstance(before, list):
                value_checks.refuse(before, "before", "a list")
            sentences = [self._sentence(each) for each in (*map(_as_record, before), record)]
        except IntoneError as error:
            raise IntoneError(f"line {self._number}: {error}") from None
        except (ValueError, RecursionError) as error:
            cause = f"{error.msg} at column {error.colno}" if hasattr(error, "colno") else error  # type: ignore[union-attr]
            raise IntoneError(
                f"line {self._number} is not JSON ({cause}): each line must hold one whole object"
            ) from None
        return [sentence for sentence in sentences if sentence.text or sentence.markup]

    def _sentence(self, record: dict[str, Any]) -> Sentence:
        if not isinstance(text := record.get("text"), str):
            value_checks.refuse(text, "text", "text")
        given = {key: check(record[key], key) for key, check in _FIELDS.items() if key in record}
        defaults: dict[str, Any] = {
            "start": 0,
            "end": 0,
            "lang": UNDETECTED,
            "follows": self._follows,
        }
        sentence = Sentence(text, **defaults | given)
        self._markup.restore(sentence, record.get("markup"))
        if sentence.text:
            # A deleted sentence hands on the paragraph that it began.
            if self._follows != "sentence" and sentence.follows in ("sentence", "clause"):
                sentence.follows = self._follows  # type: ignore[assignment]
            self._follows = "sentence"
        elif not sentence.markup and sentence.follows not in ("sentence", "clause"):
            self._follows = sentence.follows

        read_delivery(sentence, record, self._plans_all)
        return sentence


def _as_record(value: Any) -> dict[str, Any]:
    """With keys in lower case. Other keys are the user's notes, unless they look misspelt."""
    if not isinstance(value, dict):
        value_checks.refuse(value, "a sentence", "an object")
    record = {key.strip().lower(): each for key, each in value.items() if each is not None}
    _ONLY_KEYS(dict.fromkeys(filter(_looks_misspelt, record.keys() - _KEYS)), "a sentence")
    return record


@lru_cache(maxsize=256)
def _looks_misspelt(key: str) -> bool:
    return bool(get_close_matches(key, _KEYS, cutoff=0.8))
