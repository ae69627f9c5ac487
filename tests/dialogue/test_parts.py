import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone import Frontend
from tests.benchmarks import quotes

FRONTEND = Frontend()


def bracketed(text, lang):
    """The text with its speech in brackets, and without white space."""
    sentences = FRONTEND.with_options(lang=lang).analyze(text).sentences
    pieces = []
    for sentence in sentences:
        pieces += [
            f"[{sentence.text[p.start : p.end]}]"
            if p.role == "speech"
            else sentence.text[p.start : p.end]
            for p in sentence.parts
        ] or [sentence.text]
    return "".join("".join(pieces).split()).replace("][", "")


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("en", 'It rained. ["We won. We really did!"] She sat down.'),
        ("en", '["I am," ]he said, ["quite well."]'),
        ("en", "She asked, [“Did he say ‘never’? Or “not yet”, as ever?”] and left."),
        ("en", "[‘It’s the boys’ ball. Give it back,’ ]he said. The girls’ team lost."),
        ("en", "['I'm goin' home,' ]he said, ['and you can't stop me.']"),
        ("en", "['Tis true,' ]he said."),
        ("en", '["It began in May.\n\n"It ended in June," ]she said. It rained.'),
        ("en", '["An open quote ends with its paragraph.]\n\nIt rained.'),
        ("en", '["I was only—" ]He broke off.'),
        ("en", 'He said ["hello" ]and sat down.'),
        ("en", '["Hello" ]said Tom.'),
        ("en", "[—Come up, ]he said."),
        ("de", "[»Hierher«, ]schrie sie. [»Er sagte ›nie‹ zu mir.«] Sie ging."),
        ("de", "Er fragte: [„Kommst du? Es ist spät.“] [„Gut“, ]nickte sie."),
        ("de", "[«Grüezi», ]sagte er."),
        ("de", "[‚Nein‘, ]sagte er."),
        ("de", "[»Es begann im Mai.\n\nEs dauerte lange.\n\nEs endete im Juni.«]\n\nEr schwieg."),
        ("es", "[—Ven aquí ]—dijo ella—, [que es tarde. ¿Vienes?]\n\nLlovía."),
        ("es", "[—No. ]—Se levantó—. [Me voy.]"),
        ("es", "[—¡Vete! ]—gritó. Luego salió."),
        ("es", "[—Empezó en mayo.\n\n»Terminó en junio.]\n\nLlovía."),
        ("es", "[«Ven ]—dijo ella—, [corre».]"),
        ("es", "[—Mira, dijo que vendría.]"),
        ("de", "[»Er stand auf, lachte und ging.«]"),
        ("es", "[—Llegó, preguntó por ti y se fue.]"),
        ("es", "Juan entró.\n[—Buenas tardes.]\nNadie contestó. Llovía.\n[—¿Hay alguien?]"),
        ("es", "[—Hace días que no sé nada de él, y\nno me gusta nada.\nMañana iré a verlo.]"),
        ("de", "[– Komm her! ]– flüsterte sie."),
        ("en", "[“Stay”]—she lowered her voice—[“right there.”]"),
        ("en", "[—Come up, ]he said. [I waited long.] He shaved with care."),
        ("en", "I saw the date '1500,' and a name. [‘She said ‘go.’ I went.’]"),
        ("en", "[—Hurry! ]he cried thickly.\n\n[—You may go, ]Tom Brown said."),
        (
            "en",
            "[‘It is, I think—’ ](she was glad that nobody heard) [‘—but I must ask. Who knows?’]",
        ),
        ("es", "Entonces dijo: [—Ven aquí.]"),
        ("es", "[—Hola.\n—Buenas ]—dijo él.\n[—¿Qué tal?]"),
        ("es", "[-Nada más ]-contestó el rey-. [No me engañes.]"),
        ("pt", "[— Ganhámos. Que bom ]— disse ela. Depois saiu.\n\nChovia."),
        ("pt", "[— Não sei ]— disse ele. [— Talvez amanhã.]"),
        ("pt", "[— Já acabei, ]disse ele, [mas não vou.]"),
        ("pt", "[— Eu — e só eu — sei disso.]"),
        ("pt", "[“Venha cá”, ]disse ela."),
        ("el", "[«Πού πας;» ]ρώτησε. Έβρεχε."),
        ("el", "[«Έλα, ]είπε, [να φύγουμε».]"),
        ("el", "[— Φύγε! ]φώναξε ο Νίκος."),
        ("el", "[— Δεν ξέρω, ]τοῦ εἶπε."),
        ("fr", "[« Viens ici ! » ]dit-elle."),
    ],
)
def test_speech_is_found_in_each_habit(lang, marked):
    assert bracketed(re.sub(r"[][]", "", marked), lang) == "".join(marked.split()).replace("][", "")


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", 'She read "Moby Dick," and distrusted the so-called "experts."'),
        ("en", '"Hamlet" is a play. "The Old Man and the Sea" is not.'),
        ("en", "They staged “Who’s Afraid of Virginia Woolf?” last year."),
        ("en", 'Click "Save", then choose "Yes" or "No". The file is called "notes".'),
        ("en", 'See the chapter "How to cook a goose in ten minutes" for more.'),
        ("en", 'Use a word such as "red", "green" or "blue".'),
        ("en", "In the '90s the boys' band played rock 'n' roll. 'Tis so. We liked 'em."),
        ("en", "In the early 'eighties he was young. Then he grew old."),
        ("en", 'The board is 5\' 11" long. The screen has 27".'),
        ("en", "The word 'freedom' means little.\n\n- Buy milk.\n\n— Oscar Wilde"),
        ("de", "Sie las »Faust«, ein Drama. Das sogenannte „Wunder“ blieb aus. – Schade."),
        ("es", "Leyó «Cien años de soledad» en un día —o eso dijo— y durmió."),
        ("es", "Pasos:\n\n- Abre la aplicación.\n\n- Pulsa el botón."),
        ("pt", "O chamado “milagre” não veio."),
        ("el", "Διάβασε τη «Φόνισσα» χθες."),
    ],
)
def test_titles_terms_apostrophes_and_lists_are_no_speech(lang, text):
    assert "[" not in bracketed(text, lang)


def test_a_forgotten_closing_mark_does_not_make_a_whole_input_speech():
    sentences = FRONTEND.analyze('"Come here. ' + "It rained all day. " * 200).sentences
    assert sentences[50].parts and not sentences[-1].parts


PIECES = st.sampled_from(
    [
        *"\"\"''“”„«»‘’—–-,.!?:;",
        " ",
        " ",
        " ",
        "\n\n",
        "Yes",
        "no",
        "said",
        "dijo",
        "he",
        "5",
        "Έλα",
    ]
)


@given(st.lists(PIECES, max_size=40), st.sampled_from(["en", "de", "es", "el"]))
def test_parts_cover_the_text_and_a_stream_gives_the_same(pieces, lang):
    frontend = FRONTEND.with_options(lang=lang)
    whole = frontend.analyze("".join(pieces)).sentences
    assert [each for batch in frontend.batches(pieces) for each in batch] == whole
    for sentence in filter(lambda each: each.parts, whole):
        texts = [sentence.text[part.start : part.end] for part in sentence.parts]
        assert "".join(texts) == sentence.text
        assert all(re.search(r"\w", text) for text in texts)
        assert sentence.prosody == sentence.speech.prosody


@pytest.mark.parametrize(("name", "least"), [("LitBank", 0.95), ("Redewiedergabe", 0.93)])
def test_speech_in_novels(shared, name, least):
    lang, works = quotes.SETS[name][1], quotes.works_of(shared / "data", name, dev=True)
    assert quotes.f1(quotes.by_intone(lang), works, quotes.as_printed, lang) >= least
