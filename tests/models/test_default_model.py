import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone import Frontend, IntoneError, rate
from intone.model_files import load_model
from intone.testing import make_sentences
from intone.words.cues import NEGATOR, cues_in
from intone_lexica import LANGUAGES, fold
from intone_lexica.files.tables import read_tsv
from intone_plugins.classifiers.maxent import MaxEnt
from intone_plugins.languages import load_language
from plugins.recipes.sentence_models.drills import spelled
from plugins.recipes.sentence_models.open_sets import labelled_rows
from tests.benchmarks import accuracy
from tests.models.swaps import swapped_sentences

HERE = Path(__file__).parent
GIVEN = [json.loads(line) for line in (HERE.parent / "cases.jsonl").read_text("utf-8").splitlines()]
CASES = [(case["lang"], case["input"], case["polarity"]) for case in GIVEN if "polarity" in case]
CASES += [(row["lang"], row["text"], row["label"]) for row in read_tsv(HERE / "polarity.tsv")]
FRONTEND = Frontend()


def judged(text, lang="en", **options):
    (sentence,) = FRONTEND.with_options(lang=lang, lines=True, **options).analyze(text).sentences
    return sentence


@pytest.mark.parametrize(("lang", "text", "label"), CASES)
def test_polarity(lang, text, label):
    assert judged(text, lang).label == label


@pytest.mark.parametrize("lang", LANGUAGES)
def test_who_is_meant_changes_nothing(lang):
    for group in swapped_sentences(lang):
        columns = rate.rate_sentences(make_sentences(group, lang)).rating.columns
        assert (columns == columns[0]).all(), group


@pytest.mark.parametrize(("lang", "no"), [("es", "no es"), ("pt", "não é"), ("el", "δεν είναι")])
def test_a_negator_agrees_with_the_one_in_an_idiom(lang, no):
    cues = cues_in(load_language(lang).cues)
    idioms = ((spelled(pattern), meaning.vad[0]) for pattern, meaning in cues.idioms)
    denials = [
        (idiom, valence)
        for idiom, valence in idioms
        if abs(valence) >= 0.4 and cues.words.get(fold(idiom.split()[0]), 0) & NEGATOR
    ]
    assert len(denials) > 10
    for idiom, valence in denials:
        assert judged(f"{no} {idiom}.", lang).valence * valence > 0, idiom


def test_the_scale_tells_elation_grief_rage_and_plain_apart():
    elation = judged("I am absolutely thrilled, this is the happiest day of my life!")
    grief = judged("She sat alone and wept, heartbroken by the loss of her child.")
    rage = judged("I am furious, you disgusting liar!")
    plain = judged("The meeting is on the third floor.")
    assert elation.valence > 0.7
    assert elation.arousal > 0.5
    assert grief.valence < -0.6
    assert grief.arousal < min(elation.arousal, rage.arousal) - 0.35
    assert rage.valence < -0.6
    assert rage.arousal > 0.6
    assert max(map(abs, (plain.valence, plain.arousal, plain.dominance))) < 0.15


@pytest.mark.parametrize(
    ("lang", "weaker", "plain", "stronger"),
    [
        ("en", "It was slightly annoying.", "It was annoying.", "It was extremely annoying."),
        ("de", "Es war etwas ärgerlich.", "Es war ärgerlich.", "Es war sehr ärgerlich."),
        ("el", "Ήταν λίγο βαρετό.", "Ήταν βαρετό.", "Ήταν πολύ βαρετό."),
        ("es", "Fue un poco aburrido.", "Fue aburrido.", "Fue muy aburrido."),
        ("pt", "Foi um pouco chato.", "Foi chato.", "Foi muito chato."),
    ],
)
def test_degree_words_grade_the_feeling(lang, weaker, plain, stronger):
    valences = [judged(text, lang).valence for text in (stronger, plain, weaker)]
    assert valences[0] < valences[1] < valences[2] < 0


@pytest.mark.parametrize(
    ("lang", "calm", "raised"),
    [
        ("en", "That is good.", ["That is good!", "That is GOOD.", "That is goooood."]),
        ("en", "Close the door.", ["Close the door!", "CLOSE THE DOOR."]),
        ("de", "Das ist schön.", ["Das ist schön!", "Das ist SCHÖN.", "Das ist schööön."]),
        ("el", "Είναι ωραίο.", ["Είναι ωραίο!", "Είναι ΩΡΑΙΟ.", "Είναι ωραίοοο."]),
        ("es", "Es bueno.", ["¡Es bueno!", "Es BUENO.", "Es buenooo."]),
        ("pt", "Está lindo.", ["Está lindo!", "Está LINDO.", "Está lindooo."]),
    ],
)
def test_exclamation_capitals_and_elongation_raise_arousal(lang, calm, raised):
    for text in raised:
        assert judged(text, lang).arousal > judged(calm, lang).arousal + 0.08, text


def test_an_abbreviation_is_no_shout():
    assert judged("Send the PDF file.").arousal == judged("Send the pdf file.").arousal


@pytest.mark.parametrize(
    ("text", "word", "valence", "before", "after"),
    [
        ("That is disgusting.", "disgusting", 0.9, "negative", "positive"),
        ("The party was wonderful.", "wonderful", -0.8, "positive", "negative"),
        ("The party was not wonderful.", "wonderful", -0.9, "negative", "positive"),
        ("It was a terrible thing.", "terrible", 0.0, "negative", "neutral"),
        ("The table is blorvish.", "blorvish", -0.7, "neutral", "negative"),
    ],
)
def test_the_users_rating_drives_the_sentence(text, word, valence, before, after):
    assert judged(text).label == before
    own = {word: {"valence": valence, "arousal": 0.0, "dominance": 0.0}}
    assert judged(text, words=own).label == after


@pytest.mark.parametrize(
    ("lang", "text", "topic"),
    [
        ("en", "The striker scored twice in the second half of the cup final.", "sports"),
        ("de", "Der Impfstoff schützt Patienten vor einer schweren Infektion.", "health"),
        ("el", "Η κυβέρνηση έχασε την ψηφοφορία στη Βουλή πριν από τις εκλογές.", "politics"),
        ("es", "Reserve el vuelo y el hotel antes de solicitar el visado.", "travel"),
        ("pt", "O novo processador executa o software em computadores.", "science/technology"),
        ("en", "Well, I suppose you are right.", "general"),
        ("de", "Sie machte die Tür zu und setzte sich.", "general"),
    ],
)
def test_topics(lang, text, topic):
    assert judged(text, lang, task="domain").label == topic


def test_maxent_is_a_logistic_regression_over_the_features_that_any_plugin_gets():
    sentences = make_sentences(["What a lovely day!", "It is a chair.", "I hate this mess."])
    arrays = load_model(load_language("en").models / "en-maxent.npz", "maxent").arrays
    features = rate.sentence_features(sentences, "feeling", "emotion")
    chances = rate.softmax(features @ arrays["sentiment.weights"] + arrays["sentiment.bias"])
    found = MaxEnt().predict(sentences)
    assert [each.label for each in found] == ["positive", "neutral", "negative"]
    assert [each.confidence for each in found] == pytest.approx(chances.max(axis=1), abs=1e-5)


def test_the_groups_of_features_make_up_the_whole():
    sentences = make_sentences(["The striker scored a wonderful goal!", ""])
    widths = {"feeling": 9, "lexicon": 13, "topics": 7, "meaning": 12, "context": 32, "emotion": 11}
    groups = [rate.sentence_features(sentences, name) for name in widths]
    assert [group.shape[1] for group in groups] == list(widths.values())
    assert np.array_equal(np.hstack(groups), rate.sentence_features(sentences))
    with pytest.raises(IntoneError, match=r"unknown features 'mood' \(known: feeling"):
        rate.sentence_features(sentences, "mood")


def test_word_order_counts():
    assert judged("The view was lovely, but the room was filthy.").valence < -0.2
    assert judged("The room was filthy, but the view was lovely.").valence > 0.1


ROWS = [row for row in labelled_rows() if row.split == "train"]
# Cues at the very ends of sentences, where a scope could leak into the next one.
SCRAPS = "not never but although very so good Awful ! ,".split()
SCRAPS += "over the moon could better Anna he a bit 😀".split()
ANY_SENTENCE = st.one_of(
    st.sampled_from([(row.text, row.lang) for row in ROWS]),
    st.tuples(st.lists(st.sampled_from(SCRAPS), max_size=6).map(" ".join), st.just("en")),
    st.tuples(st.text(max_size=20), st.sampled_from(LANGUAGES)),
)
MODEL = accuracy.Model()


@given(st.lists(ANY_SENTENCE, min_size=1, max_size=12))
def test_a_result_does_not_depend_on_the_batch(cases):
    sentences = [MODEL.sentences([text], lang)[0] for text, lang in cases]
    for task in ("sentiment", "domain"):
        predict = MaxEnt(task).predict
        assert predict(sentences) == [predict([each])[0] for each in sentences]
    for function in (rate.lexicon_vad, rate.sentence_features):
        together = function(sentences)
        assert np.isfinite(together).all()
        assert np.array_equal(together, np.vstack([function([each]) for each in sentences]))
    assert np.abs(rate.rate_sentences(sentences).rating.columns).max() <= 1


def test_a_long_batch_gives_what_its_sentences_give_alone():
    sentences = MODEL.sentences([row.text for row in ROWS if row.lang == "en"], "en")
    alone = [rate.rate_sentences([each]).rating.columns for each in sentences]
    assert np.array_equal(rate.rate_sentences(sentences).rating.columns, np.vstack(alone))


def test_the_default_beats_vader_on_every_set(shared):
    pytest.importorskip("vaderSentiment", reason="needs the dev extra")
    ours = accuracy.figures(MODEL, shared / "data", "dev")
    for name, theirs in accuracy.figures(accuracy.Vader(), shared / "data", "dev").items():
        assert ours[name] > theirs + 0.05, name


def test_wrong_emotions_are_rare_and_plain_sentences_stay_plain(shared):
    found = accuracy.calibration(MODEL, shared / "data", "dev")
    for name in ["Mean of the four public sets", *(f"Model-labelled, {x}" for x in LANGUAGES)]:
        _, _, opposite, right, stayed = found[name]
        assert opposite <= 0.03, name
        assert right >= 0.6, name
        assert stayed >= 0.8, name
