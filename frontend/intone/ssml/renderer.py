"""Lays sentences out as documents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain, groupby, islice, takewhile
from math import inf

from intone.data import Sentence, Tag
from intone.registry import installed
from intone.settings import Settings
from intone.ssml.accepting import with_declarations
from intone.ssml.casting import Cast
from intone.ssml.dialect import Dialect
from intone.ssml.draft import Draft, Room
from intone.ssml.elements import Element, Elements, Piece
from intone.ssml.voicing import locale, voice_locale
from intone.write import Batches, Limit, Request, Writer, divide, is_wordless
from intone_lexica.errors import IntoneError

_OPENING = 10  # sentences that decide a document's language
_AT_ONCE = 32  # sentences in each piece of a document
_WITHIN_PARAGRAPH = frozenset({"clause", "sentence"})
# Two that differ, so that each paragraph closes the one before it.
_Paragraphs = tuple[Elements, Elements]
_PARAGRAPHS: _Paragraphs = ((Element("p", identity=0),), (Element("p", identity=1),))
_NO_PARAGRAPHS: _Paragraphs = ((), ())
_Spelled = tuple[Sentence, list[Piece]]


class Renderer(Writer):
    """Writes one dialect of SSML."""

    extension = ".ssml"

    @classmethod
    def for_settings(cls, settings: Settings) -> "Renderer":
        dialect = installed().build("dialect", settings.dialect)
        if not isinstance(dialect, Dialect) or dialect.for_voice(settings.voice).writer != "ssml":
            voice = f" with the voice {settings.voice!r}" if settings.voice else ""
            raise IntoneError(
                f"the dialect {settings.dialect!r}{voice} is not SSML: leave out --to ssml"
            )
        return cls(dialect, settings)

    def __init__(self, dialect: Dialect, settings: Settings) -> None:
        for voice in filter(None, (settings.voice, settings.dialogue_voice)):
            Element("voice", {"name": voice}).node()  # fail before any input is read
        self._cast = self._lone_cast = Cast(dialect, settings)
        if not dialect.lone_s:
            self._lone_cast = Cast(_without_s(dialect), settings)
        self.dialect = dialect = dialect.for_voice(settings.voice)
        self._root_element = lru_cache(maxsize=16)(partial(_root, dialect, settings.voice))
        self._default_lang = settings.fallback_lang if settings.lang == "auto" else settings.lang
        # With no language in the root, the request's voice sets it.
        self._voice_lang = None if dialect.root_lang else voice_locale(settings.voice)
        # A voice is chosen for one language. Without any, each request's root can name its own.
        self._keeps_lang = (
            not dialect.root_lang
            or dialect.switch == "voices"
            or bool(settings.voice or settings.dialogue_voice or settings.fragments)
        )
        self._lines, self._bare = settings.lines, settings.fragments
        self.spells_out = dialect.spells_out
        self._document_limit = dialect.limit.at_most(settings.max_bytes)
        self._limit = self._document_limit.at_most(dialect.line_bytes)
        self._line_limit = Limit(text=dialect.longest_s or inf).at_most(dialect.line_bytes)
        self.limited = bool(self._document_limit)
        if settings.max_bytes is not None:
            self.each([Sentence("a", 0, 1, self._default_lang)])

    def document(self, batches: Batches) -> Iterator[str]:
        """The pieces of one document, a sentence to a line unless it is a limited request."""
        pieces = self._document(chain.from_iterable(batches))
        # Nothing leaves before it is known to fit.
        return iter(list(pieces)) if self.limited else pieces

    def _document(self, sentences: Iterator[Sentence]) -> Iterator[str]:
        lang, sentences = _language(sentences)
        laid_out = self._lay_out(sentences, lang or self._default_lang, whole=True)
        for text, _ in laid_out:
            yield text

    def requests(self, batches: Batches, first_lang: str | None = None) -> Iterator[str]:
        """Complete one-line documents, each as full as the limit allows.

        Lines that are rendered a few at a time pass `first_lang`, as to `each`.
        """
        kept = first_lang if self._lines else None
        for utterance in _utterances(batches):
            lang, sentences = _language(utterance)
            kept = kept or lang
            home = kept if self._keeps_lang else lang
            for text, _ in self._lay_out(sentences, home or self._default_lang):
                yield text

    def paired(self, sentences: list[Sentence], first_lang: str | None = None) -> list[Request]:
        found = []
        for sentence in sentences:
            lang = (self._keeps_lang and first_lang) or sentence.lang
            laid_out = list(self._lay_out((sentence,), lang, lone=True))
            for text, held in laid_out:
                found.append(Request(text, sentence if len(laid_out) == 1 else _joined(held)))
        return found

    def _lay_out(
        self, sentences: Iterable[Sentence], lang: str, whole: bool = False, lone: bool = False
    ) -> Iterator[tuple[str, list[Sentence]]]:
        """Requests, each with what it holds if there is a limit. If `whole`, one in pieces."""
        limit = self._document_limit if whole else self._limit
        limited, lines_limited = bool(limit), bool(self._line_limit)
        one_line = not whole or (limited and not self.dialect.line_bytes)
        gap = " " if one_line else "\n"
        spread = whole and not (limited or self.dialect.line_bytes)
        cast = self._lone_cast if lone else self._cast
        paragraph, following = _NO_PARAGRAPHS if lone else _PARAGRAPHS

        sentences = iter(sentences)
        first = next(sentences, None)
        root, home = self._root(first, self._voice_lang or lang)
        declared = self.dialect.root if self._bare else root.attributes
        draft = Draft(root, gap, spread, self._bare)
        room = Room(root, limit, gap) if limited else None
        held: list[Sentence] = []
        audible = whole  # a request of punctuation alone is not sent
        if first is None:
            draft.add(self._cast.silence(home))

        for count, sentence in enumerate(chain([first] if first else [], sentences), 1):
            if sentence.follows not in _WITHIN_PARAGRAPH:
                paragraph, following = following, paragraph
            if sentence.markup:
                sentence = with_declarations(sentence, declared)
            lines: Iterable[_Spelled] = ((sentence, cast.spell(sentence, home, paragraph)),)
            if lines_limited and (whole or self.dialect.longest_s):
                lines = self._divided(
                    *next(iter(lines)), self._line_limit, root, cast, home, paragraph
                )
            for line, pieces in lines:
                if not room or room.take(pieces, line.text):
                    draft.add(pieces)
                    audible = audible or _is_audible(line, pieces)
                    if room and not whole:
                        held.append(line)
                    continue
                if whole:
                    raise self._over_limit()
                for part, spelled in self._divided(
                    line, pieces, limit, root, cast, home, paragraph
                ):
                    finished = draft.finish()
                    if audible:
                        yield finished, held
                    draft, room = Draft(root, gap, spread, self._bare), Room(root, limit)
                    room.take(spelled, part.text)
                    draft.add(spelled)
                    held, audible = [part], _is_audible(part, spelled)
            if whole and not count % _AT_ONCE:
                yield draft.take(), held
        finished = draft.finish()
        if audible:
            yield finished, held

    def _root(self, first: Sentence | None, lang: str) -> tuple[Element, str]:
        """The root of a document that begins with this sentence, and the document's language."""
        if first and first.markup and (authored := first.markup[0].tag).name == "speak":
            lang = authored.attributes.get("xml:lang", lang)
            return self._root_element(lang, authored), lang
        return self._root_element(lang, None), lang

    def _divided(
        self,
        sentence: Sentence,
        pieces: list[Piece],
        limit: Limit,
        root: Element,
        cast: Cast,
        home: str,
        paragraph: Elements,
    ) -> Iterator[_Spelled]:
        """The sentence, or else its parts, each within the limit in a document by itself."""
        if Room(root, limit).take(pieces, sentence.text):
            yield sentence, pieces
            return

        def fits(part: Sentence, marked: bool) -> bool:
            spelled = cast.spell(part, home, paragraph, marked)
            return Room(root, limit).take(spelled, part.text)

        def too_small(least: Sentence) -> IntoneError:
            room = Room(root, Limit())
            room.take(cast.spell(least, home, paragraph, False), least.text)
            return IntoneError(
                f"a limit of {limit} is too small: {least.text[:40]!r} cannot be divided, "
                f"and takes {room.bytes:,} bytes with its tags"
            )

        for part, marked in divide(sentence, fits, too_small):
            yield part, cast.spell(part, home, paragraph, marked)

    def _over_limit(self) -> IntoneError:
        return IntoneError(
            f"the text is over the limit of {self._document_limit} for one {self.dialect.name} "
            "request: use stream() or requests(), which split it"
        )


def _without_s(dialect: Dialect) -> Dialect:
    switch = "voice" if dialect.switch in ("s", "every s") else dialect.switch
    return replace(dialect, tags=set(dialect.tags) - {"s"}, switch=switch)


def _root(dialect: Dialect, voice: str | None, lang: str, authored: Tag | None) -> Element:
    attributes = dict(dialect.root)
    if authored:
        attributes |= authored.attributes
        for prefix, namespace in authored.undeclared:
            attributes.setdefault(f"xmlns:{prefix}", namespace)
    if dialect.root_lang or "xml:lang" in attributes:
        attributes["xml:lang"] = locale(dialect, lang, voice) or lang
    return Element("speak", attributes, content=authored.content if authored else "")


def _is_audible(sentence: Sentence, pieces: list[Piece]) -> bool:
    """Whether it has words, or an element of the author's that stands for itself."""
    return not is_wordless(sentence.text) or any(
        isinstance(element, Element)
        and isinstance(element.identity, Tag)
        and (element is content or element.name in ("sub", "say-as", "phoneme", "audio"))
        for shared, runs, _ in pieces
        for inner, content in runs
        for element in (*shared, *inner, content)
    )


def _joined(held: list[Sentence]) -> Sentence:
    if len(held) == 1:
        return held[0]
    return replace(held[0], text=" ".join(each.text for each in held), markup=(), parts=())


def _utterances(batches: Batches) -> Iterator[Iterator[Sentence]]:
    number = 0

    def utterance(sentence: Sentence) -> int:
        nonlocal number
        number += sentence.follows == "utterance"
        return number

    return (sentences for _, sentences in groupby(chain.from_iterable(batches), utterance))


def _language(sentences: Iterator[Sentence]) -> tuple[str | None, Iterator[Sentence]]:
    """That of most of the opening, so that "I." does not make a book English; and the sentences."""
    seen = list(islice(sentences, _OPENING))
    sizes: dict[str, int] = {}
    for each in (*seen[:1], *takewhile(lambda each: each.follows != "utterance", seen[1:])):
        sizes[each.lang] = sizes.get(each.lang, 0) + len(each.text)
    return max(sizes, key=sizes.__getitem__, default=None), chain(seen, sentences)
