import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone import Frontend, IntoneError, Prediction, Prosody

ELATED = Prediction("positive", 0.95, 0.8, 0.7, 0.3)
PLEASED = Prediction("positive", 0.95, 0.3, 0.0, 0.0)
GRIEVING = Prediction("negative", 0.95, -0.8, -0.3, -0.3)


class Scripted:
    """Says what the test tells it to, sentence by sentence."""

    def __init__(self, predictions):
        self.predictions = iter(predictions)

    def predict(self, sentences):
        return [next(self.predictions) for _ in sentences]


def analysed(*predictions, text=None, **options):
    frontend = Frontend(lang="en", classifier=Scripted(predictions), **options)
    return frontend.analyze(text or "Some words. " * len(predictions)).sentences


def planned(*predictions, **options):
    return [sentence.prosody for sentence in analysed(*predictions, **options)]


def test_schroeders_rules_with_the_style_added():
    # pitch .5 + 2.7*.6 + .9*.8 - .9*.2; rate 1.01 + .15*.6 + .06*.8; 3*.6 dB; range 1.05 + .45*.6
    assert planned(Prediction("positive", 1, 0.8, 0.6, 0.2)) == [Prosody(2.7, 1.15, 1.8, 1.32)]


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
def test_a_label_without_a_style_is_flat(label):
    assert planned(Prediction(label, 1.0, 0.8, 0.8, 0.8)) == [Prosody()]


def test_a_shout_of_doubtful_polarity_is_still_a_shout():
    shout, calm = planned(
        Prediction("neutral", 0.5, 0, 0.8, 0), Prediction("neutral", 0.5, 0, 0.2, 0)
    )
    assert shout.pitch_st > 1 and shout.volume_db > 1
    assert calm == Prosody()


def test_low_confidence_fades():
    pitches = [planned(Prediction("positive", c, 0.8, 0.6, 0))[0].pitch_st for c in (1, 0.5, 0.01)]
    assert pitches == [2.8, 1.4, 0]


def test_smoothing_damps_within_a_label_and_touches_prosody_only():
    high, damped = analysed(ELATED, PLEASED)
    assert planned(PLEASED)[0].pitch_st < damped.prosody.pitch_st < high.prosody.pitch_st
    assert (damped.valence, damped.arousal) == (0.3, 0)


def test_a_change_of_label_resets_smoothing():
    assert planned(ELATED, GRIEVING, PLEASED)[1:] == planned(GRIEVING) + planned(PLEASED)
    assert planned(ELATED, Prediction("neutral", 1), PLEASED)[2:] == planned(PLEASED)


def test_expressiveness_scales_it_all():
    prediction = Prediction("positive", 1, 0, 0.4, 0)
    assert [planned(prediction, expressiveness=scale)[0] for scale in (0, 1, 2)] == [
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
    sentences = analysed(*[ELATED] * len(wanted), text=text, narration=0, dialogue=1.5)
    assert [sentence.prosody != Prosody() for sentence in sentences] == wanted
