"""Text that arrives piece by piece."""

from collections.abc import AsyncGenerator, AsyncIterable, Callable, Iterable, Sequence
from contextlib import aclosing

from intone.chain import BATCH, Run
from intone.data import Sentence
from intone.ssml import Renderer

# Reading a piece this short takes less time than handing it to a thread.
_QUICK_PIECE = 200


class Stream:
    """Turns pieces into a complete SSML document for each sentence. For one thread at a time."""

    def __init__(self, start: Callable[[], Run], renderer: Renderer) -> None:
        self._start = start
        self._renderer = renderer
        self.reset()

    def feed(self, piece: str) -> list[str]:
        """The documents that this piece finishes."""
        if len(piece) > BATCH:
            return [each for batch in self._run.batches(piece) for each in self._documents(batch)]
        sentences = self._run.read(piece)
        return self._render(sentences) if sentences else []

    async def afeed(self, piece: str) -> list[str]:
        """`feed` for asyncio. Analysis runs in a thread, since it may load a language's models."""
        from asyncio import to_thread

        if len(piece) > _QUICK_PIECE:
            return await to_thread(self.feed, piece)
        sentences = self._run.read(piece)
        return await to_thread(self._render, sentences) if sentences else []

    def flush(self) -> list[str]:
        """Whatever was pending. The stream goes on, in the same language."""
        return self._documents(self._run.flush(final=False))

    def close(self) -> list[str]:
        """Whatever was pending, as the input's end. What is fed next is a new input."""
        try:
            return self._documents(self._run.flush(final=True))
        finally:
            self.reset()

    def reset(self) -> None:
        """Drop what is pending, as when the listener interrupts, and start a new input."""
        self._run = self._start()
        self._first_lang: str | None = None

    def _render(self, sentences: list[Sentence]) -> list[str]:
        return self._documents(self._run.analyse(sentences))

    def _documents(self, sentences: list[Sentence]) -> list[str]:
        if sentences and self._first_lang is None:
            self._first_lang = sentences[0].lang
        return self._renderer.each(sentences, self._first_lang)


async def stream_async(
    stream: Stream, pieces: AsyncIterable[str] | Iterable[str]
) -> AsyncGenerator[str, None]:
    """The documents of pieces as they arrive. If it is stopped, it closes a generator of them."""
    from asyncio import to_thread

    async with aclosing(_arriving(pieces)) as source:
        async for piece in source:
            for document in await stream.afeed(piece):
                yield document
    for document in await to_thread(stream.close):
        yield document


async def _arriving(pieces: AsyncIterable[str] | Iterable[str]) -> AsyncGenerator[str, None]:
    from asyncio import to_thread

    if isinstance(pieces, AsyncIterable):
        try:
            async for piece in pieces:
                yield piece
        finally:
            if isinstance(pieces, AsyncGenerator):
                await pieces.aclose()
    elif isinstance(pieces, Sequence):
        for piece in pieces:
            yield piece
    else:
        remaining = iter(pieces)  # it may block, as a socket's reader does
        while (following := await to_thread(next, remaining, None)) is not None:
            yield following
