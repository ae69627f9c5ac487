"""Each method on an example small enough to work out by hand."""

from math import exp, log, log2, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq

from intone import Frontend
from intone.testing import make_sentences
from intone.words.word_table import tokens_of
from intone_plugins.classifiers.arnr import ArnR
from intone_plugins.classifiers.maxent import MaxEnt
from intone_plugins.classifiers.nec import Nec

#        sun  fun  rain  all    "sun fun"  "fun sun"  "sun rain"  "rain rain"
# dry     3    1    0     4         1          1          0            0
# wet     1    0    2     3         0          0          1            1
WEATHER = make_sentences(["sun fun sun", "Sun", "sun rain rain"]), ["dry", "dry", "wet"]


def scores(classifier, sentences):
    (tokens,) = tokens_of(sentences)
    return classifier.model_[0].score(tokens)[0][:, 0].tolist()


def cosine(a, b):
    return np.dot(a, b) / sqrt(np.dot(a, a) * np.dot(b, b))


@pytest.mark.parametrize(
    ("weighting", "dry", "wet"),
    [
        # The dimensions are the sentence's terms, sun and rain. Fun counts in no norm.
        ("tf", (3, 0), (1, 2)),
        ("itf", (log(4 / 3), 0), (log(3 / 1), log(3 / 2))),
        (
            "rf",
            (log(1 + 3) * log2(2 + 3 / 1), 0),
            (log(1 + 1) * log2(2 + 1 / 3), log(1 + 2) * log2(2 + 2 / 1)),
        ),
    ],
)
def test_arnr(weighting, dry, wet):
    arnr = ArnR(weighting=weighting, collocations=False).fit(*WEATHER)
    sentence = make_sentences(["sun rain unseen"])
    expected = [cosine((1, 1), dry), cosine((1, 1), wet)]
    assert scores(arnr, sentence) == pytest.approx(expected, abs=1e-5)
    assert arnr.predict(sentence)[0].label == "wet"


def test_arnr_collocations_are_ordered_pairs():
    arnr = ArnR(weighting="tf").fit(*WEATHER)
    # sun, rain, "sun rain": dry is (3, 0, 0) and wet (1, 2, 1).
    assert scores(arnr, make_sentences(["sun rain"])) == pytest.approx(
        [3 / sqrt(3 * 9), 4 / sqrt(3 * 6)], abs=1e-5
    )
    # "rain sun" was never seen, and no pair spans two sentences.
    assert scores(arnr, make_sentences(["rain sun", "rain"])) == pytest.approx(
        [3 / sqrt(2 * 9), 3 / sqrt(2 * 5)], abs=1e-5
    )


def test_arnr_share():
    # Words too short to have a stem. Of 7 terms, 4 are "su" and 2 are "ra".
    arnr = ArnR(collocations=False).fit(make_sentences(["su fu su", "su", "su ra ra"]), WEATHER[1])
    su, ra = 1 - log(4) / log(8), 1 - log(2) / log(8)
    length = sqrt((3 / 4) ** 2 + (1 / 3) ** 2)  # of the rates of "su" in the two classes
    sentence = (su, ra, sqrt(0.5))  # the last dimension is the anchor
    dry, wet = (su * 3 / 4 / length, 0, 0.5), (su * 1 / 3 / length, ra, 0.5)
    assert scores(arnr, make_sentences(["su ra"])) == pytest.approx(
        [cosine(sentence, dry), cosine(sentence, wet)], abs=1e-5
    )


@pytest.mark.parametrize("classifier", [ArnR(), ArnR(weighting="rf"), MaxEnt(features="words")])
def test_no_known_term_gives_neutral_or_the_commonest_class_with_no_confidence(classifier):
    unknown = make_sentences(["xylophone", ""])
    for labels, expected in ((["x", "x", "a"], "x"), (["x", "x", "Neutral"], "Neutral")):
        answers = classifier.fit(WEATHER[0], labels).predict(unknown)
        assert [(each.label, each.confidence) for each in answers] == [(expected, 0)] * 2


def test_maxent():
    # By symmetry "good" has weight w and "bad" -w, with no bias. The loss is
    # 2 log(1 + exp(-w)) + (w² + w²) / 2, which is least where w = 1 / (1 + exp(w)).
    w = brentq(lambda w: w - 1 / (1 + exp(w)), 0, 1)
    maxent = MaxEnt(features="words").fit(make_sentences(["good good", "bad"]), ["up", "down"])
    once, thrice, both = maxent.predict(make_sentences(["bad", "good good good", "good bad"]))
    assert (once.label, thrice.label) == ("down", "up")
    assert once.confidence == pytest.approx(1 / (1 + exp(-w)), abs=1e-3)  # 0.599
    assert thrice.confidence == pytest.approx(once.confidence, abs=1e-3)  # features are binary
    assert both.confidence == pytest.approx(0.5, abs=1e-3)


def test_maxent_tells_word_order_by_collocations_only():
    # Only the pairs differ, so they take the weights w and -w of the test above.
    rows = make_sentences(["dog bites", "bites dog"])
    with_pairs = MaxEnt(features="words", collocations=True).fit(rows, ["a", "b"]).predict(rows)
    assert [each.label for each in with_pairs] == ["a", "b"]
    assert with_pairs[0].confidence == pytest.approx(0.599, abs=1e-3)
    without = MaxEnt(features="words").fit(rows, ["a", "b"]).predict(rows)
    assert without[0].confidence == pytest.approx(0.5, abs=1e-3)


def test_default_maxent_knows_words_that_it_was_not_taught():
    taught = ["wonderful", "lovely", "delightful", "terrible", "awful", "miserable"]
    maxent = MaxEnt().fit(make_sentences(taught), list("aaabbb"))
    answers = maxent.predict(make_sentences(["superb", "disgusting"]))
    assert [each.label for each in answers] == ["a", "b"]


def test_nec():
    ratings = {"glim": (0.8, 0.6, 0.2), "glom": (0.6, 0.2, 0.4), "grum": (-0.8, 0.4, -0.6)}
    names = ("valence", "arousal", "dominance")
    words = {word: dict(zip(names, values, strict=True)) for word, values in ratings.items()}
    rate = Frontend(words=words).languages.sentences
    nec = Nec(space="words").fit(
        rate(["the glim", "glim and glom", "a grum"], "en"), ["up", "up", "down"]
    )
    # up is the mean of (.8, .6, .2) and (.7, .4, .3), which is (.75, .5, .25); down is grum.
    to_down = (0.6 + 0.8) ** 2 + (0.2 - 0.4) ** 2 + (0.4 + 0.6) ** 2
    to_up = (0.6 - 0.75) ** 2 + (0.2 - 0.5) ** 2 + (0.4 - 0.25) ** 2
    assert scores(nec, rate(["it is glom"], "en")) == pytest.approx([-to_down, -to_up], abs=1e-3)
    answers = nec.predict(rate(["it is glom", "it is not glim"], "en"))
    assert [each.label for each in answers] == ["up", "down"]


ROWS = st.lists(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=6), min_size=4, max_size=9)


@given(ROWS)
def test_arnr_agrees_with_a_plain_count(rows):
    def terms(row):
        return [*row, *zip(row, row[1:], strict=False)]  # noqa: RUF007

    probe, *rows = rows
    labels = [str(index % 2) for index in range(len(rows))]
    arnr = ArnR(weighting="tf").fit(make_sentences(map(" ".join, rows)), labels)
    graphs = [[term for row in rows[start::2] for term in terms(row)] for start in (0, 1)]
    known = {term for term in terms(probe) if term in graphs[0] + graphs[1]}
    vectors = [[graph.count(term) for term in known] for graph in graphs]
    expected = [cosine([1] * len(known), each) if any(each) else 0 for each in vectors]
    assert scores(arnr, make_sentences([" ".join(probe)])) == pytest.approx(expected, abs=1e-5)
