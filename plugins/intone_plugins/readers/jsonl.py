"""Reads the analysis that `--to jsonl` wrote, with a user's corrections."""

import json
import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, get_args

from intone.data import CHECKED, FLAT, Boundary, Prosody, Sentence
from intone.prosody.planner import UNPLANNED
from intone.settings import Settings, value_checks
from intone.settings.toml_files import reject_unknown
from intone_lexica.errors import IntoneError
from intone_plugins.readers.jsonl_markup import MarkupReader

LONGEST_LINE = 1_000_000

_LINE_END = re.compile(r"\r\n?|\n")
_LANGUAGE_TAG = re.compile(r"[A-Za-z]{1,8}(?:-[A-Za-z0-9]{1,8})*")
_SIGNS = {"negative": -1, "neutral": 0, "positive": 1}
_CLEAR_VALENCE = 0.5  # what a corrected label gets, if the old valence was less
_NEUTRAL_VALENCE = 0.1


def _language(value: Any, name: str) -> str:
    tag = value_checks.text(value, name).strip().replace("_", "-")
    if not _LANGUAGE_TAG.fullmatch(tag):
        value_checks.refuse(value, name, "a language tag, such as de or pt-BR")
    code, dash, subtags = tag.partition("-")
    return code.lower() + dash + subtags


_FIELDS: dict[str, value_checks.Check] = {
    **dict.fromkeys(("start", "end"), value_checks.number(0, 10**15, whole=True)),
    **dict.fromkeys(("valence", "arousal", "dominance"), value_checks.number(-1, 1)),
    "lang": _language,
    "label": value_checks.text,
    "confidence": value_checks.number(0, 1),
    "follows": value_checks.choice(*get_args(Boundary)),
    "pause_ms": value_checks.number(0, 60_000, whole=True),
}
_PROSODY = value_checks.record(
    pitch_st=value_checks.number(-12, 12),
    rate=value_checks.number(0.2, 3),
    volume_db=value_checks.number(-20, 20),
    range=value_checks.number(0, 3),
)
_KEYS = (*_FIELDS, "text", "prosody", "check", "markup", "before", "words")


class JsonLinesReader:
    """Yields whole sentences. Those whose feeling was corrected get their prosody planned again."""

    def __init__(self, settings: Settings) -> None:
        self._lang = settings.fallback_lang if settings.lang.lower() == "auto" else settings.lang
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
            "lang": self._lang,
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

        has_prosody = "prosody" in record
        if has_prosody:
            prosody = Prosody(**_PROSODY(record["prosody"], "prosody"))
            sentence.prosody = FLAT if prosody == FLAT else prosody
        edited = _edited(sentence, record)
        if corrected := edited - {"prosody"}:
            _reconcile(sentence, corrected)
        if not has_prosody or ("prosody" not in edited and (corrected or self._plans_all)):
            sentence.prosody = UNPLANNED
        return sentence


def _as_record(value: Any) -> dict[str, Any]:
    """With keys in lower case. Other keys are the user's notes, unless they look misspelt."""
    if not isinstance(value, dict):
        value_checks.refuse(value, "a sentence", "an object")
    record = {key.strip().lower(): each for key, each in value.items() if each is not None}
    reject_unknown(filter(_looks_misspelt, record.keys() - _KEYS), _KEYS, "a sentence")
    return record


@lru_cache(maxsize=256)
def _looks_misspelt(key: str) -> bool:
    return bool(get_close_matches(key, _KEYS, cutoff=0.8))


def _edited(sentence: Sentence, record: dict[str, Any]) -> set[str]:
    """Which of `CHECKED` a user has set."""
    if "check" not in record:
        return {name for name in CHECKED if record.keys() & name.split()}
    then, now = str(record["check"]).split("-"), sentence.check().split("-")
    if len(then) != len(now):
        value_checks.refuse(record["check"], "check", "left as it was written, or removed")
    return {name for name, old, new in zip(CHECKED, then, now, strict=True) if old != new}


def _reconcile(sentence: Sentence, edited: set[str]) -> None:
    """Bring the other fields in line with a correction, or they would drown it."""
    label = sentence.label.strip().casefold()
    if label in _SIGNS:
        sentence.label = label
        if "label" in edited and "valence" not in edited:
            if "arousal and dominance" not in edited:  # they came of the same misreading
                sentence.arousal = sentence.dominance = 0.0
            sentence.valence = _SIGNS[label] * max(abs(sentence.valence), _CLEAR_VALENCE)
        elif "valence" in edited and "label" not in edited:
            polar = "positive" if sentence.valence > 0 else "negative"
            sentence.label = polar if abs(sentence.valence) > _NEUTRAL_VALENCE else "neutral"
    if "confidence" not in edited:
        # A neutral sentence shows its arousal only while the label is in doubt.
        shows_arousal = sentence.label == "neutral" and "arousal and dominance" in edited
        sentence.confidence = 0.5 if shows_arousal else 1.0
