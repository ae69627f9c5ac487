"""What an EPUB says about itself: its reading order, contents, title, author and cover."""

import posixpath
from collections.abc import Iterator
from unicodedata import normalize
from urllib.parse import unquote
from zipfile import ZipFile, ZipInfo

from lxml import etree

from intone import IntoneError
from intone.events import BookInfo
from intone_plugins.readers.archives import LARGEST_PART, MEGABYTE, parsed, refuse_past, text_of
from intone_plugins.readers.html.roles import MATTER, language_tag

_LARGEST_TEXT = 100 * MEGABYTE
_PICTURES = (b"\xff\xd8\xff", b"\x89PNG")
_ENCRYPTION = "META-INF/encryption.xml"
_EPUB_TYPE = "{http://www.idpf.org/2007/ops}type"
_OPF_ROLE = "{http://www.idpf.org/2007/opf}role"


class Package:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        # Books made on Windows or a Mac spell a name in one way and link to it in another.
        self._members = {_folded(member.filename): member for member in archive.infolist()}
        self._members |= {member.filename: member for member in archive.infolist()}
        self._encrypted: set[str] = set()  # fonts are among them in many a book without DRM
        if _ENCRYPTION in self._members:
            references = self._parsed(_ENCRYPTION).iter("{*}CipherReference")
            self._encrypted = {self._resolved("", each.get("URI", ""))[0] for each in references}
        rootfile = self._parsed("META-INF/container.xml").find(".//{*}rootfile")
        if rootfile is None:
            raise IntoneError("it is damaged: META-INF/container.xml names no package")
        self._path = self._resolved("", rootfile.get("full-path", ""))[0]
        self._root = self._parsed(self._path)
        self._items = {item.get("id"): item for item in self._root.iterfind(".//{*}item")}
        self.lang = language_tag(text_of(self._root.find(".//{*}language")))
        self.title = text_of(self._root.find(".//{*}title"))

    def spine(self) -> list[ZipInfo]:
        """The documents, in reading order."""
        paths = []
        for reference in self._root.iterfind(".//{*}itemref"):
            item = self._items.get(reference.get("idref"))
            if item is None:
                raise IntoneError(f"it is damaged: it has no item {reference.get('idref')!r}")
            if not item.get("media-type", "").startswith("image/"):
                paths.append(self._path_of(item))
        if not paths:
            raise IntoneError("it has no text: its spine lists no document")
        documents = [self._member(path) for path in dict.fromkeys(paths)]
        refuse_past(_LARGEST_TEXT, documents, "its text")
        return documents

    def chapters(self) -> dict[str, dict[str, str]]:
        """Titles by document, then by the id where each chapter begins, or by "" for the top."""
        titles: dict[str, dict[str, str]] = {}
        for (path, anchor), title in [*self._nav_entries()] or self._ncx_entries():
            if title:
                # Of a part and its first chapter in one place, the chapter is named.
                titles.setdefault(path, {})[anchor] = title
        return titles

    def guide(self) -> dict[str, str]:
        """The kinds of the whole documents that EPUB 2 declares to be front matter."""
        kinds = {}
        for reference in self._root.iterfind(".//{*}guide/{*}reference"):
            path, anchor = self._resolved(self._path, reference.get("href", ""))
            if not anchor:
                kinds[path] = reference.get("type", "")
        return {path: kind for path, kind in kinds.items() if kind in (*MATTER, "title-page")}

    def info(self) -> BookInfo:
        roles = {
            meta.get("refines"): text_of(meta)
            for meta in reversed(self._root.findall(".//{*}meta[@property='role']"))
        }
        creators = self._root.findall(".//{*}creator")
        authors = [
            c for c in creators if c.get(_OPF_ROLE, roles.get(f"#{c.get('id')}")) in ("aut", None)
        ]
        return BookInfo(self.title, ", ".join(map(text_of, authors or creators)), self._cover())

    def _cover(self) -> bytes:
        named = [meta.get("content") for meta in self._root.iterfind(".//{*}meta[@name='cover']")]
        for item in [*self._with_property("cover-image"), *map(self._items.get, named)]:
            member = None if item is None else self._members.get(self._path_of(item))
            if member and member.file_size <= LARGEST_PART:
                picture = self._archive.read(member)
                if picture.startswith(_PICTURES):
                    return picture
        return b""

    def _nav_entries(self) -> Iterator[tuple[tuple[str, str], str]]:
        for path, root in self._contents(self._with_property("nav")):
            for nav in root.iter("{*}nav"):
                if "toc" in nav.get(_EPUB_TYPE, "").split():
                    for link in nav.iter("{*}a"):
                        # A list that is hidden inside the contents is finer than chapters.
                        if all(
                            ol.get("hidden") is None for ol in [*link.iterancestors("{*}ol")][:-1]
                        ):
                            yield self._resolved(path, link.get("href", "")), text_of(link)

    def _ncx_entries(self) -> Iterator[tuple[tuple[str, str], str]]:
        items = [i for i in self._items.values() if "dtbncx" in i.get("media-type", "")]
        for path, root in self._contents(items):
            for point in root.iter("{*}navPoint"):
                if (content := point.find("{*}content")) is not None:
                    yield (
                        self._resolved(path, content.get("src", "")),
                        text_of(point.find("{*}navLabel")),
                    )

    def _contents(self, items: list[etree._Element]) -> Iterator[tuple[str, etree._Element]]:
        paths = map(self._path_of, items)
        return ((path, self._parsed(path)) for path in paths if path in self._members)

    def _with_property(self, name: str) -> list[etree._Element]:
        return [i for i in self._items.values() if name in i.get("properties", "").split()]

    def _path_of(self, item: etree._Element) -> str:
        return self._resolved(self._path, item.get("href", ""))[0]

    def _resolved(self, base: str, link: str) -> tuple[str, str]:
        """The name of the member that a link leads to, and the id in it."""
        relative, _, anchor = link.partition("#")
        path = posixpath.join(posixpath.dirname(base), unquote(relative)) if relative else base
        path = posixpath.normpath(path).lstrip("/")
        member = self._members.get(path) or self._members.get(_folded(path))
        return member.filename if member else path, unquote(anchor)

    def _member(self, path: str) -> ZipInfo:
        if path in self._encrypted:
            raise IntoneError("it is encrypted (DRM), so only its seller's reader can open it")
        if path not in self._members:
            raise IntoneError(f"it is damaged, or not an EPUB: it lacks {path}")
        return self._members[path]

    def _parsed(self, path: str) -> etree._Element:
        return parsed(self._archive, self._member(path))


def _folded(path: str) -> str:
    return normalize("NFC", path).casefold()
