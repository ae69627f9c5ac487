"""The server's front end, its siblings for requests' options, and where their work runs."""

from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from intone.frontend import Frontend
from intone.registry import installed
from intone.service.limits import Limits, Result, Workers
from intone.service.schemas import Reading
from intone_lexica.errors import IntoneError

_SIBLINGS = 64
# About a millisecond of work. Handing less to a thread costs more than doing it.
_INLINE_CHARACTERS = 1_000
_QUICK_CLASSIFIERS = (None, "maxent", "arnr", "nec")


class Frontends:
    """For use from one event loop."""

    def __init__(self, base: Frontend, limits: Limits) -> None:
        settings = base.settings
        # A user's own model or stage may take any time, so it never runs on the event loop.
        self._quick = settings.classifier in _QUICK_CLASSIFIERS and not (
            settings.model or settings.stages
        )
        self._workers = Workers(2, limits.waiting)
        self._tasks = {settings.task: _warmed(base)}
        self._base = base
        self._siblings: OrderedDict[tuple[tuple[str, Any], ...], Frontend] = OrderedDict()

    async def get(self, request: Reading) -> Frontend:
        """A warm front end with the request's options."""
        options = request.options()
        if not options:
            return self._base
        if (sibling := self._siblings.pop(options, None)) is None:
            sibling = await self._workers.run(lambda: self._sibling(dict(options)))
        self._siblings[options] = sibling
        if len(self._siblings) > _SIBLINGS:
            self._siblings.popitem(last=False)
        return sibling

    def _sibling(self, options: dict[str, Any]) -> Frontend:
        task = options.get("task", self._base.settings.task)
        if task not in self._tasks:
            self._tasks[task] = _warmed(self._base.with_options(task=task))
        if options.get("dialect", self._base.settings.dialect) != self._base.settings.dialect:
            options.setdefault("voice", None)  # the server's voice belongs to the server's dialect
        return self._tasks[task].with_options(**options)

    async def run(self, characters: int, job: Callable[[], Result]) -> Result:
        """Do a job on that much text without holding up other clients."""
        if self._quick and characters <= _INLINE_CHARACTERS:
            return job()
        return await self._workers.run(job)


def _warmed(frontend: Frontend) -> Frontend:
    """Load every language's models now, so that no request waits for them."""
    for lang in installed().names("language"):
        # A model need not know every language. Whoever asks for that one is told.
        with suppress(IntoneError):
            frontend.warm_up(lang)
    with suppress(IntoneError):
        frontend.with_options(lang="auto", from_="text").analyze("This loads the detector.")
    return frontend
