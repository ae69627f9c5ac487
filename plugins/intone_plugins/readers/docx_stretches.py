"""Cuts a Word file into short ones, since mammoth's trees are forty times the size of their XML."""

from collections.abc import Iterator
from io import BytesIO
from typing import IO
from zipfile import ZipFile, ZipInfo

from lxml import etree

from intone_plugins.readers.archives import parsed

_STRETCH = 1_000_000  # bytes of XML
_RELATIONSHIPS = "_rels/.rels"
_FIELD_EDGES = {"begin": 1, "end": -1}


def stretches(archive: ZipFile, parts: list[ZipInfo]) -> Iterator[BytesIO]:
    """Word files that each have all these parts, but only a stretch of the body."""
    main = _main_part(archive)
    shared = BytesIO()
    with ZipFile(shared, "w") as copy:
        for name in {part.filename for part in parts} - {main}:
            copy.writestr(name, archive.read(name))
    # mammoth reads the notes and styles anew for each, which must not become most of its work.
    size = max(_STRETCH, sum(part.file_size for part in parts if _is_beside(part.filename, main)))
    with archive.open(main) as source:
        for document in _documents(source, size):
            stretch = BytesIO(shared.getvalue())
            with ZipFile(stretch, "a") as copy:
                copy.writestr(main, document)
            yield stretch


def _main_part(archive: ZipFile) -> str:
    names = archive.namelist()
    if _RELATIONSHIPS in names:
        for link in parsed(archive, archive.getinfo(_RELATIONSHIPS)).iter("{*}Relationship"):
            name = link.get("Target", "").lstrip("/")
            if link.get("Type", "").endswith("/officeDocument") and name in names:
                return name
    return "word/document.xml"


def _is_beside(name: str, main: str) -> bool:
    return name != main and name.endswith(".xml") and name.count("/") == main.count("/")


def _documents(source: IO[bytes], size: int) -> Iterator[bytes]:
    """Each ends with a paragraph that nothing joins to the next: no list, field or deletion."""
    parser = etree.iterparse(source, tag=("{*}p", "{*}fldChar"), resolve_entities=False)
    done = open_fields = 0
    last = None
    for _, element in parser:
        body = element.getparent()
        if etree.QName(element).localname == "fldChar":
            open_fields += sum(_FIELD_EDGES.get(value, 0) for value in element.values())
        elif body is not None and etree.QName(body).localname == "body":
            if last is not None:  # only now has the parser left it
                yield _taken(body, body.index(last) + 1)
                done, last = source.tell(), None
            elif source.tell() - done > size and not open_fields:
                is_joined = next(element.iter("{*}numPr", "{*}del"), None) is not None
                last = None if is_joined else element
    assert parser.root is not None
    yield etree.tostring(parser.root, encoding="utf-8")


def _taken(body: etree._Element, count: int) -> bytes:
    """A document of the body's first children, which leave it."""
    root = body.getroottree().getroot()
    document = etree.Element(root.tag, nsmap=root.nsmap)
    etree.SubElement(document, body.tag).extend(body[:count])
    return etree.tostring(document, encoding="utf-8")
