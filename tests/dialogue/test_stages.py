"""A stage that knows nothing of parts or emotions still has its way."""

import pytest

from intone import Frontend, Prosody
from intone.registry import installed

TEXT = '"What a wonderful day!" she said.'


def after(change, stages, monkeypatch):
    class Stage:
        def process(self, sentences):
            for sentence in sentences:
                change(sentence)

    registry, get = type(installed()), type(installed()).get
    monkeypatch.setattr(
        registry, "get", lambda self, kind, name: Stage if name == "own" else get(self, kind, name)
    )
    return Frontend(lang="en", stages=stages).analyze(TEXT).sentences[0]


@pytest.mark.parametrize("stages", [["own"], ["own", "classify", "prosody"]])
def test_parts_follow_a_changed_text(stages, monkeypatch):
    def lengthen(sentence):
        sentence.text = sentence.text.replace("day", "afternoon")

    sentence = after(lengthen, stages, monkeypatch)
    assert sentence.text[sentence.parts[1].start :] == "she said."


def test_changed_prosody_is_that_of_the_speech(monkeypatch):
    sentence = after(lambda each: setattr(each, "prosody", Prosody(-2)), ["own"], monkeypatch)
    assert [part.prosody for part in sentence.parts] == [Prosody(-2), Prosody()]


def test_a_changed_label_is_not_hidden_by_the_old_emotion(monkeypatch):
    def darken(sentence):
        sentence.label, sentence.valence, sentence.arousal = "negative", -0.8, 0

    assert after(darken, ["classify", "own", "prosody"], monkeypatch).prosody.pitch_st < -1
