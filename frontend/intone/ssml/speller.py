"""Spells one sentence, with its markup, in a dialect."""

import re
from functools import lru_cache, partial

from intone.data import FLAT, Sentence, Tag
from intone.settings import Settings
from intone.ssml import tree
from intone.ssml.dialect import Dialect
from intone.ssml.elements import Elements
from intone.ssml.expression import prosody_speller
from intone.ssml.tags import Piece, Wrappers, empty, escape, wrapper
from intone.ssml.tree import Node, Nodes
from intone.ssml.voicing import Voicing, locale

_CLOSERS = " \"'”’»«“)]%"
_OUR_MARK = re.compile(r"\d+-\d+")


class Speller:
    """Holds nothing of any one input."""

    def __init__(self, dialect: Dialect, settings: Settings) -> None:
        self._dialect = dialect
        self._prepare = dialect.prepare
        self._marks = settings.marks and "mark" in dialect.tags
        self._prosody = prosody_speller(dialect)
        self._elements = Elements(dialect)
        self._voicing = lru_cache(maxsize=256)(partial(Voicing, dialect, settings))
        self._root = lru_cache(maxsize=16)(partial(_root, dialect, settings.voice))

    def root(self, first: Sentence | None, home: str) -> tuple[str, str]:
        """The start of a document that begins with this sentence, and the document's language."""
        if first and first.markup and (authored := first.markup[0].tag).name == "speak":
            home = authored.attributes.get("xml:lang", home)
            return self._root(home, authored), home
        return self._root(home, None), home

    def nothing(self, home: str) -> list[Piece]:
        """What a document holds if there is nothing to say."""
        return [(self._voicing(home, home).voice, "")] if self._dialect.switch == "voices" else []

    def spell(
        self, sentence: Sentence, home: str, paragraph: Wrappers, marked: bool = True
    ) -> list[Piece]:
        """The sentence as pieces of a document in the language `home`."""
        if self._prepare:
            sentence = self._prepare(sentence)
        voicing = self._voicing(sentence.lang, home)
        mark = self._mark(sentence) if self._marks and marked else ""
        if not sentence.markup:
            body, styled = escape(sentence.text), True
        elif not sentence.text or any(edge.tag.authored for edge in sentence.markup):
            return self._as_authored(sentence, voicing, mark)
        else:
            body = self._elements.inline(self._elements.accepted(sentence))
            styled = "<emphasis" not in body  # Alexa takes no emotion with it
        if sentence.prosody is not FLAT:
            body = self._express(sentence, voicing, body, styled)
        if voicing.lang:
            body = f"{voicing.lang.start}{body}{voicing.lang.end}"
        outer = voicing.voice + paragraph
        if sentence.pause_ms:
            return self._paused(sentence, outer, voicing.start, f"{mark}{body}{voicing.end}")
        return [(outer, f"{voicing.start}{mark}{body}{voicing.end}")]

    def _express(self, sentence: Sentence, voicing: Voicing, body: str, styled: bool) -> str:
        if attributes := self._prosody(sentence.prosody):
            stop = ""
            if (stops := self._dialect.after_prosody) and sentence.text[-1:] in stops:
                words = sentence.text.rstrip(stops)
                # After other punctuation it would be a clause of its own, and be read by name.
                if words.rstrip(_CLOSERS)[-1:].isalnum() and body.endswith(
                    sentence.text[len(words) :]
                ):
                    stop = sentence.text[len(words) :]
            body = f"<prosody{attributes}>{body.removesuffix(stop)}</prosody>{stop}"
        if voicing.styles and styled and (style := voicing.styles.pick(sentence)):
            body = f"{style.start}{body}{style.end}"
        return body

    def _mark(self, sentence: Sentence) -> str:
        element, attribute = self._dialect.mark
        return f'<{element} {attribute}="{sentence.start:d}-{sentence.end:d}"/>'

    def _paused(self, sentence: Sentence, outer: Wrappers, start: str, rest: str) -> list[Piece]:
        """A sentence, given as its start tag and the rest, with the pause before it."""
        pause = _pause(self._dialect, int(sentence.pause_ms))
        if pause and self._dialect.inner_break is None:
            return [(outer, pause), (outer, start + rest)]
        return [(outer, start + pause + rest)]

    def _as_authored(self, sentence: Sentence, voicing: Voicing, mark: str) -> list[Piece]:
        """A sentence of SSML input, whose paragraphs and pauses are the author's alone."""
        everywhere = [edge.tag for edge in sentence.markup if edge.opens]
        told = any("xml:lang" in tag.attributes and tag.name != "speak" for tag in everywhere)
        language = {} if told else voicing.attributes

        # Go down through the elements that hold all the text. What stands beside them holds none,
        # and keeps its place before or after the sentence.
        nodes = self._elements.accepted(sentence)
        around: list[Tag] = []
        before: list[Piece] = []
        after: list[Piece] = []
        while True:
            spoken = [at for at, node in enumerate(nodes) if tree.is_spoken(node)]
            if not spoken:
                return self._silent(nodes, around, voicing, language)
            before += self._silent(nodes[: spoken[0]], around, voicing, language)
            after[:0] = self._silent(nodes[spoken[-1] + 1 :], around, voicing, language)
            nodes = nodes[spoken[0] : spoken[-1] + 1]
            only = nodes[0]
            if len(nodes) == 1 and not isinstance(only, str) and only.tag.name == "audio":
                # Its text only stands in for the sound, which plays once however long that is.
                outer = self._wrappers([*around, only.tag], voicing, language)
                return [*before, (outer, self._elements.inline(only.children)), *after]
            if len(nodes) > 1 or isinstance(only, str) or not tree.is_wrapper(only.tag):
                break
            around.append(only.tag)
            nodes = only.children

        inside = list(tree.descendants(nodes))
        near = around + inside
        body = self._elements.inline(nodes)
        # The schema lets no vendor's element stand in `prosody`.
        if sentence.prosody is not FLAT and not (
            any(map(tree.sets_expression, near)) or any(map(tree.is_vendors, inside))
        ):
            # A style is the voice's own, and Alexa takes none with emphasis or a speechcon.
            styled = not any(tag.name in ("voice", "emphasis", "say-as") for tag in near)
            body = self._express(sentence, voicing, body, styled)
        if voicing.lang and not told:
            body = f"{voicing.lang.start}{body}{voicing.lang.end}"
        if mark and not any(map(_is_our_mark, everywhere)):
            body = mark + body

        start = end = ""
        if voicing.start and not (
            any(tag.name == "s" or tree.is_vendors(tag) for tag in around)
            or any(tag.name in tree.STRUCTURE for tag in inside)
        ):
            start, end, _ = wrapper("s", language)
        outer = self._wrappers(around, voicing, language)
        return [*before, (outer, f"{start}{body}{end}"), *after]

    def _silent(
        self, nodes: Nodes, around: list[Tag], voicing: Voicing, language: dict[str, str]
    ) -> list[Piece]:
        """Elements without spoken text, each inside those that the author put around it."""
        pieces: list[Piece] = []
        for node in nodes:
            assert isinstance(node, Node)
            if node.children and tree.is_wrapper(node.tag):
                pieces += self._silent(node.children, [*around, node.tag], voicing, language)
            elif not around and (node.tag.name == "voice" or tree.is_vendors(node.tag)):
                pieces.append(((), self._elements.inline([node])))
            else:
                outer = self._wrappers(around, voicing, language)
                pieces.append((outer, self._elements.inline([node])))
        return pieces

    def _wrappers(self, around: list[Tag], voicing: Voicing, language: dict[str, str]) -> Wrappers:
        if told := [tag.attributes["xml:lang"] for tag in around if "xml:lang" in tag.attributes]:
            voicing = self._voicing(told[-1], voicing.home)
        ours = voicing.voice
        voices = [tag for tag in around if tag.name == "voice"]
        if self._dialect.switch != "voices":
            ours = () if voices or (around and tree.is_vendors(around[0])) else ours
        elif voices:  # there a voice stands in the root, and in no other
            ours, around = (), [voices[-1], *(tag for tag in around if tag.name != "voice")]
        spell = self._elements.wrapper
        return ours + tuple([spell(tag, language if tag.name == "s" else None) for tag in around])


def _is_our_mark(tag: Tag) -> bool:
    name = tag.attributes.get("name") or tag.attributes.get("mark", "")
    return tag.name in ("mark", "bookmark") and bool(_OUR_MARK.fullmatch(name))


@lru_cache(maxsize=64)
def _pause(dialect: Dialect, milliseconds: int) -> str:
    if "break" not in dialect.tags or milliseconds <= 0:
        return ""
    # Not several in a row: Alexa counts them together, and rejects the response.
    time = min(milliseconds, dialect.longest_break_ms or milliseconds)
    return empty("break", {**(dialect.inner_break or {}), "time": f"{time}ms"})


def _root(dialect: Dialect, voice: str | None, lang: str, authored: Tag | None) -> str:
    attributes = dict(dialect.root)
    if authored:
        attributes |= authored.attributes
        for prefix, namespace in authored.undeclared:
            attributes.setdefault(f"xmlns:{prefix}", namespace)
    if dialect.root_lang or "xml:lang" in attributes:
        attributes["xml:lang"] = locale(dialect, lang, voice) or lang
    return wrapper("speak", attributes).start + (authored.content if authored else "")
