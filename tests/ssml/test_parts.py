"""Prosody, styles and voices on a part of a sentence, and the tags of a stage."""

import re
from dataclasses import replace

import pytest

from intone import Prosody
from intone.data import Edge, Part, Tag
from tests.ssml.samples import GLAD, SAD, around, names, render, renderer, sentence

SOFT = Prosody(volume_db=-6)
WON = sentence(
    '"We won!" he said.',
    prosody=SOFT,
    parts=(Part(0, 10, "speech", prosody=SOFT), Part(10, 18)),
)
QUIET = '<prosody volume="-6dB">'


def inside(dialect, *sentences, **options):
    return re.sub(r"</?speak[^>]*>|\n", "", render(dialect, *sentences, **options))


def in_manner(manner):
    return replace(WON, parts=(replace(WON.parts[0], manner=manner), WON.parts[1]))


def test_each_part_has_its_own_prosody():
    assert inside("w3c", WON) == f'<p><s>{QUIET}"We won!"</prosody> he said.</s></p>'


@pytest.mark.parametrize("dialect", ["google", "polly-neural"])
def test_a_vendor_of_whole_sentences_gets_the_speechs(dialect):
    assert inside(dialect, WON) == f'<p><s>{QUIET}"We won!" he said.</prosody></s></p>'


def test_text_that_a_stage_gave_no_part_keeps_the_sentences_prosody():
    aside = sentence("A (b) c.", prosody=Prosody(rate=1.2), parts=(Part(2, 5, prosody=SOFT),))
    fast = '<prosody rate="120%">'
    assert f"{fast}A</prosody> {QUIET}(b)</prosody> {fast}c.</prosody>" in inside("w3c", aside)


def test_emphasis_goes_on_across_parts_and_a_sub_is_not_cut():
    across = replace(WON, markup=around(Tag("emphasis"), 4, 12))
    assert '<emphasis>won!"</emphasis></prosody><emphasis> he</emphasis>' in inside("w3c", across)
    across = replace(WON, markup=around(Tag("sub", {"alias": "x"}), 4, 12))
    assert '<sub alias="x">won!" he</sub></prosody> said.' in inside("w3c", across)


def test_a_divided_sentence_keeps_its_parts():
    text = '"' + "go on, " * 9 + 'go!" he said ' + "and so, " * 9 + "on."
    long = sentence(text, parts=(Part(0, 68, "speech", prosody=SOFT), Part(68, len(text))))
    requests = renderer("polly", max_bytes=110).paired([long])
    assert " ".join(each.sentence.text for each in requests) == text
    soft = re.findall('-6dB">(.*?)</', "".join(each.body for each in requests))
    assert " ".join(soft) == text[:68]


@pytest.mark.parametrize(
    ("dialect", "expected"),
    [
        ("w3c", '<prosody rate="110%" volume="soft">very</prosody>'),
        ("azure", '<prosody rate="+10%" volume="soft">very</prosody>'),
        ("marytts", '<prosody rate="+10%">very</prosody>'),
    ],
)
def test_a_stages_prosody_tag_is_written_in_the_dialects_units(dialect, expected):
    tag = Tag("prosody", {"rate": "110%", "volume": "soft"})
    assert expected in inside(dialect, sentence("A very big box.", markup=around(tag, 2, 6)))


def test_what_is_left_out_of_a_stages_prosody_is_named_once(caplog):
    tagged = sentence("A big box.", markup=around(Tag("prosody", {"pitch": "+2st"}), 2, 5))
    assert "prosody" not in inside("alexa", tagged, tagged) + inside("polly-neural", tagged)
    assert caplog.messages == [
        "alexa takes no pitch in prosody: it is left out of a tag",
        "polly-neural takes prosody only on whole sentences: a tag is left out",
    ]


def test_a_stages_break_and_a_foreign_phrase_are_written():
    pause = Tag("break", {"time": "1s"})
    markup = (*around(Tag("lang", {"xml:lang": "fr"}), 0, 3), Edge(4, pause, True))
    tagged = sentence("Oui, he said.", markup=(*markup, Edge(4, pause, False)))
    assert '<lang xml:lang="fr-FR">Oui</lang>,<break time="1s"/> he' in inside("polly", tagged)
    assert "Oui,<break" in inside("azure", tagged)


@pytest.mark.parametrize("dialect", ["w3c", "w3c-1.0", "google", "alexa", "marytts", "espeak"])
def test_dialogue_has_its_own_voice_within_the_paragraph(dialect):
    document = re.sub(
        " xml:lang=[^>]*|</?prosody[^>]*>", "", inside(dialect, WON, dialogue_voice="B")
    )
    assert document.replace("> <", "><") == (
        '<p><voice name="B"><s>"We won!"</s></voice><s>he said.</s></p>'
    )


def test_azures_dialogue_voice_stands_in_the_root_and_has_its_own_styles():
    document = inside("azure", in_manner("shout"), dialogue_voice="en-GB-SoniaNeural")
    assert document == (
        '<voice name="en-GB-SoniaNeural"><s><prosody volume="-50%">"We won!"</prosody></s></voice> '
        '<voice name="en-US-AriaNeural"><s>he said.</s></voice>'
    )
    assert "shouting" in inside("azure", in_manner("shout"), dialogue_voice="en-US-GuyNeural")


def test_a_dialect_of_one_voice_says_so(caplog):
    assert "voice" not in inside("polly", WON, dialogue_voice="B")
    assert "one voice" in caplog.text


@pytest.mark.parametrize(
    ("dialect", "manner", "style"),
    [
        ("azure", "whisper", '<mstts:express-as style="whispering" styledegree="1">'),
        ("azure", "shout", '<mstts:express-as style="shouting" styledegree="1">'),
        ("polly", "whisper", '<amazon:effect name="whispered">'),
        ("alexa", "whisper", '<amazon:effect name="whispered">'),
    ],
)
def test_a_manner_outweighs_the_emotion_and_ends_with_the_speech(dialect, manner, style):
    document = inside(dialect, replace(in_manner(manner), **GLAD))
    assert re.search(f'<s>{style}<prosody [^>]*>"We won!"</prosody></[^>]*> he said.</s>', document)


def style_of(dialect="azure", lang="en", options=None, **fields):
    document = render(dialect, sentence("So.", lang, **(SAD | fields)), **(options or {}))
    found = re.search(r'<(?:mstts|amazon):[\w-]+ \w+="(.*?)"', document)
    return found and found[1]


@pytest.mark.parametrize(
    ("emotion", "style"),
    [
        ("anger", "angry"),
        ("fear", "terrified"),
        ("sadness", "sad"),
        ("disgust", "unfriendly"),
        ("surprise", None),
        ("neutral", None),
    ],
)
def test_azures_style_is_the_emotions(emotion, style):
    assert style_of(emotion=emotion) == style


def test_a_voice_without_sadness_is_empathetic_and_alexa_is_not_disappointed_by_fear():
    assert style_of(options={"voice": "en-US-AndrewMultilingualNeural"}) == "empathetic"
    assert style_of("alexa", emotion="fear") is None


def test_a_style_needs_confidence_and_intensity():
    assert style_of(emotion_confidence=0.45) is None
    assert style_of(intensity=0.1) is None
    assert style_of(prosody=Prosody(-0.3, 0.98)) is None
    assert style_of(options={"narration": 0}) is None


def test_a_named_style_replaces_the_emotions_where_the_voice_has_it():
    assert style_of(vendor_style="empathetic") == "empathetic"
    assert style_of(vendor_style="empathetic", lang="de") is None
    assert style_of(vendor_style="") is None
    assert "express-as" not in inside("azure", replace(in_manner("shout"), vendor_style=""))
    assert style_of(vendor_style="my-own") == "my-own"
    assert style_of("alexa", vendor_style="my-own") is None
    assert style_of("alexa", vendor_style="cheerful") == "excited"


def test_a_styles_file_names_a_vendors_style(frontend, tmp_path):
    (path := tmp_path / "styles.toml").write_text('[positive]\nvendor_style = "hopeful"')
    document = frontend(dialect="azure", styles=path).ssml("I love this wonderful, happy day!")
    assert 'style="hopeful"' in document


def test_a_quote_from_text_to_ssml(frontend):
    document = frontend(dialect="azure").ssml('"We won!" he whispered.')
    assert names(document) == ["speak", "voice", "p", "s", "express-as", "prosody"]
    assert re.search('whispering.*"We won!"</prosody></mstts:express-as> he whispered', document)
