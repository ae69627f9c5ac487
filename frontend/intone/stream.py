"""Text that arrives piece by piece."""

from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable
from contextlib import aclosing

from intone.chain import Run
from intone.ssml import Renderer


class Stream:
    """Turns pieces into a complete SSML document for each sentence. For one thread at a time."""

    def __init__(self, start: Callable[[], Run], renderer: Renderer) -> None:
        self._start = start
        self._renderer = renderer
        self._run = start()

    def feed(self, piece: str) -> list[str]:
        """The documents that this piece finishes."""
        documents: list[str] = []
        for batch in self._run.batches(piece):
            documents += self._renderer.each(batch)
        return documents

    def flush(self) -> list[str]:
        """Whatever was pending. The stream goes on, in the same language."""
        return self._renderer.each(self._run.flush(final=False))

    def close(self) -> list[str]:
        """Whatever was pending, as the input's end. What is fed next is a new input."""
        run, self._run = self._run, self._start()
        return self._renderer.each(run.flush(final=True))

    def reset(self) -> None:
        """Drop what is pending, as when the listener interrupts, and start a new input."""
        self._run = self._start()


async def stream_async(
    stream: Stream, pieces: AsyncIterable[str] | Iterable[str]
) -> AsyncIterator[str]:
    """Feed a stream from a worker thread, since a first sentence loads a language's models."""
    from asyncio import to_thread

    async def arriving() -> AsyncIterator[str]:
        if isinstance(pieces, AsyncIterable):
            async for piece in pieces:
                yield piece
        else:
            remaining = iter(pieces)
            while (following := await to_thread(next, remaining, None)) is not None:
                yield following

    async with aclosing(arriving()) as source:  # type: ignore[type-var]
        async for piece in source:
            for document in await to_thread(stream.feed, piece):
                yield document
    for document in await to_thread(stream.close):
        yield document
