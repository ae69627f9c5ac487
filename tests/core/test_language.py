import logging

import pytest

from intone import Frontend, IntoneError, Prosody
from intone.registry import Entry, installed
from tests.benchmarks import detection

GERMAN = "Wir fahren morgen früh mit dem Zug nach Hause."
FRENCH = "Je suis tellement heureux de vous voir ce soir, quel plaisir !"


def languages(text, **options):
    return [sentence.lang for sentence in Frontend(**options).analyze(text).sentences]


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "Turn left after two hundred metres."),
        ("de", GERMAN),
        ("de", "DAS ESSEN WAR WIRKLICH SEHR SCHLECHT."),
        ("el", "Ναι."),
        ("es", "¿A qué hora sale el tren?"),
        ("pt", "A que horas parte o comboio?"),
        ("fr", FRENCH),
        ("ru", "Сегодня очень хорошая погода."),
        ("ja", "今日はとても良い天気ですね。"),
    ],
)
def test_one_sentence(lang, text):
    assert languages(text) == [lang]


@pytest.mark.parametrize(
    "aside", ["OK.", "Aye, aye, Ahab!", "John Smith.", "Los Angeles!", "42.", "New York Times"]
)
def test_a_name_or_an_ok_does_not_flip_the_language(aside):
    assert set(languages(f"{GERMAN}\n\n{aside}\n\n{GERMAN}")) == {"de"}


def test_a_paragraph_in_another_language_gets_its_own_tag():
    text = f"We are going home by train in the morning.\n\n{GERMAN} Gut.\n\nThat is what she said."
    assert languages(text) == ["en", "de", "de", "en"]
    assert 'xml:lang="de' in Frontend().ssml(text)


def test_the_fallback_is_for_text_too_short_to_tell():
    assert languages("OK.") == ["en"]
    assert languages("OK.", fallback_lang="pt_br") == ["pt-BR"]
    assert languages("Eu não sei o que fazer com isso.", fallback_lang="pt-BR") == ["pt-BR"]


def test_a_named_language_is_kept():
    assert languages(GERMAN, lang="pt-br") == ["pt-BR"]


def test_other_languages_pass_through_with_one_notice(caplog):
    with caplog.at_level(logging.WARNING, "intone"):
        sentences = Frontend().analyze(f"{FRENCH} Excellent !\n\n{FRENCH}").sentences
    assert {(each.lang, each.label, each.valence, each.prosody) for each in sentences} == {
        ("fr", "neutral", 0, Prosody())
    }
    assert caplog.messages == ["no models for language 'fr': it is read neutrally"]


@pytest.mark.parametrize("name", ["xx", "und", "klingon", 'en"><x'])
def test_an_unknown_language_lists_the_known_ones(name):
    with pytest.raises(IntoneError, match=r"unknown language .*de, el, en, es, pt"):
        Frontend(lang=name)


def test_a_lexicon_makes_any_language_known(tmp_path):
    (lexicon := tmp_path / "fr.csv").write_text("word,valence\nheureux,0.9\ntriste,-0.8\n")
    frontend = Frontend(lang="fr", lexicon=lexicon)
    sentences = frontend.analyze("Je suis heureux. Il est triste.").sentences
    assert [(each.lang, each.label) for each in sentences] == [
        ("fr", "positive"),
        ("fr", "negative"),
    ]


@pytest.mark.parametrize("lang", detection.LANGUAGES)
def test_accuracy(shared, lang):
    assert min(detection.running_text(shared / "data", lang)) >= 0.99
    assert detection.short_utterances(shared / "data", lang) >= 0.95


def test_a_language_that_fails_to_start_stops_only_those_who_name_it(monkeypatch, caplog):
    broken = Entry("language", "fr", lambda: 1 / 0, "a plugin")
    monkeypatch.setattr(installed(), "entries", [*installed().entries, broken])
    assert languages(f"{GERMAN}\n\n{FRENCH}") == ["de", "fr"]
    assert "language 'fr' failed to start: ZeroDivisionError" in caplog.text
    with pytest.raises(IntoneError, match="language 'fr' failed to start"):
        Frontend(lang="fr")


def test_a_doubtful_guess_with_nothing_to_show_for_it_changes_nothing():
    text = 'They rowed all that day and the next.\n\n"Aye, aye, men!" cried Ahab.'
    assert languages(text) == ["en", "en"]


@pytest.mark.parametrize(
    ("lang", "opening"),
    [
        *[("es", each) for each in ("¡Hola!", "Sí.", "Buenas noches.", "Me alegro.", "¡Ana!")],
        *[("de", each) for each in ("Hallo Anna,", "Danke!", "Ja.", "Lieber Max,", "Oh, genau.")],
        *[("pt", each) for each in ("Olá!", "Bom dia.", "Sim, claro.", "Bem-vindo!", "Ótimo!")],
        *[("en", each) for each in ("Hi Anna,", "Sure!", "Got it.", "I love it!")],
        ("el", "Γεια!"),
        ("de", "Hi Anna, wie geht es dir?"),
        ("en", "Hola Anna, how are you today?"),
        ("nl", "Hallo, hoe gaat het met je?"),
    ],
)
def test_a_greeting_tells_its_language_at_once(lang, opening):
    stream = Frontend(fallback_lang="fr").open_sentence_stream()
    assert [each.lang for each in stream.feed(f"{opening}\n\n")] == [lang]


def test_a_reply_that_two_languages_share_leaves_the_choice_to_the_next_sentence():
    assert languages("Claro. Eu não sei o que fazer.") == ["pt", "pt"]
    assert languages("Claro.") == ["es"]
    assert languages("Claro.", fallback_lang="pt-BR") == ["pt-BR"]


def test_the_next_sentence_can_overrule_a_greeting():
    assert languages("Hola! That is all the Spanish I know.") == ["es", "en"]


def test_a_greeting_opens_a_turn_in_another_language():
    stream = Frontend().open_sentence_stream()
    turns = [
        stream.feed(turn) + stream.flush() for turn in (GERMAN, "Sorry!", "¡Hola! Estoy aquí.")
    ]
    assert [each.lang for turn in turns for each in turn] == ["de", "de", "es", "es"]


@pytest.mark.parametrize("opening", ["1.", "OK.", "IV\n\nAnna"])
def test_an_opening_that_cannot_tell_waits_for_the_next_sentence(opening):
    stream = Frontend().open_sentence_stream()
    assert stream.feed(f"{opening}\n\n") == []
    sentences = stream.feed(f"{GERMAN}\n\n")
    assert [each.text for each in sentences] == [*opening.split(), GERMAN]
    assert {each.lang for each in sentences} == {"de"}


def test_it_waits_no_longer_than_a_flush_a_line_or_three_sentences():
    stream = Frontend().open_sentence_stream()
    assert stream.feed("OK.\n\n") == []
    assert [each.lang for each in stream.flush()] == ["en"]
    assert [len(stream.feed(f"{number}\n\n")) for number in range(5)] == [0, 0, 0, 4, 1]
    assert languages(f"OK.\n{GERMAN}", lines=True) == ["en", "de"]


@pytest.mark.parametrize(
    ("named", "tag"), [("ja", "ja"), ("zh-hant-tw", "zh-Hant-TW"), ("fil", "fil"), ("deu", "de")]
)
def test_any_real_language_can_be_named(named, tag):
    assert languages("今日は晴れです。明日は雨です。", lang=named) == [tag, tag]
