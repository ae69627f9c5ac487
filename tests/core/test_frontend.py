import pickle
import random

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from intone import Frontend
from intone.words.tokenizer import tokenizer_for

TEXT = "What a wonderful day! The train leaves at nine."


def test_words_come_with_their_place_and_feeling():
    (sentence,) = Frontend().analyze("Maria isn't so happy, zorblingly.").sentences
    words = {word.text: word for word in sentence.words}
    assert list(words) == ["Maria", "is", "n't", "so", "happy", "zorblingly"]
    assert (words["happy"].offset, words["happy"].source) == (15, "lexicon")
    assert words["happy"].valence > 0.5
    assert words["Maria"].valence == words["is"].valence == 0
    assert words["zorblingly"].source == "estimated"


def test_a_frontend_and_its_results_can_be_pickled():
    frontend = Frontend(lang="en", expressiveness=1.5)
    assert pickle.loads(pickle.dumps(frontend)).ssml(TEXT) == frontend.ssml(TEXT)
    analysis = frontend.analyze(TEXT)
    copy = pickle.loads(pickle.dumps(analysis))
    assert copy == analysis
    assert copy.sentences[0].words == analysis.sentences[0].words


def test_an_override_reaches_the_prosody():
    text = "It is a spreadsheet."
    assert "<prosody" not in Frontend().ssml(text)
    words = {"spreadsheet": {"valence": 0.95, "arousal": 0.8}}
    (sentence,) = Frontend(words=words).analyze(text).sentences
    assert sentence.label == "positive" and sentence.prosody.pitch_st > 0.5


def test_names_get_their_pronunciations():
    pronunciations = {
        "Siobhan": {"sub": "Shivawn"},
        "St John": {"phoneme": "ˈsɪndʒən"},
        "John": {"sub": "Jon"},
    }
    frontend = Frontend(pronunciations=pronunciations, expressiveness=0)
    ssml = frontend.ssml("SIOBHAN met St  John's son Johnny.")
    assert (
        '<sub alias="Shivawn">SIOBHAN</sub> met <phoneme alphabet="ipa" ph="ˈsɪndʒən">St John'
        "</phoneme>'s son Johnny."
    ) in ssml


def test_pauses_can_be_set():
    frontend = Frontend(pauses={"paragraph": 900, "scene": 3000})
    sentences = frontend.analyze("Title\n\nOne here.\n\nTwo here.\n***\nThree here.").sentences
    assert [each.pause_ms for each in sentences] == [0, 900, 900, 3000]


def test_bytes_are_refused():
    with pytest.raises(TypeError, match="must be str"):
        Frontend().ssml(b"Hello.")


def test_caches_are_bounded_and_forgetting_changes_nothing(monkeypatch):
    chance = random.Random(0)
    junk = ["".join(chance.choices("ab1'-", k=9)) for _ in range(3000)]
    wanted = Frontend(lang="en").ssml(TEXT)
    monkeypatch.setattr("intone.words.word_table._MOST_ENTRIES", 500)
    frontend = Frontend(lang="en")
    for at in range(0, len(junk), 50):
        (sentence,) = frontend.analyze(" ".join(junk[at : at + 50])).sentences
        assert len(sentence.words.table.forms) < 700
    assert frontend.ssml(TEXT) == wanted


PARTS = [
    *"house Haus can not do Mr km casa Éxito schön σπίτι Καλά www com s n t A 5 zqzq".split(),
    *"""' ’ - -- — . ... , ! ? : ; ( ) " « » / % $ @ _ * 😀 %s""".split(),
]
BLANK = {code: spacy.blank(code) for code in ("en", "de", "el", "es", "pt")}


@pytest.mark.parametrize("code", BLANK)
@given(st.lists(st.lists(st.sampled_from(PARTS), min_size=1, max_size=5).map("".join), max_size=30))
def test_tokens_are_spacys(code, chunks):
    for chunk in chunks:
        assert list(tokenizer_for(code)(chunk)) == [token.text for token in BLANK[code](chunk)]


def test_miss_is_a_feeling_as_a_verb_and_none_as_a_title():
    sentences = Frontend().analyze("I miss her so much. Miss Brown is here.").sentences
    assert [each.label for each in sentences] == ["negative", "neutral"]
