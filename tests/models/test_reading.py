"""The lexicon-only rating of a made-up language, where the arithmetic can be followed."""

from functools import cache

import numpy as np
import pytest

from intone import rate
from intone.data import Sentence
from intone.language import Language
from intone.testing import make_sentences
from intone.words.word_table import WordTable
from intone_lexica.errors import IntoneError
from intone_lexica.lexicon import FullLexicon
from intone_plugins.classifiers.maxent import MaxEnt

RATINGS = {"good": (0.5, 0.2, 0.1), "bad": (-0.5, 0.4, -0.1), "awfully": (-0.6, 0.0, 0.0)}
PLAIN = """not never only far from lost but although very a bit could more and it is be hit hits
the roof ceiling half deal of one two three four"""
CUES = """
negators = ["not", "never"]
trailing_negators = ["never"]
false_negations = ["not only"]
near_negators = ["far from"]
negative_verbs = ["lost"]
contrast = ["but"]
concession = ["although"]
intensifiers = ["very", "awfully"]
diminishers = ["a bit"]
modals = ["could"]
comparatives = ["more"]
clause_openers = ["and"]
"""
IDIOMS = """idiom\tvalence\tarousal
hit* _ the roof|ceiling\t-0.8\t0.8
not half bad\t0.6\t0.1
good deal of\t0\t0
"""


@cache
def lexicon():
    values = np.array([*RATINGS.values(), *[(0, 0, 0)] * len(PLAIN.split())], float)
    return FullLexicon.build([*RATINGS, *PLAIN.split()], values)


def sentences(*texts, cues=None):
    made = [Sentence(text, 0, len(text), "xx") for text in texts]
    WordTable(Language("xx", lexicon, cues=cues), lexicon()).tokenize(made)
    return made


@pytest.fixture(scope="module")
def cues(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cues")
    (folder / "cues.toml").write_text(CUES)
    (folder / "idioms.tsv").write_text(IDIOMS)
    return folder


@pytest.mark.parametrize(
    ("text", "valence"),
    [
        ("it is", 0),
        ("it is good", 0.5),
        ("good good bad", 0.5 / 3),
        ("not good", 0.5 * -0.8),
        ("not bad", -0.5 * -0.5),
        ("not not good", 0.5 * -0.8),
        ("not very good", 0.5 * -0.8),
        ("not , good", 0.5),
        ("not it and good", 0.5),
        ("not one two three four good", 0.5),
        ("not only good", 0.5),
        ("good never", 0.5 * -0.8),
        ("good not", 0.5),
        ("far from good", 0.5 * -0.8),
        ("lost good", 0.5 * -0.8),
        ("not lost good", 0.5 * -0.8),
        ("could not be more good", 0.5 * 1.9),
        ("very good", 0.5 * 1.4),
        ("awfully good", 0.5 * 1.4),
        ("a bit good", 0.5 * 0.6),
        ("it is good but it is bad", (0.5 * 0.3 - 0.5 * 1.2) / 1.5),
        ("although bad , it is good", (-0.5 * 0.35 + 0.5) / 1.35),
        ("it hit the roof", -0.8),
        ("it hits one two the ceiling", -0.8),
        ("it hits one two three four the ceiling", 0),
        ("it hits , the ceiling", 0),
        ("not hit the roof", -0.8 * -0.5),
        ("not half bad", 0.6),
        ("a good deal of it", 0),
        ("it is Good Deal .", 0),
        ("Good it is .", 0.5),
        ("It Is Good", 0.5),
    ],
)
def test_valence_in_context(cues, text, valence):
    assert rate.lexicon_vad(sentences(text, cues=cues))[0, 0] == pytest.approx(valence, abs=0.01)


def test_no_scope_or_idiom_runs_into_the_next_sentence(cues):
    batch = sentences("not", "good", "very", "good", "it hit", "the roof", cues=cues)
    assert rate.lexicon_vad(batch)[:, 0] == pytest.approx([0, 0.5, 0, 0.5, 0, 0], abs=0.01)


def test_a_language_with_a_lexicon_alone_has_feeling_but_no_topic():
    batch = sentences("it is good", "it is bad", "it is")
    labels = [each.label for each in MaxEnt().predict(batch)]
    assert labels == ["positive", "negative", "neutral"]
    assert {each.label for each in MaxEnt("domain").predict(batch)} == {"general"}
    english = rate.sentence_features(make_sentences(["It is good."]))
    assert rate.sentence_features(batch).shape == (3, english.shape[1])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("idioms.tsv", "idiom\tvalence\tarousal\nhit it\thigh\t0\n", "idioms.tsv, line 2"),
        ("idioms.tsv", "idiom\tvalence\tarousal\nhit it\t7\t0\n", "from -1 to 1"),
        ("cues.toml", 'negaters = ["not"]', "nearest is 'negators'"),
        ("cues.toml", 'negators = "not"', "negators must be a list"),
    ],
)
def test_a_faulty_cue_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(IntoneError, match=message):
        rate.lexicon_vad(sentences("good", cues=tmp_path))
