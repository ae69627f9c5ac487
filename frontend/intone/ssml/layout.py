"""Lays sentences out in paragraphs, and in as many documents as a limit needs."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from intone.data import Sentence, Tag
from intone.ssml.accepting import with_declarations
from intone.ssml.casting import Cast
from intone.ssml.draft import Draft, Room
from intone.ssml.elements import Element, Elements, Piece
from intone.write import Limit, divide, is_wordless
from intone_lexica.errors import IntoneError

_WITHIN_PARAGRAPH = frozenset({"clause", "sentence"})
# Two that differ, so that each paragraph closes the one before it.
_PARAGRAPHS = (Element("p", identity=0),), (Element("p", identity=1),)
_SAY_SOMETHING_ELSE = frozenset({"sub", "say-as", "phoneme", "audio"})

_Spelled = tuple[Sentence, list[Piece]]


class Form(NamedTuple):
    """One way to write: as a whole document, as full requests, or a request for each sentence."""

    cast: Cast
    limit: Limit | None  # on a document
    sentence_limit: Limit | None  # on a document of one `s`; a longer sentence gets several
    bare: bool  # without the root's tags
    gap: str = " "  # between sentences
    spread: bool = False  # and between what stands between them
    paragraphs: bool = True


class Document(NamedTuple):
    text: str
    sentences: list[Sentence]  # only if there is a limit
    audible: bool  # it is more than punctuation


class Layout:
    """The documents of one run of sentences, under one root, in the language `home`."""

    def __init__(self, form: Form, root: Element, home: str) -> None:
        self._form, self._root, self._home = form, root, home
        self._declared = {} if form.bare else root.attributes
        self._paragraph: Elements = _PARAGRAPHS[0] if form.paragraphs else ()
        self._begin()

    def _begin(self) -> None:
        form = self._form
        self._draft = Draft(self._root, form.gap, form.spread, form.bare)
        self._room = None if form.limit is None else Room(self._root, form.limit, form.gap)
        self._sentences: list[Sentence] = []
        self._audible = False

    def fill(self, sentences: Iterable[Sentence]) -> Iterator[Document]:
        """Adds the sentences, and gives each document that is full before they end."""
        form, home = self._form, self._home
        spell = form.cast.spell
        for sentence in sentences:
            if sentence.follows not in _WITHIN_PARAGRAPH and form.paragraphs:
                self._paragraph = _PARAGRAPHS[self._paragraph is _PARAGRAPHS[0]]
            if sentence.markup:
                sentence = with_declarations(sentence, self._declared)
            whole = sentence, spell(sentence, home, self._paragraph)
            most = form.sentence_limit
            try:
                for stretch, pieces in (whole,) if most is None else self._divided(*whole, most):
                    if self._add(stretch, pieces):
                        continue
                    assert form.limit is not None
                    for part in self._divided(stretch, pieces, form.limit):
                        yield self.finish()
                        self._begin()
                        self._add(*part)
            except IntoneError:
                raise
            except ValueError:  # lxml's
                raise _unwritable(sentence) from None

    def _add(self, sentence: Sentence, pieces: list[Piece]) -> bool:
        if self._room:
            if not self._room.take(pieces, sentence.text):
                return False
            self._sentences.append(sentence)
        self._draft.add(pieces)
        self._audible = self._audible or _is_audible(sentence, pieces)
        return True

    def add_silence(self) -> None:
        """What a document must hold even if there is nothing to say."""
        self._draft.add(self._form.cast.silence(self._home))

    def take(self) -> str:
        """What was added to the current document since the last call."""
        return self._draft.take()

    def finish(self) -> Document:
        """The current document, less what was taken."""
        return Document(self._draft.finish(), self._sentences, self._audible)

    def _divided(self, sentence: Sentence, pieces: list[Piece], limit: Limit) -> Iterator[_Spelled]:
        """The sentence, or else its parts, each within the limit in a document by itself."""
        if Room(self._root, limit).take(pieces, sentence.text):
            yield sentence, pieces
            return

        def spell(part: Sentence, marked: bool) -> list[Piece]:
            return self._form.cast.spell(part, self._home, self._paragraph, marked)

        def fits(part: Sentence, marked: bool) -> bool:
            return Room(self._root, limit).take(spell(part, marked), part.text)

        def too_small(least: Sentence) -> IntoneError:
            room = Room(self._root, Limit())
            room.take(spell(least, False), least.text)
            return IntoneError(
                f"a limit of {limit} is too small: {least.text[:40]!r} cannot be divided, "
                f"and takes {room.bytes:,} bytes with its tags"
            )

        for part, marked in divide(sentence, fits, too_small, limit.text):
            yield part, spell(part, marked)


def _unwritable(sentence: Sentence) -> IntoneError:
    return IntoneError(
        f"{sentence.text[:40]!r} or one of its tags holds a character that SSML cannot carry"
    )


def _is_audible(sentence: Sentence, pieces: list[Piece]) -> bool:
    """Whether it has words, or an element in its markup that needs none."""
    return not is_wordless(sentence.text) or any(
        isinstance(element, Element)
        and isinstance(element.identity, Tag)
        and (element is content or element.name in _SAY_SOMETHING_ELSE)
        for piece in pieces
        for inner, content in piece.runs
        for element in (*piece.shared, *inner, content)
    )
