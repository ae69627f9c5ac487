import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone import Frontend, rate
from intone.testing import make_sentences
from intone.words.cues import NEGATOR, cues_in
from intone_lexica import LANGUAGES, fold
from intone_plugins.languages import load_language
from plugins.recipes.sentence_models.drills import spelled
from plugins.recipes.sentence_models.open_sets import labelled_rows, read_table
from tests.benchmarks import accuracy
from tests.models.swaps import swapped_sentences

HERE = Path(__file__).parent
GIVEN = [json.loads(line) for line in (HERE.parent / "cases.jsonl").read_text("utf-8").splitlines()]
CASES = [(case["lang"], case["input"], case["polarity"]) for case in GIVEN if "polarity" in case]
CASES += [(row["lang"], row["text"], row["label"]) for row in read_table(HERE / "polarity.tsv")]
FRONTEND = Frontend()


def judged(text, lang="en", **options):
    (sentence,) = FRONTEND.with_options(lang=lang, lines=True, **options).analyze(text).sentences
    return sentence


@pytest.mark.parametrize(("lang", "text", "label"), CASES)
def test_polarity(lang, text, label):
    assert judged(text, lang).label == label


@pytest.mark.parametrize("lang", LANGUAGES)
def test_who_is_meant_does_not_change_the_label(lang):
    for group in swapped_sentences(lang):
        labels = [each.label for each in rate.classify(make_sentences(group, lang), "sentiment")]
        assert len(set(labels)) == 1, dict(zip(group, labels, strict=True))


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


def test_contributions_follow_the_words_in_context():
    sentence = judged("The soup was not good, Anna.")
    words = [word.text for word in sentence.words]
    moved = dict(zip(words, rate.word_contributions(sentence), strict=True))
    assert moved["good"] < -0.3
    assert moved["Anna"] == 0


ROWS = [row for row in labelled_rows() if row.split == "train"]
# Cues at the very ends of sentences, where a scope could leak into the next one.
SCRAPS = "not never but although very so good Awful ! , over the moon could better a bit 😀".split()
ANY_SENTENCE = st.one_of(
    st.sampled_from([(row.text, row.lang) for row in ROWS]),
    st.tuples(st.lists(st.sampled_from(SCRAPS), max_size=6).map(" ".join), st.just("en")),
    st.tuples(st.text(max_size=20), st.sampled_from(LANGUAGES)),
)
VOCABULARY = accuracy.Default()


@given(st.lists(ANY_SENTENCE, min_size=1, max_size=12))
def test_a_result_does_not_depend_on_the_batch(cases):
    sentences = [VOCABULARY.sentences([text], lang)[0] for text, lang in cases]
    for task in ("sentiment", "domain"):
        alone = [rate.classify([each], task)[0] for each in sentences]
        assert rate.classify(sentences, task) == alone
    for function in (rate.lexicon_vad, rate.sentence_features):
        together = function(sentences)
        assert np.isfinite(together).all()
        assert np.array_equal(together, np.vstack([function([each]) for each in sentences]))
    assert np.abs(rate.sentence_vad(sentences)).max() <= 1


def test_the_default_beats_vader_on_every_set(shared):
    ours = accuracy.figures(accuracy.Default(), shared / "data", "dev")
    for name, theirs in accuracy.figures(accuracy.Vader(), shared / "data", "dev").items():
        assert ours[name] > theirs + 0.05, name


def test_wrong_emotions_are_rare_and_plain_sentences_stay_plain(shared):
    found = accuracy.calibration(accuracy.Default(), shared / "data")
    labelled = [found[f"Model-labelled, {lang}"] for lang in LANGUAGES]
    # Each language has about 60 clear rows, too few to tell 3% from 5%.
    assert np.mean(labelled, axis=0)[2] <= 0.03
    assert found["Mean of the four public sets"][2] <= 0.03
    for _, _, _, right, stayed in labelled:
        assert right >= 0.6
        assert stayed >= 0.8
