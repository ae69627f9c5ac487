"""Text that arrives piece by piece."""

from collections.abc import AsyncGenerator, AsyncIterable, Callable, Iterable, Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from typing import Generic, TypeVar

from intone.chain import BATCH, Run
from intone.data import Emotion, Prosody, Sentence
from intone.write import Request

T = TypeVar("T")

# Reading a piece this short takes less time than handing it to a thread.
_QUICK_PIECE = 200


@dataclass(frozen=True, slots=True)
class Item:
    """A request for a synthesizer, with what it speaks."""

    request: str
    text: str  # as spoken, without markup
    start: int  # code points into the input
    end: int
    emotion: Emotion
    prosody: Prosody
    sentence: Sentence  # or the stretch of one, if the dialect needs several requests for it

    @classmethod
    def of(cls, request: Request) -> "Item":
        body, each = request
        return cls(body, each.text, each.start, each.end, each.emotion, each.prosody, each)


class Stream(Generic[T]):
    """Turns pieces into a result for each sentence. For one thread at a time."""

    def __init__(
        self, start: Callable[[], Run], spell: Callable[[list[Sentence], str | None], list[T]]
    ) -> None:
        self._start = start
        self._spell = spell  # also given the language that the input began in
        self.reset()

    def feed(self, piece: str) -> list[T]:
        """The results that this piece finishes."""
        if len(piece) > BATCH:
            return [each for batch in self._run.batches(piece) for each in self._results(batch)]
        sentences = self._run.read(piece)
        return self._render(sentences) if sentences else []

    async def afeed(self, piece: str) -> list[T]:
        """`feed` for asyncio. Analysis runs in a thread, since it may load a language's models."""
        from asyncio import to_thread

        if len(piece) > _QUICK_PIECE:
            return await to_thread(self.feed, piece)
        sentences = self._run.read(piece)
        return await to_thread(self._render, sentences) if sentences else []

    def flush(self) -> list[T]:
        """Whatever was pending. The stream goes on, in the same language."""
        return self._results(self._run.flush(final=False))

    def close(self) -> list[T]:
        """Whatever was pending, as the input's end. What is fed next is a new input."""
        try:
            return self._results(self._run.flush(final=True))
        finally:
            self.reset()

    def reset(self) -> None:
        """Drop what is pending, as when the listener interrupts, and start a new input."""
        self._run = self._start()
        self._first_lang: str | None = None

    def _render(self, sentences: list[Sentence]) -> list[T]:
        return self._results(self._run.analyse(sentences))

    def _results(self, sentences: list[Sentence]) -> list[T]:
        if sentences and self._first_lang is None:
            self._first_lang = sentences[0].lang
        return self._spell(sentences, self._first_lang)


def stream_all(stream: Stream[T], pieces: Iterable[str]) -> Iterator[T]:
    """The results of pieces as they arrive."""
    for piece in (pieces,) if isinstance(pieces, str) else pieces:
        yield from stream.feed(piece)
    yield from stream.close()


async def stream_async(
    stream: Stream[T], pieces: AsyncIterable[str] | Iterable[str]
) -> AsyncGenerator[T, None]:
    """The results of pieces as they arrive. If it is stopped, it closes a generator of them."""
    from asyncio import to_thread

    async with aclosing(_arriving(pieces)) as source:
        async for piece in source:
            for result in await stream.afeed(piece):
                yield result
    for result in await to_thread(stream.close):
        yield result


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
        for piece in (pieces,) if isinstance(pieces, str) else pieces:
            yield piece
    else:
        remaining = iter(pieces)  # it may block, as a socket's reader does
        while (following := await to_thread(next, remaining, None)) is not None:
            yield following
