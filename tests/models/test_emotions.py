"""Emotion, intensity, confidence and urgency, with the default model and with any classifier."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone import Frontend, Prediction
from intone.data import EMOTIONS, URGENT
from intone_lexica import LANGUAGES
from tests.benchmarks import accuracy

MODEL = accuracy.Model()
AGREEING = {
    "positive": {"joy", "surprise"},
    "neutral": {"neutral", "surprise"},
    "negative": {"sadness", "anger", "fear", "disgust", "surprise"},
}
# Model-written, in the order of `EMOTIONS`.
SENTENCES = {
    "en": "The shop opens at nine.|What a wonderful present, I love it!|"
    "I feel so sad and lonely tonight.|You stupid fool, I am so angry!|"
    "I am frightened of that dark cellar.|Wow, I never expected that!|Ugh, that smell is vile.",
    "de": "Der Laden öffnet um neun.|Was für ein wunderbares Geschenk!|"
    "Ich bin heute so traurig und einsam.|Du Dummkopf, ich bin so wütend!|"
    "Ich habe Angst vor dem dunklen Keller.|Wow, das überrascht mich jetzt!|"
    "Igitt, der Geruch ist eklig.",
    "el": "Το κατάστημα ανοίγει στις εννέα.|Τι υπέροχο δώρο!|Νιώθω τόσο λυπημένος απόψε.|"
    "Βλάκα, είμαι τόσο θυμωμένος!|Φοβάμαι το σκοτεινό υπόγειο.|Ουάου, αυτό είναι έκπληξη!|"
    "Αυτή η μυρωδιά είναι σκέτη αηδία.",
    "es": "La tienda abre a las nueve.|¡Qué regalo tan maravilloso!|Me siento muy triste hoy.|"
    "¡Imbécil, estoy furioso!|Me asusta ese sótano oscuro.|¡Vaya, eso sí que es una sorpresa!|"
    "Ese olor me da asco.",
    "pt": "A loja abre às nove.|Que presente maravilhoso!|Sinto-me muito triste esta noite.|"
    "Imbecil, estou furioso!|Tenho medo daquele porão escuro.|Uau, isso é uma surpresa!|"
    "Esse cheiro me dá nojo.",
}


class Fixed:
    def __init__(self, *fields, **named):
        self.prediction = Prediction(*fields, **named)

    def predict(self, sentences):
        return [self.prediction] * len(sentences)


def judged(text, **options):
    (sentence,) = Frontend(lang="en", **options).analyze(text).sentences
    return sentence


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_emotion_is_found(lang):
    found = MODEL.judge(SENTENCES[lang].split("|"), lang)
    assert tuple(each.emotion for each in found) == EMOTIONS
    assert found[0].intensity == 0
    assert all(each.intensity > 0.3 for each in found[1:])


@pytest.mark.parametrize(
    ("lang", "reported", "expressed"),
    [
        ("en", "She smiled.", "I love it!"),
        ("en", "He was angry with the driver.", "I am sick of you, you brute!"),
        ("de", "Er freute sich über den Brief.", "Ich freue mich riesig!"),
        ("el", "Χάρηκε με το γράμμα.", "Χαίρομαι πάρα πολύ!"),
        ("es", "Se puso contento con la carta.", "¡Estoy contentísimo!"),
        ("pt", "Ficou contente com a carta.", "Estou tão contente!"),
    ],
)
def test_an_expressed_feeling_is_stronger_than_a_reported_one(lang, reported, expressed):
    weak, strong = MODEL.judge([reported, expressed], lang)
    assert weak.intensity < 0.45
    assert strong.intensity > 0.65


@pytest.mark.parametrize(
    ("lang", "alarm", "calm"),
    [
        ("en", "Get back, the roof is coming down!", "I'm so scared."),
        ("de", "Schnell raus, der Keller brennt!", "Was für ein schöner Abend!"),
        ("el", "Τρέξτε, πήρε φωτιά το υπόγειο!", "Κλείστε την πόρτα, παρακαλώ."),
        ("es", "¡Corran, hay fuego en el sótano!", "¡Qué tarde tan bonita!"),
        ("pt", "Corram, o porão está em chamas!", "Feche a porta, por favor."),
    ],
)
def test_only_an_alarm_is_urgent(lang, alarm, calm):
    assert [each.urgency > URGENT for each in MODEL.judge([alarm, calm], lang)] == [True, False]


@given(
    st.sampled_from([text for texts in SENTENCES.values() for text in texts.split("|")]),
    st.sampled_from(list(AGREEING)),
    st.floats(0, 1),
    st.none() | st.sampled_from(EMOTIONS),
    st.none() | st.floats(-1, 1),
)
def test_the_emotion_agrees_with_any_classifiers_label(text, label, confidence, emotion, valence):
    model = accuracy.Model(Fixed(label, confidence, valence=valence, emotion=emotion))
    (sentence,) = model.judge([text], "auto")
    assert sentence.emotion in AGREEING[label]
    assert emotion not in AGREEING[label] or sentence.emotion == emotion
    assert 0 <= sentence.emotion_confidence <= 1
    assert 0 <= sentence.intensity <= 1


def test_a_label_is_heard_even_on_plain_words():
    sentence = judged("The shop opens at nine.", classifier=Fixed("positive", 0.9))
    assert sentence.emotion == "joy"
    assert sentence.intensity >= 0.6
    assert sentence.emotion_confidence > 0.8


@pytest.mark.parametrize(
    ("vad", "emotion"),
    [((-0.8, 0.0, -0.4), "sadness"), ((-0.8, 0.7, 0.3), "anger"), ((-0.8, 0.7, -0.6), "fear")],
)
def test_a_classifiers_own_vad_names_the_emotion(vad, emotion):
    sentence = judged("The shop opens at nine.", classifier=Fixed("negative", 1.0, *vad))
    assert (sentence.emotion, sentence.intensity) == (emotion, 0.8)


@pytest.mark.parametrize("options", [{"task": "domain"}, {"classifier": Fixed("question", 1.0)}])
def test_a_label_that_is_no_feeling_leaves_the_emotion_to_the_model(options):
    assert judged("I am frightened of that dark cellar.", **options).emotion == "fear"
    assert judged("The shop opens at nine.", **options).emotion == "neutral"


def test_bad_news_is_not_upbeat_nor_harmless_words_gloomy():
    found = accuracy.tact(MODEL, "dev")
    assert found["Grave, read upbeat"] <= 0.05
    assert found["Harmless, read gloomy"] <= 0.1
    assert found["Others, read as urgent"] <= 0.03


def test_each_emotions_confidence_is_calibrated(shared):
    """Each set counts alike, as each has its own idea of how common neutral is."""
    found = {emotion: [] for emotion in EMOTIONS}
    for (_, lang), cases in accuracy.emotion_cases(shared / "data", "dev").items():
        texts, gold = zip(*cases, strict=True)
        for each, emotion in zip(MODEL.judge(texts, lang), gold, strict=True):
            gap = each.emotion_confidence - (each.emotion == emotion)
            found[each.emotion].append((gap, 1 / len(cases)))
    for emotion, rows in found.items():
        gaps, weights = np.array(rows).T
        two_standard_errors = np.linalg.norm(weights) / weights.sum()
        assert abs(np.average(gaps, weights=weights)) < 0.05 + two_standard_errors, emotion
