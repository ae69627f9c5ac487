import pytest

from intone import Frontend, Prediction, Prosody
from intone.dialogue.habits import load_habits

FRONTEND = Frontend()


class ByWord:
    """Glad about `glad`, sad about `dead`, and otherwise neutral."""

    def predict(self, sentences):
        return [self._one(sentence.text) for sentence in sentences]

    def _one(self, text):
        if "dead" in text:
            return Prediction("negative", 0.9, -0.8, 0, 0, "sadness", 0.9, urgency=0)
        if "glad" in text:
            return Prediction("positive", 0.9, 0.8, 0, 0, "joy", 0.9, urgency=0)
        return Prediction("neutral", 0.9, 0, 0, 0, "neutral", urgency=0)


BY_WORD = Frontend(classifier=ByWord())


def analysed(text, lang="en", frontend=BY_WORD, **options):
    return frontend.with_options(lang=lang, **options).analyze(text).sentences


def manners(text, lang="en"):
    """A letter for each part of speech: w, s or -."""
    parts = [part for each in analysed(text, lang) for part in each.parts]
    return "".join((part.manner or "-")[0] for part in parts if part.role == "speech")


@pytest.mark.parametrize(
    ("lang", "text", "wanted"),
    [
        ("en", '"Come," he whispered.', "w"),
        ("en", '"Run!" Tom bellowed.', "s"),
        ("en", 'She murmured, "Come. Be quick."', "ww"),
        ("en", 'In a low voice she said, "Come."', "w"),
        ("en", '"Come," she said in a very low voice, "be quick."', "ww"),
        ("en", '"Come," she said, almost in a whisper.', "w"),
        ("en", '"Come," said Mrs. Smith in a whisper.', "w"),
        ("en", '"Come," Ann, the old housekeeper of the manor, whispered.', "w"),
        ("en", '"Come," she coaxed softly.', "w"),
        ("en", '"Come," he said at the top of his voice.', "s"),
        ("en", 'He shouted:\n\n"Come."', "s"),
        ("en", 'She lowered her voice. "Come."', "w"),
        ("en", '"Come," she whispered, but he shouted, "Go!"', "ws"),
        ("de", "»Komm«, sagte sie leise. Dann schrie er: »Nein!«", "ws"),
        ("de", "„Komm“, sagte sie mit leiser, heiserer Stimme.", "w"),
        ("es", "—Ven —dijo en voz muy baja—. Corre.\n\n—¡No! —gritó él.", "wws"),
        ("pt", "— Venha — sussurrou ela. — Depressa.\n\n— Não! — berrou ele.", "wws"),
        ("el", "«Έλα», ψιθύρισε. Εκείνος φώναξε: «Όχι!»", "ws"),
        # It holds for the rest of that speech, and no longer.
        ("en", '"Come," she whispered. "It is late.\n\n"We must go."', "www"),
        ("en", '"Come," she whispered.\n\n"Why?"', "w-"),
        ("en", '"Come," she whispered. "Why?" he asked.', "w-"),
        ("en", '"Come," she whispered. He turned round. "Why?"', "w-"),
        ("en", '"Come," she whispered.\n"Why?"', "w-"),
        ("es", "—Ven —susurró.\n\n—¿Por qué?", "w-"),
        # These are not how it was said.
        ("en", '"Come," he said, and the wind roared.', "-"),
        ("en", 'The crowd roared and she said, "Come."', "-"),
        ("en", 'Someone screamed. "Who was that?"', "-"),
        ("en", '"Come," he said, closing the door softly.', "-"),
        ("en", '"Come," she said to the screaming child.', "-"),
        ("en", '"Come," he said, not loudly.', "-"),
        ("en", '"He whispered to me," she said.', "-"),
        ("de", "»Komm«, sagte er und schloss leise die Tür.", "-"),
    ],
)
def test_a_tag_sets_the_manner(lang, text, wanted):
    assert manners(text, lang) == wanted


@pytest.mark.parametrize(
    "words", ["We won, hooray!", "I hate you, you liar!", "She is dead.", "Fire! Get out now!"]
)
@pytest.mark.parametrize("styles", [None, "assistant", {"positive": {"volume_db": 5}}])
def test_a_manner_is_heard_whatever_the_words_say(words, styles):
    for verb, sign in ("whispered", -1), ("shouted", 1):
        for sentence in analysed(f'He {verb}, "{words}"', frontend=FRONTEND, styles=styles):
            assert sign * sentence.prosody.volume_db >= 3


@pytest.mark.parametrize(
    ("lang", "text", "emotion"),
    [
        ("en", '"Sit down," he snapped.', "anger"),
        ("en", 'Angrily he said, "Sit down."', "anger"),
        ("en", '"I am glad," she sobbed.', "sadness"),
        ("en", '"It is you," she sobbed with joy.', "joy"),
        ("en", '"It is you," he said slowly and sadly.', "sadness"),
        ("en", '"It is you," he said, trembling.', "fear"),
        ("en", '"He is dead," she laughed.', "sadness"),
        ("en", '"Sit down," he said, not angrily.', "neutral"),
        ("de", "»Setz dich«, sagte er wütend.", "anger"),
        ("es", "—Siéntate —dijo con mucha tristeza.", "sadness"),
        ("pt", "— Senta — disse ela, assustada.", "fear"),
        ("el", "«Κάτσε», είπε χαρούμενα.", "joy"),
    ],
)
def test_a_tag_informs_the_emotion(lang, text, emotion):
    (sentence,) = analysed(text, lang)
    label = {"joy": "positive", "neutral": "neutral"}.get(emotion, "negative")
    assert (sentence.emotion, sentence.label) == (emotion, label)


def test_the_sentence_has_the_feeling_of_its_speech_and_the_tag_is_plain():
    (sentence,) = analysed('"My mother is dead," she said, and he was glad.')
    speech, tag = sentence.parts
    assert sentence.emotion == "sadness" and sentence.prosody == speech.prosody
    assert speech.prosody.pitch_st < -1 and tag.prosody == Prosody()
    assert [word.text for word in sentence.words][-1] == "glad"


def test_two_speeches_are_judged_apart_and_an_interrupted_one_as_a_whole():
    (two,) = analysed('"I am glad!" she said, but he answered, "The dog is dead."')
    assert two.parts[0].prosody.pitch_st > 1 > -1 > two.parts[2].prosody.pitch_st
    (one,) = analysed('"I would be glad," she said, "but he is dead."')
    assert one.parts[0].prosody == one.parts[2].prosody == one.prosody
    assert one.emotion == "sadness"


def test_long_narration_is_judged_by_itself_but_is_never_glad_beside_grief():
    rest = "he said, and then for the rest of that long evening they all were"
    (sentence,) = analysed(f'"Sit down," {rest} glad.')
    assert sentence.parts[0].prosody == Prosody() and sentence.parts[1].prosody.pitch_st > 1
    (sentence,) = analysed(f'"He is dead," {rest} glad.')
    assert sentence.parts[1].prosody == Prosody()


def test_narration_is_milder_than_speech():
    told, said = analysed('I am glad.\n\n"I am glad."')
    assert 0 < told.prosody.pitch_st < said.prosody.pitch_st - 0.5


@pytest.mark.parametrize("lang", ["en", "de", "el", "es", "pt"])
def test_each_language_has_words_for_every_manner_and_emotion(lang):
    habits = load_habits(FRONTEND.languages.language(lang).cues)
    cues = {cue for phrases in habits.phrases.values() for _, cue in phrases}
    assert cues == {"whisper", "shout", "joy", "sadness", "anger", "fear", "surprise", "disgust"}
