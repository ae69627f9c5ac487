"""Lays sentences out as documents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, starmap, takewhile
from math import inf

from intone.data import Sentence
from intone.settings import Settings
from intone.ssml.dialect import Dialect, Limit
from intone.ssml.dividing import Indivisible, divide
from intone.ssml.draft import Draft
from intone.ssml.elements import with_declarations
from intone.ssml.speller import Speller
from intone.ssml.tags import Piece, Wrappers, wrapper
from intone.ssml.voicing import voice_locale
from intone.write import Batches, Request, Writer, dialect_for
from intone_lexica.errors import IntoneError

_OPENING = 10  # sentences that decide a document's language
_WITHIN_PARAGRAPH = frozenset({"clause", "sentence"})
# Two that differ, so that each paragraph closes the one before it.
_Paragraphs = tuple[Wrappers, Wrappers]
_PARAGRAPHS: _Paragraphs = ((wrapper("p", {}, 0),), (wrapper("p", {}, 1),))
_NO_PARAGRAPHS: _Paragraphs = ((), ())


class Renderer(Writer):
    """Writes one dialect of SSML."""

    extension = ".ssml"

    @classmethod
    def for_settings(cls, settings: Settings) -> "Renderer":
        if not isinstance(dialect := dialect_for(settings), Dialect):
            raise IntoneError(f"the dialect {settings.dialect!r} is not SSML: leave out --to ssml")
        return cls(dialect, settings)

    def __init__(self, dialect: Dialect, settings: Settings) -> None:
        self.dialect = dialect = dialect.for_voice(settings.voice)
        self._speller = Speller(dialect, settings)
        self._default_lang = settings.fallback_lang if settings.lang == "auto" else settings.lang
        # With no language in the root, the request's voice sets it.
        self._voice_lang = None if dialect.root_lang else voice_locale(settings.voice)
        self._lines = settings.lines
        self.spells_out = dialect.spells_out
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
        opening, batches = _opening(batches)
        lang = _main_language(opening) if opening else self._default_lang
        root, home = self._speller.root(opening[0] if opening else None, self._voice_lang or lang)
        spell, line_bytes = self._speller.spell, self.dialect.line_bytes
        gap = " " if self.limited and not line_bytes else "\n"
        draft = Draft(root, self._document_limit, gap, spread=not (self.limited or line_bytes))
        if not opening:
            draft.add(self._speller.nothing(home), "")
        paragraph, following = self._paragraphs
        for batch in batches:
            for sentence in batch:
                if sentence.follows not in _WITHIN_PARAGRAPH:
                    paragraph, following = following, paragraph
                if sentence.markup:
                    sentence = with_declarations(sentence, root)
                pieces = spell(sentence, home, paragraph)
                if (
                    line_bytes
                    and (sentence.markup or len(pieces[-1][1].encode()) > line_bytes // 2)
                    and not Draft(root, self._limit).add(pieces, sentence.text)
                ):
                    fitted = all(starmap(draft.add, self._parts(sentence, root, home, paragraph)))
                else:
                    fitted = draft.add(pieces, sentence.text)
                if not fitted:
                    raise self._over_limit()
            yield draft.take()
        yield draft.finish()

    def requests(self, batches: Batches, first_lang: str | None = None) -> Iterator[str]:
        """Complete one-line documents, each as full as the limit allows.

        Lines that are rendered a few at a time pass `first_lang`, as to `each`.
        """
        opening, batches = _opening(batches)
        if opening:
            lang = first_lang if first_lang and self._lines else _main_language(opening)
            yield from self._pack(chain.from_iterable(batches), self._paragraphs, lang)

    def paired(self, sentences: list[Sentence], first_lang: str | None = None) -> list[Request]:
        return [
            Request(document, sentence)
            for sentence in sentences
            for document in self._pack((sentence,), _NO_PARAGRAPHS, first_lang or sentence.lang)
        ]

    def _pack(
        self, sentences: Iterable[Sentence], paragraphs: _Paragraphs, input_lang: str
    ) -> Iterator[str]:
        speller = self._speller
        # Where the language is not the voice's, each request's root names its own.
        by_voice = not self.dialect.root_lang or self.dialect.switch == "voices"
        fixed_lang = (self._voice_lang or input_lang) if by_voice else None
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
            root, home = speller.root(sentence, fixed_lang or sentence.lang)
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


def _opening(batches: Batches) -> tuple[list[Sentence], Batches]:
    """The first sentences of the first utterance, and all the batches as they were."""
    remaining = iter(batches)
    seen: list[Sentence] = []
    opening: list[Sentence] = []
    while len(opening) == len(seen) < _OPENING and (batch := next(remaining, None)) is not None:
        seen += batch
        later = takewhile(lambda each: each.follows != "utterance", seen[1:_OPENING])
        opening = [*seen[:1], *later]
    return opening, chain([seen], remaining)


def _main_language(sentences: list[Sentence]) -> str:
    """A title such as "I." does not make a book English."""
    sizes: dict[str, int] = {}
    for sentence in sentences:
        sizes[sentence.lang] = sizes.get(sentence.lang, 0) + len(sentence.text)
    return max(sizes, key=sizes.__getitem__)
