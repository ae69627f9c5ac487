import enum
import math
import pickle
from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone import Frontend, IntoneError, Prediction
from intone.testing import check_classifier, make_sentences


class Scripted:
    def __init__(self, answer):
        self.predict = answer


def each(prediction):
    return Scripted(lambda sentences: [prediction] * len(sentences))


def analysed(classifier, text="What a lovely day!", **options):
    return Frontend(lang="en", classifier=classifier, **options).analyze(text).sentences


@pytest.mark.parametrize(
    ("classifier", "message"),
    [
        (Scripted(lambda _: 1 / 0), "failed to predict: ZeroDivisionError"),
        (Scripted(lambda batch: (1 / 0 for _ in batch)), "failed to predict: ZeroDivisionError"),
        (Scripted(lambda _: None), "returned None, not a list"),
        (Scripted(lambda _: Prediction("a", 1)), "not a list"),
        (Scripted(lambda _: []), "wrong count: 0 predictions for"),
        (Scripted(lambda batch: [Prediction("a", 1.0)] * (len(batch) + 1)), "wrong count"),
        (each("happy"), "'happy', which is not an intone.Prediction"),
        (each(Prediction(3, 1.0)), "the label 3, which is not a string"),
        (each(Prediction("a", math.nan)), "the confidence nan, which is not a number from 0 to 1"),
        (each(Prediction("a", 1.5)), "the confidence 1.5"),
        (each(Prediction("a", -0.1)), "the confidence -0.1"),
        (each(Prediction("a", None)), "the confidence None"),
        (each(Prediction("a", "0.5")), "the confidence '0.5'"),
        (each(Prediction("a", 1.0, valence=math.nan)), "the valence nan"),
        (each(Prediction("a", 1.0, arousal=-2)), "the arousal -2, which is not a number from -1"),
        (each(Prediction("a", 1.0, dominance=math.inf)), "the dominance inf"),
        (object(), "has no method predict"),
    ],
)
def test_a_broken_classifier_is_named(classifier, message):
    expected = f"^classifier '{type(classifier).__name__}' .*{message}"
    with pytest.raises(IntoneError, match=expected):
        analysed(classifier)
    with pytest.raises(AssertionError, match=expected):
        check_classifier(classifier)


class Mood(str, enum.Enum):  # noqa: UP042 (its str() is not its value)
    GLAD = "glad"


@pytest.mark.parametrize("label", [np.str_("glad"), Mood.GLAD])
def test_values_become_plain(label):
    answer = Prediction(label, np.float32(1.0000001), -0.0004, np.float64(0.12349), -1)
    (found,) = analysed(each(answer))
    values = found.label, found.confidence, found.valence, found.arousal, found.dominance
    assert repr(values) == "('glad', 1.0, 0.0, 0.123, -1.0)"


ONE = Frontend(lang="en")


@given(st.floats(-1, 1))
def test_three_decimals_and_no_negative_zero(value):
    frontend = ONE.with_options(classifier=each(Prediction("a", abs(value), value, 0.0, 0.0)))
    valence = frontend.analyze("Hi.").sentences[0].valence
    assert valence == round(valence, 3) == pytest.approx(value, abs=0.00050001)
    assert repr(valence) != "-0.0"


def test_only_what_is_left_out_is_estimated():
    def answer(sentences):
        return [
            Prediction("a", 1.0, -0.5, -0.5, -0.5 if "all" in sentence.text else None)
            if "set" in sentence.text
            else Prediction("a", 1.0)
            for sentence in sentences
        ]

    text = "We set all. I love it! We set a wonderful thing. I hate it. Done."
    found, plain = analysed(Scripted(answer), text), analysed(each(Prediction("a", 1.0)), text)
    assert [one.valence for one in found[:4]] == [-0.5, plain[1].valence, -0.5, plain[3].valence]
    assert [one.dominance for one in found[:3]] == [-0.5, plain[1].dominance, plain[2].dominance]
    assert plain[1].valence > 0.3 > -0.3 > plain[3].valence


def test_a_classifier_that_empties_its_list_loses_no_sentence():
    def answer(sentences):
        return [Prediction(sentences.pop(0).text, 1.0) for _ in range(len(sentences))]

    assert [one.label for one in analysed(Scripted(answer), "One. Two. End.")] == [
        "One.",
        "Two.",
        "End.",
    ]


class WithTask:
    def __init__(self, task, suffix=""):
        self.label = task + suffix

    def predict(self, sentences):
        return [Prediction(self.label, 1.0)] * len(sentences)


class WithoutTask(WithTask):
    def __init__(self, **options):
        self.label = ",".join(options)


def test_task_reaches_only_a_constructor_that_names_it():
    assert analysed(WithTask, task="domain", options={"suffix": "!"})[0].label == "domain!"
    assert analysed(WithoutTask, task="domain", options={"any": 1})[0].label == "any"


@pytest.mark.parametrize(
    ("classifier", "options", "message"),
    [
        ("arnr", {"weight": 1}, r"no option 'weight' \(valid: collocations, threshold, weighting"),
        ("arnr", {"weighting": "x"}, r"'arnr': unknown weighting 'x' \(known: itf, rf, share, tf"),
        ("arnr", {"collocations": "maybe"}, "collocations must be true or false"),
        ("nec", {"threshold": 2}, "threshold must be a number from 0 to 1"),
        ("maxent", {"features": "words"}, "options of train and evaluate"),
        (WithTask("a"), {"suffix": "!"}, "already built"),
    ],
)
def test_a_wrong_option_is_explained(classifier, options, message):
    with pytest.raises(IntoneError, match=message):
        analysed(classifier, options=options)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *(
            (name, {"task": task})
            for name in ("maxent", "arnr", "nec")
            for task in ("sentiment", "domain")
        ),
        *(("arnr", {"weighting": weighting}) for weighting in ("tf", "itf", "rf")),
        ("arnr", {"collocations": False}),
        ("nec", {"space": "words"}),
        ("maxent", {"collocations": True}),
        ("maxent", {"features": "words"}),
    ],
)
def test_the_built_ins_keep_the_contract(name, options):
    check_classifier(name, **options)


def shout(sentences):
    for sentence in sentences:
        sentence.text = sentence.text.upper()
    return [Prediction("a", 1.0)] * len(sentences)


class Forgetful(WithTask):
    def __init__(self):
        self.label = "glad"

    def fit(self, sentences, labels):
        self.label = labels[-1]

    def save(self, path):
        path.touch()

    @classmethod
    def load(cls, path):
        return cls()


class Unsaved(Forgetful):
    save = None


class Deaf(Forgetful):
    def fit(self, sentences, labels):
        self.label = "other"


TICKS = count()


@pytest.mark.parametrize(
    ("classifier", "message"),
    [
        (Scripted(shout), "changes the sentences"),
        (Scripted(lambda batch: [Prediction(str(next(TICKS)), 1) for _ in batch]), "asked again"),
        (Scripted(lambda batch: [Prediction("a", 1 / len(batch)) for _ in batch]), "in a batch"),
        (Forgetful, "after save and load"),
        (Unsaved, r"lacks save\(path\)"),
        (Deaf, "none of the labels"),
    ],
)
def test_the_check_finds_subtler_faults(classifier, message):
    with pytest.raises(AssertionError, match=message):
        check_classifier(classifier)


@pytest.mark.parametrize("name", ["maxent", "arnr", "nec"])
def test_a_trained_instance_can_be_pickled_with_its_frontend(name):
    from intone.registry import installed

    taught = installed().get("classifier", name)()
    taught.fit(make_sentences(["lovely day", "lovely cat", "awful day", "awful cat"]), list("aabb"))
    frontend = Frontend(lang="en", classifier=taught)
    assert frontend.analyze("How awful").sentences[0].label == "b"
    assert pickle.loads(pickle.dumps(frontend)).analyze("How awful") == frontend.analyze(
        "How awful"
    )
