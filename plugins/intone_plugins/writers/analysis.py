"""The analysis as JSON Lines."""

from collections.abc import Iterator

from intone import Sentence
from intone.settings import Settings
from intone.write import Batches, Request, Writer
from intone.write.json_lines import json_lines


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
