"""The library's entry point."""

from collections.abc import AsyncGenerator, AsyncIterable, Iterable, Iterator
from typing import Any

from intone.chain import Chain, Run
from intone.classify.classifying import Classifying
from intone.data import Analysis, Sentence
from intone.prosody.styles import load_styles
from intone.registry import installed
from intone.settings import File, Settings, load_settings
from intone.ssml import Renderer
from intone.stream import Stream, stream_async
from intone.words.loaded_languages import LoadedLanguages

Source = str | Iterable[str]


class Frontend:
    """Text in, expressive SSML out. Thread-safe and picklable; keywords mirror the CLI."""

    def __init__(self, *, config: File | None = None, **options: Any) -> None:
        self._prepare(load_settings(config, **options))

    def _prepare(self, settings: Settings, like: "Frontend | None" = None) -> None:
        def unchanged(*names: str) -> bool:
            return like is not None and all(
                getattr(like.settings, name) == getattr(settings, name) for name in names
            )

        self.settings = settings
        self.languages: LoadedLanguages = (
            like.languages if like and unchanged("lexicon", "words") else LoadedLanguages(settings)
        )
        self._classifying: Classifying = (
            like._classifying
            if like and unchanged("task", "classifier", "model", "options")
            else Classifying(settings)
        )
        self.renderer = Renderer(installed().build("dialect", settings.dialect), settings)
        self._chain = Chain(
            settings, self.languages, self._classifying, load_styles(settings.styles)
        )

    def with_options(self, **options: Any) -> "Frontend":
        """A front end like this one but for those options. It shares all that it can."""
        other = object.__new__(Frontend)
        other._prepare(self.settings.changed(**options), like=self)
        return other

    def __getstate__(self) -> Settings:
        return self.settings

    def __setstate__(self, settings: Settings) -> None:
        self._prepare(settings)

    def warm_up(self, *langs: str) -> None:
        """Load languages now rather than at their first sentence: by default, the expected one."""
        chain = self._chain
        for lang in langs or [chain.fallback_lang if chain.lang == "auto" else chain.lang]:
            self._classifying.process(self.languages.sentences(["Ready, set: it's on."], lang))

    def ssml(self, text: str) -> str:
        """One SSML document, or an error if that is over the dialect's limit."""
        return "".join(self.renderer.document(self.batches(text)))

    def requests(self, text: Source) -> Iterator[str]:
        """Complete SSML documents, as few as the dialect's limit allows."""
        return self.renderer.requests(self.batches(text))

    def analyze(self, text: str) -> Analysis:
        """Every sentence with its feeling, label, prosody and words."""
        return Analysis([each for batch in self.batches(text) for each in batch if each.text])

    def analyze_many(self, texts: Iterable[str]) -> list[list[Sentence]]:
        """For each text, the sentences of `batches`. Short texts are faster together."""
        inputs = {}
        for text in texts:
            run = self._chain.start()
            inputs[run] = run.read(text) + run.read_rest(final=True)
        Run.analyse_together(self._chain, {run: own for run, own in inputs.items() if own})
        return list(inputs.values())

    def batches(self, text: Source) -> Iterator[list[Sentence]]:
        """Analysed sentences, as the pieces of a text finish them.

        One with no text only carries markup of SSML input, such as a lone `<audio>`.
        """
        run = self._chain.start()
        for piece in (text,) if isinstance(text, str | bytes) else text:
            yield from run.batches(piece)
        if last := run.flush(final=True):
            yield last

    def open_stream(self, *, first_clause: bool | None = None) -> Stream:
        """A stream to feed from callbacks. With `first_clause`, the opening clause leaves early."""
        return Stream(lambda: self._chain.start(first_clause), self.renderer)

    def stream(self, pieces: Iterable[str], *, first_clause: bool | None = None) -> Iterator[str]:
        """A complete SSML document for each sentence, as soon as its end is certain."""
        stream = self.open_stream(first_clause=first_clause)
        for piece in pieces:
            yield from stream.feed(piece)
        yield from stream.close()

    def astream(
        self, pieces: AsyncIterable[str] | Iterable[str], *, first_clause: bool | None = None
    ) -> AsyncGenerator[str, None]:
        """`stream` for asyncio. It never blocks the event loop."""
        return stream_async(self.open_stream(first_clause=first_clause), pieces)
