"""The answer of `/analyze`: the objects of `--to jsonl`, which can be corrected and sent back."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import partial
from typing import Any

from fastapi import Request

from intone.data import Sentence
from intone.frontend import Frontend
from intone.service.bodies import Posted
from intone.service.frontends import Frontends
from intone.write import Batches, writer_for


async def analysis(frontends: Frontends, frontend: Frontend, source: Posted) -> bytes:
    return await frontends.answer(frontend, source, lambda each: _joined(_lines(frontend, each)))


async def explained_analysis(
    frontends: Frontends, frontend: Frontend, source: Posted, client: Request
) -> bytes:
    """Each sentence is a job of its own, so that others' jobs run in between."""

    def written(batches: Batches) -> tuple[list[Sentence], list[str]]:
        sentences = [each for batch in batches for each in batch]
        return [each for each in sentences if each.text], list(_lines(frontend, [sentences]))

    spoken, lines = await frontends.answer(frontend, source, written)
    for index, sentence in enumerate(spoken):
        if await client.is_disconnected():
            break
        words = await frontends.workers.run(partial(_words, frontend, sentence))
        lines[index] = json.dumps(json.loads(lines[index]) | words, ensure_ascii=False)
    return _joined(lines)


def _lines(frontend: Frontend, batches: Batches) -> Iterator[str]:
    for lines in writer_for(frontend.settings, "jsonl").document(batches):
        yield from lines.splitlines()


def _joined(lines: Iterable[str]) -> bytes:
    return f'{{"sentences":[{",".join(lines)}]}}'.encode(errors="backslashreplace")


def _words(frontend: Frontend, sentence: Sentence) -> dict[str, Any]:
    measure, contributions = frontend.explain(sentence)
    pairs = zip(sentence.words, contributions, strict=True)
    words = [asdict(word) | {"contribution": share} for word, share in pairs]
    return {"words": words, "contributions_to": measure}
