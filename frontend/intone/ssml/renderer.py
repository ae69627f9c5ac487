"""Lays sentences out as documents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, starmap
from math import inf

from intone.data import Sentence
from intone.settings import Settings
from intone.ssml.dialect import Dialect, Limit
from intone.ssml.dividing import Indivisible, divide
from intone.ssml.draft import Draft
from intone.ssml.speller import Speller
from intone.ssml.tags import Piece, Wrappers, wrapper
from intone.ssml.voicing import voice_locale
from intone_lexica.errors import IntoneError

Batches = Iterable[list[Sentence]]

_WITHIN_PARAGRAPH = frozenset({"clause", "sentence"})
# Two that differ, so that each paragraph closes the one before it.
_Paragraphs = tuple[Wrappers, Wrappers]
_PARAGRAPHS: _Paragraphs = ((wrapper("p", {}, 0),), (wrapper("p", {}, 1),))
_NO_PARAGRAPHS: _Paragraphs = ((), ())


class Renderer:
    """Writes one dialect. It keeps nothing of any input, so threads may share it."""

    def __init__(self, dialect: Dialect, settings: Settings) -> None:
        self.dialect = dialect = dialect.for_voice(settings.voice)
        self._speller = Speller(dialect, settings)
        self._default_lang = settings.fallback_lang if settings.lang == "auto" else settings.lang
        # With no language in the root, the request's voice sets it.
        self._voice_lang = None if dialect.root_lang else voice_locale(settings.voice)
        self._paragraphs = _PARAGRAPHS if "p" in dialect.tags else _NO_PARAGRAPHS
        most = inf if settings.max_bytes is None else settings.max_bytes
        self._document_limit = _tightened(dialect.limit, most)
        self._limit = _tightened(dialect.limit, min(most, dialect.line_bytes or inf))
        self.limited = self._document_limit is not None
        if settings.max_bytes is not None:
            self.each([Sentence("a", 0, 1, self._default_lang)])  # fail before any input is read

    def document(self, batches: Batches) -> Iterator[str]:
        """The pieces of one document, a sentence to a line unless it is a limited request."""
        pieces = self._document(batches)
        # Nothing leaves before it is known to fit.
        return iter(list(pieces)) if self.limited else pieces

    def _document(self, batches: Batches) -> Iterator[str]:
        spell, line_bytes = self._speller.spell, self.dialect.line_bytes
        gap = " " if self.limited and not line_bytes else "\n"
        spread = not self.limited and not line_bytes
        # No line with markup of this many characters is too long, even with its wrappers.
        short = line_bytes // 5 if line_bytes else inf
        draft, root, home = None, "", ""
        paragraph, following = self._paragraphs
        for batch in batches:
            for sentence in batch:
                if draft is None:
                    root, home = self._speller.root(sentence, self._voice_lang or sentence.lang)
                    draft = Draft(root, self._document_limit, gap, spread)
                if sentence.follows not in _WITHIN_PARAGRAPH:
                    paragraph, following = following, paragraph
                pieces = spell(sentence, home, paragraph)
                if (
                    line_bytes
                    and (sentence.markup or len(pieces[-1][1]) > short)
                    and not Draft(root, self._limit).add(pieces, sentence.text)
                ):
                    fitted = all(starmap(draft.add, self._parts(sentence, root, home, paragraph)))
                else:
                    fitted = draft.add(pieces, sentence.text)
                if not fitted:
                    raise self._over_limit()
            if draft:
                yield draft.take()
        if draft is None:
            root, home = self._speller.root(None, self._voice_lang or self._default_lang)
            draft = Draft(root, None)
            draft.add(self._speller.nothing(home), "")
        yield draft.finish()

    def requests(self, batches: Batches) -> Iterator[str]:
        """Complete one-line documents, each as full as the limit allows."""
        return self._pack(chain.from_iterable(batches), self._paragraphs)

    def each(self, sentences: list[Sentence], first_lang: str | None = None) -> list[str]:
        """A complete one-line document for each sentence, or several if it is too long.

        `first_lang` is the language that the input began in, which is taken to be the voice's.
        """
        documents: list[str] = []
        for sentence in sentences:
            documents += self._pack((sentence,), _NO_PARAGRAPHS, first_lang)
        return documents

    def _pack(
        self,
        sentences: Iterable[Sentence],
        paragraphs: _Paragraphs,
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
            pieces = speller.spell(sentence, home, paragraph)
            if not pieces:
                draft = None
            elif not draft.add(pieces, sentence.text):
                for number, part in enumerate(self._parts(sentence, root, home, paragraph)):
                    if number:
                        yield draft.finish()
                        draft = Draft(root, self._limit)
                    draft.add(*part)
        if draft:
            yield draft.finish()

    def _parts(
        self, sentence: Sentence, root: str, home: str, paragraph: Wrappers
    ) -> Iterator[tuple[list[Piece], str]]:
        """A long sentence in parts that each fit in a request, with their text."""

        def spelled(part: Sentence, marked: bool) -> tuple[list[Piece], str]:
            return self._speller.spell(part, home, paragraph, marked), part.text

        def fits(part: Sentence, marked: bool) -> bool:
            return Draft(root, self._limit).add(*spelled(part, marked))

        try:
            yield from starmap(spelled, divide(sentence, fits))
        except Indivisible as error:
            least: Sentence = error.args[0]
            draft = Draft(root, None)
            draft.add(*spelled(least, False))
            raise IntoneError(
                f"a limit of {self._limit} is too small: {least.text[:40]!r} cannot be divided, "
                f"and takes {len(draft.finish().encode()):,} bytes with its tags"
            ) from None

    def _over_limit(self) -> IntoneError:
        return IntoneError(
            f"the text is over the limit of {self._document_limit} for one {self.dialect.name} "
            "request: use stream() or requests(), which split it"
        )


def _tightened(limit: Limit, most_bytes: float) -> Limit | None:
    limit = replace(limit, bytes=min(limit.bytes, most_bytes))
    return None if limit == Limit() else limit
