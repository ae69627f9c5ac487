"""Sentence ends and characters as chat replies and pasted pages have them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone import Frontend

FRONTEND = Frontend()


def texts(text, **options):
    """The sentences, which a stream of single characters must give too."""
    frontend = FRONTEND.with_options(**options)
    whole = [sentence.text for sentence in frontend.analyze(text).sentences]
    assert [each.text for batch in frontend.batches(iter(text)) for each in batch] == whole
    return whole


# A bar marks each sentence end.
@pytest.mark.parametrize(
    "marked",
    [
        "The lights are off 😊| Do you want the heating off too?",
        "Great job 🎉| Keep it up",
        "Your pizza is on its way 🍕| Enjoy!",
        "We won 👨\u200d👩\u200d👧 🇩🇪| Everyone came.",
        "Thanks 😊|Do come.",
        "It costs 5€ 👍🏽| Want it?",
        "Ya está reservado 🎉| ¿Algo más?",
        "Das klingt gut 👍| Morgen geht es los",
        "Έγινε 😊| Θέλεις κάτι άλλο;",
        "Está feito ✅| Precisa de mais alguma coisa?",
        "I ❤️ New York in the spring.",
        "Tap ⚙️ Settings and go on.",
        "Status: ✅ Done",
        "I love 🍕 and beer.",
        "Wir fahren in die 🇨🇭 Schweiz.",
    ],
)
def test_an_emoji_can_stand_for_a_stop(marked):
    text, wanted = marked.replace("|", ""), [part.strip() for part in marked.split("|")]
    assert texts(text, emoji="keep") == wanted
    first_words = [each.split()[0] for each in texts(text, emoji="skip")]
    assert first_words == [each.split()[0] for each in wanted]


@pytest.mark.parametrize(
    "marked",
    [
        "Let me look that up.|The next ferry leaves at noon.",
        "It opens at 10.|The shop is near.|I think so.|I'll go.",
        'Done!|What next?|He said "stop."|Then he left.',
        "Einen Moment, ich sehe nach.|Morgen wird es sonnig.",
        "Ich prüfe das Wetter.|Regen ist möglich.",
        "Déjame ver.|El tren sale.|¿Quieres ir?|¡Vale!",
        "Vou verificar.|O comboio sai às 10.|Depois volta.",
        "Πού είσαι;|Έλα εδώ.|Το τρένο φεύγει.",
        "Use Node.js and ASP.NET with React.Component and System.Console.WriteLine(x).",
        "Call the fmt.Println function or os.Path here, or sync.Once.Do() now.",
        "You can use the pathlib.Path class or a collections.Counter object for it.",
        "Dafür ist die Klasse pathlib.Path nicht gedacht.",
        "Para eso usa la clase pathlib.Path y listo.",
        "Let me check the schedule.|Trains leave at noon.",
        "Ask Mr.Smith in St.Louis about the U.S.Army.",
        "Write to ann.Smith@example.com or see example.com/a.The or www.Example.com now.",
        "Am 3.Mai war z.B.Berlin voll.",
    ],
)
def test_a_stop_without_a_space(marked):
    assert texts(marked.replace("|", "")) == marked.split("|")


def test_ligatures_are_opened_and_offsets_still_count_the_input():
    text = "ﬁne oﬃce staﬀ\n\nﬂy oﬀ. Œuvre"
    found = [(each.text, text[each.start : each.end]) for each in FRONTEND.analyze(text).sentences]
    assert found == [("fine office staff", "ﬁne oﬃce staﬀ"), ("fly off.", "ﬂy oﬀ."), ("Œuvre",) * 2]


@given(
    st.lists(st.tuples(st.integers(0, 50), st.sampled_from("\u200b\u200c\u200d\u2060\xad\u200e")))
)
def test_invisible_characters_neither_break_a_word_nor_hide_a_stop(insertions):
    wanted = ["The meeting starts at nine.", "Φέρε το πρόγραμμα!"]
    text = " ".join(wanted)
    for at, character in insertions:
        text = text[:at] + character + text[at:]
    assert texts(text) == wanted


@pytest.mark.parametrize(
    "text",
    ["می\u200cخواهم", "क्\u200dष", "สวัสดี\u200bครับ", "a 👩\u200d🚀 b 🏳️\u200d🌈 c 👩🏽\u200d💻"],
)
def test_joiners_stay_where_they_are_spelling(text):
    assert texts(text) == [text]


@pytest.mark.parametrize("reader", ["text", "markdown"])
@pytest.mark.parametrize("marks", ["...", "—…", "?!", "“…”", "*...*", ". . .", "[…]", "•"])
def test_punctuation_alone_is_no_sentence(marks, reader):
    assert texts(f"Wait.\n\n{marks}\n\nGo on.", from_=reader) == ["Wait.", "Go on."]
    assert list(FRONTEND.with_options(from_=reader).stream([marks])) == []


def test_a_sign_with_a_name_is_spoken():
    assert texts("Which currency?\n\n€") == ["Which currency?", "€"]


@pytest.mark.parametrize("row", ["• • •", "•••", "◆ ◆ ◆", "~ ~ ~", "# # #", "— — —", "❦"])
def test_a_row_of_ornaments_is_a_scene_break(row):
    sentences = FRONTEND.analyze(f"It ended.\n\n{row}\n\nIt began.").sentences
    assert [(each.text, each.follows) for each in sentences[1:]] == [("It began.", "scene")]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("I'd love to, but I can't. Sorry, no.", [True, False, False]),
        ("Πού είσαι; Έλα.", [False] * 2),
    ],
)
def test_only_an_opening_clause_is_unfinished(text, wanted):
    batches = FRONTEND.with_options(first_clause=True).batches(iter(text))
    assert [each.unfinished for batch in batches for each in batch] == wanted
