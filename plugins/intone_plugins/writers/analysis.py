"""Sentences as JSON Lines, with all that the `jsonl` reader needs to speak them again."""

import json
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

from intone.data import Sentence, Tag
from intone.settings import Settings
from intone.write import Batches, Request, Writer

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# JSON allows these in a string, but some readers end a line at them.
_LINE_ENDS = {"\x85": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029"}
_MOST_SILENT = 100


class AnalysisWriter(Writer):
    extension = ".jsonl"
    limited = False
    live = True

    def __init__(self, settings: Settings) -> None:
        pass

    def document(self, batches: Batches) -> Iterator[str]:
        return json_lines(batches)

    def paired(self, sentences: list[Sentence], first_lang: str | None = None) -> list[Request]:
        return [Request("".join(json_lines([[each]])).rstrip("\n"), each) for each in sentences]


def json_lines(batches: Iterable[list[Sentence]]) -> Iterator[str]:
    """The lines of each batch, one a sentence."""
    markup = _Markup()
    silent: list[dict[str, Any]] = []  # such as a lone <audio>; it travels with the next sentence
    for batch in batches:
        lines = []
        for sentence in batch:
            record = sentence.as_dict()
            if sentence.markup:
                record["markup"] = markup.describe(sentence)
            if not sentence.text and len(silent) < _MOST_SILENT:
                silent.append(record)
                continue
            if silent:
                record["before"], silent = silent, []
            lines.append(_encode(record))
        if lines:
            yield _joined(lines)
    if silent:
        yield _joined(map(_encode, silent))


def _joined(lines: Iterable[str]) -> str:
    text = "\n".join(lines) + "\n"
    for character, escaped in _LINE_ENDS.items():
        text = text.replace(character, escaped)
    return text


class _Markup:
    """Numbers the author's elements, so that one which spans sentences is known as one."""

    def __init__(self) -> None:
        self._numbers: dict[Tag, int] = {}
        self._counter = count(1)

    def describe(self, sentence: Sentence) -> dict[str, Any]:
        """The offsets count in `of`, which stays as it is when a user corrects the text."""
        known, self._numbers = self._numbers, {}
        edges: list[dict[str, Any]] = []
        for offset, tag, opens in sentence.markup:
            if not opens:
                edges.append({"at": offset})
                continue
            edge = {"at": offset, "open": tag.name, "attributes": tag.attributes}
            if tag.authored:
                edge["element"] = self._numbers[tag] = known.get(tag) or next(self._counter)
            if tag.content:
                edge["content"] = tag.content
            edges.append(edge)
        return {"of": sentence.text, "edges": edges}
