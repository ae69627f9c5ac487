import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone import Frontend, IntoneError, Prediction, Prosody
from intone.data import EMOTIONS

ELATED = Prediction("positive", 0.95, 0.8, 0.7, 0.3)
PLEASED = Prediction("positive", 0.95, 0.3, 0.0, 0.0)
GRIEVING = Prediction("negative", 0.95, -0.8, -0.3, -0.3)


class Scripted:
    """Says what the test tells it to, sentence by sentence."""

    def __init__(self, predictions):
        self.predictions = iter(predictions)

    def predict(self, sentences):
        return [next(self.predictions) for _ in sentences]


# A table as users wrote them before there were emotions.
BY_LABEL = {
    "positive": {"feeling": 1.0, "pitch_st": 0.5, "rate": 1.01, "range": 1.05},
    "negative": {"feeling": 1.3, "pitch_st": -1.3, "rate": 0.95, "volume_db": -1.2, "range": 0.85},
}


def felt(emotion, intensity=1.0, confidence=1.0, urgency=0.0):
    label = {"joy": "positive", "surprise": "neutral", "neutral": "neutral"}.get(
        emotion, "negative"
    )
    return Prediction(label, confidence, 0, 0, 0, emotion, intensity, urgency=urgency)


def analysed(*predictions, text=None, **options):
    frontend = Frontend(lang="en", classifier=Scripted(predictions), **options)
    return frontend.analyze(text or "Some words. " * len(predictions)).sentences


def planned(*predictions, **options):
    return [sentence.prosody for sentence in analysed(*predictions, **options)]


def by_label(*predictions, **options):
    return planned(*predictions, styles=BY_LABEL, **options)


def test_emotions_go_the_way_that_actors_do():
    plans = dict(zip(EMOTIONS, planned(*map(felt, EMOTIONS)), strict=True))
    assert all(plans[each].pitch_st >= 2 for each in ("anger", "fear", "joy", "surprise"))
    assert max(plans, key=lambda each: plans[each].volume_db) == "anger"
    assert plans["sadness"].pitch_st <= -1 and plans["sadness"].rate <= 0.9
    assert plans["disgust"].rate <= 0.95 and plans["neutral"] == Prosody()


def test_intensity_and_confidence_scale_an_emotion():
    for scaled in (lambda x: felt("joy", intensity=x), lambda x: felt("joy", confidence=x)):
        none, slight, clear, full = (planned(scaled(x))[0].pitch_st for x in (0, 0.15, 0.6, 1))
        assert 0 == none <= slight < 1 < clear < full


def test_a_style_is_looked_up_by_emotion_and_then_by_label():
    styles = {"anger": {"pitch_st": 3}, "negative": {"pitch_st": -2}, "joy": {"pitch_st": 1}}
    own_label = Prediction("anger", 1, emotion="joy", urgency=0)
    plans = planned(felt("anger"), felt("fear"), felt("neutral"), own_label, styles=styles)
    assert [plan.pitch_st for plan in plans] == [3, -2, 0, 3]


@pytest.mark.parametrize("styles", [None, "assistant"])
@pytest.mark.parametrize("emotion", EMOTIONS)
def test_an_alarm_is_louder_and_no_slower_and_not_glad(emotion, styles):
    (alarm,) = analysed(felt(emotion, urgency=0.51), styles=styles)
    assert alarm.prosody.volume_db >= 1.5 and alarm.prosody.rate >= 1
    assert alarm.emotion != "joy"


def test_an_assistant_is_warm_or_gentle_and_never_upset():
    glad, *upset = analysed(
        *map(felt, ["joy", "sadness", "anger", "fear", "disgust"]), styles="assistant"
    )
    assert glad.prosody.pitch_st >= 1 and glad.vendor_style == "friendly"
    for each in upset:
        assert each.prosody.pitch_st < 0 and each.prosody.volume_db < 0 and each.prosody.rate < 1
        assert each.vendor_style == "empathetic"


def test_a_style_may_name_a_vendors():
    styles = {"promo": {"vendor-style": "advertisement_upbeat"}, "joy": {"vendor_style": ""}}
    sentences = analysed(Prediction("promo", 1), felt("joy"), felt("anger"), styles=styles)
    assert [each.vendor_style for each in sentences] == ["advertisement_upbeat", "", None]


def test_an_opening_clause_is_mild_since_its_sentence_may_turn():
    text = "I would love to help, but I cannot."
    opening, rest = analysed(felt("joy"), felt("sadness"), text=text, first_clause=True)
    assert 0 < opening.prosody.pitch_st < 1 and opening.vendor_style == ""
    assert rest.prosody == planned(felt("sadness"))[0]


def test_speed_is_a_factor_on_every_rate():
    text = 'Plain. Sad. "Sad," he said.'
    predictions = felt("neutral"), felt("sadness"), felt("sadness")
    usual, fast = (analysed(*predictions, text=text, speed=speed) for speed in (1, 2))

    def rates(sentences):
        return [each.prosody.rate for one in sentences for each in (one, *one.parts)]

    assert rates(fast) == [2 * rate for rate in rates(usual)] and len(rates(fast)) == 5


@pytest.mark.parametrize("pauses", [{}, {"paragraph": 1400}, {"heading": 2000}])
@pytest.mark.parametrize(("from_", "title"), [("markdown", "# The wood"), ("text", "CHAPTER II.")])
def test_the_longer_pause_comes_before_a_heading(pauses, from_, title):
    frontend = Frontend(lang="en", from_=from_, pauses=pauses)
    _, heading, after = frontend.analyze(f"It ended.\n\n{title}\n\nIt began.").sentences
    assert heading.pause_ms > after.pause_ms >= 600


def test_a_style_that_no_sentence_can_get_is_named_once(caplog):
    frontend = Frontend(styles={"urgnet": {"rate": 1.2}, "Positive": {}, "fear": {}, "shout": {}})
    frontend.ssml("Hello."), frontend.ssml("Again.")
    assert [record.message.split()[1] for record in caplog.records] == ["'urgnet'"]


@pytest.mark.parametrize("options", [{}, {"styles": "assistant"}, {"task": "domain"}])
def test_the_built_in_tables_draw_no_warning(caplog, options):
    Frontend(**options).ssml("Hello.")
    assert not caplog.records


def test_schroeders_rules_with_the_style_added():
    # pitch .5 + 2.7*.6 + .9*.8 - .9*.2; rate 1.01 + .15*.6 + .06*.8; 3*.6 dB; range 1.05 + .45*.6
    assert by_label(Prediction("positive", 1, 0.8, 0.6, 0.2)) == [Prosody(2.7, 1.15, 1.8, 1.32)]


@pytest.mark.parametrize(
    ("lang", "elation", "grief"),
    [
        (
            "en",
            "I am so happy, this is the best day of my life!",
            "She died, and I am heartbroken.",
        ),
        (
            "de",
            "Ich bin so glücklich, das ist fantastisch!",
            "Sie ist tot, und ich bin so traurig.",
        ),
        ("el", "Είμαι τόσο χαρούμενη, είναι υπέροχο!", "Πέθανε, και είμαι πολύ λυπημένος."),
        ("es", "¡Estoy tan feliz, es maravilloso!", "Ella murió, y estoy muy triste."),
        ("pt", "Estou tão feliz, isto é maravilhoso!", "Ela morreu, e estou muito triste."),
    ],
)
def test_elation_and_grief_are_audibly_apart(lang, elation, grief):
    high, low = Frontend(lang=lang).analyze(f"{elation} {grief}").sentences
    assert (high.label, low.label) == ("positive", "negative")
    assert high.prosody.pitch_st - low.prosody.pitch_st >= 2
    assert high.prosody.rate / low.prosody.rate >= 1.1


def test_plain_sentences_get_no_tag():
    assert "<prosody" not in Frontend().ssml("The train leaves at nine. The form is on the desk.")


@pytest.mark.parametrize("label", ["neutral", "unheard-of"])
def test_a_label_without_a_style_or_an_emotion_is_flat(label):
    assert planned(Prediction(label, 1.0, 0.8, 0.8, 0.8, "neutral", urgency=0)) == [Prosody()]


def test_a_shout_of_doubtful_polarity_is_still_a_shout():
    shout, calm = planned(
        Prediction("neutral", 0.5, 0, 0.8, 0), Prediction("neutral", 0.5, 0, 0.2, 0)
    )
    assert shout.pitch_st > 1 and shout.volume_db > 1
    assert calm == Prosody()


def test_low_confidence_fades():
    pitches = [by_label(Prediction("positive", c, 0.8, 0.6, 0))[0].pitch_st for c in (1, 0.5, 0.01)]
    assert pitches == [2.8, 1.4, 0]


def test_smoothing_damps_within_a_label_and_touches_prosody_only():
    high, damped = analysed(ELATED, PLEASED, styles=BY_LABEL)
    assert by_label(PLEASED)[0].pitch_st < damped.prosody.pitch_st < high.prosody.pitch_st
    assert (damped.valence, damped.arousal) == (0.3, 0)


def test_a_change_of_label_resets_smoothing():
    assert by_label(ELATED, GRIEVING, PLEASED)[1:] == by_label(GRIEVING) + by_label(PLEASED)
    assert by_label(ELATED, Prediction("neutral", 1), PLEASED)[2:] == by_label(PLEASED)


def test_expressiveness_scales_it_all():
    prediction = Prediction("positive", 1, 0, 0.4, 0)
    assert [by_label(prediction, expressiveness=scale)[0] for scale in (0, 1, 2)] == [
        Prosody(),
        Prosody(1.6, 1.07, 1.2, 1.23),
        Prosody(3.2, 1.14, 2.4, 1.46),
    ]


signed = st.floats(-1, 1)


@given(st.sampled_from(["positive", "negative", "wild"]), st.floats(0, 1), signed, signed, signed)
def test_values_are_bounded(label, confidence, valence, arousal, dominance):
    styles = {"positive": {"feeling": 4}, "wild": {"pitch_st": -12, "rate": 3, "volume_db": 20}}
    prediction = Prediction(label, confidence, valence, arousal, dominance)
    (prosody,) = planned(prediction, styles=styles, expressiveness=2)
    assert -4 <= prosody.pitch_st <= 4 and 0.7 <= prosody.rate <= 1.4
    assert -6 <= prosody.volume_db <= 6 and 0.5 <= prosody.range <= 1.8


def test_a_styles_file_replaces_the_table(tmp_path):
    (styles := tmp_path / "styles.toml").write_text("[Sensual]\npitch_st = -2\nrate = 0.9\n")
    assert planned(Prediction("sensual", 1), ELATED, styles=styles) == [Prosody(-2, 0.9), Prosody()]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[happy]\npitch_sd = 1", "pitch_st"),
        ("[happy]\nrate = 110", "rate must be a number from 0.2 to 3"),
        ("[happy]\nrate = 'fast'", "not 'fast'"),
        ("[happy]\nvendor_style = 3", "vendor_style must be text"),
        ("rate = 1.1", "must be a table"),
    ],
)
def test_a_bad_style_names_its_fault(tmp_path, content, message):
    (styles := tmp_path / "styles.toml").write_text(content)
    with pytest.raises(IntoneError, match=message):
        Frontend(styles=styles)


@pytest.mark.parametrize(
    "marked",
    [
        'It rained.| "We won.+ We really did!"+ She sat down.|',
        "She read “Moby Dick” again.| “At last!” she said.+ It was Tom’s book.|",
        "‘It’s ours.+ We won,’ he said.+ The boys' team lost.|",
        "»Wir haben gewonnen.+ Endlich!«+ Sie ging.| „Gut“, sagte er.+",
        "— Ganhámos.+ Que bom — disse ela.+ Depois saiu.|\n\nChovia.|",
        '"An open quote ends with its paragraph.+\n\nIt rained.|',
    ],
)
def test_narration_and_speech_have_their_own_expressiveness(marked):
    wanted = [mark == "+" for mark in marked if mark in "+|"]
    text = marked.replace("+", "").replace("|", "")
    sentences = analysed(*[felt("joy")] * len(wanted), text=text, narration=0, dialogue=1.5)
    assert [sentence.prosody != Prosody() for sentence in sentences] == wanted
