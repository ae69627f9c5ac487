"""The library's entry point."""

from collections.abc import AsyncGenerator, AsyncIterable, Iterable, Iterator
from functools import partial
from typing import Any, BinaryIO

from intone.chain import Chain, Run
from intone.classify.classifying import Classifying
from intone.classify.explaining import Explanation, explain
from intone.data import Analysis, Sentence
from intone.events import BookInfo
from intone.prosody.styles import load_styles
from intone.read.inputs import Input, open_input
from intone.registry import blaming
from intone.settings import File, Settings, load_settings
from intone.stream import Item, Stream, stream_all, stream_async
from intone.words.loaded_languages import LoadedLanguages
from intone.write import writer_for

Source = str | Iterable[str] | Input
Pieces = AsyncIterable[str] | Iterable[str]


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
        self.writer = writer_for(settings)
        spells_out = self.writer.spells_out if settings.spell_out is None else settings.spell_out
        self._chain = Chain(
            settings, self.languages, self._classifying, load_styles(settings.styles), spells_out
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

    def warm_up(self, *langs: str, spacy: bool = True) -> None:
        """Load languages now rather than at their first sentence: by default, the expected one.

        Without `spacy`, that is left until a text needs it, which saves half a second now.
        """
        chain = self._chain
        for lang in langs or [chain.fallback_lang if chain.lang == "auto" else chain.lang]:
            self._classifying.process(self.languages.sentences(["Ready, set: it's on."], lang))
            chain.habits_of(lang)
            if spacy:
                self.languages.warm_up(lang)

    def ssml(self, text: str) -> str:
        """One SSML document, or an error if that is over the dialect's limit."""
        return "".join(self.writer.document(self.batches(text)))

    def requests(self, text: Source) -> Iterator[str]:
        """Complete requests, as few as the dialect's limit allows."""
        return self.writer.requests(self.batches(text))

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

    def explain(self, sentence: Sentence) -> Explanation:
        """How far each word of an analysed sentence swayed the classifier."""
        return explain(sentence, self._classifying, self.settings, self.languages.tokenize)

    def batches(self, text: Source) -> Iterator[list[Sentence]]:
        """Analysed sentences, as the pieces of a text finish them.

        One with no text only carries markup of SSML input, such as a lone `<audio>`.
        """
        run = self._chain.start(reader=text.reader if isinstance(text, Input) else None)
        if isinstance(text, str | bytes):
            yield from run.batches(text, is_last=True)
        elif isinstance(text, Input) and text.file:
            yield from run.file_batches(text.file)
        else:
            for piece in text.pieces if isinstance(text, Input) else text:
                yield from run.batches(piece)
            yield from run.batches("", is_last=True)

    def read(
        self, file: File | BinaryIO, *, encoding: str | None = None
    ) -> Iterator[list[Sentence]]:
        """`batches` of a file, through the reader that its name or content asks for."""
        with open_input(file, self.settings, encoding=encoding) as source:
            yield from self.batches(source)

    def info(self, file: File | BinaryIO) -> BookInfo:
        """A book's title, author and cover, as far as its file has them."""
        with open_input(file, self.settings) as source:
            info = source.file and getattr(self._chain.new_reader(source.reader), "info", None)
            with blaming("reader", source.reader):
                return info(source.file) if info else BookInfo()

    def open_stream(self, *, first_clause: bool | None = None) -> Stream[str]:
        """A stream to feed from callbacks. With `first_clause`, the opening clause leaves early."""
        return Stream(partial(self._chain.start, first_clause), self.writer.each)

    def open_item_stream(self, *, first_clause: bool | None = None) -> Stream[Item]:
        """`open_stream`, but each request comes with what it speaks."""
        return Stream(
            partial(self._chain.start, first_clause),
            lambda sentences, lang: list(map(Item.of, self.writer.paired(sentences, lang))),
        )

    def open_sentence_stream(self, *, first_clause: bool | None = None) -> Stream[Sentence]:
        """`open_stream`, but it gives the analysed sentences."""
        return Stream(partial(self._chain.start, first_clause), lambda sentences, _: sentences)

    def stream(self, pieces: Iterable[str], *, first_clause: bool | None = None) -> Iterator[str]:
        """A complete request for each sentence, as soon as its end is certain."""
        return stream_all(self.open_stream(first_clause=first_clause), pieces)

    def items(self, pieces: Iterable[str], *, first_clause: bool | None = None) -> Iterator[Item]:
        """`stream`, but each request comes with what it speaks."""
        return stream_all(self.open_item_stream(first_clause=first_clause), pieces)

    def astream(
        self, pieces: Pieces, *, first_clause: bool | None = None
    ) -> AsyncGenerator[str, None]:
        """`stream` for asyncio. It never blocks the event loop."""
        return stream_async(self.open_stream(first_clause=first_clause), pieces)

    def aitems(
        self, pieces: Pieces, *, first_clause: bool | None = None
    ) -> AsyncGenerator[Item, None]:
        """`items` for asyncio."""
        return stream_async(self.open_item_stream(first_clause=first_clause), pieces)

    def asentences(
        self, pieces: Pieces, *, first_clause: bool | None = None
    ) -> AsyncGenerator[Sentence, None]:
        """Each analysed sentence as soon as its end is certain, for asyncio."""
        return stream_async(self.open_sentence_stream(first_clause=first_clause), pieces)
