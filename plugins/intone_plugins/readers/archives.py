"""Opens the zip archives that books and Word files are, within limits."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import unescape
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile, ZipInfo

from lxml import etree

from intone import IntoneError

MEGABYTE = 1_000_000
_LARGEST_ARCHIVE = 2000 * MEGABYTE  # with pictures and sound, which are never unpacked
LARGEST_PART = 10 * MEGABYTE  # that is held whole, as the contents or the cover
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also the wrapper of a Word file with a password


@contextmanager
def opened(file: BinaryIO, kind: str) -> Iterator[ZipFile]:
    """`kind` names what the file should be, with its article."""
    file.seek(0)
    if file.read(len(_OLD_OFFICE)) == _OLD_OFFICE:
        raise IntoneError("it is encrypted, or in Word's old format: save it as a plain .docx")
    try:
        with ZipFile(file) as archive:
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise IntoneError("it is encrypted with a password")
            refuse_past(_LARGEST_ARCHIVE, archive.infolist(), "it")
            yield archive
    except (BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise IntoneError(f"it is damaged, or not {kind}: {error}") from None


def refuse_past(limit: int, members: Iterable[ZipInfo], what: str) -> None:
    """The stated sizes can be trusted, since `zipfile` unpacks no more than they say."""
    size = sum(member.file_size for member in members)
    if size > limit:
        raise IntoneError(
            f"{what} unpacks to {-(-size // MEGABYTE):,} MB; the limit is {limit // MEGABYTE:,} MB"
        )


def parsed(archive: ZipFile, member: ZipInfo) -> etree._Element:
    """The root of a small XML member. No entity is expanded, and nothing is fetched."""
    refuse_past(LARGEST_PART, [member], member.filename)
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    source = archive.read(member).lstrip()
    root = etree.fromstring(source, parser) if source else None
    if root is None:
        raise IntoneError(f"it is damaged: {member.filename} is not XML")
    return root


def text_of(element: etree._Element | None) -> str:
    return "" if element is None else " ".join(unescape("".join(element.itertext())).split())
