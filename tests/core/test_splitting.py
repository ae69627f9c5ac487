import json
from pathlib import Path
from unicodedata import normalize

import pytest

from intone import Frontend
from intone.segment.segmenter import LONGEST_SENTENCE
from tests.benchmarks import splitting

CASES = [
    case
    for line in (Path(__file__).parent.parent / "cases.jsonl").read_text("utf-8").splitlines()
    if "sentences" in (case := json.loads(line))
]


def texts(text, **options):
    return [sentence.text for sentence in Frontend(**options).analyze(text).sentences]


@pytest.mark.parametrize("named", [True, False], ids=["named", "auto"])
@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_cases(case, named):
    found = texts(case["input"], lang=case["lang"] if named else "auto")
    assert [normalize("NFC", each) for each in found] == [
        normalize("NFC", each) for each in case["sentences"]
    ]


# A bar marks each sentence end.
MARKED = {
    "en": [
        "Dr. Lee met Mr. and Mrs. Park.| They talked.",
        "J. R. R. Smith wrote it.| Nobody read it.",
        "We chose plan B.| It worked.",
        "She left at 5 p.m.| The shop was closed.",
        "She left at 5 p.m. on Monday.",
        "The U.S. Army left.| It rained.",
        "He lives at 12 Elm St. in Leeds.| She lives on St. Mary Road.",
        "Bring pens, paper, etc.| Lunch is free.",
        "See No. 5 and Fig. 2 for details.| He said no.| Ten people agreed.",
        '"Who?" she asked.| "Me," he said.',
        '"Who?" Ann asked.| "Stop!" I cried.| "No!" Mr. Brown shouted.',
        '"Go away!"| Ann shut the door.',
        "Well... maybe not.| Wait...| Nobody came.",
        "Oh dear! said the cat.| What now?!| Run.",
        "He won (twice!) Friday.| (It was luck.)| We left.",
        "I got the job. 😀| We start on Monday. :)| See you.",
        "1. Open the lid.| 2. Pour the water.",
        "Go to gate 5.| Boarding starts now.",
        "It was ten.| Peter was late.",
        "Add 2 tbsp. of oil, e.g. Greek oil.| Stir.",
        "this is fine.| see you later",
        "Chapter One|\nIt was a dark night.",
        "The Long Way Home to the Sea|\nShe set out at dawn.",
        "On the next morning the whole family drove down to\nLondon for the fair.",
        "How to install the tool|\nInstall the package first, and then read the short manual.",
        "She went to see\nPeter at his house\nin town.",
        "We all went to\nLondon.",
        "You need:|\n- two eggs|\n- some milk",
        "It was late.|\r\nWe left\r\nat once.|\r\n\r\nthe end",
    ],
    "de": [
        "Das gilt z. B. Kindern, d. h. Schülern.| Es kostet ca. 5 Euro.",
        "Sie wohnt in der Goethestr. 5 in Bonn.| Er wurde 25.| Dann zog er um.",
        "Am 3.10. Geburtstag zu haben ist schön.",
        "Ludwig XIV. regierte lange.| »Wer?« fragte sie.| »Ich!«",
        "Er kaufte Brot, Milch usw.| Danach ging er.",
    ],
    "el": [
        "Πού είσαι;| Έχεις iPhone;| Όχι· έχω άλλο.",
        "Ο Γ. Σεφέρης έζησε τον 20ό αι. στην Αθήνα.| Ήταν ποιητής.",
        "— Τι θέλεις; ρώτησε.| — Τίποτα.",
    ],
    "es": [
        "¿Vienes?| ¡Claro!| ¿Y Ud. también?",
        "—¿Quién es? —preguntó Ana.| —Soy yo.",
        "¿Vienes? le preguntó.| Compró pan, leche, etc.| ¿Algo más?",
    ],
    "pt": [
        "O Prof. Lima mora na Av. Brasil, n.º 5.| Ele chega às 9.",
        "— Vens? — perguntou ela.| — Vou.",
        "« Vamos embora! »| Ninguém se mexeu.",
    ],
}


@pytest.mark.parametrize("named", [True, False], ids=["named", "auto"])
@pytest.mark.parametrize(
    ("lang", "marked"), [(lang, each) for lang, group in MARKED.items() for each in group]
)
def test_marked_ends(lang, marked, named):
    wanted = [" ".join(part.split()) for part in marked.split("|")]
    assert texts(marked.replace("|", ""), lang=lang if named else "auto") == wanted


def test_a_footnote_mark_does_not_hide_a_stop():
    assert texts("It is true.[3] Nobody denies it.") == ["It is true.", "Nobody denies it."]


def test_a_semicolon_asks_only_in_greek():
    assert texts("Καλημέρα σας.\n\nIt was late; We left.")[1:] == ["It was late; We left."]


def test_stops_of_scripts_without_spaces():
    assert texts("今日は晴れです。明日は雨です。") == ["今日は晴れです。", "明日は雨です。"]


def test_own_abbreviations():
    text = "Ask Cllr. Green today."
    assert texts(text) == ["Ask Cllr.", "Green today."]
    assert texts(text, abbreviations=["Cllr."]) == [text]


def test_offsets_count_the_input():
    text = "One\x00 two.\r\n\r\n  Th\x07ree 😀 four."
    spans = [(each.start, each.end) for each in Frontend().analyze(text).sentences]
    assert spans == [(0, 9), (15, 29)]


def test_what_each_sentence_follows():
    text = "The Title\n\nOne here. Two here.\n\nThree here.\n\n* * *\n\nFour here."
    sentences = Frontend().analyze(text).sentences
    assert [(each.text, each.follows, each.pause_ms) for each in sentences] == [
        ("The Title", "utterance", 0),
        ("One here.", "heading", 600),
        ("Two here.", "sentence", 0),
        ("Three here.", "paragraph", 0),
        ("Four here.", "scene", 1500),
    ]


@pytest.mark.parametrize(
    ("unit", "ending"), [("one two three, ", "three,"), ("word ", "word"), ("e\u0301", "\u0301")]
)
def test_an_endless_run_is_cut_at_a_clause_or_a_space(unit, ending):
    text = unit * 2000
    pieces = texts(text, lang="en")
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")
    assert all(piece.endswith(ending) and len(piece) <= LONGEST_SENTENCE for piece in pieces)
    assert min(map(len, pieces[:-1])) > LONGEST_SENTENCE - 20


def test_a_cut_may_fall_just_before_a_stop():
    run = "x" * (LONGEST_SENTENCE - 1)
    assert texts(f"{run}. And so on.", lang="en") == [run, ". And so on."]


@pytest.mark.parametrize("lang", splitting.LANGUAGES)
def test_boundaries_beat_other_splitters(shared, lang):
    pytest.importorskip("sentencex", reason="needs the dev extra")
    scores = splitting.scores(shared / "data", lang)
    assert scores["intone"] > max(0.98, scores["spaCy"], scores["sentencex"])
