"""Every dialect against its vendor's rules: on books, on any text, and where they once differed."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intone import IntoneError
from tests.ssml.samples import (
    GLAD,
    documents,
    markdown,
    names,
    parted,
    render,
    renderer,
    sentence,
    texts,
    writer,
)
from tests.ssml.vendor_rules import JSON_DIALECTS, SSML_DIALECTS, check, parse, said

DIALECTS = (*SSML_DIALECTS, *JSON_DIALECTS, "plain")
SIGNS = re.compile(
    "lessthan|greaterthan|kleinerals|größerals|m(en|ay|ai)orque|μ(ικρό|εγαλύ)τεροαπό"
)


def letters(*texts):
    return SIGNS.sub("", "".join(filter(str.isalnum, "".join(texts))))


def assert_accepted_and_complete(dialect, requests, sentences):
    for request in requests:
        check(dialect, request)
    spoken = [said(dialect, request) for request in requests]
    assert letters(*spoken) == letters(*(each.text for each in sentences))
    assert all(each.strip(" .,;:!?…—\"'()") for each in spoken)


@pytest.fixture(scope="module")
def books(frontend, shared):
    folder = shared / "data/evaluation/books"
    paths = [folder / "en-treasure-island.txt", folder / "de-urteil-latin1.txt"]
    return [[each for batch in frontend().read(path) for each in batch] for path in paths]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_whole_books(books, dialect):
    for book in books:
        for options in ({}, {"dialogue_voice": "en-US-GuyNeural", "marks": True}):
            requests = list(writer(dialect, **options).requests([book]))
            assert_accepted_and_complete(dialect, requests, book)


@pytest.mark.parametrize("dialect", DIALECTS)
@settings(max_examples=20)
@given(
    source=st.one_of(st.tuples(st.just("text"), texts), st.tuples(st.just("markdown"), markdown)),
    copies=st.sampled_from([1, 1, 6]),
    max_bytes=st.sampled_from([None, None, 420, 900]),
    dialogue_voice=st.sampled_from([None, "Ann"]),
)
def test_any_text(frontend, dialect, source, copies, max_bytes, dialogue_voice):
    sentences = frontend(from_=source[0]).analyze(source[1] * copies).sentences
    spelling = writer(dialect, max_bytes=max_bytes, marks=True, dialogue_voice=dialogue_voice)
    for requests in (list(spelling.requests([sentences])), spelling.each(sentences)):
        assert_accepted_and_complete(dialect, requests, sentences)
        assert all(len(each.encode()) <= (max_bytes or 10**9) for each in requests)


@pytest.mark.parametrize("dialect", DIALECTS)
@settings(max_examples=25)
@given(sentences=st.lists(parted(), max_size=4), dialogue_voice=st.sampled_from([None, "Ann"]))
def test_any_parts_and_tags_of_a_stage(dialect, sentences, dialogue_voice):
    for max_bytes in (None, 480):
        spelling = writer(dialect, max_bytes=max_bytes, dialogue_voice=dialogue_voice)
        assert_accepted_and_complete(dialect, list(spelling.requests([sentences])), sentences)


@settings(max_examples=100)
@given(document=documents)
def test_any_ssml_input_is_nested_as_azure_wants(frontend, document):
    requests = list(frontend(from_="ssml", dialect="azure").requests(document))
    for request in requests:
        check("azure", request)
    assert letters(*(said("azure", each) for each in requests)) == letters(said("w3c", document))


AZURE = '<speak version="1.0" xml:lang="en-US">{}</speak>'


@pytest.mark.parametrize(
    ("dialect", "request_"),
    [
        ("azure", AZURE.format('<voice name="A">a</voice>' * 51)),
        ("azure", AZURE.format('<voice name="A"><s><emphasis>a</emphasis></s></voice>')),
        ("azure", AZURE.format('<voice name="A"><prosody rate="110%">a</prosody></voice>')),
        ("alexa", '<speak><amazon:effect xmlns:amazon="a">a</amazon:effect></speak>'),
        ("google", f"<speak><s>{'a ' * 200}</s></speak>"),
        ("polly-neural", '<speak><s><prosody rate="90%">a</prosody> b</s></speak>'),
        ("polly", '<speak><break time="15s"/></speak>'),
        ("cartesia", '{"transcript": "<spell>a</spell>"}'),
        ("inworld", f'{{"text": "{"a" * 2001}"}}'),
    ],
)
def test_the_rules_can_fail(dialect, request_):
    with pytest.raises(AssertionError):
        check(dialect, request_)


def test_azure_gets_at_most_fifty_voices_a_request():
    both = [sentence("Good morning."), sentence("Guten Morgen.", "de")] * 40
    assert [names(each).count("voice") for each in renderer("azure").requests([both])] == [50, 30]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("It is <emphasis>so</emphasis>.", "[Aria]It is <emphasis>so</emphasis>.</voice>"),
        (
            'It is <voice name="B">so</voice> here.',
            '[Aria]<s>It is</s></voice> <voice name="B"><s>so</s></voice> '
            "[Aria]<s>here.</s></voice>",
        ),
        (
            '<p><prosody rate="slow">A <emphasis>box</emphasis></prosody></p>',
            '[Aria]<prosody rate="slow">A </prosody>'
            '<emphasis><prosody rate="slow">box</prosody></emphasis></voice>',
        ),
    ],
)
def test_azure_gets_no_s_around_what_it_cannot_hold(frontend, body, expected):
    document = frontend(from_="ssml", dialect="azure", lang="en").ssml(f"<speak>{body}</speak>")
    inside = re.sub("</?speak[^>]*>", "", document)
    assert inside.replace('<voice name="en-US-AriaNeural">', "[Aria]") == expected


@pytest.mark.parametrize(
    ("voice", "expected"),
    [
        ("en-US-Ava:DragonHDOmniLatestNeural", ["p", "s", "express-as"]),
        ("en-US-Ava:DragonHDLatestNeural", ["p", "s"]),
        ("en-US-AlloyMultilingualNeural", ["s"]),
        ("en-US-NovaMultilingualNeuralHD", ["s"]),
    ],
)
def test_azures_other_families_of_voices(voice, expected):
    assert names(render("azure", sentence("Yes!", **GLAD), voice=voice))[2:] == expected


def test_brackets_are_no_controls_for_azures_hd_voices():
    aside = sentence("So [laughter].")
    assert "So (laughter)." in render("azure", aside, voice="en-US-Ava:DragonHDLatestNeural")
    assert "So [laughter]." in render("azure", aside)


@pytest.mark.parametrize("voice", ["en-US-Journey-D", "de-DE-Chirp-HD-F"])
def test_googles_voices_without_ssml_get_text(frontend, voice):
    converter = frontend(dialect="google", voice=voice)
    assert list(converter.stream(["Tom & Jerry won!"])) == ["Tom & Jerry won!"]
    assert max(len(each.encode()) for each in converter.requests("Ναι, είναι. " * 500)) <= 5000
    with pytest.raises(IntoneError, match=f"{voice}' is not SSML"):
        writer("google", "ssml", voice=voice)
    assert "<speak>" in frontend(dialect="google", voice="en-US-Chirp3-HD-Kore").ssml("Yes.")


def test_google_gets_a_long_sentence_as_several_in_one_request():
    (request,) = renderer("google").paired([long := sentence("one two three, " * 65 + "end.")])
    assert request.sentence is long
    assert [each.text[-1] for each in parse(request.body)] == [",", ",", ",", "."]


def test_polly_neural_gets_no_prosody_around_a_clause():
    halves = sentence("Oh,", unfinished=True, **GLAD), sentence("yes!", follows="clause", **GLAD)
    assert not any("prosody" in each for each in renderer("polly-neural").each(list(halves)))
    assert all("prosody" in each for each in renderer("polly").each(list(halves)))


def test_polly_neural_gets_nothing_of_the_authors_that_it_rejects(frontend):
    source = (
        '<speak><voice name="A">Be <amazon:effect name="whispered">so</amazon:effect></voice>'
        '<break time="15s"/> <amazon:effect name="drc">clear</amazon:effect>.</speak>'
    )
    assert frontend(from_="ssml", dialect="polly-neural", lang="en").ssml(source) == (
        '<speak><s>Be so<break time="10000ms"/> '
        '<amazon:effect name="drc">clear</amazon:effect>.</s></speak>'
    )


@pytest.mark.parametrize("dialect", DIALECTS)
def test_no_request_is_punctuation_alone(dialect):
    spelling = writer(dialect)
    assert spelling.each([sentence("…"), sentence("?!", pause_ms=500)]) == []
    assert list(spelling.requests([[sentence("...")]])) == []
    assert len(spelling.each([sentence("&"), sentence("😀"), sentence("7")])) == 3
