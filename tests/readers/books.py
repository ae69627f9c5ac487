"""Makes small books, and reads files as a user of the library does."""

import io
import zipfile

import intone

CONTAINER = (
    '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
    '<rootfile full-path="OEBPS/book.opf"/></rootfiles></container>'
)
JPEG = b"\xff\xd8\xff\xe0 a picture"


def page(body):
    return (
        '<?xml version="1.0" encoding="utf-8"?><html xmlns="http://www.w3.org/1999/xhtml" '
        f'xmlns:epub="http://www.idpf.org/2007/ops"><head><title/></head><body>{body}</body></html>'
    )


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    file.seek(0)
    return file


def epub(bodies, contents=(), version=3, guide="", extra=None):
    """`bodies` are by file name, in reading order. `contents` are pairs of a link and a title."""
    items = "".join(
        f'<item id="{name}" href="{name.replace(" ", "%20")}" media-type="application/xhtml+xml"/>'
        for name in sorted(bodies)
    )
    if version == 3:
        items += '<item id="toc" href="toc" properties="nav"/>'
        items += '<item id="c" href="c.jpg" properties="cover-image"/>'
        links = "".join(f'<li><a href="{link}">{title}</a></li>' for link, title in contents)
        toc = page(f'<nav epub:type="toc"><ol>{links}</ol></nav>')
    else:
        items += '<item id="toc" href="toc" media-type="application/x-dtbncx+xml"/>'
        items += '<item id="c" href="c.jpg"/>'
        points = "".join(
            f'<navPoint><navLabel><text>{title}</text></navLabel><content src="{link}"/></navPoint>'
            for link, title in contents
        )
        toc = f'<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/"><navMap>{points}</navMap></ncx>'
    cover = '<meta name="cover" content="c"/>' if version == 2 else ""
    spine = "".join(f'<itemref idref="{name}"/>' for name in bodies)
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf" xmlns:opf="http://www.idpf.org/2007/opf">'
        '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>The Mill</dc:title>'
        '<dc:creator>The Miller</dc:creator><dc:creator opf:role="ill">The Painter</dc:creator>'
        f"<dc:language>en-GB</dc:language>{cover}</metadata>"
        f"<manifest>{items}</manifest><spine>{spine}</spine><guide>{guide}</guide></package>"
    )
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": CONTAINER,
        "OEBPS/book.opf": package,
        "OEBPS/toc": toc,
        "OEBPS/c.jpg": JPEG,
        **{f"OEBPS/{name}": page(body) for name, body in sorted(bodies.items())},
        **(extra or {}),
    }
    return zipped({name: content for name, content in members.items() if content is not None})


def sentences(file, **settings):
    file = io.BytesIO(file.encode()) if isinstance(file, str) else file
    return [each for batch in intone.Frontend(**settings).read(file) for each in batch]


def texts(file, **settings):
    return [each.text for each in sentences(file, **settings)]


def chapters(file, **settings):
    """Each title, with the sentence that it begins at."""
    return [(each.chapter, each.text) for each in sentences(file, **settings) if each.chapter]
