"""What users rate themselves: phrases, and a whole sixth language."""

import numpy as np
import pytest

from intone import Frontend
from intone_lexica.lexicon import FullLexicon


def judged(text, **options):
    (sentence,) = Frontend(**{"lang": "en", **options}).analyze(text).sentences
    return sentence


@pytest.mark.parametrize(
    ("entry", "text", "valence", "label"),
    [
        ("rip-off", "That was a rip-off.", 0.9, "positive"),
        ("rip-off", "That was a Rip-Off.", -0.9, "negative"),
        ("outstanding balance", "You have an outstanding balance.", -0.7, "negative"),
        ("outstanding balance", "You have no outstanding balance.", -0.9, "positive"),
        ("Black Friday", "It is Black Friday again.", 0.9, "positive"),
        ("over the moon", "She was over the moon.", -0.9, "negative"),
        ("killer whale", "It is a killer whale.", 0.0, "neutral"),
        ("can't even", "I can't even.", 0.9, "positive"),
    ],
)
def test_a_phrase_is_rated_as_a_whole(entry, text, valence, label):
    assert judged(text, words={entry: {"valence": valence}}).label == label


def test_a_phrase_may_come_from_a_file_and_beats_its_own_words(tmp_path):
    path = tmp_path / "mine.tsv"
    path.write_text("word\tvalence\nparcel\t0.9\nsecond parcel\t-0.9\n")
    assert judged("Here is the parcel.", lexicon=path).label == "positive"
    assert judged("Here is the second parcel.", lexicon=path).label == "negative"


def test_a_phrase_is_taken_literally_and_rates_nothing_else():
    words = {"ta* chair|leg": {"valence": -0.9}, "table leg": {"valence": 0.9}}
    for text in ("It is a tall chair.", "The table has a leg."):
        assert judged(text, words=words) == judged(text)


@pytest.mark.parametrize("name", ["fr.lexicon", "fr.tsv"])
def test_function_words_of_a_sixth_language_carry_no_feeling(tmp_path, name):
    rated = {"vous": 0.5, "je": 0.4, "appelle": 0.1, "demain": 0.1, "merci": 0.8, "est": 0.4}
    values = np.array([(valence, 0, 0) for valence in rated.values()])
    FullLexicon.build(list(rated), values).save(tmp_path / name)
    options = {"lang": "fr", "lexicon": tmp_path / name}
    assert judged("Je vous appelle demain.", **options).label == "neutral"
    thanks = judged("Merci.", **options)
    assert (thanks.label, thanks.emotion) == ("positive", "joy")
    assert judged("C'est vous.", **options, words={"vous": {"valence": 0.5}}).label == "positive"
