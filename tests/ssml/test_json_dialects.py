"""The dialects that are not SSML, and their requests in the vendors' own clients, offline."""

import json
from dataclasses import replace
from types import SimpleNamespace
from typing import get_args

import pytest

from intone import Frontend, IntoneError, Prosody
from intone.data import EMOTIONS, Part, Tag
from intone.registry import installed
from tests.ssml.samples import GLAD, SAD, around, sentence, writer
from tests.ssml.vendor_rules import JSON_DIALECTS, said, transcript

SOFT = Prosody(volume_db=-6)
WHISPERED = sentence(
    '"We won!" he said.', parts=(Part(0, 10, "speech", "whisper", SOFT), Part(10, 18))
)


def lines(dialect, *sentences, **options):
    return list(writer(dialect, **options).requests([list(sentences)]))


def fields(dialect, *sentences, **options):
    return [json.loads(each) for each in lines(dialect, *sentences, **options)]


def texts(dialect, *sentences, **options):
    return [transcript(each) for each in lines(dialect, *sentences, **options)]


@pytest.mark.parametrize(
    ("dialect", "expected"),
    [
        ("elevenlabs", {"text": "[pause] [happy] Yes!", "language_code": "en"}),
        (
            "elevenlabs-v2",
            {"text": '<break time="0.8s" /> Yes!', "voice_settings": {"speed": 1.1, "style": 0.3}},
        ),
        (
            "cartesia",
            {
                "transcript": '<break time="800ms"/> Yes!',
                "generation_config": {"emotion": "happy", "speed": 1.1, "volume": 1.4},
            },
        ),
        (
            "gemini",
            {
                "contents": [
                    {
                        "role": "user",
                        "parts": [
                            {"text": "<short pause> Yes!", "speechMetadata": {"style": "cheerful"}}
                        ],
                    }
                ]
            },
        ),
        (
            "inworld",
            {
                "text": '<break time="800ms" /> [sound happy] Yes!',
                "audioConfig": {"speakingRate": 1.1},
            },
        ),
        ("fish", {"text": "[break] [happy] Yes!", "prosody": {"speed": 1.1, "volume": 3}}),
    ],
)
def test_emotion_rate_volume_and_pause(dialect, expected):
    (request,) = fields(dialect, sentence("Yes!", pause_ms=800, **GLAD))
    assert expected.items() <= request.items()


def test_a_rate_or_volume_without_a_field_is_asked_for_in_words():
    slow = sentence("Yes.", prosody=Prosody(rate=0.8, volume_db=-4))
    assert texts("elevenlabs", slow) == ["[slowly] [softly] Yes."]
    assert '"style": "speaking slowly, soft"' in lines("gemini", slow)[0]


@pytest.mark.parametrize("dialect", JSON_DIALECTS)
def test_plain_neighbours_share_a_request_and_a_feeling_ends_with_its_own(dialect):
    plain = [sentence("One."), sentence("Two."), sentence("Three.", follows="paragraph")]
    requests = lines(dialect, *plain, sentence("Alas.", **SAD), *plain[:2])
    assert [said(dialect, each).strip() for each in requests] == [
        "One. Two.\n\nThree.",
        "Alas.",
        "One. Two.",
    ]
    assert len(lines(dialect, plain[0], sentence("Two.", follows="utterance"))) == 2


@pytest.mark.parametrize("dialect", JSON_DIALECTS)
def test_speech_has_its_own_request_and_voice(dialect):
    speech, tag = writer(dialect, voice="Ann", dialogue_voice="Bob").paired([WHISPERED])
    assert (speech.sentence.text, speech.sentence.prosody) == ('"We won!"', SOFT)
    assert '"Bob"' in speech.body
    assert '"Ann"' in tag.body
    assert transcript(tag.body) == "he said."
    assert ("whisper" in speech.body) == (dialect not in ("cartesia", "elevenlabs-v2"))


@pytest.mark.parametrize("dialect", JSON_DIALECTS)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[sighs] It is [laughs].", "sighs It is laughs."),
        ('a<break time="9s"/>b', 'a break time="9s"/b'),
        ("［sad］ <|x|>", "sad |x|"),
        ("Say x[i] if 3 < 5 and y >= 2.", "Say x i if 3 less than 5 and y ≥ 2."),
    ],
)
def test_users_brackets_and_tags_are_no_controls(dialect, text, expected):
    assert texts(dialect, sentence(text)) == [expected]
    alias = around(Tag("sub", {"alias": text}), 0, 1)
    assert texts(dialect, sentence("x", markup=alias)) == [expected]


def test_asterisks_are_inworlds_emphasis_only_where_we_write_them():
    assert texts("inworld", sentence("It is **so**, 2 * 3.")) == ["It is so, 2 × 3."]
    stressed = sentence("It is so.", markup=around(Tag("emphasis"), 6, 8))
    assert texts("inworld", stressed) == ["It is *so*."]
    assert texts("fish", stressed) == ["It is [emphasis] so."]


def test_a_named_style_is_the_vendors_or_free_text_where_it_takes_that():
    def named(name):
        return sentence("So.", vendor_style=name)

    assert texts("elevenlabs", named("empathetic"), named("sarcastic"), named("x] [y")) == [
        "[sympathetic] So.",
        "[sarcastic] So.",
        "So.",
    ]
    configs = [each.get("generation_config") for each in fields("cartesia", *map(named, "ab"))]
    assert configs == [None]
    assert fields("cartesia", named("wistful"))[0]["generation_config"] == {"emotion": "wistful"}


@pytest.mark.parametrize("dialect", [*JSON_DIALECTS, "plain"])
def test_a_sub_is_spoken_as_its_alias(frontend, dialect):
    (request,) = frontend(dialect=dialect, spell_out=True, lang="en").requests("It was in 1887.")
    assert said(dialect, request) == "It was in eighteen eighty-seven."


def test_only_espeak_needs_numbers_spelled_out():
    assert [name for name in installed().names("dialect") if writer(name).spells_out] == ["espeak"]


def test_ssml_input_gives_its_pauses_and_prosody(frontend):
    source = '<speak>It is<break time="1s"/> a box. <prosody rate="80%">A bag.</prosody></speak>'
    first, second = frontend(dialect="cartesia", from_="ssml", lang="en").requests(source)
    assert transcript(first) == 'It is <break time="1000ms"/> a box.'
    assert json.loads(second)["generation_config"] == {"speed": 0.8}


def test_inworld_gets_at_most_twenty_pauses():
    requests = texts("inworld", *[sentence("A.", pause_ms=300)] * 30)
    assert [each.count("<break") for each in requests] == [20, 10]


def test_max_bytes_counts_the_whole_line():
    quoted = [sentence('"A."')] * 3
    assert lines("fish", *quoted, max_bytes=25) == [
        r'{"text": "\"A.\" \"A.\""}',
        r'{"text": "\"A.\""}',
    ]
    with pytest.raises(IntoneError, match="20 bytes is too small"):
        writer("gemini", max_bytes=20)


def test_plain_is_the_spoken_text_with_a_line_for_each_paragraph(frontend):
    source = "# A *box*\n\nSee [this](http://x.example) & <b>that</b>. It is [x].\n\n```\nx\n```"
    converter = frontend(dialect="plain", from_="markdown")
    assert list(converter.requests(source)) == ["A box", "See this & that. It is [x]."]


def samples(dialect):
    """Requests with every style, the ends of every range, and text up to the limit."""
    extremes = [Prosody(rate=0.3, volume_db=-30), Prosody(rate=3, volume_db=30)]
    sentences = [
        WHISPERED,
        *(sentence("So.", **(SAD | {"emotion": each})) for each in EMOTIONS),
        *(sentence("So.", "de", prosody=each) for each in extremes),
        sentence("Go!", urgency=1),
        *(sentence("So.", vendor_style=each) for each in ("friendly", "empathetic", "urgent")),
        *[sentence("很好" * 20 + "。", "zh", pause_ms=9000)] * 30,
        replace(sentence("ναι " * 3000, "el"), **GLAD),
    ]
    return fields(dialect, *sentences, voice="a-voice")


@pytest.fixture
def recorder():
    """An HTTP client that reaches no host, and keeps what was sent."""
    httpx = pytest.importorskip("httpx")
    sent = []

    def answer(request):
        sent.append(json.loads(request.content))
        return httpx.Response(200, content=b"sound")

    return httpx.Client(transport=httpx.MockTransport(answer)), sent


@pytest.mark.parametrize("dialect", ["elevenlabs", "elevenlabs-v2"])
def test_in_elevenlabs_client(recorder, dialect):
    elevenlabs = pytest.importorskip("elevenlabs")
    http, sent = recorder
    client = elevenlabs.ElevenLabs(api_key="none", httpx_client=http)
    for request in samples(dialect):
        assert b"".join(client.text_to_speech.convert(**request)) == b"sound"
        assert sent[-1] | {"voice_id": "a-voice"} == request
        settings = elevenlabs.VoiceSettings.model_validate(request.get("voice_settings", {}))
        assert not settings.model_extra


def test_in_cartesias_types():
    types = pytest.importorskip("cartesia.types")
    from pydantic import TypeAdapter

    def listed(alias):
        return get_args(get_args(alias)[0])

    adapter = TypeAdapter(types.TTSGenerateParams)
    for request in samples("cartesia"):
        assert adapter.validate_python(request) == request  # which drops unknown fields
        assert request["model_id"] in listed(types.TTSModel)
    dialect = installed().build("dialect", "cartesia")
    assert {style.names[0] for style in dialect.styles} == set(listed(types.Emotion))
    assert set(dialect.languages) <= set(listed(types.SupportedLanguageParam))


def test_in_geminis_types():
    types = pytest.importorskip("google.genai.types")
    for request in samples("gemini"):
        assert request.keys() == {"model", "contents", "generationConfig"}
        content = types.Content.model_validate(request["contents"][0])  # forbids unknown fields
        config = types.GenerateContentConfig.model_validate(request["generationConfig"])
        assert content.model_dump(by_alias=True, exclude_none=True) == request["contents"][0]
        assert config.speech_config.voice_config.prebuilt_voice_config.voice_name == "a-voice"


def test_in_inworlds_client(monkeypatch):
    inworld = pytest.importorskip("inworld_tts")
    sent = []

    def post(session, url, json, **options):
        sent.append(json)
        return SimpleNamespace(ok=True, json=lambda: {"audioContent": "AAAA"})

    monkeypatch.setattr("requests.Session.post", post)
    client = inworld.InworldTTS(api_key="none")
    for number, request in enumerate(samples("inworld"), 1):
        config = request.pop("audioConfig", {})
        rate = config.get("speakingRate", 1.0)
        client.generate(request["text"], voice="a-voice", model="inworld-tts-2", speaking_rate=rate)
        assert len(sent) == number  # it would have split a text over its limit
        assert request.items() <= sent[-1].items()
        assert config.items() <= sent[-1]["audioConfig"].items()


def test_in_fish_audios_types():
    types = pytest.importorskip("fishaudio.types.tts")
    for request in samples("fish"):
        assert request.items() <= types.TTSRequest(**request).model_dump(exclude_unset=True).items()


def test_a_sentence_without_a_stop_does_not_run_into_the_next():
    frontend = Frontend(lang="en", from_="markdown", dialect="plain")
    assert list(frontend.requests("It is on the shelf 📁 The next one is too.")) == [
        "It is on the shelf",
        "The next one is too.",
    ]
