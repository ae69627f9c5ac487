"""Each dialect's root, units, tags, voices and styles."""

import pytest

from intone import Prosody
from intone.data import Tag
from intone.settings import Settings
from intone.ssml import Dialect, Renderer, Scale, Style
from tests.ssml.samples import GLAD, SAD, around, names, render, renderer, sentence
from tests.ssml.vendor_rules import parse

W3C = 'xmlns="http://www.w3.org/2001/10/synthesis"'
AZURE = f'<speak version="1.0" {W3C} xmlns:mstts="https://www.w3.org/2001/mstts"'


def one(dialect, *args, options=None, **fields):
    (document,) = renderer(dialect, **(options or {})).each([sentence(*args, **fields)])
    return document


@pytest.mark.parametrize(
    ("dialect", "expected"),
    [
        ("w3c", f'<speak version="1.1" {W3C} xml:lang="de"><s>Ja &amp; nein.</s></speak>'),
        ("w3c-1.0", f'<speak version="1.0" {W3C} xml:lang="de"><s>Ja &amp; nein.</s></speak>'),
        ("marytts", f'<speak version="1.0" {W3C} xml:lang="de"><s>Ja &amp; nein.</s></speak>'),
        ("espeak", '<speak xml:lang="de">Ja &amp; nein.</speak>'),
        ("polly", "<speak><s>Ja &amp; nein.</s></speak>"),
        ("polly-neural", "<speak><s>Ja &amp; nein.</s></speak>"),
        ("google", "<speak><s>Ja &amp; nein.</s></speak>"),
        ("alexa", "<speak><s>Ja &amp; nein.</s></speak>"),
        (
            "azure",
            f'{AZURE} xml:lang="de-DE"><voice name="de-DE-ConradNeural">'
            "<s>Ja &amp; nein.</s></voice></speak>",
        ),
    ],
)
def test_a_plain_sentence(dialect, expected):
    assert one(dialect, "Ja & nein.", "de") == expected


@pytest.mark.parametrize(
    ("dialect", "voice", "expected"),
    [
        ("w3c", None, 'pitch="+2st" rate="110%" volume="+3dB" range="+20%"'),
        ("w3c-1.0", None, 'pitch="+2st" rate="+10%" volume="+41%" range="+20%"'),
        ("azure", None, 'pitch="+2st" rate="+10%" volume="+41%" range="+20%"'),
        ("marytts", None, 'pitch="+12%" rate="+10%"'),
        ("polly", None, 'pitch="+12%" rate="110%" volume="+3dB"'),
        ("google", None, 'pitch="+2st" rate="110%" volume="+3dB"'),
        # Where pitch is refused, rate and volume carry it.
        ("polly-neural", None, 'rate="113%" volume="+4dB"'),
        ("alexa", None, 'rate="113%" volume="+4dB"'),
        ("google", "en-US-Studio-O", 'rate="113%" volume="+4dB"'),
    ],
)
def test_units(dialect, voice, expected):
    assert f"<prosody {expected}>Yes.</prosody>" in one(
        dialect, "Yes.", options={"voice": voice}, **GLAD
    )


def test_values_stay_in_the_vendors_range():
    extreme = Prosody(24, 5, 30, 1)
    assert 'pitch="+50%" rate="200%" volume="+6dB"' in one("polly", "Yes.", prosody=extreme)
    assert 'volume="+4dB"' in one("alexa", "Yes.", prosody=extreme)


def test_what_rounds_to_nothing_gets_no_tag():
    assert "prosody" not in one("w3c", "Yes.", prosody=Prosody(0.01, 1.001, -0.01, 1))
    assert "prosody" not in one("polly", "Yes.", prosody=Prosody(range=1.5))


@pytest.mark.parametrize(
    ("dialect", "whole", "word"),
    [
        ("w3c", True, True),
        ("polly", True, True),
        ("google", True, False),
        ("polly-neural", False, False),
        ("alexa", False, False),
        ("azure", False, False),
    ],
)
def test_emphasis_only_where_it_is_taken_well(dialect, whole, word):
    tag = Tag("emphasis", {"level": "strong"})
    assert ("emphasis" in names(one(dialect, "Stop now.", markup=around(tag, 0, 8)))) == whole
    assert ("emphasis" in names(one(dialect, "Stop now.", markup=around(tag, 0, 4)))) == word


@pytest.mark.parametrize(
    ("dialect", "expected"),
    [
        ("w3c", '<s xml:lang="de">Nein.</s>'),
        ("polly", '<s><lang xml:lang="de-DE">Nein.</lang></s>'),
        ("google", '<s><lang xml:lang="de-DE">Nein.</lang></s>'),
        ("marytts", '<voice xml:lang="de"><p><s>Nein.</s></p></voice>'),
        ("azure", '<voice name="de-DE-ConradNeural" xml:lang="de-DE"><p><s>Nein.</s></p></voice>'),
    ],
)
def test_a_paragraph_in_another_language(dialect, expected):
    english = sentence("This is English.")
    assert expected in render(dialect, english, sentence("Nein.", "de", follows="paragraph"))


def test_a_language_that_the_vendor_lacks_is_not_named():
    assert "lang" not in render("polly", sentence("This is English."), sentence("Όχι.", "el"))


def test_a_short_title_does_not_set_the_documents_language():
    book = sentence("I."), sentence("Es war einmal ein König.", "de")
    assert 'xml:lang="de">\n<p><s xml:lang="en">I.</s>' in render("w3c", *book)
    (request,) = renderer("polly").requests([[each] for each in book])
    assert "<s>Es war einmal ein König.</s>" in request


def test_a_later_request_still_names_a_language_that_is_not_the_voices():
    lines = [sentence("Hello there."), sentence("Nein.", "de", follows="utterance")]
    expected = '<s><lang xml:lang="de-DE">Nein.</lang></s>'
    assert expected in list(renderer("polly").requests([lines]))[1]
    assert expected in renderer("polly").each(lines, "en")[1]


@pytest.mark.parametrize(
    ("lang", "voice"),
    [
        ("en", "en-US-AriaNeural"),
        ("en-GB", "en-GB-SoniaNeural"),
        ("el", "el-GR-AthinaNeural"),
        ("es", "es-ES-AlvaroNeural"),
        ("pt", "pt-BR-FranciscaNeural"),
        ("pt-PT", "pt-PT-RaquelNeural"),
        ("de-LU", "de-DE-ConradNeural"),
        ("fi", "en-US-AvaMultilingualNeural"),
    ],
)
def test_azure_has_a_voice_for_each_language(lang, voice):
    assert f'<voice name="{voice}">' in one("azure", "A.", lang)


def test_azure_keeps_the_users_voice_for_what_it_speaks():
    both = sentence("This is English."), sentence("Nein.", "de")
    document = render("azure", *both, voice="en-GB-RyanNeural")
    assert 'xml:lang="en-GB"><voice name="en-GB-RyanNeural">' in document
    assert "de-DE-ConradNeural" in document
    assert "Conrad" not in render("azure", *both, voice="en-US-AvaMultilingualNeural")


@pytest.mark.parametrize(
    ("dialect", "lang", "voice", "feeling", "expected"),
    [
        ("azure", "en", None, GLAD, '<mstts:express-as style="cheerful" styledegree="1.4">'),
        ("azure", "de", None, SAD, '<mstts:express-as style="sad" styledegree="0.8">'),
        ("azure", "en", None, GLAD | {"intensity": 0.9}, 'style="excited"'),
        ("azure", "de", None, GLAD | {"intensity": 0.9}, 'style="cheerful"'),
        ("azure", "el", None, GLAD, None),
        ("azure", "de", "de-DE-KatjaNeural", GLAD, None),
        ("alexa", "en", None, GLAD, '<amazon:emotion name="excited" intensity="medium"'),
        ("alexa", "de", None, SAD, '<amazon:emotion name="disappointed" intensity="low"'),
        ("alexa", "es", None, GLAD, None),
        ("alexa", "en-AU", None, GLAD, None),
        ("alexa", "en", "Joanna", GLAD, None),
    ],
)
def test_vendor_styles_where_voice_and_language_have_them(dialect, lang, voice, feeling, expected):
    document = one(dialect, "Yes.", lang, options={"voice": voice}, **feeling)
    if expected:
        assert expected in document
    else:
        assert not {"express-as", "emotion"} & set(names(document))


@pytest.mark.parametrize(("dialect", "style"), [("azure", "express-as"), ("alexa", "emotion")])
def test_styles_vanish_at_expressiveness_zero(frontend, dialect, style):
    text = "I love this wonderful, happy day!"
    assert style in names(frontend(dialect=dialect).ssml(text))
    flat = frontend(dialect=dialect, expressiveness=0).ssml(text)
    assert set(names(flat)) <= {"speak", "voice", "p", "s"}


def test_marks_name_the_offsets(frontend):
    text = "It is a box.  It is brown."
    assert '<s><mark name="14-26"/>' in frontend(marks=True).ssml(text)
    assert '<bookmark mark="0-12"/>' in frontend(marks=True, dialect="azure").ssml(text)
    assert "mark" not in frontend(marks=True, dialect="alexa").ssml(text)
    assert "mark" not in frontend().ssml(text)


def test_a_pause_longer_than_the_vendor_allows_is_shortened():
    assert '<speak><break time="10000ms"/><s>' in one("alexa", "Yes.", pause_ms=12_500)


def test_a_voices_name_stays_a_value():
    document = one("w3c", "Yes.", options={"voice": 'a"><b'})
    assert '<voice name="a&quot;&gt;&lt;b">' in document


def test_a_dialect_is_data(tmp_path):
    (tmp_path / "base.toml").write_text('tags = ["s"]\nlimit = { characters = 70 }')
    (tmp_path / "acme.toml").write_text('based_on = "base.toml"\nprosody.rate.unit = "change"')
    in_code = Dialect("acme", tags=["s"], prosody={"rate": Scale("change")})
    for dialect in (Dialect.load(tmp_path / "acme.toml"), in_code):
        assert list(Renderer(dialect, Settings()).requests([[sentence("Yes.", **GLAD)]])) == [
            '<speak><s><prosody rate="+10%">Yes.</prosody></s></speak>'
        ]


def test_a_style_may_follow_a_label_and_its_valence():
    style = Style("v:glad", {"how": "very"}, ["positive"], strength=0.5)
    spelling = Renderer(Dialect("acme", styles=[style]), Settings())
    strong, weak = spelling.each([sentence("A.", **GLAD), sentence("A.", label="positive")])
    assert '<s><v:glad how="very">A.</v:glad></s>' in strong
    assert "glad" not in weak


@pytest.mark.parametrize("dialect", ["w3c", "polly", "google", "azure"])
def test_a_fragment_has_no_root_and_not_azures_voice(dialect):
    plain = sentence("A & b."), sentence("C.")
    assert list(renderer(dialect, fragments=True).requests([list(plain)])) == [
        "<p><s>A &amp; b.</s> <s>C.</s></p>"
    ]
    assert one(dialect, "C.", options={"fragments": True}) == "<s>C.</s>"
    assert render(dialect, fragments=True) == ""


def test_a_fragment_names_what_the_root_no_longer_does(frontend):
    german = renderer("w3c", fragments=True).each([sentence("Ja.", "de")], "en")
    assert german == ['<s xml:lang="de">Ja.</s>']
    source = '<speak xmlns:v="urn:v"><v:x>B.</v:x></speak>'
    assert frontend(from_="ssml", fragments=True).ssml(source) == '<v:x xmlns:v="urn:v">B.</v:x>'


@pytest.mark.parametrize("dialect", ["w3c", "espeak", "azure", "marytts"])
def test_requests_have_the_documents_language(dialect):
    book = [sentence("1."), sentence("Es war einmal ein König.", "de")]
    (request,) = renderer(dialect).requests([book])
    assert parse(request).get("xml:lang") == parse(render(dialect, *book)).get("xml:lang")
    assert parse(request).get("xml:lang").startswith("de")


def test_a_streamed_sentence_in_another_language_leaves_the_users_voice():
    (request,) = renderer("w3c", voice="Ann").each([sentence("Ja.", "de")], "en")
    assert request.endswith('xml:lang="en"><s xml:lang="de">Ja.</s></speak>')
