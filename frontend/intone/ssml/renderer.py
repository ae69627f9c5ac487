"""The writer of SSML: gives sentences their root and language, as a document or as requests."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain, groupby, islice, takewhile
from math import inf

from intone.data import Sentence, Tag
from intone.registry import installed
from intone.settings import Settings
from intone.ssml.casting import Cast
from intone.ssml.dialect import Dialect
from intone.ssml.elements import Element
from intone.ssml.layout import Document, Form, Layout
from intone.ssml.voicing import locale, voice_locale
from intone.write import Batches, Limit, Request, Writer, requests_of
from intone_lexica.errors import IntoneError

_OPENING = 10  # sentences that decide a document's language
_AT_ONCE = 32  # sentences in each piece of a document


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
        cast = Cast(dialect, settings)
        lone_cast = cast if dialect.lone_s else Cast(_without_s(dialect), settings)
        self.dialect = dialect = dialect.for_voice(settings.voice)
        self.spells_out = dialect.spells_out
        self._root = lru_cache(maxsize=16)(partial(_root, dialect, settings.voice))
        self._default_lang = settings.fallback_lang if settings.lang == "auto" else settings.lang
        # With no language in the root, the request's voice sets it.
        self._voice_lang = None if dialect.root_lang else voice_locale(settings.voice)
        # A voice is chosen for one language. Without any, each request's root can name its own.
        self._keeps_lang = (
            not dialect.root_lang
            or dialect.switch == "voices"
            or bool(settings.voice or settings.dialogue_voice or settings.fragments)
        )
        self._lines = settings.lines

        limit, line = dialect.limit.at_most(settings.max_bytes), dialect.line_bytes
        longest = Limit(text=dialect.longest_s or inf)
        self.limited = bool(limit)
        self._whole = Form(
            cast,
            limit or None,
            longest.at_most(line) or None,
            settings.fragments,
            gap=" " if limit and not line else "\n",
            spread=not (limit or line),
        )
        self._full = Form(cast, limit.at_most(line) or None, longest or None, settings.fragments)
        self._lone = self._full._replace(cast=lone_cast, paragraphs=False)

        # Fail before any input is read.
        for voice in filter(None, (settings.voice, settings.dialogue_voice)):
            Element("voice", {"name": voice}).node()
        if settings.max_bytes is not None:
            self.each([Sentence("a", 0, 1, self._default_lang)])

    def document(self, batches: Batches) -> Iterator[str]:
        """The pieces of one document, a sentence to a line unless it is a limited request."""
        pieces = self._pieces(chain.from_iterable(batches))
        # Nothing leaves before it is known to fit.
        return iter(list(pieces)) if self.limited else pieces

    def _pieces(self, sentences: Iterator[Sentence]) -> Iterator[str]:
        some = list(islice(sentences, _OPENING))
        layout = self._layout(self._whole, some, _language(some) or self._default_lang)
        if not some:
            layout.add_silence()
        while some:
            if next(layout.fill(some), None):
                raise IntoneError(
                    f"the text is over the limit of {self._whole.limit} for one "
                    f"{self.dialect.name} request: use stream() or requests(), which split it"
                )
            yield layout.take()
            some = list(islice(sentences, _AT_ONCE))
        yield layout.finish().text

    def requests(self, batches: Batches, first_lang: str | None = None) -> Iterator[str]:
        """Complete one-line documents, each as full as the limit allows.

        Lines that are rendered a few at a time pass `first_lang`, as to `each`.
        """
        kept = first_lang if self._lines else None
        for sentences in _utterances(batches):
            opening = list(islice(sentences, _OPENING))
            lang = _language(opening) or self._default_lang
            kept = kept or lang
            layout = self._layout(self._full, opening, kept if self._keeps_lang else lang)
            for document in _audible(layout, chain(opening, sentences)):
                yield document.text

    def paired(self, sentences: list[Sentence], first_lang: str | None = None) -> list[Request]:
        found = []
        for sentence in sentences:
            lang = (self._keeps_lang and first_lang) or sentence.lang
            documents = _audible(self._layout(self._lone, [sentence], lang), [sentence])
            found += requests_of(sentence, [(each.text, each.sentences) for each in documents])
        return found

    def _layout(self, form: Form, opening: list[Sentence], lang: str) -> Layout:
        """SSML input keeps its own root, and the language that this names."""
        lang, authored = self._voice_lang or lang, None
        if opening and (markup := opening[0].markup) and markup[0].tag.name == "speak":
            authored = markup[0].tag
            lang = authored.attributes.get("xml:lang", lang)
        return Layout(form, self._root(lang, authored), lang)


def _audible(layout: Layout, sentences: Iterable[Sentence]) -> Iterator[Document]:
    """Some synthesizers refuse a request of punctuation alone."""
    for document in layout.fill(sentences):
        if document.audible:
            yield document
    if (last := layout.finish()).audible:
        yield last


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


def _utterances(batches: Batches) -> Iterator[Iterator[Sentence]]:
    number = 0

    def utterance(sentence: Sentence) -> int:
        nonlocal number
        number += sentence.follows == "utterance"
        return number

    return (sentences for _, sentences in groupby(chain.from_iterable(batches), utterance))


def _language(opening: list[Sentence]) -> str | None:
    """That of most of the first utterance's text, so that "I." does not make a book English."""
    sizes: dict[str, int] = {}
    for each in (*opening[:1], *takewhile(lambda each: each.follows != "utterance", opening[1:])):
        sizes[each.lang] = sizes.get(each.lang, 0) + len(each.text)
    return max(sizes, key=sizes.__getitem__, default=None)
