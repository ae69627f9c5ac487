import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from intone import Frontend, IntoneError
from intone.write.json_lines import json_lines

GLAD, PLAIN, SAD = "What a wonderful day!", "The bus leaves at nine.", "This is a terrible loss."
TEXT = Frontend(lang="en")
READER = Frontend(from_="jsonl")


def analysis(source, frontend=TEXT):
    return "".join(json_lines(frontend.batches(source)))


def corrected(source, frontend=TEXT, **changes):
    return json.dumps(json.loads(analysis(source, frontend)) | changes)


def read(lines, frontend=READER):
    return frontend.analyze(lines).sentences


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (
            f"Chapter One\n\n{GLAD} {GLAD} {PLAIN}\n\n* * *\n\n{SAD} Das ist ja wirklich schön!",
            {},
        ),
        (f"# Head\n- **{GLAD} And** *so* on 🎉\n- {SAD}", {"from_": "markdown", "marks": True}),
        (
            f'"{GLAD}" said Zoë. {SAD} {SAD}',
            {"dialogue": 2, "pronunciations": {"Zoë": {"sub": "Z"}}},
        ),
        (f"{GLAD}\n{GLAD}", {"lines": True, "dialect": "azure", "pauses": {"paragraph": 5}}),
        (
            f'<speak><p><voice name="a">{GLAD} {SAD}</voice></p><audio src="a.wav"><desc>A bell'
            f'</desc></audio><p>At <say-as interpret-as="time">9</say-as>.</p><break/></speak>',
            {"from_": "ssml"},
        ),
    ],
)
def test_an_unedited_analysis_gives_the_ssml_of_its_text(source, options):
    frontend = Frontend(**options)
    lines, reader = analysis(source, frontend), frontend.with_options(from_="jsonl")
    assert reader.ssml(lines) == frontend.ssml(source)
    assert list(reader.stream(lines.replace("\n", "\r\n\r\n"))) == list(frontend.stream([source]))


@given(st.text(st.characters()))
def test_any_text_comes_back(text):
    lines = analysis(text)
    assert len(lines.splitlines()) == len(TEXT.analyze(text).sentences)
    assert read(lines) == TEXT.analyze(text).sentences


@pytest.mark.parametrize(
    ("source", "changes", "label"),
    [
        (GLAD, {"label": "Negative"}, "negative"),
        (GLAD, {"valence": -0.9}, "negative"),
        (PLAIN, {"label": "negative"}, "negative"),
        (PLAIN, {"valence": 0.8}, "positive"),
        (SAD, {"label": "positive"}, "positive"),
    ],
)
def test_a_corrected_feeling_is_heard_although_the_old_prosody_is_there(source, changes, label):
    [sentence] = read(corrected(source, **changes))
    assert sentence.label == label
    pitch, old = sentence.prosody.pitch_st, read(analysis(source))[0].prosody.pitch_st
    # An arousal that was not corrected stays, and keeps a negative sentence from falling far.
    assert pitch > 0.5 if label == "positive" else pitch < min(0, old - 0.3)


def test_neutral_is_plain_unless_its_arousal_is_raised():
    assert "<prosody" not in READER.ssml(corrected(GLAD, label="neutral"))
    assert read(corrected(PLAIN, arousal=0.9))[0].prosody.pitch_st > 1


def test_corrected_prosody_wins_over_everything():
    line = corrected(GLAD, label="negative", prosody={"pitch_st": 5, "rate": 0.5}, pause_ms=900)
    document = READER.with_options(expressiveness=0.5).ssml(line)
    assert '<prosody pitch="+5st" rate="50%">' in document
    assert '<break time="900ms"/>' in document


def test_prosody_is_kept_unless_the_options_ask_for_another():
    strong = TEXT.with_options(expressiveness=2)
    assert READER.ssml(analysis(GLAD, strong)) == strong.ssml(GLAD)
    assert "<prosody" not in READER.with_options(expressiveness=0).ssml(analysis(GLAD, strong))


def test_a_tool_that_respells_the_line_has_corrected_nothing():
    lines = analysis(f"{GLAD} {PLAIN} {SAD}")
    respelt = re.sub(r"\.0\b", "", lines).replace('"label"', '"Note": 1, "Label"')
    assert read("\ufeff" + respelt) == read(lines)


def test_markup_keeps_to_its_words_in_a_corrected_text():
    markdown = TEXT.with_options(from_="markdown", expressiveness=0)
    line = corrected(
        "It is **verry hot** in *here*.", markdown, text="So it is very hot, out here."
    )
    assert re.findall(r'level="\w+">(.*?)<', READER.ssml(line)) == ["very hot", "here"]


def test_an_emptied_sentence_is_gone_but_its_paragraph_is_not():
    lines = analysis(f"{PLAIN}\n\n{GLAD} {SAD}").replace(GLAD, "")
    assert [(each.text, each.follows) for each in read(lines)] == [
        (PLAIN, "utterance"),
        (SAD, "paragraph"),
    ]


def test_lines_may_be_written_from_nothing():
    first, second = read('{"text": "Hi"}\n{"text": "Ach <je>", "lang": "DE", "label": "negative"}')
    assert (first.lang, first.prosody.rate, second.lang) == ("en", 1, "de")
    assert second.prosody.rate < 1


def edges(*each):
    return json.dumps({"text": "Hi", "markup": {"edges": each}})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "line 2 is not JSON .* one whole object"),
        ("[" * 100_000, "line 2 is not JSON"),
        ("[1]", "line 2: a sentence must be an object"),
        ("{}", "line 2: text must be text"),
        ('{"text": "a", "lable": "x"}', "unknown key 'lable' .the nearest is 'label'"),
        ('{"text": "a", "valence": NaN}', "valence must be a number from -1 to 1"),
        ('{"text": "a", "prosody": {"rate": "fast"}}', "prosody.rate must be a number"),
        ('{"text": "a", "lang": "e\\"n"}', "lang must be a language tag"),
        ('{"text": "a", "check": 1}', "check must be left as it was written"),
        (edges({"at": 0}), "markup closes more than it opens"),
        (edges({"open": "s"}), "markup does not close its s"),
        (edges({"open": "a><b"}, {}), "must be an XML name"),
        (edges({"open": "desc", "content": "</desc>"}, {}), "must be well-formed XML"),
        ("x" * 1_000_001, "line 2 is over 1,000,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named(line, message):
    with pytest.raises(IntoneError, match=message):
        READER.ssml('{"text": "Fine."}\r\n' + line)


def test_corrected_text_stays_text():
    document = READER.ssml(corrected(GLAD, text='<break/> & "x"\x00\ud800'))
    assert "".join(etree.fromstring(document).itertext()).strip() == '<break/> & "x"'
