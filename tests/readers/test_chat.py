"""Markdown loses no prose, and a chat reply's machinery is not read out."""

import random
import re
from collections import Counter

import pytest
from markdown_it import MarkdownIt

from intone import Frontend
from intone.events import Text
from intone.settings import Settings
from intone_plugins.readers.markdown import MarkdownReader
from tests.readers.hearing import check_case, heard_from, listening_cases

FRONTEND = Frontend(from_="markdown", expressiveness=0)
SEGMENTERS_KINDS = ("emoji", "no-space-after-stop", "punctuation-only")
CASES = [
    case
    for case in listening_cases("reading")
    if case["from"] == "markdown" and case["kind"] not in SEGMENTERS_KINDS
]


def sentences(source, **options):
    whole = heard_from(MarkdownReader(Settings(**options)), [source])
    assert heard_from(MarkdownReader(Settings(**options)), source) == whole
    return (FRONTEND.with_options(**options) if options else FRONTEND).analyze(source).sentences


def spoken(source, **options):
    return " ".join(sentence.text for sentence in sentences(source, **options))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_cases(case):
    check_case(case, [sentence.text for sentence in sentences(case["input"])])


AS_WRITTEN = [
    "The <think> tag holds its reasoning.",
    "<style> holds CSS, and <script> code.",
    "Enter <code> in <title>, then press <button>.",
    "It costs $5, $8 or US$9, between $5-$10, and 5$ or 8$ abroad.",
    "Set $HOME and $PATH, or $A/$B.",
    "Prices run from $$ to $$$.",
    "It was $20 (or 18$) a head.",
    "Press [1] or [2] to go on. See [3][4] for more.",
    "Take argv[1], items[2] and the list [1, 2, 3]. It returns [4].",
    "A range of [0, 1].",
    "[1] Smith, 2020",
    "他读了【红楼梦】。",
    "It has 20 m² and x³ of ¹⁴C.",
    "[Ann]: yes/no",
    "[Rank]: #1",
    "1. Mai ist ein Feiertag.",
    "25. Geburtstag von Anna",
]
REWRITTEN = [
    ("<think>a\n\n```\nb</think>\n\nYes.", "Yes."),
    ("<THINKING> Well, hm.\n</THINKING> Yes.", "Yes."),
    ("Let me see. <think>\na\n\n- b\n</think> Yes.", "Let me see. Yes."),
    ("One<think>a</think>two `<think>` three", "One two <think> three"),
    ("Hm.\n</think>\nYes.", "Hm. Yes."),
    ("- <!-- opens one\n- <script> runs", "<!-- opens one <script> runs"),
    ("<script> var a = 1;\nb\n</script>\nText", "Text"),
    ("<details>\n<summary>More</summary>\nText\n</details>", "More Text"),
    ("1. Run\n   ```\nmake all\n   ```\nThen rest\n\nDone", "Run Then rest Done"),
    ("- a\n  ```sh\n  ls\n\nAll done", "a All done"),
    ("```\nx```\n```\nText", "Text"),
    ("```\nx\n``` That is all.", "That is all."),
    ("One.\n~~~\nPart two begins.", "One. Part two begins."),
    ("One.\n\n```\n\nTwo", "One. Two"),
    ("```\nA sentence as output.\n```\nText", "Text"),
    (
        "A:\n\n    Call f(x) before you go.\n\n    and miles to go",
        "A: Call f(x) before you go. and miles to go",
    ),
    ("A:\n\n    pip install x\n    def f():\n        pass\n\n    SELECT a FROM b;\n\nB", "A: B"),
    ("A\n\n    请不要触摸电线。\n\n\t»Ja.«", "A 请不要触摸电线。 »Ja.«"),
    ('!!! note "Mind"\n    - The gap\n\n    ```\n    x\n    ```\nB', 'note "Mind" The gap B'),
    (":::tip\nRest\n:::\n> [!WARNING]\n> Hot", "tip Rest Warning: Hot"),
    ("詳細はhttps://a.jp/bをご覧ください。", "詳細はa.jpをご覧ください。"),
    ("Open https://a.org,then wait", "Open a.org,then wait"),
    (
        "It rose[1] fast [2, 3], as work [4] shows.[5][6] So [7], [8].",
        "It rose fast, as work shows. So.",
    ),
    ("It rose [[1]](http://a.b) [2](http://c.d). Yes [cite: 3].", "It rose. Yes."),
    (
        "It rose.¹ It fell<sup>[2]</sup>. It rose\ue200cite\ue202a\ue201.",
        "It rose. It fell. It rose.",
    ),
    ("See [1](http://a.b) first", "See 1 first"),
    ("It is on Tuesday ~~or **Monday**~~. <del>No.</del> Yes ~5", "It is on Tuesday. Yes ~5"),
    (
        "It is 10<sup>-3</sup> m<sup>2</sup>, 1<sup>st</sup>",
        "It is 10 to the power of −3 m squared, 1st",
    ),
    ("10<sup>3</sup> H<sub>2</sub>O", "10³ H2O"),
    (r"It is $\frac{a+b}{2} \le \sqrt{x}$.", "It is (a + b) over 2 ≤ √x."),
    (r"Das ist \(3 \cdot 10^{8}\,\mathrm{km}\).", "Das ist 3 × 10 hoch 8 km."),
    (r"$x$, $2 + 2$, $90^\circ$, $1{,}000$, \boxed{5}", "x, 2 + 2, 90°, 1,000, 5"),
    (r"$speed = \frac{dist}{t}$", "speed = dist / t"),
    ("Sources\n[1]: https://a.org", "Sources"),
    ("$$\na\n- b\n+ c\n$$\n- d", "a − b + c d"),
    ("\\begin{aligned} a &= 1 \\\\\nb &= 2 \\end{aligned}", "a = 1, b = 2"),
    (r"A \[sic\] and $\frac{$", "A [sic] and frac"),
    (
        "| Tarif | mit Export |\n|-|-|\n| Gratis | ❌ |\n| Pro | **✔️** |",
        "Tarif, mit Export Gratis, nein Pro, ja",
    ),
    ("Δωρεάν | Εξαγωγή\n-|-\n✓ | ❌ όχι", "Δωρεάν, Εξαγωγή ναι, όχι"),
    ("- Export: ❌\n- Note: ✅ Done", "Export: no Note: Done"),
    ("| Hotel | ⭐⭐ |", "Hotel, ⭐⭐"),
]


@pytest.mark.parametrize(("source", "expected"), [*((s, s) for s in AS_WRITTEN), *REWRITTEN])
def test_what_is_spoken(source, expected):
    assert spoken(source) == expected


@pytest.mark.parametrize("reader", ["markdown", "text"])
def test_actions_are_silent_on_request_and_stressed_words_never(reader):
    source = "*sighs* Fine. *She leans back.* I *really* do *laughs*. *Never* go. I love *Dune*."
    said = {
        actions: FRONTEND.with_options(from_=reader, actions=actions).analyze(source).sentences
        for actions in ("keep", "skip")
    }
    kept, skipped = (" ".join(s.text for s in said[key]).replace("*", "") for key in said)
    assert kept == source.replace("*", "")
    assert skipped == "Fine. I really do. Never go. I love Dune."


@pytest.mark.parametrize(
    ("source", "block"),
    [
        ("A\n\n```py\nx\n\nLost words.", "a code block"),
        ("- a\n  ```\n  x\n- b\n  ```\n  x = 1\n- c", "a code block"),
        ("A\n\n<!-- x\n\nLost", "a comment"),
        ("<think>Lost", "<think>"),
        ("Well. <think>Lost", "a model's thinking"),
        ("<think>a</think>\n```\nx\n```\n\n~~~\n\nB\n\n```", None),
    ],
)
def test_one_notice_names_a_block_that_was_never_closed(source, block, caplog):
    FRONTEND.with_options(lang="en").analyze(source)
    expected = [f"{block} was never closed, so the text in it was not spoken"] if block else []
    assert caplog.messages == expected


def test_thinking_stays_silent_across_a_flush_and_holds_up_nothing():
    stream = FRONTEND.open_stream()
    assert stream.feed("<think>Hm. </thi") + stream.flush() == []
    assert len(stream.feed("nk>It costs $5 today. It is $8. And")) == 2


def test_a_row_of_bullets_is_a_scene_break():
    assert [each.follows for each in sentences("One\n\n• • •\n\nTwo")] == ["utterance", "scene"]


@pytest.mark.parametrize(
    ("source", "chapters"),
    [
        ("# Book\n\n## *One*\nA\n### Deep\nB\n## Two ##\nC", ["Book", "One", "Two"]),
        ("# Chapter 1\nA\n## Deep\nB\n# Chapter 2\nC", ["Chapter 1", "Chapter 2"]),
        ("# Part I\n## Chapter 1\nA\n## Chapter 2\nC", ["Part I", "Chapter 1", "Chapter 2"]),
        ("One\n===\nA.\n\nTwo\n===\nB.\n\n**Bold**\nC", ["One", "Two"]),
    ],
)
def test_headings_begin_chapters(source, chapters):
    assert [each.chapter for each in sentences(source) if each.chapter] == chapters


def test_the_longer_pause_comes_before_a_heading():
    _, *rest = sentences("A.\n\n# B\n\nC.\n\n### D\nE.\n\n**F**\nG.")
    assert [each.follows for each in rest] == ["section", "heading"] * 3
    assert rest[0].pause_ms > rest[1].pause_ms > 0


def generated_document(chance):
    """Blocks in any order and nesting, closed or not. No two words of it are the same."""
    names = (f"w{a}{b}{c}" for a in "aeiou" for b in "bcdfghklmnpr" for c in "aeiouyxz")
    spans = ["*{}*", "**{}**", "_{}_", "`{}`", "[{}](/u)", "<b>{}</b>", "<!-- {} -->", "[{}]"]
    spans += ["{}*", "**{}", "`{}", "[{}", "<{}", "${}", "{} $5", "{} [1]", "{} |", "\\{}", "{}~"]
    spans += [
        "<style> {}",
        "{} <link>",
        "{} https://a.org/b",
        "{} &amp;",
        "{} 🎉",
        "{}.",
        "<!-- {}",
    ]

    def prose():
        words = [next(names).capitalize(), next(names), next(names), next(names)]
        at = chance.randrange(4)
        words[at] = chance.choice(spans).format(words[at])
        return " ".join(words) + chance.choice([".", ""])

    def block(depth):
        kind = chance.randrange(13 if depth < 2 else 10)
        if kind >= 10:
            first, rest = [("- ", "  "), ("1. ", "   "), ("> ", "> ")][kind - 10]
            lines = [line for _ in range(chance.randint(1, 2)) for line in block(depth + 1)]
            return [first + lines[0], *(rest + line for line in lines[1:])]
        fence = chance.choice(["```", "~~~", "````"])
        lines = [
            [prose()],
            [prose(), prose()],
            ["## " + prose()],
            [prose(), chance.choice(["===", "---"])],
            [fence + chance.choice(["", "py"]), "x = f(1)", fence],
            [fence + "py", chance.choice(["x = 1", "x = 1" + fence])],
            ["<!--", "note " * chance.choice([1, 300]), "-->"],
            [f"| {next(names)} | b |", "|---|---|", f"| {next(names)} | {next(names)} |"],
            [chance.choice(["    x = 1", "    " + prose(), "***", "<style>p {}</style>"])],
            [f"[{next(names)}]: https://a.org"],
        ][kind]
        return lines + [""] * (chance.random() < 0.7)

    return "\n".join(line for _ in range(chance.randint(1, 5)) for line in block(0))


def test_no_word_that_markdown_it_shows_as_prose_is_missing():
    parser, words, count = MarkdownIt().enable("table"), re.compile(r"(?i)\bw[a-z]{3}\b").findall, 0
    for seed in range(600):
        source = generated_document(random.Random(seed))
        spans = [span for token in parser.parse(source) for span in token.children or ()]
        shown = words(" ".join(s.content for s in spans if s.type in ("text", "code_inline")))
        reader = MarkdownReader(Settings())
        events = reader.feed(source) + reader.flush(final=True)
        said = words(" ".join(event.text for event in events if isinstance(event, Text)))
        assert not Counter(shown) - Counter(said), source
        assert len(said) == len(set(said)), source
        count += len(shown)
    assert count > 4000
