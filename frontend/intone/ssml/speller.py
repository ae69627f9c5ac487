"""Spells one sentence, with its markup, in one voice of a dialect."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby

from intone.data import FLAT, Part, Prosody, Sentence, Tag
from intone.settings import Settings
from intone.ssml import authored
from intone.ssml.accepting import Accepting, is_whole
from intone.ssml.dialect import Dialect
from intone.ssml.elements import Element, Elements, Piece, Run
from intone.ssml.expression import prosody_element, style_element
from intone.ssml.voicing import Voicing
from intone.write import Span, StylePicker, spoken_parts

_CLOSERS = " \"'”’»«“)]%"
_OUR_MARK = re.compile(r"\d+-\d+")


class Speller:
    """Holds nothing of any one input."""

    def __init__(self, dialect: Dialect, settings: Settings, voice: str | None) -> None:
        self._dialect = dialect
        self._prepare = dialect.prepare
        self._replaced = str.maketrans(dict(dialect.replaced))
        self._marks = settings.marks and "mark" in dialect.tags
        self._paragraphs = "p" in dialect.tags
        self._accepting = Accepting(dialect)
        self.voicing = lru_cache(maxsize=256)(partial(Voicing, dialect, settings, voice))

    def spell(
        self, sentence: Sentence, home: str, paragraph: Elements, marked: bool = True
    ) -> list[Piece]:
        """The sentence as pieces of a document in the language `home`."""
        if self._replaced and not _is_authored(sentence):
            sentence = replace(sentence, text=sentence.text.translate(self._replaced))
        if self._prepare:
            sentence = self._prepare(sentence)
        voicing = self.voicing(sentence.lang, home)
        marked = marked and self._marks
        runs: list[Run] = [((), sentence.text)]
        if sentence.markup:
            spans = self._accepting.spans(sentence)
            if not sentence.text or _is_authored(sentence):
                return self._as_authored(sentence, spans, voicing, marked)
            runs = self._accepting.runs(spans)
        outer = voicing.s + voicing.lang
        if voicing.styles or _has_prosody(sentence):
            runs = self._expressed(sentence, runs, voicing, outer)
        else:
            runs = _inside(outer, runs)
        if marked:
            runs.insert(0, (voicing.s, self._mark(sentence)))
        shared = voicing.voice + paragraph if self._paragraphs else voicing.voice
        if sentence.pause_ms and (pause := _pause(self._dialect, int(sentence.pause_ms))):
            if self._dialect.inner_break is None:
                return [Piece(shared, [((), pause)]), Piece(shared, runs)]
            runs.insert(0, (voicing.s, pause))
        return [Piece(shared, runs)]

    def _expressed(
        self,
        sentence: Sentence,
        runs: list[Run],
        voicing: Voicing,
        outer: Elements,
        styled: bool = True,
    ) -> list[Run]:
        """The runs inside `outer`, and in the style and prosody of the part that each is in."""
        least = self._dialect.least_prosody
        if least == "sentence" and not is_whole(sentence):
            return _inside(outer, runs)
        styles = voicing.styles if styled else None
        deliveries: list[tuple[Elements, int]] = []  # each with where it ends
        if sentence.parts and least == "part":
            for part in spoken_parts(sentence):
                ours = self._delivery(sentence, part, part.prosody, styles)
                if deliveries and deliveries[-1][0] == ours:
                    deliveries.pop()
                deliveries.append((ours, part.end))
        if len(deliveries) > 1:
            return self._in_parts(sentence.text, deliveries, outer, runs)
        if deliveries:
            return self._within(outer, deliveries[0][0], runs)
        return self._within(outer, self._delivery(sentence, None, sentence.prosody, styles), runs)

    def _in_parts(
        self, text: str, deliveries: list[tuple[Elements, int]], outer: Elements, runs: list[Run]
    ) -> list[Run]:
        found: list[Run] = []
        start = done = 0
        for ours, end in deliveries:
            if ours:
                # The space between two parts belongs to neither.
                words = text[start:end].lstrip(" ")
                if end - len(words) > done:
                    plain, runs = _split(runs, end - len(words) - done)
                    found += _inside(outer, plain)
                size = len(words.rstrip(" "))
                inner, runs = _split(runs, size) if end < len(text) else (runs, [])
                found += self._within(outer, ours, inner)
                done = end - len(words) + size
            start = end
        return found + _inside(outer, runs)

    def _delivery(
        self, sentence: Sentence, part: Part | None, plan: Prosody, styles: StylePicker | None
    ) -> Elements:
        prosody = () if plan is FLAT else prosody_element(self._dialect, plan)
        if styles and (picked := styles.pick(sentence, part)):
            return (style_element(*picked), *prosody)
        return prosody

    def _within(self, outer: Elements, ours: Elements, runs: list[Run]) -> list[Run]:
        if ours and (stops := self._dialect.after_prosody) and ours[-1].name == "prosody":
            inner, text = runs[-1]
            if not inner and isinstance(text, str) and text[-1:] in stops:
                words = text.rstrip(stops)
                before = "".join(each for _, each in runs[:-1] if isinstance(each, str))
                # After other punctuation it would be a clause of its own, and be read by name.
                if (before + words).rstrip(_CLOSERS)[-1:].isalnum():
                    inside = _inside(outer + ours, [*runs[:-1], ((), words)])
                    return [*inside, (outer + ours[:-1], text[len(words) :])]
        return _inside(outer + ours, runs)

    def _mark(self, sentence: Sentence) -> Element:
        element, attribute = self._dialect.mark
        return Element(element, {attribute: f"{sentence.start:d}-{sentence.end:d}"})

    def _as_authored(
        self, sentence: Sentence, spans: list[Span], voicing: Voicing, marked: bool
    ) -> list[Piece]:
        """A sentence of SSML input, whose paragraphs and pauses are the author's alone."""
        everywhere = [edge.tag for edge in sentence.markup if edge.opens]
        told = any("xml:lang" in tag.attributes and tag.name != "speak" for tag in everywhere)
        language = {} if told else voicing.attributes
        outside_s = self._dialect.outside_s
        if any(tag.name in outside_s for tag in everywhere):
            spans = authored.nested_anew(spans, outside_s)
        before, around, body, after = authored.frame(spans)
        pieces = self._silent(before, voicing, language)
        if not body:
            return pieces

        runs = self._accepting.runs(body, len(around))
        # The text of `audio` only stands in for the sound, which plays once however long that is.
        if not (around and around[-1].name == "audio"):
            inside = [tag for span in body for tag in span.tags[len(around) :]]
            near = [*around, *inside]
            holdable = not any(tag.name in outside_s for tag in inside)
            has_structure = any(tag.name in authored.STRUCTURE for tag in inside)
            has_s = any(tag.name == "s" or authored.is_vendors(tag) for tag in around)
            wants_s = voicing.s and holdable and not has_structure and not has_s
            s: Elements = (Element("s", language),) if wants_s else ()
            outer = s if told else s + voicing.lang
            # The schema lets no vendor's element stand in `prosody`.
            if (
                not holdable
                or any(map(authored.sets_expression, near))
                or any(map(authored.is_vendors, inside))
            ):
                runs = _inside(outer, runs)
            else:
                # A style is the voice's own, and Alexa takes none with emphasis or a speechcon.
                styled = not any(tag.name in ("voice", "emphasis", "say-as") for tag in near)
                styled = styled and not any(map(authored.is_vendors, around))
                runs = self._expressed(sentence, runs, voicing, outer, styled)
            if marked and not any(map(_is_our_mark, everywhere)):
                runs.insert(0, (s, self._mark(sentence)))
        spoken = Piece(self._shared(around, voicing, language), runs)
        return [*pieces, spoken, *self._silent(after, voicing, language)]

    def _silent(self, spans: list[Span], voicing: Voicing, language: dict[str, str]) -> list[Piece]:
        """Elements without spoken text, each inside those that the author put around it."""
        pieces = []
        for (*around, tag), same in groupby(
            spans, lambda span: span.tags[: len(authored.wrappers(span.tags[:-1])) + 1]
        ):
            in_root = not around and (tag.name == "voice" or authored.is_vendors(tag))
            shared = () if in_root else self._shared(around, voicing, language)
            pieces.append(Piece(shared, self._accepting.runs(same, len(around))))
        return pieces

    def _shared(
        self, around: Sequence[Tag], voicing: Voicing, language: dict[str, str]
    ) -> Elements:
        if told := [tag.attributes["xml:lang"] for tag in around if "xml:lang" in tag.attributes]:
            voicing = self.voicing(told[-1], voicing.home)
        ours = voicing.voice
        voices = [tag for tag in around if tag.name == "voice"]
        if self._dialect.switch != "voices":
            ours = () if voices or (around and authored.is_vendors(around[0])) else ours
        elif voices:  # there a voice stands in the root, and in no other
            ours, around = (), [voices[-1], *(tag for tag in around if tag.name != "voice")]
        return ours + self._accepting.elements(around, language)


def _inside(outer: Elements, runs: list[Run]) -> list[Run]:
    return [(outer + inner, content) for inner, content in runs]


def _is_authored(sentence: Sentence) -> bool:
    return any(edge.tag.authored for edge in sentence.markup)


def _has_prosody(sentence: Sentence) -> bool:
    for part in sentence.parts:
        if part.prosody is not FLAT:
            return True
    return sentence.prosody is not FLAT


def _split(runs: list[Run], size: int) -> tuple[list[Run], list[Run]]:
    """The runs of the first `size` characters, and the rest."""
    for at, (inner, content) in enumerate(runs):
        if not size:
            return runs[:at], runs[at:]
        if isinstance(content, str):
            if size < len(content):
                rest: list[Run] = [(inner, content[size:]), *runs[at + 1 :]]
                return [*runs[:at], (inner, content[:size])], rest
            size -= len(content)
    return runs, []


def _is_our_mark(tag: Tag) -> bool:
    name = tag.attributes.get("name") or tag.attributes.get("mark", "")
    return tag.name in ("mark", "bookmark") and bool(_OUR_MARK.fullmatch(name))


@lru_cache(maxsize=64)
def _pause(dialect: Dialect, milliseconds: int) -> Element | None:
    if "break" not in dialect.tags or milliseconds <= 0:
        return None
    # Not several in a row: Alexa counts them together, and rejects the response.
    time = min(milliseconds, dialect.longest_break_ms or milliseconds)
    return Element("break", {**(dialect.inner_break or {}), "time": f"{time}ms"})
