from tempfile import TemporaryFile
from zipfile import ZipFile

import pytest

import intone
from intone.events import BookInfo
from intone_plugins.readers.docx_stretches import stretches
from tests.readers.books import sentences, texts, zipped

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
STYLES = {"berschrift1": "heading 1", "Verzeichnis1": "toc 1"}  # as a German Word names them


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, style=""):
    styled = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{styled}{content}</w:p>"


def docx(body, **extra):
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{key}"><w:name w:val="{name}"/></w:style>'
        for key, name in STYLES.items()
    )
    note = f'<w:footnote w:id="2">{paragraph(run("It was old."))}</w:footnote>'
    return zipped(
        {
            "word/document.xml": f"<w:document {W}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {W}>{styles}</w:styles>",
            "word/footnotes.xml": f"<w:footnotes {W}>{note}</w:footnotes>",
            "docProps/core.xml": "<core><title>The Mill</title><creator>A miller</creator></core>",
            **extra,
        }
    )


def test_headings_tables_notes_and_tracked_changes(caplog):
    cells = "".join(f"<w:tc>{paragraph(run(text))}</w:tc>" for text in ("Flour", "3 sacks"))
    body = (
        paragraph(run("Fire 1"), "Verzeichnis1")
        + paragraph(run("Fire"), "berschrift1")
        + paragraph(
            f'{run("The mill")}<w:r><w:footnoteReference w:id="2"/></w:r>'
            f"<w:del><w:r><w:delText> sank</w:delText></w:r></w:del><w:ins>{run(' bur')}</w:ins>"
            f"{run('ned ')}{run('down', '<w:i/>')}{run('.')}"
        )
        + f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>"
    )
    heard = sentences(docx(body))
    assert [each.text for each in heard] == [
        "Fire",
        "The mill burned down.",
        "Flour, 3 sacks",
        "It was old.",
    ]
    assert (heard[0].chapter, heard[1].follows) == ("Fire", "heading")
    assert heard[1].markup[0].tag.name == "emphasis"
    assert "left out: contents" in caplog.text
    assert intone.Frontend().info(docx(body)) == BookInfo("The Mill", "A miller")


def test_a_long_file_is_read_in_stretches_that_lose_nothing(monkeypatch):
    def field(edge):
        return f'<w:r><w:fldChar w:fldCharType="{edge}"/></w:r>'

    padding = " " * 40_000  # more than the parser reads at once
    unit = [
        paragraph(run("Fire"), "berschrift1"),
        paragraph(run("It burned.") + '<w:r><w:footnoteReference w:id="2"/></w:r>'),
        paragraph(field("begin") + field("separate") + run("A field.")),
        paragraph(run("Its end.") + field("end")),
        paragraph("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>" + run("The mill ")),
        paragraph(run("fell.")),
        f"<w:tbl><w:tr><w:tc>{paragraph(run('Flour'))}</w:tc></w:tr></w:tbl>",
        paragraph(run("Straße &amp; all.")),
    ]
    file = docx(padding.join(unit * 3))
    heard, counts = [], []
    for size in 10**9, 1:
        monkeypatch.setattr("intone_plugins.readers.docx_stretches._STRETCH", size)
        heard.append([(each.text, each.follows, each.chapter) for each in sentences(file)])
        with ZipFile(file) as archive:
            counts.append(len(list(stretches(archive, archive.infolist()))))
        file.seek(0)
    assert heard[1] == heard[0]
    assert [text for text, *_ in heard[1][-4:]] == ["Straße & all.", *["It was old."] * 3]
    assert counts[0] == 1 and counts[1] > 5


def test_the_main_part_may_have_any_name():
    link = '<Relationship Id="a" Target="/word/main.xml" Type="{}/officeDocument"/>'.format(
        "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    )
    package = "http://schemas.openxmlformats.org/package/2006/relationships"
    parts = {
        "_rels/.rels": f'<Relationships xmlns="{package}">{link}</Relationships>',
        "word/main.xml": f"<w:document {W}><w:body>{paragraph(run('Hi.'))}</w:body></w:document>",
    }
    assert texts(zipped(parts)) == ["Hi."]


def test_a_file_with_no_name_is_read():
    with TemporaryFile() as file:
        file.write(docx(paragraph(run("It ran."))).getvalue())
        file.seek(0)
        assert texts(file) == ["It ran."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        (b"Plain text.", "not a Word file"),
        (zipped({"a.txt": "Hi."}).getvalue(), "not a Word file"),
        (docx("<w:p>").getvalue(), "damaged"),
        (docx(" " * 31_000_000).getvalue(), "limit is 30 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_refused_with_its_cause(content, cause, tmp_path):
    path = tmp_path / "mill.docx"
    path.write_bytes(content)
    with pytest.raises(intone.IntoneError, match=cause):
        texts(path)
