"""How much one client, and all of them together, may ask for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import HTTPException

Result = TypeVar("Result")


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 262_144  # also of a stream's message, and of its pending text
    body_seconds: float = 30  # for a body to arrive
    streams: int = 1024  # open WebSockets and Wyoming connections
    sounds: int = 64  # that are being spoken
    audio_seconds: float = 600  # of a sound that is asked for whole
    stalled_seconds: float = 300  # for a client to take the next piece of a sound
    waiting: int = 256  # jobs in the workers' queue

    # Files have limits in proportion, so that one setting bounds the work of any request.

    @property
    def file_bytes(self) -> int:
        return self.body_bytes * 128

    @property
    def file_characters(self) -> int:
        return self.body_bytes * 16

    @property
    def file_sentences(self) -> int:
        return self.body_bytes // 4


class Places:
    """Room for so many of one thing at a time. For use from one event loop."""

    def __init__(self, count: int, of_what: str) -> None:
        self._free = count
        self._refusal = f"the service is busy with {count} {of_what}: try again"

    @contextmanager
    def taken(self) -> Iterator[None]:
        if not self._free:
            raise HTTPException(503, self._refusal, {"Retry-After": "1"})
        self._free -= 1
        try:
            yield
        finally:
            self._free += 1


class Workers:
    """A few threads behind a bounded queue, for work that would hold up the event loop."""

    def __init__(self, threads: int, waiting: int) -> None:
        self._limiter = CapacityLimiter(threads)
        self._places = Places(threads + waiting, "jobs")

    async def run(self, job: Callable[[], Result]) -> Result:
        with self._places.taken():
            return await to_thread.run_sync(job, limiter=self._limiter)
