"""Reads SSML, and keeps the author's elements where they stand. Offsets count the text content."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from lxml import etree

from intone.data import Boundary, Tag
from intone.events import Break, Close, Event, Open, SetLanguage, Text
from intone.settings import Settings
from intone.ssml import xml_builder
from intone.write import INDIVISIBLE
from intone_plugins.readers.ssml_names import resolve
from intone_plugins.readers.ssml_parsing import XmlStream

DEEPEST = 100
"""Levels of elements, `speak` included."""
LONGEST_INDIVISIBLE = 100_000
"""Characters in an element that must be held whole, such as `sub` or `metadata`."""

_BOUNDARIES: dict[str, Boundary] = {
    "p": "paragraph",
    "s": "sentence",
    "par": "sentence",
    "seq": "sentence",
}
# What stands at the start of an element, and is repeated with it in each request.
_HEAD = frozenset({"meta", "metadata", "lexicon"})
# Google's timelines hold whole documents, and Azure's MathML is not prose.
_UNREAD = _HEAD | {"desc", "par", "seq", "math"}

_LINE_ENDS = re.compile("[\n\r\x85\u2028\u2029]")
_STOPPED = re.compile(r"""[.!?…;]["'”’»«“)]*\s*$""")
_AFTER_A_WORD = re.compile(r"(?<=\S)\s")
_MOST_HELD = 1000
_LONGEST_RUN = 4096


@dataclass(slots=True)
class _Element:
    tag: Tag
    namespaces: Mapping[str, str]
    lang: str | None  # of the sentences that end in it
    atomic: bool
    whole: Tag | None = None  # the indivisible element that it is, or stands in
    ends: Boundary | None = None


class SsmlReader:
    """Turns one input's elements and text into events."""

    def __init__(self, settings: Settings) -> None:
        self._xml = XmlStream(self._start, self._end, self._text)
        self._stack: list[_Element] = []
        self._events: list[Event] = []
        self._offset = 0
        # Elements after a break wait for text, so that they leave with the sentence they precede.
        self._held: list[Event] = []
        self._recent = ""  # the end of the text since the last break
        self._after_tag = False
        self._after_voice = False
        self._run = ""  # atomic text, up to the next tag
        self._lang_due = False  # a new language waits until the sentence before it has left
        self._spoke = False  # since it began to wait
        self._unread = xml_builder()
        self._unread_from = 0  # the depth of the element whose content that is, if any
        self._unread_size = 0

    def feed(self, piece: str) -> list[Event]:
        self._xml.feed(piece)
        return self._taken()

    def flush(self, final: bool) -> list[Event]:
        if final:
            self._xml.finish()
        if self._stack and not self._stack[-1].whole:
            self._end_run()
        self._release()
        return self._taken()

    def _taken(self) -> list[Event]:
        events, self._events = self._events, []
        return events

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        stack = self._stack
        if len(stack) >= DEEPEST:
            raise self._xml.error(f"elements are nested more than {DEEPEST} deep")
        parent = stack[-1] if stack else _Element(Tag(""), {}, None, False)
        try:
            tag, namespaces = resolve(name, attributes, parent.namespaces)
        except ValueError as error:
            raise self._xml.error(str(error)) from None
        name = tag.name
        whole = parent.whole or (tag if name in INDIVISIBLE else None)
        atomic = parent.atomic or name == "s" or bool(whole)
        element = _Element(tag, namespaces, parent.lang, atomic, whole)
        if self._unread_from:
            self._start_unread(tag)
            stack.append(element)
            return
        if (name == "speak") == bool(stack):
            raise self._xml.error(
                "<speak> stands inside another" if stack else f"the root is <{name}>, not <speak>"
            )

        self._end_run()
        if not parent.atomic:
            element.ends = _BOUNDARIES.get(name)
            if name == "audio" and self._between_sentences():
                element.ends = "sentence"  # its text is no part of the next sentence
            if element.ends or (name == "voice" and self._after_voice):
                self._break(element.ends or "sentence")
        # A foreign phrase in the middle of a sentence does not set the sentence's language.
        at_start = not self._recent if parent.atomic else self._between_sentences()
        if at_start and not parent.whole:
            element.lang = tag.attributes.get("xml:lang", parent.lang)
        stack.append(element)
        if element.lang != parent.lang:
            self._lang_due, self._spoke = True, False
            if not self._recent:
                self._set_language()
        if name in _UNREAD or "xmlns" in tag.attributes:
            self._unread_from, self._unread_size = len(stack), 0
            self._unread = xml_builder()
            self._start_unread(tag)
        else:
            self._edge(Open(tag))

    def _end(self) -> None:
        if 0 < self._unread_from < len(self._stack):
            self._unread.end(self._stack.pop().tag.name)
            return
        self._end_run()
        if self._lang_due and self._spoke:
            self._set_language()
        element = self._stack.pop()
        name = element.tag.name
        if self._unread_from:
            self._pass_on(element.tag)
        else:
            self._edge(Close())
        self._after_voice = name == "voice"
        parent = self._stack[-1] if self._stack else None
        if parent is None:
            self._release()
            self._break("utterance")
        elif element.ends:
            self._break(element.ends)
        if element.lang != (parent.lang if parent else None) and not self._lang_due:
            if self._recent and self._between_sentences():
                self._break("sentence")
            self._set_language()

    def _text(self, text: str) -> None:
        start = self._offset
        self._offset += len(text)
        if self._unread_from:
            self._count_unread(len(text))
            self._unread.data(_LINE_ENDS.sub(" ", text))
            return
        text = _LINE_ENDS.sub(" ", text)
        if self._stack[-1].atomic:
            self._extend_run(text)
            return
        if self._lang_due and (
            gap := _AFTER_A_WORD.search((" " if self._after_tag else self._recent[-1]) + text)
        ):
            # The first word settled the sentence before this element, in the old language.
            self._speak(text[: gap.start()], start, False)
            self._set_language()
            text, start = text[gap.start() :], start + gap.start()
        self._speak(text, start, False)

    def _speak(self, text: str, start: int, atomic: bool) -> None:
        if not text or (not self._recent and text.isspace()):
            return
        self._release()
        # In `One.<break/>Two.` the tag does a space's work.
        if self._after_tag and not atomic and _glued(self._recent, text[0]):
            self._events.append(Text(" ", start, start))
        self._events.append(Text(text, start, atomic=atomic))
        self._recent = (self._recent + text).rstrip()[-8:] + " " * text[-1].isspace()
        self._after_tag = False
        if not text.isspace():
            self._after_voice, self._spoke = False, True

    def _extend_run(self, text: str) -> None:
        self._run += text
        if len(self._run) <= _LONGEST_RUN:
            return
        if whole := self._stack[-1].whole:
            if len(self._run) > LONGEST_INDIVISIBLE:
                raise self._too_long(whole)
            return
        # An endless `s` leaves in parts, so that memory stays flat.
        done = 0
        while len(self._run) - done > _LONGEST_RUN:
            end = self._run.rfind(" ", done, done + _LONGEST_RUN) + 1 or done + _LONGEST_RUN
            self._speak(self._run[done:end], self._offset - len(self._run) + done, True)
            done = end
        self._run = self._run[done:]

    def _end_run(self) -> None:
        run, self._run = self._run, ""
        self._speak(run, self._offset - len(run), True)
        if run and self._recent and self._stack[-1].whole:
            self._recent += "_"  # a stop in it ends no sentence

    def _start_unread(self, tag: Tag) -> None:
        declarations = {f"xmlns:{prefix}": namespace for prefix, namespace in tag.undeclared}
        attributes = tag.attributes | declarations
        self._count_unread(sum(map(len, (tag.name, *attributes, *attributes.values()))))
        self._unread.start(tag.name, attributes)

    def _count_unread(self, size: int) -> None:
        self._unread_size += size
        if self._unread_size > LONGEST_INDIVISIBLE:
            raise self._too_long(self._stack[self._unread_from - 1].tag)

    def _too_long(self, tag: Tag) -> Exception:
        return self._xml.error(f"<{tag.name}> holds more than {LONGEST_INDIVISIBLE:,} characters")

    def _pass_on(self, tag: Tag) -> None:
        """Finish an element whose content is not read."""
        self._unread.end(tag.name)
        node, self._unread_from = self._unread.close(), 0
        last = self._held[-1] if self._held else None
        if tag.name in _HEAD and isinstance(last, Open):
            whole = etree.tostring(node, encoding=str)
            last.tag = replace(last.tag, content=last.tag.content + whole)
            if len(last.tag.content) > LONGEST_INDIVISIBLE:
                raise self._too_long(tag)
        else:
            self._edge(Open(replace(tag, content=_content(node))))
            self._edge(Close())

    def _edge(self, event: Open | Close) -> None:
        self._after_tag = True
        (self._events if self._recent else self._held).append(event)
        if len(self._held) > _MOST_HELD and isinstance(event, Close):
            self._release()
            self._break("sentence")

    def _release(self) -> None:
        self._events += self._held
        self._held.clear()

    def _break(self, kind: Boundary) -> None:
        self._events.append(Break(kind))
        self._recent = ""
        if self._lang_due:
            self._set_language()

    def _between_sentences(self) -> bool:
        return not self._recent or bool(_STOPPED.search(self._recent))

    def _set_language(self) -> None:
        self._lang_due = False
        self._events.append(SetLanguage(self._stack[-1].lang if self._stack else None))


def _glued(before: str, first: str) -> bool:
    starts = first.isupper() or first in "¿¡"
    return starts and not before[-1:].isspace() and bool(_STOPPED.search(before))


def _content(node: "etree._Element") -> str:
    """The XML between its tags. A `>` in a value is always escaped."""
    return etree.tostring(node, encoding=str).partition(">")[2].rpartition("</")[0]
