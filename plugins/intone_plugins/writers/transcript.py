"""A sentence as the text of a request: its words, with no control but those that we write."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from intone.data import Sentence, Tag
from intone.language import primary_code
from intone.write import is_wordless, milliseconds, spans
from intone_plugins.writers.json_dialect import JsonDialect

_SIGNS = tomllib.loads(Path(__file__).with_name("signs.toml").read_text(encoding="utf-8"))
# A sign that is read as such: between spaces, between digits, or before a number.
_SIGN = re.compile(
    r"[<>]=|[-=]>|(?<=\S )[<>*](?= \S)|(?<=\d)[<>*](?=\d)|(?<![^\s(])[<>](?= ?[$€£]?\d)"
)
_ONE_WORD = re.compile(r"\w[\w'’-]*")
_STRENGTHS_MS = {"none": 0, "x-weak": 100, "weak": 250, "strong": 750, "x-strong": 1200}
_MEDIUM_MS = 500


class Transcript(NamedTuple):
    text: str
    pauses: int
    silence_ms: float
    audible: bool  # it has a word


class Transcribing:
    def __init__(self, dialect: JsonDialect) -> None:
        self._dialect = dialect
        # Full-width forms become the plain ones where a vendor normalises its text.
        protected = dialect.protected + "".join(chr(ord(c) + 0xFEE0) for c in dialect.protected)
        self._controls = re.compile(f"[{re.escape(protected)}]+") if protected else None
        self._pause = lru_cache(maxsize=64)(self._new_pause)

    def transcript(self, sentence: Sentence, cue: str, pause_ms: float) -> Transcript:
        """`cue` stands before the words, and the pause before that."""
        said: list[str] = []  # words, and the pause before the next, by turns
        lengths = [pause_ms]
        words = ""
        last_sub = None
        for tags, text, _ in spans(sentence):
            if sub := next(filter(_has_alias, tags), None):
                text = "" if sub is last_sub else " ".join(sub.attributes["alias"].split())
                last_sub = sub
            elif not text and tags[-1].name == "break":
                if words.strip():
                    said.append(words)
                    lengths.append(0)
                    words = ""
                lengths[-1] += _length(tags[-1])
            text = self._protected(text, sentence.lang)
            if tags and any(map(_stresses, tags)) and _ONE_WORD.fullmatch(text):
                text = self._dialect.emphasis.format(text)
            words += text
        said.append(words)
        audible = not all(map(is_wordless, said))
        said[0] = cue + said[0].lstrip()
        text, pauses, silence_ms = "", 0, 0.0
        for length, words in zip(lengths, said, strict=True):
            length = min(length, self._dialect.longest_pause_ms)
            pause = self._pause(length)
            text += f" {pause} {words}"
            pauses += bool(pause)
            silence_ms += length
        return Transcript(" ".join(text.split()), pauses, silence_ms, audible)

    def _protected(self, text: str, lang: str) -> str:
        if not self._controls or not self._controls.search(text):
            return text

        def as_words(sign: re.Match[str]) -> str:
            if not any(each in self._dialect.protected for each in sign[0]):
                return sign[0]
            words = _SIGNS[sign[0]]
            return f" {words.get(primary_code(lang).lower(), words['*'])} "

        def as_gap(control: re.Match[str]) -> str:
            before, after = (
                control.string[: control.start()][-1:],
                control.string[control.end() :][:1],
            )
            return (
                " " if (before.isalnum() or not before) and (after.isalnum() or not after) else ""
            )

        return self._controls.sub(as_gap, _SIGN.sub(as_words, text))

    def _new_pause(self, length: float) -> str:
        forms = [form for least, form in self._dialect.pauses if length >= least]
        if not forms:
            return ""
        return forms[-1].format(seconds=f"{length / 1000:g}", milliseconds=round(length))


def _has_alias(tag: Tag) -> bool:
    return tag.name == "sub" and "alias" in tag.attributes


def _stresses(tag: Tag) -> bool:
    return tag.name == "emphasis" and tag.attributes.get("level") not in ("none", "reduced")


def _length(pause: Tag) -> float:
    time = milliseconds(pause.attributes.get("time", ""))
    if time is None:
        return _STRENGTHS_MS.get(pause.attributes.get("strength", ""), _MEDIUM_MS)
    return time
