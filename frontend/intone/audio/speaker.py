"""Text in, sound out, sentence by sentence."""

from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing

from intone.audio.engine import Engine, load_engine
from intone.audio.pcm import pcm_chunks
from intone.frontend import Frontend, Pieces, Source


class Speaker:
    """A front end with an engine, by default eSpeak NG. Threads may share it.

    Its chunks are signed 16-bit mono samples, at the engine's rate unless another is given.
    """

    def __init__(
        self,
        frontend: Frontend | None = None,
        engine: Engine | None = None,
        *,
        sample_rate: int | None = None,
    ) -> None:
        frontend = frontend or Frontend()
        settings = frontend.settings
        self.engine = engine or load_engine(dialogue_voice=settings.dialogue_voice)
        if settings.spell_out is None:
            frontend = frontend.with_options(spell_out=getattr(self.engine, "spells_out", False))
        self.frontend = frontend
        self.sample_rate = sample_rate or self.engine.sample_rate

    def chunks(self, text: Source) -> Iterator[bytes]:
        """The sound of a text, or of its pieces, as soon as each sentence is complete."""
        return pcm_chunks(self.frontend.batches(text), self.engine, sample_rate=self.sample_rate)

    async def achunks(self, pieces: Pieces) -> AsyncGenerator[bytes, None]:
        """`chunks` for asyncio. If it is stopped, it closes a generator of pieces."""
        from asyncio import to_thread

        async with aclosing(self.frontend.asentences(pieces)) as sentences:
            async for sentence in sentences:
                chunks = pcm_chunks([[sentence]], self.engine, sample_rate=self.sample_rate)
                while (chunk := await to_thread(next, chunks, None)) is not None:
                    yield chunk
