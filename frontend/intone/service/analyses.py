"""The answer of `/analyze`."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from intone.data import Sentence
from intone.rate import word_contributions
from intone.write import Batches
from intone.write.json_lines import json_lines


def analysis(batches: Batches, with_words: bool) -> bytes:
    """The objects of `--to jsonl`, so that a client can correct them and send them back."""
    records = _with_words(batches) if with_words else _lines(batches)
    return f'{{"sentences":[{",".join(records)}]}}'.encode(errors="backslashreplace")


def _lines(batches: Batches) -> Iterator[str]:
    return (line for lines in json_lines(batches) for line in lines.splitlines())


def _with_words(batches: Batches) -> Iterator[str]:
    sentences = [each for batch in batches for each in batch]
    spoken = (each for each in sentences if each.text)
    for record in map(json.loads, _lines([sentences])):
        record["words"] = _words(next(spoken)) if record["text"] else []
        yield json.dumps(record, ensure_ascii=False)


def _words(sentence: Sentence) -> list[dict[str, object]]:
    words = sentence.words
    pulls = word_contributions(sentence) if words else []
    return [asdict(word) | {"contribution": pull} for word, pull in zip(words, pulls, strict=True)]
