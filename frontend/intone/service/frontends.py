"""The server's front end, its siblings for requests' options, and where their work runs."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

from intone.data import Sentence
from intone.frontend import Frontend
from intone.registry import installed
from intone.service.bodies import Posted, Upload
from intone.service.limits import Limits, Result, Workers
from intone.write import Batches
from intone_lexica.errors import IntoneError

_SIBLINGS = 64
# About a millisecond of work. Handing less to a thread costs more than doing it.
_INLINE_CHARACTERS = 1_000
_QUICK_CLASSIFIERS = (None, "maxent", "arnr", "nec")

_Promise = asyncio.Future[list[Sentence] | None]


class Frontends:
    """For use from one event loop."""

    def __init__(self, base: Frontend, limits: Limits) -> None:
        settings = base.settings
        # A user's own model or stage may take any time, so it never runs on the event loop.
        self._quick = settings.classifier in _QUICK_CLASSIFIERS and not (
            settings.model or settings.stages
        )
        self.workers = Workers(2, limits.waiting)
        self._tasks = {settings.task: _warmed(base)}
        self.base = base
        self._gathered: dict[Frontend, dict[_Promise, str]] = {}
        self._siblings: OrderedDict[tuple[tuple[str, Any], ...], Frontend] = OrderedDict()

    async def get(self, options: Mapping[str, Any]) -> Frontend:
        """A warm front end with a request's options."""
        if not options:
            return self.base
        key = tuple(sorted(options.items()))
        if (sibling := self._siblings.pop(key, None)) is None:
            sibling = await self.workers.run(lambda: self._sibling(dict(options)))
        self._siblings[key] = sibling
        if len(self._siblings) > _SIBLINGS:
            self._siblings.popitem(last=False)
        return sibling

    def _sibling(self, options: dict[str, Any]) -> Frontend:
        task = options.get("task", self.base.settings.task)
        if task not in self._tasks:
            self._tasks[task] = _warmed(self.base.with_options(task=task))
        if options.get("dialect", self.base.settings.dialect) != self.base.settings.dialect:
            # The server's voices belong to the server's dialect.
            options = {"voice": None, "dialogue_voice": None} | options
        return self._tasks[task].with_options(**options)

    async def run(self, characters: int, job: Callable[[], Result]) -> Result:
        """Do a job on that much text without holding up other clients."""
        if self._quick and characters <= _INLINE_CHARACTERS:
            return job()
        return await self.workers.run(job)

    async def answer(
        self, frontend: Frontend, text: Posted, write: Callable[[Batches], Result]
    ) -> Result:
        """Analyse a text or a file, and write the answer."""
        if isinstance(text, Upload):
            return await self.workers.run(lambda: write(text.batches(frontend)))
        if self._quick and len(text) <= _INLINE_CHARACTERS:
            sentences = await self._gather(frontend, text)
            if sentences is not None:
                return write([sentences] if sentences else [])
        return await self.run(len(text), lambda: write(frontend.batches(text)))

    def _gather(self, frontend: Frontend, text: str) -> _Promise:
        """Requests of one turn of the event loop share NumPy's calls, which halves their cost."""
        loop = asyncio.get_running_loop()
        if frontend not in self._gathered:
            loop.call_soon(self._analyse_gathered, frontend)
        promise: _Promise = loop.create_future()
        self._gathered.setdefault(frontend, {})[promise] = text
        return promise

    def _analyse_gathered(self, frontend: Frontend) -> None:
        gathered = self._gathered.pop(frontend)
        results: Iterable[list[Sentence] | None]
        try:
            results = frontend.analyze_many(gathered.values())
        except Exception:
            # Each then runs by itself, so that only the request at fault meets the error.
            results = [None] * len(gathered)
        for promise, sentences in zip(gathered, results, strict=True):
            if not promise.cancelled():
                promise.set_result(sentences)


def _warmed(frontend: Frontend) -> Frontend:
    """Load every language's models now, so that no request waits for them."""
    for lang in installed().names("language"):
        # A model need not know every language. Whoever asks for that one is told.
        with suppress(IntoneError):
            frontend.warm_up(lang)
    with suppress(IntoneError):
        frontend.with_options(lang="auto", from_="text").analyze("This loads the detector.")
    return frontend
