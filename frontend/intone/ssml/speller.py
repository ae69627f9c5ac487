"""Spells one sentence, with its markup, in a dialect."""

import re
from functools import lru_cache, partial

from intone.data import FLAT, Sentence, Tag
from intone.settings import Settings
from intone.ssml import tree
from intone.ssml.dialect import Dialect
from intone.ssml.expression import prosody_speller
from intone.ssml.tags import Piece, Wrapper, Wrappers, empty, escape, wrapper
from intone.ssml.tree import Node, Nodes
from intone.ssml.voicing import Voicing, locale

_OUR_MARK = re.compile(r"\d+-\d+")


class Speller:
    """Holds nothing of any one input."""

    def __init__(self, dialect: Dialect, settings: Settings) -> None:
        self._dialect = dialect
        self._marks = settings.marks and "mark" in dialect.tags
        self._prosody = prosody_speller(dialect)
        self._voicing = lru_cache(maxsize=256)(partial(Voicing, dialect, settings))
        self._root = lru_cache(maxsize=256)(partial(_root, dialect, settings.voice))

    def root(self, first: Sentence | None, home: str) -> tuple[str, str]:
        """The start tag of a document that begins with this sentence, and its language."""
        authored: tuple[tuple[str, str], ...] = ()
        if first and self._dialect.root_lang:
            if self._dialect.switch != "voices":
                home = first.lang
            if first.markup and first.markup[0].tag.name == "speak":
                attributes = first.markup[0].tag.attributes
                home = attributes.get("xml:lang", home)
                authored = tuple(each for each in attributes.items() if each[0] != "xml:lang")
        return self._root(home, authored), home

    def spell(
        self, sentence: Sentence, home: str, paragraph: Wrappers, marked: bool = True
    ) -> list[Piece]:
        """The sentence as pieces of a document in the language `home`."""
        if self._dialect.prepare:
            sentence = self._dialect.prepare(sentence)
        voicing = self._voicing(sentence.lang, home)
        mark = self._mark(sentence) if self._marks and marked else ""
        if sentence.markup:
            return self._with_markup(sentence, voicing, paragraph, mark)
        body = escape(sentence.text)
        if sentence.prosody is not FLAT:
            body = self._express(sentence, voicing, body)
        if voicing.lang:
            body = f"{voicing.lang.start}{body}{voicing.lang.end}"
        pause = self._pause(sentence.pause_ms) if sentence.pause_ms else ""
        return [(voicing.voice + paragraph, f"{pause}{voicing.start}{mark}{body}{voicing.end}")]

    def _express(self, sentence: Sentence, voicing: Voicing, body: str, styled: bool = True) -> str:
        if attributes := self._prosody(sentence.prosody):
            body = f"<prosody{attributes}>{body}</prosody>"
        if styled and voicing.styles and (style := voicing.styles.pick(sentence)):
            body = f"{style.start}{body}{style.end}"
        return body

    def _mark(self, sentence: Sentence) -> str:
        element, attribute = self._dialect.mark
        return f'<{element} {attribute}="{sentence.start:d}-{sentence.end:d}"/>'

    def _pause(self, milliseconds: int) -> str:
        if "break" not in self._dialect.tags or milliseconds <= 0:
            return ""
        whole, rest = divmod(milliseconds, self._dialect.longest_break_ms or milliseconds)
        times = [self._dialect.longest_break_ms or milliseconds] * whole + [rest] * bool(rest)
        return "".join([empty("break", {"time": f"{time:.0f}ms"}) for time in times])

    def _accepts(self, tag: Tag) -> bool:
        if tag.authored:
            return tag.name != "speak" and tag.name not in self._dialect.refused
        return tag.name in self._dialect.tags

    def _with_markup(
        self, sentence: Sentence, voicing: Voicing, paragraph: Wrappers, mark: str
    ) -> list[Piece]:
        # Go down through the author's elements that hold all the text. What stands beside them
        # holds none, and keeps its place before or after the sentence.
        nodes = tree.grow(sentence, self._accepts)
        around: list[Tag] = []
        before: list[Piece] = []
        after: list[Piece] = []
        own_s: Tag | None = None
        while own_s is None:
            spoken = [at for at, node in enumerate(nodes) if tree.is_spoken(node)]
            if not spoken:
                return self._silent(nodes, around, voicing)
            before += self._silent(nodes[: spoken[0]], around, voicing)
            after[:0] = self._silent(nodes[spoken[-1] + 1 :], around, voicing)
            nodes = nodes[spoken[0] : spoken[-1] + 1]
            only = nodes[0]
            if len(nodes) > 1 or isinstance(only, str):
                break
            if only.tag.name == "s":
                own_s = only.tag
            elif tree.holds_sentences(only.tag):
                around.append(only.tag)
            else:
                break
            nodes = only.children

        inside = list(tree.descendants(nodes))
        everywhere = [edge.tag for edge in sentence.markup if edge.opens]
        body = self._inline(nodes)
        # The schema lets no vendor's element stand in `prosody`.
        if sentence.prosody is not FLAT and not (
            any(map(tree.sets_expression, around + inside)) or any(map(tree.is_vendors, inside))
        ):
            # A style is the voice's own, and Alexa takes none together with emphasis.
            styled = not any(tag.name in ("voice", "emphasis") for tag in around + inside)
            body = self._express(sentence, voicing, body, styled)
        if mark and any(
            tag.name == "mark" and _OUR_MARK.fullmatch(tag.attributes.get("name", ""))
            for tag in everywhere
        ):
            mark = ""

        told = any("xml:lang" in tag.attributes for tag in everywhere if tag.name != "speak")
        if voicing.lang and not told:
            body = f"{voicing.lang.start}{body}{voicing.lang.end}"
        language = {} if told else voicing.attributes
        start = end = ""
        if own_s:
            start, end, _ = wrapper("s", {**own_s.attributes, **language})
        elif voicing.start and not any(tag.name in tree.STRUCTURE for tag in inside):
            start, end, _ = wrapper("s", language)
        # Where the author laid out the text, the pauses are the author's too.
        laid_out = own_s or any(tag.name in ("p", "break") for tag in everywhere)
        pause = "" if laid_out else self._pause(sentence.pause_ms)
        outer = self._wrappers(around, voicing) + (() if around else paragraph)
        return [*before, (outer, f"{pause}{start}{mark}{body}{end}"), *after]

    def _silent(self, nodes: Nodes, around: list[Tag], voicing: Voicing) -> list[Piece]:
        """Elements without spoken text, one to a piece, so that a request may end after any."""
        pieces: list[Piece] = []
        for node in nodes:
            assert isinstance(node, Node)
            if node.children and tree.holds_sentences(node.tag):
                pieces += self._silent(node.children, [*around, node.tag], voicing)
            elif not around and self._stands_in_root(node.tag):
                pieces.append(((), self._inline([node])))
            else:
                pieces.append((self._wrappers(around, voicing), self._inline([node])))
        return pieces

    def _stands_in_root(self, tag: Tag) -> bool:
        if tag.name == "lexicon" and self._dialect.switch == "voices":
            return False  # there a lexicon belongs to a voice
        return tag.name in tree.HEAD or tag.name == "voice" or tree.is_vendors(tag)

    def _wrappers(self, around: list[Tag], voicing: Voicing) -> Wrappers:
        voices = [tag for tag in around if tag.name == "voice"]
        if not voices:
            return (*voicing.voice, *map(self._element, around))
        if self._dialect.switch == "voices":  # where a voice stands in the root, and in no other
            around = [voices[-1], *(tag for tag in around if tag.name != "voice")]
        return tuple(map(self._element, around))

    def _element(self, tag: Tag) -> Wrapper:
        dialect = self._dialect
        name = tag.name
        attributes = {
            key: value
            for key, value in tag.attributes.items()
            if f"{name}@{key}" not in dialect.refused
            and not (key.startswith("xmlns:") and key.partition(":")[2] in dialect.prefixes)
        }
        if name == "mark" and "name" in attributes:
            name, key = dialect.mark
            attributes = {key if old == "name" else old: each for old, each in attributes.items()}
        if name == "prosody" and tag.attributes and not attributes:
            return Wrapper("", "", tag)
        return wrapper(name, attributes, tag)

    def _inline(self, nodes: Nodes) -> str:
        parts = []
        for node in nodes:
            if isinstance(node, str):
                parts.append(escape(node))
                continue
            start, end, _ = self._element(node.tag)
            content = node.tag.content or self._inline(node.children)
            parts.append(f"{start}{content}{end}" if content or not start else f"{start[:-1]}/>")
        return "".join(parts)


def _root(
    dialect: Dialect, voice: str | None, lang: str, authored: tuple[tuple[str, str], ...]
) -> str:
    language = {"xml:lang": locale(dialect, lang, voice) or lang} if dialect.root_lang else {}
    return wrapper("speak", {**dialect.root, **language, **dict(authored)}).start
