import json
import re
from itertools import pairwise
from pathlib import Path

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from intone import Frontend
from intone.events import Break, Text, Unspoken
from intone.settings import Settings
from intone_plugins.readers.markdown import MarkdownReader
from tests.readers.hearing import heard_from

CASES = [
    case
    for line in (Path(__file__).parents[1] / "cases.jsonl").read_text("utf-8").splitlines()
    if (case := json.loads(line)).get("format") == "markdown"
]
FRONTEND = Frontend(from_="markdown", lang="en", expressiveness=0)


def units(source, **options):
    frontend = FRONTEND.with_options(**options) if options else FRONTEND
    return [sentence.text for sentence in frontend.analyze(source).sentences]


def emphasised(source):
    return re.findall(r'<emphasis level="(\w+)">(.*?)</emphasis>', FRONTEND.ssml(source))


def heard(pieces, **options):
    return heard_from(MarkdownReader(Settings(**options)), pieces)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_cases(case):
    assert " ".join(units(case["input"], lang=case["lang"])) == case["spoken"]


SPOKEN = [
    ("So 3 * 4 and 2*3*4, snake_case_name, C# and #1.", None),
    ("Pass *args and **kwargs to it", None),
    ("About ~5 km, AT&T, a < b, x > y, List<String>, a <b or c> d", None),
    ("See [1], [sic] and matrix[i][j] or f(x)", None),
    ("Type `a | b and pipe it", None),
    (r"C:\Users\me costs $5", None),
    ("42.", None),
    ("1984. What a year", ["1984.", "What a year"]),
    (r"A \*star\* &amp; &#955; &nosuch;", ["A *star* & λ &nosuch;"]),
    ("Use `a*b*c`, ``x ` y`` and `<b>`", ["Use a*b*c, x ` y and <b>"]),
    ("~~Old~~ __new__ **Note:**this", ["new Note:this"]),
    ('A [link](http://a.b/c_(d) "T") and ![a cat](<c d.png>)', ["A link and a cat"]),
    ("[![badge](a.svg)](http://b.c) [**b** `c`](d)", ["badge b c"]),
    ("A [text][nowhere] or [this][]", ["A text or this"]),
    ('Read [it][1].\n\n[1]: https://a.org\n  "Title"\n[b]: </x y> (T)', ["Read it."]),
    ("[a]:\n  https://a.org/b\n[Chorus]:\nLa la", ["[Chorus]: La la"]),
    ("- Run\n\n      make\n\n        - Deep", ["Run", "Deep"]),
    ("**Title**\nText\n\n**A:** b\n**C:** d\ne", ["Title", "Text", "A: b", "C: d e"]),
    ("1. **Title**  \r\n   Text\n\n**It**\nwraps", ["Title", "Text", "It wraps"]),
    ("[Alice]: Hello", None),
    ("A claim[^1].\n\n[^1]: A source.", ["A claim.", "A source."]),
    ("Some <b>bold</b><br>and <a href='x'>a</a> <!-- no --> b", ["Some bold and a b"]),
    ("<!-- one\n\ntwo -->\nSaid\n\n<style>\np {}\n</style>", ["Said"]),
    ("# One\nText\n## Two ##\n### C#", ["One", "Text", "Two", "C#"]),
    ("Title\n=====\nOther\n---\nText", ["Title", "Other", "Text"]),
    ("A line\nWraps\r\nhere\rtoo", ["A line Wraps here too"]),
    ("Broken\\\nline", ["Broken line"]),
    (
        "Steps:\n1. One\n2) Two\n   more\n   - Deep\n+ Plus",
        ["Steps:", "One", "Two more", "Deep", "Plus"],
    ),
    ("- [x] Done\n- [ ] Open\n• Dot", ["Done", "Open", "Dot"]),
    ("1. One\n\n    Still one\n2. Two", ["One", "Still one", "Two"]),
    ("We came in\n12. place", ["We came in 12. place"]),
    ("> One\n> two\nthree\n>\n> > - Four", ["One two three", "Four"]),
    ("Run:\n```py\n# x\n\n**y**\n```\nDone", ["Run:", "Done"]),
    ("1. Run\n   ~~~~\n   ~~~\n   ~~~~\n2. Stop", ["Run", "Stop"]),
    ("> ```\n> x\n\nText", ["Text"]),
    ("Run:\n\n    x = 1\n\nDone", ["Run:", "Done"]),
    ("    All of it\n\n    is indented", ["All of it", "is indented"]),
    ("```x``` is inline", ["x is inline"]),
    ("| A | B |\n|:--|--:|\n| **1** | `a|b` |\n| | Yes. | c |", ["A, B", "1, a|b", "Yes. c"]),
    ("A | B\n--- | ---\n1 | 2\n\nx | y", ["A, B", "1, 2", "x | y"]),
    ("| Fast | ✅ | ❌ | no |", ["Fast, yes, no, no"]),
    ("---\ntitle: A\ntags:\n- b\n---\nText", ["Text"]),
    ("---\nNote: this\n\nText", ["Note: this", "Text"]),
    ("Go to https://www.a.org/b_c_*?d=1, (www.e.de/f).", ["Go to a.org, (e.de)."]),
    ("Mail <me@a.org> or <https://u:pw@a.org:80/x>", ["Mail me@a.org or a.org"]),
    ("Great 🎉🎉! I❤️you 👩‍👩‍👧 1️⃣ B♭", ["Great!", "I you 1 B♭"]),
]


@pytest.mark.parametrize(("source", "expected"), SPOKEN)
def test_what_is_spoken(source, expected):
    assert " ".join(units(source)) == " ".join(expected or [source])
    if expected and "." not in "".join(expected):
        assert units(source) == expected
    assert heard(source) == heard([source])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["See a.org now"]),
        ({"urls": "keep", "emoji": "keep"}, ["See https://a.org/_b_ now 🎉"]),
        ({"urls": "skip"}, ["See now"]),
        ({"code_blocks": "keep"}, ["See a.org now", "x = *y*", "# z"]),
    ],
)
def test_options(options, expected):
    assert units("See https://a.org/_b_c now 🎉\n```sh\nx = *y*\n# z\n```", **options) == [
        each.replace("_b_", "_b_c") for each in expected
    ]


def test_units_have_their_boundaries():
    source = "# Head\nText\n- One\n\n- Two\n\nMore\n\n* * *\n\n| a |\n|-|\n| b |\n\nEnd"
    assert [(each.text, each.follows) for each in FRONTEND.analyze(source).sentences] == [
        ("Head", "utterance"),
        ("Text", "heading"),
        ("One", "paragraph"),
        ("Two", "item"),
        ("More", "paragraph"),
        ("a", "scene"),
        ("b", "item"),
        ("End", "paragraph"),
    ]


def test_emphasis_goes_on_across_sentences_and_never_nests():
    assert emphasised("**Stop. Close it.** Then *call **us** now* ***too***.") == [
        ("strong", "Stop."),
        ("strong", "Close it."),
        ("moderate", "call "),
        ("strong", "us"),
        ("moderate", " now"),
        ("strong", "too"),
    ]


def test_emoji_that_are_left_out_count_toward_the_feeling():
    glad, sad = (FRONTEND.analyze(f"It is Monday. {e}").sentences[0] for e in ("😍", "😭"))
    assert glad.text == sad.text == "It is Monday."
    assert glad.valence > sad.valence + 0.2


def test_offsets_point_into_the_source():
    source = "# Hi &amp; ho\r\n\r\n> One **two**\r\n> three. [Four](u) `five`.\r\n- 🎉 Six"
    spans = [source[each.start : each.end] for each in FRONTEND.analyze(source).sentences]
    assert spans == ["Hi &amp; ho", "One **two**\r\n> three.", "Four](u) `five`.", "Six"]


def test_a_sentence_leaves_before_its_block_ends_unless_a_marker_is_open():
    stream = FRONTEND.open_stream()
    assert len(stream.feed("- It is **done** at [last](u), 3 * 4. Now **wait. For")) == 1
    assert stream.feed(" me. And") == []
    assert len(stream.feed(" more** please")) == 2


def test_a_flush_inside_a_marker_speaks_neither_of_its_ends():
    stream = FRONTEND.open_stream()
    documents = stream.feed("A **bold [link") + stream.flush()
    documents += stream.feed(" text](u) end** here") + stream.close()
    assert [re.sub("<.*?>", "", each) for each in documents] == ["A bold link", "text end here"]


def test_an_embedded_image_is_silent_at_any_size():
    source = "See ![it](data:image/png;base64," + "iVBOR+/" * 9000 + ") here"
    assert units(source) == ["See it here"]


@pytest.mark.parametrize(
    ("opening", "repeated"),
    [(marker, "a word ") for marker in ("", "**a", "`", "[", "[a](", "<!-", "a <b ", "| ", "# ")]
    + [("a ", unit) for unit in ("*a ", "[", "![a](", "`", "` `` ", "*", "<a ", "&", " ", "\\")]
    + [("", unit) for unit in ("> ", "- ", "#", " ", "|", "1. ", "a\n", "_a *b ")],
)
def test_little_is_held_back_whatever_stays_open(opening, repeated):
    reader = MarkdownReader(Settings())
    piece = repeated * (1000 // len(repeated))
    events = reader.feed(opening) + [e for _ in range(30) for e in reader.feed(piece)]
    late = reader.flush(final=True)
    assert sum(len(event.text) for event in late if isinstance(event, Text)) < 9000
    if "word" in repeated:
        said = "".join(event.text for event in events + late if isinstance(event, Text))
        assert said.count("word") == 30 * piece.count("word")


FRAGMENTS = [
    *"*_`~[]()<>!#|-+=\\&;:.\"' \t\n\r",
    *["**", "***", "~~", "```", "\n\n", "\r\n", "  \n", "    ", "> ", "- ", "1. ", "2", "# "],
    *[
        "---",
        "---\n",
        "a: b\n",
        "](u)",
        "[^1]",
        "[a]: /b",
        "[a]:\n",
        "**A**\n",
        "[x] ",
        "| - |",
        "&amp;",
        "<b>",
    ],
    *["<br/>", "<!--", "-->", "<style>", "</style>", "https://", "www.", "a.org", "<a@b.c>"],
    *[
        "word",
        "Two words. ",
        "é",
        "h",
        "w",
        "🎉",
        "\ufe0f",
        "\u200d",
        "\x00",
        "\x1b",
        "\x1b[0m",
        "•",
        *[
            "<think>",
            "</think>",
            "$",
            "$$",
            "\\[",
            "\\]",
            "x^2",
            "[1]",
            "【1†a】",
            "²",
            "✅",
            "~~~",
        ],
        *["<sup>", "</sup>", "<del>", "</del>", "<div>", "!!! ", "3. ", "Mai", "sighs", "f(x)"],
    ],
]
markdown = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)
choices = st.fixed_dictionaries(
    {
        "urls": st.sampled_from(["host", "keep", "skip"]),
        "emoji": st.sampled_from(["skip", "keep"]),
        "code_blocks": st.sampled_from(["skip", "keep"]),
        "actions": st.sampled_from(["skip", "keep"]),
    }
)


@settings(max_examples=500)
@given(markdown, choices, st.lists(st.integers(0, 80), max_size=4))
def test_cuts_change_nothing_and_offsets_are_true(source, options, cuts):
    whole = heard([source], **options)
    pieces = [source[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    assert heard(source, **options) == heard(pieces, **options) == whole
    places = [each for each in whole if isinstance(each, tuple)]
    assert all(source[at] == character or character.isspace() for at, character in places)
    assert all(first[0] < second[0] for first, second in pairwise(places))


@given(markdown)
def test_a_stream_gives_the_documents_of_the_whole_text(source):
    assert list(FRONTEND.stream(source)) == list(FRONTEND.stream([source]))


@settings(max_examples=300)
@given(st.lists(st.sampled_from(["*", "**", "_", "__", "a", " ", " b", ",", "`"]), max_size=12))
def test_emphasis_and_code_agree_with_commonmark(fragments):
    source = "x " + "".join(fragments)
    if re.search(r"[*_]{7}", source):
        return
    rendered = lxml.html.fromstring(MarkdownIt().render(source)).text_content()
    reader = MarkdownReader(Settings())
    events = reader.feed(source) + reader.flush(final=True)
    assert not any(isinstance(event, Unspoken) for event in events)
    assert events[-1] == Break("paragraph")
    assert "".join(e.text for e in events if isinstance(e, Text)).split() == rendered.split()
