"""The one chain: read, segment, rate, classify, plan. A text is a stream that ends."""

import gc
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from itertools import chain as joined
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from intone.classify.classifying import Classifying
from intone.data import Sentence
from intone.dialogue.dividing import Divider
from intone.dialogue.habits import Habits, load_habits
from intone.dialogue.judging import judge
from intone.events import Event
from intone.language import primary_code
from intone.prosody.context import Context
from intone.prosody.pacing import Pacing
from intone.prosody.planner import Planner
from intone.prosody.pronunciations import Pronouncing
from intone.prosody.replanning import Replanning
from intone.prosody.styles import Style, unmatched
from intone.read.lines import LineReader
from intone.read.readers import AUTO, PLAIN, reader_kind
from intone.registry import blaming, failure, installed
from intone.segment.assembler import Assembler
from intone.settings import Settings
from intone.spell import SpellingOut
from intone.stages import CheckedStage, check_sentence
from intone.words.loaded_languages import LoadedLanguages
from intone.words.word_table import table_of
from intone_lexica.errors import IntoneError

logger = logging.getLogger("intone")

BATCH = 65_536
"""The sentences of a piece of up to so many characters are in one batch."""

# What fills a batch. Each step is slow until its tables are back in the processor's cache, so
# batches are large, but for the first, which someone may be waiting for.
_FIRST_CHARACTERS, _MOST_CHARACTERS, _MOST_SENTENCES = 30_000, 500_000, 5000
_EVENTS = 256  # read at once, by a reader that takes a whole file

_MOST_NOTICES = 200
_BUILT_IN_STEPS = ("classify", "prosody")


def _cues_of(languages: LoadedLanguages, lang: str) -> Path | None:
    code = primary_code(lang).lower()
    return languages.language(code).cues if languages.knows(code) else None


def _habits_of(languages: LoadedLanguages, lang: str) -> Habits:
    return load_habits(_cues_of(languages, lang))


def _slices(piece: str) -> Iterator[str]:
    return (piece[at : at + BATCH] for at in range(0, len(piece), BATCH))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A growing batch has no cycles, but would have Python search the whole program for them."""
    if not gc.isenabled():  # by the program, or by another thread, which will enable it
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class Chain:
    """What all inputs of a front end share."""

    def __init__(
        self,
        settings: Settings,
        languages: LoadedLanguages,
        classifying: Classifying,
        styles: Mapping[str, Style],
        spells_out: bool,
    ) -> None:
        self.settings = settings
        self.languages = languages
        self.classifying = classifying
        self.styles = styles
        self.lang = "auto" if settings.lang.lower() == "auto" else languages.tag(settings.lang)
        self.fallback_lang = languages.tag(settings.fallback_lang)
        self.reader = PLAIN if settings.from_ == AUTO else settings.from_  # of a string
        self.reader_kind = cache(reader_kind)
        self.reader_kind(self.reader)  # an unknown name fails now
        self.steps = [*(s for s in _BUILT_IN_STEPS if s not in settings.stages), *settings.stages]
        self.stages = [name for name in self.steps if name not in _BUILT_IN_STEPS]
        for name in self.stages:
            installed().get("stage", name)  # an unknown name fails now
        if unused := settings.stage_options.keys() - self.stages:
            raise IntoneError(f"stage {min(unused)!r} has options, but is not among the stages")
        if self.steps.index("prosody") < self.steps.index("classify"):
            raise IntoneError("stages: list prosody too, and after classify")
        self.pronouncing = Pronouncing(settings.pronunciations) if settings.pronunciations else None
        self.spelling = SpellingOut(languages.knows, languages.language) if spells_out else None
        self.pacing = Pacing(settings)
        self.cues_of = lru_cache(maxsize=64)(partial(_cues_of, languages))
        self.habits_of = lru_cache(maxsize=64)(partial(_habits_of, languages))
        self._styles_checked = False
        further = getattr(classifying.classifier, "languages", ())
        self._further = further if isinstance(further, set | frozenset | list | tuple) else ()
        self._noticed: set[str] = set()
        if self.lang == "auto":
            _ = languages.detector  # loaded now, since opening a stream must not wait for it

    def start(self, first_clause: bool | None = None, reader: str | None = None) -> "Run":
        early = self.settings.first_clause if first_clause is None else first_clause
        return Run(self, early, reader or self.reader)

    def new_reader(self, name: str) -> Any:
        with blaming("reader", name, "to start", but=IntoneError):
            return self.reader_kind(name)(self.settings)

    def reads(self, sentence: Sentence) -> bool:
        """Whether it has text in a language that is installed, or that the classifier names."""
        if table_of(sentence):
            return True
        return bool(sentence.text) and primary_code(sentence.lang).lower() in self._further

    def notice_unmatched_styles(self) -> None:
        """Say once which styles no sentence can get. A stage may give any label."""
        if not self._styles_checked:
            self._styles_checked = True
            labels = None if self.stages else self.classifying.labels
            for name in unmatched(self.styles, labels) if labels else ():
                known = ", ".join(sorted(labels or ()))
                logger.warning("style %r matches no emotion and no label (labels: %s)", name, known)

    def notice_foreign(self, sentences: Sequence[Sentence]) -> None:
        """Say once that a language is passed through."""
        for sentence in sentences:
            code = primary_code(sentence.lang).lower()
            is_foreign = sentence.text and not self.reads(sentence)
            if is_foreign and code not in self._noticed and len(self._noticed) < _MOST_NOTICES:
                self._noticed.add(code)
                logger.warning("no models for language %r: it is read neutrally", code)


class Run:
    """One input on its way through the chain. Runs share no state."""

    def __init__(self, chain: Chain, first_clause: bool, reader: str) -> None:
        settings = chain.settings
        self._chain = chain
        self._full = _FIRST_CHARACTERS
        self._reader_name = reader
        self._takes_bytes = chain.reader_kind(reader).takes_bytes
        self._reader: Any = (
            LineReader(lambda: chain.new_reader(reader))
            if settings.lines and not self._takes_bytes
            else chain.new_reader(reader)
        )
        tracker = chain.languages.tracker(chain.lang, chain.fallback_lang, settings.abbreviations)
        self._assembler = Assembler(tracker, first_clause)
        self._divider = Divider(chain.habits_of)
        self._context = Context(chain.cues_of)
        self._planner = Planner(chain.styles, settings)
        self._replanning = Replanning(tracker, self._divider, self._planner)
        self._stages = {
            name: CheckedStage(name, settings.stage_options.get(name, {})) for name in chain.stages
        }

    def batches(self, piece: str, is_last: bool = False) -> Iterator[list[Sentence]]:
        """The sentences that this piece finishes."""
        return self._batched(map(self.read, _slices(piece)), is_last)

    def file_batches(self, file: BinaryIO) -> Iterator[list[Sentence]]:
        """The sentences of a reader of bytes."""
        return self._batched(map(partial(self._take, iter), self._events_in(file)), is_last=True)

    def _batched(self, reads: Iterator[list[Sentence]], is_last: bool) -> Iterator[list[Sentence]]:
        if is_last:
            reads = joined(reads, map(self.read_rest, [True]))
        while True:
            # The last batch is freed within the pause too, so the collector sees no growth.
            with _collector_paused():
                batch = self._next_batch(reads)
            if not batch:
                return
            yield batch

    def _next_batch(self, reads: Iterator[list[Sentence]]) -> list[Sentence]:
        batch: list[Sentence] = []
        size = 0
        for sentences in reads:
            batch += sentences
            size += sum([len(each.text) for each in sentences])
            if size >= self._full or len(batch) >= _MOST_SENTENCES:
                self._full = _MOST_CHARACTERS
                break
        return batch and self.analyse(batch)

    def _events_in(self, file: BinaryIO) -> Iterator[list[Event]]:
        with blaming("reader", self._reader_name):
            events = iter(self._reader.read(file))
            while some := list(islice(events, _EVENTS)):
                yield some

    def _take(
        self, read: Callable[[Any], Iterable[Event | Sentence]], given: Any
    ) -> list[Sentence]:
        try:
            sentences = self._assembler.take(read(given))
            if self._assembler.passes_analyses:
                for sentence in sentences:
                    check_sentence(sentence)
                sentences = self._replanning.with_languages(sentences)
        except Exception as error:  # `blaming` would cost a tenth of a short piece's time
            raise failure("reader", self._reader_name, error)  # noqa: B904 (it has its cause)
        return sentences

    def read(self, piece: str) -> list[Sentence]:
        """The sentences that a piece finishes, not yet analysed."""
        if not isinstance(piece, str):
            raise TypeError(f"text must be str, not {type(piece).__name__}")
        if self._takes_bytes:
            raise IntoneError(f"{self._reader_name} is read from a file, not from text")
        if len(piece) <= BATCH:
            return self._take(self._reader.feed, piece)
        return [sentence for each in _slices(piece) for sentence in self.read(each)]

    def read_rest(self, final: bool) -> list[Sentence]:
        """All that is pending, not yet analysed."""
        sentences = [] if self._takes_bytes else self._take(self._reader.flush, final)
        sentences += self._finish()
        self._assembler.expect_opening()
        return sentences

    def _finish(self) -> list[Sentence]:
        return self._replanning.waiting() + self._assembler.finish("sentence")

    def flush(self, final: bool) -> list[Sentence]:
        """All that is pending."""
        sentences = self.read_rest(final)
        return self.analyse(sentences) if sentences else sentences

    def analyse(self, sentences: list[Sentence]) -> list[Sentence]:
        Run.analyse_together(self._chain, {self: sentences})
        return sentences

    @staticmethod
    def analyse_together(chain: Chain, inputs: Mapping["Run", list[Sentence]]) -> None:
        """Words are rated and classified in one batch. What has a memory stays with its run."""
        sentences = [each for own in inputs.values() for each in own]
        chain.languages.tokenize(sentences)
        fresh = {}
        for run, own in inputs.items():
            if run._assembler.passes_analyses:
                run._replanning.process(own)
            else:
                fresh[run] = own
        known = [each for own in fresh.values() for each in filter(chain.reads, own)]
        if fresh and len(known) < len(sentences):
            chain.notice_foreign(sentences)
        for step in chain.steps if fresh else ():
            if step == "classify":
                Run._classify(chain, fresh, known)
            elif step == "prosody":
                for run, own in fresh.items():
                    run._planner.process(own)
            else:
                known = [each for run, own in fresh.items() for each in run._run_stage(step, own)]
        if chain.pronouncing:
            chain.pronouncing.process(sentences)
        if chain.spelling:
            chain.spelling.process(sentences)
        chain.pacing.process(sentences)

    @staticmethod
    def _classify(
        chain: Chain, inputs: Mapping["Run", list[Sentence]], known: list[Sentence]
    ) -> None:
        """Each sentence or speech is judged by itself, and then in the light of those before."""
        chain.notice_unmatched_styles()
        divided = [each for run, own in inputs.items() for each in run._divider.divide(own)]
        # A topic is that of the whole sentence.
        is_felt = chain.settings.task == "sentiment"
        apart = [each for each in divided if is_felt and chain.reads(each.sentence)]
        judge(known, apart, chain.languages.tokenize, chain.classifying.process)
        for run, own in inputs.items():
            run._context.process(own)

    def _run_stage(self, name: str, sentences: list[Sentence]) -> list[Sentence]:
        self._stages[name].process(sentences)
        # It may have changed a text or a language.
        self._chain.languages.tokenize(sentences)
        return list(filter(self._chain.reads, sentences))
