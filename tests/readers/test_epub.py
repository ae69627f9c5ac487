import io
import re
import subprocess
import sys
import zipfile
from collections import Counter

import pytest
from lxml import etree

import intone
from intone.events import BookInfo
from tests.readers.books import JPEG, chapters, epub, page, sentences, texts, zipped

BODIES = {
    "title.xhtml": "<h1>The Mill</h1>",
    "z one.xhtml": '<h2>One</h2><p>It&nbsp;ran.</p><p><a id="two"/>It stopped.</p>',
    "a.xhtml": "<p>It burned.</p>",
}
CONTENTS = [("z%20one.xhtml", "Running"), ("z%20one.xhtml#two", "Rest"), ("A.xhtml", "Fire")]
TEXTS = ["The Mill", "One", "It ran.", "It stopped.", "It burned."]


@pytest.mark.parametrize("version", [2, 3])
def test_spine_order_chapters_and_info(version):
    book = epub(BODIES, CONTENTS, version)
    assert [(each.text, each.lang) for each in sentences(book)] == [(t, "en-GB") for t in TEXTS]
    book.seek(0)
    assert chapters(book) == [
        ("Running", "The Mill"),
        ("Rest", "It stopped."),
        ("Fire", "It burned."),
    ]
    book.seek(0)
    assert intone.Frontend().info(book) == BookInfo("The Mill", "The Miller", JPEG)


def test_without_contents_the_headings_name_chapters():
    assert chapters(epub(BODIES)) == [("The Mill", "The Mill"), ("One", "One")]


def test_front_matter_of_each_kind_is_in_one_notice(caplog):
    bodies = {
        "guided": "<p>Set in Bembo.</p>",
        "titled": "<p>All rights reserved.</p>",
        "story": "<p>It ran.</p>",
        "typed": '<section epub:type="colophon"><p>Printed.</p></section>',
    }
    contents = [("titled", "Copyright"), ("story", "One"), ("typed", "About this edition")]
    guide = '<reference type="imprint" href="guided"/>'
    assert texts(epub(bodies, contents, 2, guide)) == ["It ran."]
    assert caplog.messages == [
        "left out: imprint, Copyright, About this edition (--front-matter keep speaks them)"
    ]
    assert len(texts(epub(bodies, contents, 2, guide), front_matter="keep")) == 4


def test_a_chapter_may_open_with_a_picture_or_its_own_contents():
    bodies = {
        "cover": "<img/>",
        "picture": "<img/>",
        "one": "<p>It ran.</p>",
        "two": '<ul class="toc"><li>Fire</li></ul><p>It burned.</p>',
    }
    contents = [("cover", "Cover"), ("picture", "One"), ("two", "Two")]
    assert chapters(epub(bodies, contents)) == [("One", "It ran."), ("Two", "It burned.")]


def test_a_guide_that_names_the_whole_book_is_not_believed():
    guide = '<reference type="copyright-page" href="all"/>'
    assert len(texts(epub({"all": "<p>It ran.</p>" * 900}, guide=guide))) == 900


def encryption(path):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{path}"/></encryption>'}


def test_an_obfuscated_font_is_no_obstacle():
    assert texts(epub(BODIES, extra=encryption("OEBPS/font.otf"))) == TEXTS


def with_directory_field(book, offset, value):
    """The book with a field of its last member's entry in the zip's directory changed."""
    data = bytearray(book.getvalue())
    at = data.rindex(b"PK\x01\x02") + offset
    data[at : at + len(value)] = value
    return io.BytesIO(data)


@pytest.mark.parametrize(
    ("book", "cause"),
    [
        (epub(BODIES, extra=encryption("OEBPS/a.xhtml")), "encrypted"),
        (with_directory_field(epub(BODIES), 8, b"\x01"), "password"),
        (with_directory_field(epub(BODIES), 24, (10**9).to_bytes(4, "little")), "limit is 100 MB"),
        (with_directory_field(epub(BODIES), 24, b"\0\0\0\xf0"), "limit is 2,000 MB"),
        (with_directory_field(epub(BODIES), 16, b"\0\0\0\0"), "damaged"),
        (epub(BODIES, extra={"OEBPS/a.xhtml": None}), "lacks OEBPS/a.xhtml"),
        (epub(BODIES, extra={"OEBPS/book.opf": "nothing"}), "not XML"),
        (epub({}), "no text"),
        (zipped({"a.txt": "Hi."}), "not an EPUB"),
        (io.BytesIO(epub(BODIES).getvalue()[:900]), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_book_is_refused_with_its_cause(book, cause):
    with pytest.raises(intone.IntoneError, match=cause):
        texts(book, from_="epub")


def test_the_command_names_the_book_and_writes_nothing(tmp_path):
    path = tmp_path / "mill.epub"
    path.write_bytes(epub(BODIES, extra=encryption("OEBPS/a.xhtml")).getvalue())
    command = [sys.executable, "-m", "intone", path, "-o", tmp_path / "mill.ssml"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode and done.stderr.startswith(f"intone: {path}: it is encrypted")
    assert list(tmp_path.iterdir()) == [path]


def test_nothing_outside_the_file_is_read(tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("Elsewhere")
    doctype = f'<!DOCTYPE html [<!ENTITY x SYSTEM "{outside.as_uri()}">]>'

    def with_entity(body):
        return page(body).replace("<html", f"{doctype}<html")

    extra = {
        "OEBPS/a": with_entity(f'<p>It ran. &x;</p><iframe src="{outside}"/>'),
        "OEBPS/toc": with_entity('<nav epub:type="toc"><a href="a">One &x;</a></nav>'),
    }
    heard = sentences(epub({"a": ""}, extra=extra))
    assert heard[0].text == "It ran."
    assert "Elsewhere" not in repr(heard)


TYPE = "{http://www.idpf.org/2007/ops}type"
BLOCKS = {*"p div li td br section aside blockquote h1 h2 h3 h4 h5 footer header".split()}
LISTED = {
    "imprint": "Imprint",
    "colophon": "Colophon",
    "copyright-page": "Uncopyright",
    "toc": "contents",
    "pagebreak": "page number",
    "noteref": "note mark",
    "lnum": "line number",
}


def body_words(path, notice):
    """By another way than the reader's: an XML tree of each document, less what `notice` lists."""
    archive = zipfile.ZipFile(path)
    name = next(each for each in archive.namelist() if each.endswith(".opf"))
    package = etree.fromstring(archive.read(name))
    links = {item.get("id"): item.get("href") for item in package.iter("{*}item")}
    counts = Counter()

    def text(element):
        kinds = f"{element.get(TYPE, '')} {element.get('class', '')}".split()
        listed = [LISTED[k] for k in kinds if k in LISTED and LISTED[k] in notice]
        if listed or element.tag is etree.Comment or element.tag.endswith(("}script", "}nav")):
            counts.update(listed[:1] if element.text else [])
            return element.tail or ""
        gap = " " * (etree.QName(element).localname in BLOCKS)
        return f"{gap}{element.text or ''}{''.join(map(text, element))}{gap}{element.tail or ''}"

    bodies = []
    for reference in package.iter("{*}itemref"):
        document = archive.read(f"{name.rpartition('/')[0]}/{links[reference.get('idref')]}")
        bodies.append(text(etree.fromstring(document).find("{*}body")))
    for count, kind in re.findall(r"(\d+) (\w+ (?:number|mark))", notice):
        assert counts[kind] == int(count)
    return re.findall(r"\w+", " ".join(bodies))


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("childrens-literature", 18),
        ("georgia-pls-ssml", 10),
        ("pride-and-prejudice", 61),
        ("wasteland", 6),
    ],
)
def test_the_words_spoken_are_those_of_the_body(name, count, shared, caplog):
    path = shared / f"data/evaluation/books/en-{name}.epub"
    heard = sentences(path)
    [notice] = [message for message in caplog.messages if message.startswith("left out")]
    assert re.findall(r"\w+", " ".join(each.text for each in heard)) == body_words(path, notice)
    assert sum(bool(each.chapter) for each in heard) == count
