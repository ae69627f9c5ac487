"""What an element means to a listener, by its name and by what publishers put in its attributes."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from intone.data import Boundary

MATTER = {
    "toc": "contents",
    "toc-brief": "contents",
    "table-of-contents": "contents",
    "loi": "list of illustrations",
    "lot": "list of tables",
    "imprint": "imprint",
    "colophon": "colophon",
    "copyright-page": "copyright page",
    "pg-boilerplate": "Project Gutenberg's header and licence",
}
"""The kinds of front and back matter, by EPUB's names for them, with the names of the notice."""

OPENING_MATTER = (MATTER["toc"], MATTER["pg-boilerplate"])
NOTE_MARK = "note mark"


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_SILENT = _names(
    "script style title template noscript iframe noembed noframes svg canvas audio video select "
    "textarea datalist button nav rt rp del annotation annotation-xml"
)
_SILENT_KINDS = _names(
    "navigation navbar breadcrumb breadcrumbs search landmarks page-list pagelist backlink "
    "footnote-back footnote-backref mw-cite-backlink mw-editsection headerlink skip-link"
)
_NUMBERS = {
    **dict.fromkeys(_names("pagebreak pagenum pageno page-number pagenumber"), "page number"),
    **dict.fromkeys(_names("lnum linenum lineno line-number linenumber"), "line number"),
    **dict.fromkeys(_names("noteref footnote-ref footnote-reference fnanchor"), NOTE_MARK),
}
_NOTES = _names("footnote endnote rearnote note annotation sidenote marginnote marginalia")
_VERSE = _names("poem poetry verse song hymn stanza linegroup line-group lg")
_STANZAS = _names("stanza linegroup line-group lg")
_LINE = re.compile(r"line|verse|i\d+")
_TITLE_PAGES = _names("titlepage halftitlepage cover")
_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_EDGES: dict[str, Boundary] = {
    **dict.fromkeys(
        _names(
            "address article aside blockquote body caption center details dialog div dl fieldset "
            "figcaption figure footer form header hgroup legend main menu nav ol p pre section "
            "summary table ul"
        ),
        "paragraph",
    ),
    **dict.fromkeys(_names("li dt dd tr"), "item"),
    "hr": "scene",
}
_EMPHASIS = {"em": "moderate", "i": "moderate", "strong": "strong", "b": "strong"}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_LANGUAGE_TAG = re.compile(r"(?!(?:und|mul|zxx|mis)\b)[a-z]{2,3}(?:-[a-z0-9]{1,8})*")


class Role(NamedTuple):
    edge: Boundary | None  # what its start and end are, if it is a block
    silent: bool
    matter: str | None  # the kind of front matter that it is
    number: str | None  # the kind of number or mark that it holds
    heading: int  # its level, or 0
    note: bool
    verse: bool
    stanza: bool
    line: bool  # of verse, if it stands in verse
    title_page: bool
    emphasis: str | None


def role_of(name: str, attributes: Mapping[str, str]) -> Role:
    if not attributes:
        return _role(name, "", "", False)
    get = attributes.get
    hidden = "hidden" in attributes or (
        "style" in attributes and _HIDDEN.search(attributes["style"])
    )
    # An id is a name, and says what an element is only in a few customary cases.
    looks = f"{get('class', '')} {'toc' if get('id') == 'toc' else ''}"
    return _role(name, f"{get('epub:type', '')} {get('role', '')}", looks, bool(hidden))


def language_tag(written: str) -> str | None:
    """The tag in its usual spelling, or None if it names no language."""
    lower = written.strip().replace("_", "-").lower()
    if not _LANGUAGE_TAG.fullmatch(lower):
        return None
    code, *subtags = lower.split("-")
    return "-".join([code, *(t.upper() if len(t) == 2 else t for t in subtags)])


@lru_cache(maxsize=1024)
def _role(name: str, types: str, looks: str, hidden: bool) -> Role:
    declared = {kind.rpartition(":")[2].removeprefix("doc-") for kind in types.lower().split()}
    classes = set(looks.lower().split())
    kinds = sorted(declared | classes)
    edge = _EDGES.get(name)
    heading = int(name[1]) if name in _HEADINGS else 0
    # A class on the whole page, or on a heading, names a layout and not the content.
    described = sorted(declared) if heading or name in ("html", "body") else kinds
    matter = next((MATTER[k] for k in described if k in MATTER), None) if edge else None
    return Role(
        edge="section" if heading else edge,
        silent=hidden or (not matter and (name in _SILENT or bool(_SILENT_KINDS & {*described}))),
        matter=matter,
        number=next((_NUMBERS[kind] for kind in kinds if kind in _NUMBERS), None),
        heading=heading,
        note=name == "aside" or bool(_NOTES & (declared | classes - {"note", "annotation"})),
        verse=bool(_VERSE.intersection(kinds)),
        stanza=bool(_STANZAS.intersection(kinds)),
        line=any(map(_LINE.fullmatch, classes)),
        title_page=bool(_TITLE_PAGES & declared),
        # Italics with a stated meaning are a title, a ship or a name, which nobody stresses.
        emphasis=None if declared and name in ("i", "b") else _EMPHASIS.get(name),
    )
