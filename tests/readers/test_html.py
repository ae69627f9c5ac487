import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import intone
from tests.readers.books import chapters, sentences, texts

FRONTEND = intone.Frontend(from_="html")


def heard(page):
    return FRONTEND.analyze(page).sentences


def units(page):
    return [(each.follows, each.text) for each in heard(page)][1:]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<title>Tab</title><style>p{}</style><script>a<b</script><p>One\n\nline.", ["One line."]),
        ("<nav><a href=a>Home</a></nav><div role=navigation>Up</div><p>Hi.", ["Hi."]),
        ('<p hidden>A<p style="display: none">B<p>C<!-- D --><del>E</del>', ["C"]),
        ("<p>Salt &amp; pep<b></b>per&nbsp;&lt;3 &unknown;", ["Salt & pepper <3 &unknown;"]),
        ('<p>It ran<span class="pagenum">[Pg 5]</span> on.', ["It ran on."]),
        ('<p>It ran<span epub:type="pagebreak"> 5 </span>on.', ["It ran on."]),
        ('<p>It <span epub:type="pagebreak"/>ran on.', ["It ran on."]),
        ('<p>It <span class="pagenum">ran on, unclosed.', ["It ran on, unclosed."]),
        (
            '<p>True.<sup><a href="#n">1</a></sup> So.<a href="#n"><sup>2</sup></a>',
            ["True.", "So."],
        ),
        ('<p>True<sup>[3]</sup>, so<a href="n.html#a">*</a>.', ["True, so."]),
        ('<p>See <a href="#c">3</a> and 10<sup>2</sup>.', ["See 3 and 10²."]),
        ("<p>The 1<sup>st</sup> mill.<sup>12</sup> So.", ["The 1st mill.", "So."]),
        ('<p>The <a role="doc-noteref" href="#n">warrior</a> won.', ["The warrior won."]),
        ('<p><img alt="T">he end<img alt="A map">.', ["The end."]),
        ("<p>Run:<pre><code>x = 1</code></pre><pre>A\nb.\n\nC.</pre>", ["Run:", "A b.", "C."]),
        ('<body class="toc"><div id="contents"><p>All of it.', ["All of it."]),
        ("<p>One<![CDATA[ two]]>.</p></html><p>Three.", ["One two.", "Three."]),
        ("<div>" * 3000 + "Deep.", ["Deep."]),
        ("<pre>A\r\nb\r\n\r\nC\r\rD</pre>", ["A b", "C", "D"]),
        ("", []),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_spoken(page, expected):
    assert [each.text for each in heard(page)] == expected


def test_blocks_end_units():
    assert units("Top<h2>Head</h2><p>One<p>Two<hr><ul><li><p>A</p><li>B</ul>End") == [
        ("section", "Head"),
        ("heading", "One"),
        ("paragraph", "Two"),
        ("scene", "A"),
        ("item", "B"),
        ("paragraph", "End"),
    ]


def test_a_row_is_an_item_and_its_cells_are_joined():
    table = "Top<table><tr><th>Name </th> <th></th><th>Age<tr><td><p>Cat</p><td><p>3</p></table>"
    assert units(table) == [("paragraph", "Name, Age"), ("item", "Cat, 3")]


@pytest.mark.parametrize(
    "poem",
    [
        "<p>Rain<br>falls<br>\n<br>Sun",
        '<div class="poem"><div class="stanza"><div>Rain</div><div>falls</div></div><p>Sun',
        '<div class="poem"><p><span class="i0">Rain<br></span><span class="i2">falls</span><p>Sun',
    ],
)
def test_verse_has_lines_and_stanzas(poem):
    assert units(f"Top{poem}") == [("paragraph", "Rain"), ("line", "falls"), ("paragraph", "Sun")]


def test_emphasis_and_pronunciations_reach_the_ssml():
    ssml = FRONTEND.ssml(
        '<p>It <em>is</em> <strong></strong>a <span ssml:ph="təˈmɑːtəʊ"><b>tomato</b></span>.'
    )
    assert '<emphasis level="moderate">is</emphasis> a' in ssml
    assert '<phoneme alphabet="ipa" ph="təˈmɑːtəʊ">tomato</phoneme>' in ssml


def test_lang_counts_for_blocks_and_whole_sentences():
    page = (
        '<html lang="es"><p>No.<p lang="pt_br">No.<p><i lang="de">Nein</i>!'
        '<p>Uno. <span lang="de">Ja.</span> Dos <span lang="de">ja.</span>'
    )
    assert [each.lang for each in heard(page)] == ["es", "pt-BR", "de", "es", "de", "es"]
    assert [each.lang for each in sentences(page, lang="en")][:2] == ["en", "pt-BR"]


@pytest.mark.parametrize(
    "page",
    [
        '<p>The mill <span class="footnote">It is old.</span>burned down.<p>Then rain.',
        "<p>The mill <aside><p>It is old.</p></aside> burned down.</p><p>Then rain.",
        '<p>The mill</p><aside epub:type="footnote">It is old.</aside><p>burned down.<p>Then rain.',
    ],
)
def test_a_note_waits_for_its_sentence(page):
    assert " ".join(texts(page, from_="html")) == "The mill burned down. It is old. Then rain."


@pytest.mark.parametrize(
    ("matter", "name"),
    [
        ('<nav role="doc-toc"><ol><li>One</ol></nav>', "contents"),
        ('<h2>Inhalt</h2><p><a href="#a">One</a><p><a href="#b">Two</a>', "Inhalt"),
        ("<h2>Copyright</h2><p>One, © 1999.", "Copyright"),
        (
            "<p>The Project Gutenberg eBook of One<p>*** START OF THE PROJECT GUTENBERG EBOOK ***",
            "Project Gutenberg's header and licence",
        ),
    ],
)
def test_front_matter_is_listed_or_kept(matter, name, caplog):
    page = f"{matter}<h2>Mill</h2><p>It burned."
    assert texts(page, from_="html") == ["Mill", "It burned."]
    assert caplog.messages == [f"left out: {name} (--front-matter keep speaks them)"]
    assert "One" in " ".join(texts(page, from_="html", front_matter="keep"))
    assert len(caplog.messages) == 1


@pytest.mark.parametrize(
    "title", ["Contents", "Licence", "The Project Gutenberg eBook of my dreams"]
)
def test_prose_under_a_suspect_title_is_spoken(title):
    assert texts(f"<h2>{title}</h2><p>She had none.", from_="html") == [title, "She had none."]


def test_headings_begin_chapters():
    page = "<h1>Book</h1><h2>I<br>The Mill</h2><p>A.<h3>Part</h3><p>B.<h2>II</h2><p>C."
    assert chapters(page, from_="html") == [("I The Mill", "Book"), ("II", "II")]


def test_addresses_and_emoji_follow_their_options():
    page = "<p>See https://example.org/a now 🎉"
    assert texts(page, from_="html", urls="host", emoji="skip") == ["See example.org now"]


def test_a_page_is_told_by_its_content():
    assert texts("\ufeff<!-- saved -->\n<!DOCTYPE HTML>\n<p>Hi.") == ["Hi."]


PARTS = st.sampled_from(
    [
        *("<p>", "</p>", "<em>", "</em>", "<br/>", "<h2>", "</h2>", "<li>", '<a title="a>b">'),
        *("</a>", "<!-- Mill -->", "<script>Mill<p></script>", '<i lang="de">', "</i>", "<div>"),
        *("Mill ", "It ran. ", "café ", "&amp; ", "&#233;t&eacute; ", "\r\n", "p ", "1 < 2 "),
    ]
)


@given(st.lists(PARTS, max_size=25).map("".join), st.integers(1, 9))
def test_words_offsets_and_pieces(page, size):
    def words(source):
        bare = re.sub(r'<script>.*?</script>|<!--.*?-->|<[/a-z](?:"[^"]*"|[^>])*>', " ", source)
        return html.unescape(bare).split()

    whole = heard(page)
    assert " ".join(each.text for each in whole).split() == words(page)
    for each in whole:
        assert words(page[each.start : each.end]) == each.text.split()
    pieces = [page[at : at + size] for at in range(0, len(page), size)]
    streamed = [each for batch in FRONTEND.batches(pieces) for each in batch]
    assert streamed == whole
    assert FRONTEND.writer.each(streamed) == FRONTEND.writer.each(whole)
