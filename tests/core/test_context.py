import pytest

from intone import Frontend, Prediction, Prosody

VERDICTS = {
    "kind": Prediction("positive", 0.95, 0.8, 0.6, 0, "joy", 0.9, urgency=0),
    "terror": Prediction("negative", 0.9, -0.8, 0.7, -0.5, "fear", 0.9, urgency=0),
    "creak": Prediction("neutral", 0.45, -0.3, 0.2, 0, "neutral", 0, 0.45, urgency=0),
    "dark": Prediction("negative", 0.7, -0.5, 0.2, 0, "sadness", 0.6, 0.3, urgency=0),
    "sigh": Prediction("negative", 0.55, -0.3, 0, 0, "sadness", 0.5, urgency=0),
    "late": Prediction("negative", 0.9, -0.5, 0, 0, "sadness", 0.5, urgency=0),
    "Fire": Prediction("negative", 0.9, -0.5, 0.8, 0, "fear", 0.9, urgency=0.9),
    "stairs": Prediction("neutral", 0.9, 0, 0.2, 0, "neutral", urgency=0.3),
    "promo": Prediction("advert", 0.9, 0.8, 0.6, 0, "joy", 0.9, urgency=0),
}
OTHERWISE = Prediction("neutral", 0.9, -0.1, 0, 0, "neutral", urgency=0)


class ByWord:
    def predict(self, sentences):
        return [
            next((verdict for word, verdict in VERDICTS.items() if word in each.text), OTHERWISE)
            for each in sentences
        ]


FRONTEND = Frontend(lang="en", classifier=ByWord())


def last(text, **options):
    return FRONTEND.with_options(**options).analyze(text).sentences[-1]


@pytest.mark.parametrize(
    ("lang", "grave"),
    [
        ("en", "She died on Monday."),
        ("en", "I am sorry for your loss."),
        ("de", "Mein herzliches Beileid."),
        ("el", "Ο πατέρας μου πέθανε."),
        ("es", "Mi más sentido pésame."),
        ("pt", "Ela faleceu ontem."),
    ],
)
def test_kind_words_after_a_death_are_not_cheerful(lang, grave):
    sentence = last(f"{grave} So kind.", lang=lang)
    assert (sentence.label, sentence.emotion, sentence.prosody) == ("neutral", "neutral", Prosody())


@pytest.mark.parametrize(
    ("between", "options"),
    [
        (" It rained. It stopped. It rained again. ", {}),
        ("\n\n* * *\n\n", {}),
        ("\n\n# Spring\n\n", {"from_": "markdown"}),
        ("\n", {"lines": True}),
    ],
)
def test_it_fades_and_ends_at_a_scene_a_heading_or_a_new_input(between, options):
    assert last(f"She died.{between}So kind.", **options).emotion == "joy"
    assert last(f"What terror.{between}A creak.", **options).emotion == "neutral"


def test_a_mishap_does_not_silence_good_news():
    assert last("The parcel was late. How kind of you!").emotion == "joy"


def test_only_earlier_sentences_count():
    assert FRONTEND.analyze("So kind. She died.").sentences[0].emotion == "joy"


def test_in_a_frightened_scene_a_doubtful_sentence_leans_that_way():
    assert (last("A creak.").emotion, last("It was dark.").emotion) == ("neutral", "sadness")
    for doubtful in ("A creak.", "It was dark."):
        sentence = last(f"What terror. {doubtful}")
        assert (sentence.label, sentence.emotion) == ("negative", "fear")
    assert last("What terror. It is nine.").emotion == "neutral"
    assert last("What terror. It was late.").emotion == "sadness"


def test_a_doubtful_feeling_out_of_a_calm_passage_is_softened_but_not_the_next():
    calm = "It is nine. " * 4
    assert last("A sigh.").emotion == "sadness"
    assert (last(f"{calm} A sigh.").label, last(f"{calm} A sigh.").emotion) == (
        "neutral",
        "neutral",
    )
    assert last(f"{calm} A sigh. A sigh.").emotion == "sadness"
    assert last(f"{calm} It was late.").emotion == "sadness"


def test_an_exclamation_goes_on_with_an_alarm():
    assert last("Fire! Take the stairs!").prosody.volume_db >= 1.5
    assert last("Take the stairs!").prosody == Prosody()


def test_a_classifier_may_name_further_languages(caplog):
    classifier = ByWord()
    classifier.languages = frozenset({"fr"})
    assert last('"Très kind," dit-elle.', lang="fr", classifier=classifier).emotion == "joy"
    assert not caplog.records
    assert last("Molto kind.", lang="it", classifier=classifier).emotion == "neutral"


def test_other_labels_are_left_alone():
    sentence = last("She died. A promo.")
    assert (sentence.label, sentence.confidence, sentence.emotion) == ("advert", 0.9, "neutral")


def test_a_stream_has_the_context_of_the_whole_text():
    text = "She died. It rained. So kind. So kind. So kind. What terror. A creak."
    streamed = [each for batch in FRONTEND.batches(iter(text)) for each in batch]
    assert streamed == FRONTEND.analyze(text).sentences
