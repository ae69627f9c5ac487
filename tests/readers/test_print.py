import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intone import Frontend
from intone.events import Chapter
from intone.settings import Settings
from intone_plugins.readers.text import TextReader
from tests.readers.hearing import check_case, heard_from, listening_cases

FRONTEND = Frontend(from_="text", expressiveness=0)
FULL = "The carts left the village at dawn and went on until"


def heard(pieces, **options):
    return heard_from(TextReader(Settings(**options)), pieces)


def sentences(source, **options):
    """They are the same in pieces, and with the line ends of any system."""
    frontend = FRONTEND.with_options(**options) if options else FRONTEND
    found = frontend.analyze(source).sentences
    for line_end in ("\n", "\r\n", "\r"):
        saved = source.replace("\n", line_end)
        assert heard(saved, **options) == heard([saved], **options)
        again = frontend.analyze(saved).sentences
        assert [(s.text, s.follows) for s in again] == [(s.text, s.follows) for s in found]
    return found


def texts(source, **options):
    return [sentence.text for sentence in sentences(source, **options)]


@pytest.mark.parametrize("case", listening_cases("print"), ids=lambda case: case["id"])
def test_cases(case):
    check_case(case, texts(case["input"]))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It is a well-\nknown col-\n  or, an x-\naxis", "It is a well-known color, an x-axis"),
        (
            "The pre-\nand post-\n1945 Anglo-\nSaxon PUB-\nLIC",
            "The pre- and post-1945 Anglo-Saxon PUBLIC",
        ),
        ("Die Haus-\ntür ist EU-\nweit zu", "Die Haustür ist EU-weit zu"),
        ("Ela não dis-\nse, disse-\nlhe e deu-\n-me", "Ela não disse, disse-lhe e deu-me"),
        ("El ca-\nmino y la monta\u00ad\nña", "El camino y la montaña"),
        ("Η θά-\nλασσα ήταν ήρε-\nμη", "Η θάλασσα ήταν ήρεμη"),
        ("It was exam-\n\n12\n\n\fined", "It was examined"),
        (f"{FULL}\n\n47\n\nthey came", f"{FULL} they came"),
        (f"{FULL}\nPage 3 of 9\n\fAnna came", f"{FULL} Anna came"),
        (
            f"{FULL} and on, further than a line of verse\npage 3\n\fAnna came",
            f"{FULL} and on, further than a line of verse Anna came",
        ),
        (f"{FULL}\n\n\fthey came", f"{FULL} they came"),
        ("They went until\n\n12\n\n\fdusk", "They went until dusk"),
        ("Sie warteten auf den\n\n112\n\nBoten", "Sie warteten auf den Boten"),
        ("Se fue.¹ La casa² ardió,[3][4] dicen.†", "Se fue. La casa ardió, dicen."),
        ("The king[1] and his son[2] left", "The king and his son left"),
        ("A _long\nway_ [Pg 12] off [Ilustración: Un [1]\nbarco]", "A long way off"),
    ],
)
def test_what_the_page_has_parted_is_joined(source, expected):
    assert " ".join(texts(source)) == expected
    assert len(texts(source)) == 1 + expected.count(". ")


def test_page_numbers_between_paragraphs():
    source = "One.\n\n7\n\n\fTwo.\n\n8\n\nThree.\n\n- 9 -\n\nFour.\n\fSeite 10\nFive."
    assert texts(source) == ["One.", "Two.", "Three.", "Four.", "Five."]


@pytest.mark.parametrize(
    "source",
    [
        "The answer:\n\n42\n\nThat is all.",
        "The answer to the great question of life is\n\n42\n\nand nothing else.",
        f"{FULL}\n\n1887\n\nwhen it snowed.",
        "Where?\n\nPage 47\n\nThanks.",
        "3\n\n2\n\n1\n\nGo!",
        "- 5 -",
        "Press [1], then argv[1], cells[7], sshd[12]: up [page 3] [sic] [Illustration",
        "20 m², 5 metres², 10³, (a+b)², ¹⁴C and ¹/₂",
        "snake_case, __init__, _private, in 17__ and _a or _b",
        "Wait -\nno, grade A-\n\nthen",
        "The Project Gutenberg eBook of Emma is free.\n\nEnd of Project Gutenberg's day.",
        "Contents\n\n1. One\n2. Two\n\n\n\nText",
    ],
)
def test_ordinary_text_loses_nothing(source):
    assert " ".join(texts(source)).split() == source.split()


def test_italics_are_stressed_and_offsets_point_into_the_source():
    source = "She was _very_ ti-\nred.[1] So.\n\n[Illustration]\n\nCHAPTER II. Night\n\nShe slept."
    spans = [source[each.start : each.end] for each in sentences(source)]
    assert spans == ["She was _very_ ti-\nred.", "So.", "CHAPTER II. Night", "She slept."]
    assert '<emphasis level="moderate">very</emphasis>' in FRONTEND.ssml(source)


@pytest.mark.parametrize(
    "heading",
    [
        *["CHAPTER II. The Dark Wood", "CHAPTER IV.", "Chapter Twenty-One", "Chapter 3: A way out"],
        *["BOOK THE FIRST", "Epilogue", "Erstes Kapitel", "3. Kapitel", "KAPITEL IV. Der Wald"],
        *["Capítulo primero", "CAPÍTULO XII. De lo que pasó.", "Primeira parte", "Capítulo 2"],
        *["ΚΕΦΑΛΑΙΟ Β΄", "Κεφάλαιο πρώτο", "Α΄", "XIV.", "-II-", "1", "I. A Scandal in Bohemia"],
    ],
)
def test_a_heading_begins_a_chapter_and_the_longer_pause_comes_before_it(heading):
    _, title, text = sentences(f"It ended.\n\n{heading}\n\nIt began.")
    assert (title.text, title.chapter, text.follows) == (heading, heading, "heading")
    assert title.pause_ms > text.pause_ms > 0


@pytest.mark.parametrize(
    ("source", "chapters"),
    [
        (
            "CHAPTER I.\nThe Wood\n\nA.\nChapter 2\nIt was late.",
            ["CHAPTER I. The Wood", "Chapter 2"],
        ),
        ("Chapter 3 covers the basics.\n\nBook a table.\n\nPart 2: Add the flour.", []),
        ("Chapter 3. It was the\nlast one.\n\nIntroduction of the euro\n\nC.\n\nNo.", []),
        ("CHAPTER I. One\nCHAPTER II. Two.\nCHAPTER III. Three\n\nText.", []),
        ("Steps.\n\n1. Open It\n\n2. Close It\n\nWho?\n\nI did.", []),
    ],
)
def test_what_is_a_chapter(source, chapters):
    assert [each.chapter for each in sentences(source) if each.chapter] == chapters


@pytest.mark.parametrize(
    "stanza",
    [
        "The wind came down the hill\nAnd shook the barley white,\nIt left the pond\nAll night.",
        "  Der Wind geht übers Feld,\n  Kein Licht ist in der Welt.",
        "Baja el río despacio,\nsin canción;\nla tarde se hace larga,\nse duerme el corazón.",
        "Η νύχτα πέφτει στο χωριό\nκαι σβήνουνε τα φώτα,\nμονάχα εγώ δεν ησυχώ\nκαι τραγουδώ.",
        "Το κύμα σβήνει στην ακτή,\nο ήλιος πάει να γείρει,\nκι η βάρκα μένει μόνη.",
    ],
)
def test_lines_of_verse_get_a_short_pause(stanza):
    _, first, *lines, after = sentences(f"He sang.\n\n{stanza}\n\nThen he left.")
    assert [each.text for each in (first, *lines)] == [s.strip() for s in stanza.split("\n")]
    assert {(each.follows, each.pause_ms > 0) for each in lines} == {("line", True)}
    assert after.follows == "paragraph"


@pytest.mark.parametrize(
    "prose",
    [
        "Die Gemeinde hat den Bau der neuen\nBrücke nach langem Streit im\nletzten Jahr gebilligt.",
        "Yesterday I met Anna,\nPeter and John.",
    ],
)
def test_a_narrow_column_is_no_verse(prose):
    assert texts(prose) == [" ".join(prose.split())]


def test_a_title_gets_the_pauses_of_a_heading_but_a_signature_does_not():
    found = sentences("It ended.\n\nThe Dark Wood\n\nThank you.\n\nJohn Smith\n")
    assert [each.follows for each in found] == ["utterance", "section", "heading", "paragraph"]


BOOK = """\ufeffThe Project Gutenberg eBook of Rain, by A. Writer

Title: Rain

*** START OF THE PROJECT GUTENBERG EBOOK RAIN ***

Produced by volunteers.

Contents

 CHAPTER I. Rain
 CHAPTER II. Sun




CHAPTER I. Rain

It rained.

End of Project Gutenberg's Rain

*** END OF THE PROJECT GUTENBERG EBOOK RAIN ***

Updated editions will come. Terms follow, and how to hear about new eBooks.
"""


def test_project_gutenbergs_additions_are_left_out_with_one_notice(caplog):
    assert texts(f"{BOOK}\nMy note.\n\n{BOOK}") == [
        *["CHAPTER I. Rain", "It rained.", "My note.", "CHAPTER I. Rain", "It rained."]
    ]
    caplog.clear()
    FRONTEND.analyze(BOOK)
    assert caplog.messages == [
        "left out Project Gutenberg's header, table of contents and licence:"
        " --front-matter keep speaks them"
    ]


def test_front_matter_can_be_kept(caplog):
    spoken = " ".join(texts(BOOK, front_matter="keep", lang="en"))
    assert re.findall(r"\w+", spoken) == re.findall(r"\w+", BOOK)
    assert caplog.messages == []


@pytest.mark.parametrize(
    "piece",
    [
        *["Hello there\n\n", "It is done.\n", "Use _this one.\n", "Part of me knows. S"],
        *["OK then, go. N", "Book two seats, please.\n", "42 is it. S", "See [Illus. S"],
        *["CHAPTER II. The Dark Wood\n\n", "We came by the old road\nand slept. T"],
    ],
)
def test_a_live_stream_is_not_held_up(piece):
    stream = FRONTEND.with_options(lang="en").open_stream()
    assert len(stream.feed("It began.\n\n")) == 1
    assert len([each for character in piece for each in stream.feed(character)]) == 1


def test_a_heading_after_a_flush_is_a_heading():
    reader = TextReader(Settings())
    reader.feed("It ended.\n\n")
    reader.flush(final=False)
    assert Chapter("CHAPTER II. Night") in reader.feed("CHAPTER II. Night\n\n")


FRAGMENTS = [
    *"\n\n\n\r\f _-.,:[]²1I*",
    *[
        "\n\n",
        "\n\n",
        "\r\n",
        "  ",
        "47",
        "– 2 –",
        "Page 3",
        "CHAPTER ",
        "Chapter 1",
        "II",
        "THE END",
    ],
    *[
        "And so we go",
        "Dark Wood",
        "\n\n\n",
        "And",
        "word",
        "the",
        "It is.",
        FULL,
        "[1]",
        "[Illustration",
        "Erstes Kapitel",
    ],
    *["*** START OF THE PROJECT GUTENBERG ***", "*** END OF THE PROJECT GUTENBERG ***", "Contents"],
    *["Updated editions", "https://a.org/", "🎉", "*sighs*"],
]


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join),
    st.sampled_from([{}, {}, {"urls": "skip", "emoji": "skip", "actions": "skip"}]),
)
def test_cuts_change_nothing_and_offsets_are_true(source, options):
    whole = heard([source], **options)
    assert heard(source, **options) == whole
    places = [each for each in whole if isinstance(each, tuple)]
    assert all(source[at] == character or character.isspace() for at, character in places)
    assert all(first[0] < second[0] for first, second in pairwise(places))
