"""SSML in."""

import re

import pytest
from lxml import etree

from intone import IntoneError
from tests.ssml.samples import names, spoken

GLAD = "I love this wonderful, happy day!"
SSML = "http://www.w3.org/2001/10/synthesis"


@pytest.fixture
def convert(frontend):
    """The output between the root's tags, on one line."""

    def run(body, **options):
        options = {"expressiveness": 0, "lang": "en"} | options
        document = frontend(from_="ssml", **options).ssml(f"<speak>{body}</speak>")
        return re.sub(r"</?speak[^>]*>|\n", "", document)

    return run


def test_tags_stay_and_sentences_are_marked(convert):
    body = 'Call <say-as interpret-as="digits">1. 2</say-as> now.<break time="1s"/>Then stop.'
    assert convert(body) == (
        '<s>Call <say-as interpret-as="digits">1. 2</say-as> now.</s>'
        '<break time="1s"/><s>Then stop.</s>'
    )


def test_an_element_stays_open_around_its_sentences(convert):
    assert convert('<voice name="A"><p>One is here. Two is here.</p></voice>') == (
        '<voice name="A"><p><s>One is here.</s><s>Two is here.</s></p></voice>'
    )


def test_the_authors_sentence_is_not_split(convert):
    assert convert("<s>One. Two.</s>") == "<s>One. Two.</s>"
    endless = convert(f'<s xml:id="a">{"word " * 3000}</s>')
    assert endless.count("<s") == 1
    assert endless.count("word") == 3000


def test_prosody_is_added_only_where_the_author_set_none(convert):
    output = convert(f'<prosody rate="slow">{GLAD}</prosody> {GLAD}', expressiveness=1)
    assert output.startswith(f'<prosody rate="slow"><s>{GLAD}</s></prosody><s><prosody pitch="+')
    partly = 'I <prosody rate="slow">love</prosody> this wonderful, happy day!'
    assert convert(partly, expressiveness=1) == f"<s>{partly}</s>"


def test_a_vendors_style_counts_as_the_authors_prosody(convert):
    body = f'<amazon:emotion name="disappointed" intensity="low">{GLAD}</amazon:emotion>'
    assert convert(body, dialect="alexa", expressiveness=1) == body


def test_a_prefix_that_the_author_left_undeclared_is_declared_for_other_dialects(frontend):
    source = '<speak>Be <amazon:effect name="whispered">quiet</amazon:effect>.</speak>'
    assert names(frontend(from_="ssml").ssml(source)) == ["speak", "s", "effect"]


def test_azures_own_document_keeps_its_voices(frontend):
    start = (
        f'<speak version="1.0" xmlns="{SSML}" xmlns:mstts="https://www.w3.org/2001/mstts" '
        'xml:lang="en-US"><mstts:backgroundaudio src="a.wav"/>'
    )
    source = (
        f'{start}<voice name="A">Well</voice><voice name="B"><mark name="m"/>So</voice></speak>'
    )
    assert frontend(from_="ssml", dialect="azure", expressiveness=0).ssml(source) == (
        f'{start}<voice name="A"><s>Well</s></voice> '
        '<voice name="B"><bookmark mark="m"/><s>So</s></voice></speak>'
    )


def test_what_a_vendor_rejects_is_taken_out(convert):
    body = '<s><prosody pitch="+5%">A</prosody> <prosody pitch="low" rate="90%">b</prosody></s>'
    assert convert(f"<emphasis>So.</emphasis>{body}", dialect="polly-neural") == (
        '<s>So.</s> <s>A <prosody rate="90%">b</prosody></s>'
    )


def test_audio_is_neither_a_sentence_nor_under_prosody(convert):
    audio = '<audio src="a.wav">A lovely bell. It rings!<desc>bell &amp; gong</desc></audio>'
    assert convert(f"{audio} {GLAD}", expressiveness=1).startswith(f"{audio}<s><prosody")
    long = "<s>It is a long recording.</s>" * 100
    assert convert(f'<audio src="a.wav">{long}</audio>').count("<audio") == 1


def test_googles_timelines_pass_unread(convert):
    timeline = '<par><media begin="1s"><speak>One. Two.</speak></media></par>'
    assert "<par><media" in convert(f"So {timeline}", dialect="google")
    assert convert(f"So {timeline}", dialect="google").endswith("One. Two.</media></par>")


def test_each_request_has_the_roots_attributes_and_lexicon(frontend):
    source = '<speak xml:base="b/" xml:lang="en"><lexicon uri="a"/>One is here. Two is.</speak>'
    documents = list(frontend(from_="ssml").stream([source]))
    assert len(documents) == 2
    assert all('xml:base="b/" xml:lang="en"><lexicon uri="a"/><s>' in each for each in documents)


def test_offsets_count_the_text_content(frontend):
    source = "<speak>A &amp; B.\r\n<!-- no --><emphasis>C <![CDATA[<]]> D.</emphasis></speak>"
    sentences = frontend(from_="ssml", lang="en").analyze(source.replace("B.", "bee.")).sentences
    assert [(s.text, s.start, s.end) for s in sentences] == [("A & bee.", 0, 8), ("C < D.", 9, 15)]


def test_the_authors_languages_hold_but_a_foreign_phrase_sets_none(frontend):
    source = (
        '<speak xml:lang="en-GB">It is here. <lang xml:lang="de">Ja so. Nein so.</lang> He said '
        '<lang xml:lang="fr">merci.</lang> <p xml:lang="pt_BR">Sim.</p></speak>'
    )
    sentences = frontend(from_="ssml").analyze(source).sentences
    assert [each.lang for each in sentences] == ["en-GB", "de", "de", "en-GB", "pt-BR"]


def test_a_sentence_leaves_at_its_end_tag(frontend):
    stream = frontend(from_="ssml", lang="en").open_stream()
    assert stream.feed('<speak><mark name="m"/><s>One') == []
    (document,) = stream.feed("</s>")
    assert names(document) == ["speak", "mark", "s"]


@pytest.mark.parametrize(
    "source",
    [
        "\ufeff\n  <?xml version='1.0' encoding='ISO-8859-1'?><speak>Olá.</speak>\n<!-- end -->\n",
        '<!DOCTYPE speak PUBLIC "-//W3C//DTD SYNTHESIS 1.0//EN" "no.dtd"><speak>Olá.</speak>',
        f'<ssml:speak xmlns:ssml="{SSML}"><ssml:s>Ol&#225;.</ssml:s></ssml:speak>',
    ],
)
def test_the_same_document_as_people_write_it(frontend, source):
    converter = frontend(from_="ssml", lang="pt")
    assert converter.ssml(source) == converter.ssml("<speak>Olá.</speak>")


def test_split_output_is_read_again(frontend):
    lines = [f"{each}\n" for each in frontend().stream([f"{GLAD}\n\nDas ist nicht so schön."])]
    assert [f"{each}\n" for each in frontend(from_="ssml").stream("".join(lines))] == lines


def test_documents_that_become_one_keep_their_namespaces(frontend):
    source = '<speak>A.</speak>\n<speak xmlns:v="urn:v"><v:x>B.</v:x></speak>'
    document = frontend(from_="ssml").ssml(source)
    assert etree.fromstring(document)[-1].tag == "{urn:v}x"
    assert spoken(document) == "A.B."


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("<speak>\n  <s>a</p></speak>", "line 2, column 9: malformed XML: mismatched tag"),
        ("\r\n\r\n <speak>a & b</speak>", "line 3, column 12: malformed XML"),
        ("<speak>a</speak>\n<speak>\n&nbsp;</speak>", "line 3, column 1: .*undefined entity"),
        ("<speak>a</speak> b", "line 1, column 18: malformed XML"),
        ("<speak>\ud800</speak>", "line 1, column 8: malformed XML"),
        ("<speak><s>a", "line 1, column 12: .*ends before </speak>"),
        ("Hello.", "line 1, column 1: .*SSML starts with <speak>"),
        ("<html>a</html>", "line 1, column 1: the root is <html>, not <speak>"),
        ('<speak xml:lang="en US"/>', "xml:lang must be a language tag"),
        ("<speak><a:b:c/></speak>", "not a valid name"),
        ('<!DOCTYPE speak [<!ENTITY a "b">]><speak>&a;</speak>', "declares entities"),
        ('<!DOCTYPE speak SYSTEM "no.dtd"><speak>&a;</speak>', "undefined entity &a;"),
        pytest.param("<speak>" + "<emphasis>" * 100, "nested more than 100 deep", id="deep"),
        pytest.param("<speak><!--" + "a" * 1_100_000, "longer than 1,000,000", id="comment"),
        pytest.param('<speak><sub alias="a">' + "a" * 200_000, "more than 100,000", id="sub"),
    ],
)
def test_bad_input_is_reported_with_its_place(frontend, source, message):
    with pytest.raises(IntoneError, match=message):
        frontend(from_="ssml").ssml(source)


def test_a_dtd_on_disk_is_not_read(frontend, tmp_path):
    (tmp_path / "a.dtd").write_text('<!ENTITY word "leaked">')
    source = f'<!DOCTYPE speak SYSTEM "{tmp_path / "a.dtd"}"><speak>&word;</speak>'
    with pytest.raises(IntoneError, match="undefined entity &word;"):
        frontend(from_="ssml").ssml(source)


def test_nesting_up_to_the_limit_is_read(convert):
    assert convert("<emphasis>" * 99 + "a" + "</emphasis>" * 99).count("<emphasis>") == 99
