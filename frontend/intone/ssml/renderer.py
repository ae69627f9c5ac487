"""Lays sentences out as documents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from math import inf

from intone.data import Sentence
from intone.settings import Settings
from intone.ssml.dialect import Dialect, Limit
from intone.ssml.dividing import Indivisible, divide
from intone.ssml.draft import Draft
from intone.ssml.speller import Speller
from intone.ssml.tags import Wrappers, wrapper
from intone.ssml.voicing import voice_locale
from intone_lexica.errors import IntoneError

Batches = Iterable[list[Sentence]]

_WITHIN_PARAGRAPH = frozenset({"clause", "sentence"})
# Two that differ, so that each paragraph closes the one before it.
_PARAGRAPHS = ((wrapper("p", {}, 0),), (wrapper("p", {}, 1),))


class Renderer:
    """Writes one dialect. It keeps nothing of any input, so threads may share it."""

    def __init__(self, dialect: Dialect, settings: Settings) -> None:
        self.dialect = dialect
        self._speller = Speller(dialect, settings)
        self._default_lang = settings.fallback_lang if settings.lang == "auto" else settings.lang
        # With no language in the root, the request's voice sets it.
        self._voice_lang = None if dialect.root_lang else voice_locale(dialect, settings.voice)
        # The paragraphs of SSML input are the author's alone.
        self._paragraphs: tuple[Wrappers, Wrappers] = (
            _PARAGRAPHS if "p" in dialect.tags and settings.from_ != "ssml" else ((), ())
        )
        most = inf if settings.max_bytes is None else settings.max_bytes
        self._document_limit = _tightened(dialect.limit, most)
        self._limit = _tightened(dialect.limit, min(most, dialect.line_bytes or inf))
        self.limited = self._document_limit is not None
        if self.limited:
            root, _ = self._speller.root(None, self._default_lang)
            if not Draft(root, self._limit).add([((), "a")], "a"):
                raise self._too_small("any text")

    def document(self, batches: Batches) -> Iterator[str]:
        """The pieces of one document, a sentence to a line unless it is a limited request."""
        pieces = self._document(batches)
        # Nothing leaves before it is known to fit.
        return iter(list(pieces)) if self.limited else pieces

    def _document(self, batches: Batches) -> Iterator[str]:
        spell, line_bytes = self._speller.spell, self.dialect.line_bytes
        draft, home = None, ""
        paragraph, following = self._paragraphs
        for batch in batches:
            for sentence in batch:
                if draft is None:
                    root, home = self._speller.root(sentence, self._home(sentence))
                    draft = Draft(root, self._document_limit, " " if self.limited else "\n")
                if sentence.follows not in _WITHIN_PARAGRAPH:
                    paragraph, following = following, paragraph
                pieces = spell(sentence, home, paragraph)
                if line_bytes and (sentence.markup or len(sentence.text) * 8 > line_bytes):
                    for part, marked in self._parts(sentence, home, paragraph):
                        self._must_add(draft, part, spell(part, home, paragraph, marked))
                elif not draft.add(pieces, sentence.text):
                    raise self._over_limit()
            if draft:
                yield draft.take()
        yield draft.finish() if draft else self._empty()

    def _must_add(
        self, draft: Draft, sentence: Sentence, pieces: list[tuple[Wrappers, str]]
    ) -> None:
        if not draft.add(pieces, sentence.text):
            raise self._over_limit()

    def requests(self, batches: Batches) -> Iterator[str]:
        """Complete one-line documents, each as full as the limit allows."""
        return self._pack(chain.from_iterable(batches), self._paragraphs)

    def each(self, sentences: list[Sentence], first_lang: str | None = None) -> list[str]:
        """A complete one-line document for each sentence, or several if it is too long.

        `first_lang` is the language that the input began in, which is taken to be the voice's.
        """
        documents: list[str] = []
        for sentence in sentences:
            documents += self._pack((sentence,), ((), ()), first_lang)
        return documents

    def _pack(
        self,
        sentences: Iterable[Sentence],
        paragraphs: tuple[Wrappers, Wrappers],
        first_lang: str | None = None,
    ) -> Iterator[str]:
        speller = self._speller
        draft, home = None, ""
        paragraph, following = paragraphs
        for sentence in sentences:
            if sentence.follows not in _WITHIN_PARAGRAPH:
                paragraph, following = following, paragraph
            if draft:
                if sentence.follows != "utterance" and draft.add(
                    speller.spell(sentence, home, paragraph), sentence.text
                ):
                    continue
                yield draft.finish()
            first_lang = first_lang or sentence.lang
            root, home = speller.root(sentence, self._voice_lang or first_lang)
            draft = Draft(root, self._limit)
            if draft.add(speller.spell(sentence, home, paragraph), sentence.text):
                continue
            for number, (part, marked) in enumerate(self._parts(sentence, home, paragraph)):
                if number:
                    yield draft.finish()
                    draft = Draft(root, self._limit)
                self._must_add(draft, part, speller.spell(part, home, paragraph, marked))
        if draft:
            yield draft.finish()

    def _parts(
        self, sentence: Sentence, home: str, paragraph: Wrappers
    ) -> Iterator[tuple[Sentence, bool]]:
        """The sentence in parts that each fit in a request; whole, if it does."""
        root, _ = self._speller.root(sentence, home)

        def fits(part: Sentence, marked: bool) -> bool:
            pieces = self._speller.spell(part, home, paragraph, marked)
            return Draft(root, self._limit).add(pieces, part.text)

        try:
            yield from [(sentence, True)] if fits(sentence, True) else divide(sentence, fits)
        except Indivisible as error:
            raise self._too_small(f"{error.args[0][:40]!r} with its tags") from None

    def _home(self, first: Sentence) -> str:
        return self._voice_lang or first.lang

    def _empty(self) -> str:
        root, _ = self._speller.root(None, self._default_lang)
        return Draft(root, None).finish()

    def _too_small(self, what: str) -> IntoneError:
        return IntoneError(
            f"a limit of {self._limit} is too small for {what} in the {self.dialect.name} dialect"
        )

    def _over_limit(self) -> IntoneError:
        return IntoneError(
            f"the text is over the limit of {self._document_limit} for one {self.dialect.name} "
            "request: use stream() or requests(), which split it"
        )


def _tightened(limit: Limit, most_bytes: float) -> Limit | None:
    limit = replace(limit, bytes=min(limit.bytes, most_bytes))
    return None if limit == Limit() else limit
