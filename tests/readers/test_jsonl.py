import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from intone import Frontend, IntoneError, Prosody
from intone_plugins.writers.analysis import json_lines

GLAD, PLAIN, SAD = "What a wonderful day!", "The bus leaves at nine.", "This is a terrible loss."
QUOTED = f'"{GLAD}" she said.'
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
        (f'"{GLAD}" he whispered, but she shouted, "{SAD}" Fire! Run!', {"dialect": "azure"}),
        (f"{GLAD} {SAD} {QUOTED}", {"dialect": "azure", "styles": "assistant", "speed": 0.8}),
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
    pitch = sentence.prosody.pitch_st
    assert pitch > 0.5 if label == "positive" else pitch < -0.3


@pytest.mark.parametrize("source", [GLAD, PLAIN, SAD, QUOTED])
@pytest.mark.parametrize(
    ("emotion", "label", "sign"),
    [("anger", "negative", 1), ("sadness", "negative", -1), ("joy", "positive", 1)],
)
def test_a_corrected_emotion_is_heard_and_the_label_agrees(source, emotion, label, sign):
    [sentence] = read(corrected(source, emotion=emotion.upper(), intensity=0.99))
    assert (sentence.emotion, sentence.label) == (emotion, label)
    assert sign * sentence.prosody.pitch_st > 1
    assert read(corrected(source, emotion="neutral"))[0].prosody == Prosody()


def test_a_corrected_intensity_is_heard():
    low, high = (read(corrected(GLAD, intensity=x))[0].prosody.pitch_st for x in (0.2, 0.999))
    assert low < 1 < 2 <= high


def with_part(place, **changes):
    record = json.loads(analysis(QUOTED))
    record["parts"][place] |= changes
    return read(json.dumps(record))[0]


def test_a_parts_manner_role_and_prosody_can_be_corrected():
    [before] = read(analysis(QUOTED))
    soft = with_part(0, manner="whisper")
    assert soft.prosody == soft.parts[0].prosody and soft.prosody.volume_db <= -3
    assert with_part(1, manner="shout").parts[1].prosody.volume_db >= 3
    assert 0 < with_part(0, role="narration").parts[0].prosody.pitch_st < before.prosody.pitch_st
    assert with_part(1, role="speech").parts[1].prosody == before.prosody
    slow = with_part(1, prosody={"rate": 0.5})
    assert [part.prosody for part in slow.parts] == [before.prosody, Prosody(rate=0.5)]
    assert with_part(0, prosody={"rate": 0.5}).prosody == Prosody(rate=0.5)


def test_a_sentences_corrected_prosody_is_that_of_its_speech():
    [sentence] = read(corrected(QUOTED, prosody={"pitch_st": -3}))
    assert [part.prosody for part in sentence.parts] == [Prosody(-3), Prosody()]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (
            '"What a truly wonderful day!" said Ann.',
            ['"What a truly wonderful day!" ', "said Ann."],
        ),
        ('She said, "What a day!"', ["She said, ", '"What a day!"']),
        ("What a day!", []),
    ],
)
def test_parts_follow_a_corrected_text(text, parts):
    [sentence] = read(corrected(QUOTED, text=text))
    assert [text[part.start : part.end] for part in sentence.parts] == parts


def test_speech_is_found_in_a_line_that_says_nothing_of_parts():
    [sentence] = read(json.dumps({"text": '"Come," he whispered.'}))
    assert sentence.prosody.volume_db <= -3
    assert read(corrected(QUOTED, parts=None))[0].parts == ()


def test_speed_is_not_applied_twice():
    fast, text = TEXT.with_options(speed=1.5), f"{SAD} {QUOTED}"
    lines = analysis(text, fast)
    for reader in (READER, READER.with_options(speed=1.5)):
        assert reader.ssml(lines) == fast.ssml(text)
    assert READER.with_options(speed=1.5).ssml(analysis(text)) == fast.ssml(text)
    assert read(corrected(SAD, fast, emotion="neutral"))[0].prosody == Prosody(rate=1.5)


def test_a_label_without_a_style_is_named_once(caplog):
    line = corrected(GLAD, label="urgnet")
    assert [each.prosody for each in read(f"{line}\n{line}")] == [Prosody()] * 2
    assert [record.message for record in caplog.records] == [
        "label 'urgnet' has no style: it is read neutrally"
    ]


def test_a_missing_language_is_detected():
    texts = [
        "1.",
        "Das ist wirklich ein schöner Tag.",
        "Ja.",
        "Hoy no tengo ganas de salir de casa.",
    ]
    lines = [json.dumps({"text": text}) + "\n" for text in texts]
    assert [each.lang for each in read("".join(lines))] == ["de", "de", "de", "es"]
    assert [each for batch in READER.batches(lines) for each in batch] == read("".join(lines))
    assert read('{"text": "Sim.", "lang": "pt-BR"}\n{"text": "OK."}')[1].lang.startswith("pt")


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
        ('{"text": "a", "emotion": "glee"}', "unknown emotion 'glee'"),
        ('{"text": "a", "parts": [{"manner": "sing"}]}', "unknown parts.manner 'sing'"),
        ('{"text": "ab", "parts": [{"from": 1}]}', "parts must cover the text in order"),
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
