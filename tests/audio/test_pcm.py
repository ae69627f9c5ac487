"""Pauses, clipping and WAV files, with an engine that hums one sample a character."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone import Frontend, IntoneError, Prosody, Sentence
from intone.audio import pcm_chunks, write_wav
from intone.audio.engine import TwoVoices
from tests.audio.measuring import spoken

SSML = Frontend(lang="en", from_="ssml", expressiveness=0)


class Hum:
    sample_rate = 1000

    def __init__(self, sound=None):
        self.sound, self.asked = sound, []

    def synthesize(self, sentence):
        self.asked.append(sentence)
        return np.full(len(sentence.text), 0.5, np.float32) if self.sound is None else self.sound


def milliseconds_of_silence(samples):
    edges = np.flatnonzero(np.diff(np.concatenate([[0], samples == 0, [0]])))
    return (edges[1::2] - edges[::2]).tolist()


@pytest.mark.parametrize(
    ("sentence", "silences"),
    [
        (Sentence("Go.", 0, 3, "en"), [350]),
        (Sentence("Well,", 0, 5, "en"), [150]),
        (Sentence("Go.", 0, 3, "en", follows="paragraph"), [300, 350]),
        (Sentence("Go.", 0, 3, "en", follows="scene", pause_ms=1500), [1800, 350]),
        (Sentence("Go.", 0, 3, "en", prosody=Prosody(rate=0.7)), [500]),
    ],
)
def test_pauses(sentence, silences):
    assert milliseconds_of_silence(spoken([sentence], Hum())) == silences


@pytest.mark.parametrize(
    ("attributes", "silences"),
    [
        ('time="1.5s"', [1500, 350]),
        ('time="200ms"', [200, 350]),
        ('time="99999999s"', [60_000, 350]),
        ('strength="strong"', [600, 350]),
        ('strength="none"', [350]),
        ("", [350, 350]),
    ],
)
def test_an_authors_break(attributes, silences):
    sentences = SSML.analyze(f"<speak>Wait <break {attributes}/>now</speak>").sentences
    assert milliseconds_of_silence(spoken(sentences, Hum())) == silences


def test_a_break_by_itself_is_heard():
    chunks = pcm_chunks(SSML.batches('<speak><break time="2s"/></speak>'), Hum())
    assert b"".join(chunks) == bytes(4000)


@given(st.lists(st.sampled_from(["one ", "<break/>", "<emphasis>two <break/>three </emphasis>"])))
def test_breaks_lose_no_word_and_leave_markup_balanced(parts):
    engine = Hum()
    list(pcm_chunks(SSML.batches(f"<speak>{''.join(parts)}</speak>"), engine))
    words = [word for part in parts for word in ("one", "two", "three") if word in part]
    assert " ".join(each.text for each in engine.asked).split() == words
    for phrase in engine.asked:
        assert sum(1 if edge.opens else -1 for edge in phrase.markup) == 0
        assert all(0 <= edge.offset <= len(phrase.text) for edge in phrase.markup)


def test_a_loud_peak_is_turned_down_and_the_rest_left_alone():
    sound = np.full(1000, 0.5, np.float32)
    sound[500:503] = [1.5, 3, 1.5]
    samples = spoken([Sentence("Go", 0, 2, "en")], Hum(sound))
    assert samples[500:503] == pytest.approx([0.49, 0.98, 0.49], abs=0.03)
    assert samples[:470] == pytest.approx(0.5, abs=0.001)


def test_speech_over_the_limit_is_refused():
    with pytest.raises(IntoneError, match="limit of 2 seconds"):
        write_wav(io.BytesIO(), [bytes(4000), bytes(2)], 1000, max_seconds=2)


QUOTE = '"We won!" he whispered, "and it is over."'


def test_each_part_is_spoken_with_its_own_prosody_and_manner():
    engine, [sentence] = Hum(), Frontend(lang="en").analyze(QUOTE).sentences
    assert len(milliseconds_of_silence(spoken([sentence], engine))) == 3
    assert [each.text for each in engine.asked] == [
        '"We won!"',
        "he whispered,",
        '"and it is over."',
    ]
    assert [each.prosody for each in engine.asked] == [part.prosody for part in sentence.parts]
    assert [each.parts[0].manner for each in engine.asked] == ["whisper", None, "whisper"]


def test_parts_that_sound_alike_stay_together_unless_their_voices_differ():
    text = 'He said, "The train is at ten."'
    sentences = Frontend(lang="en", expressiveness=0).analyze(text).sentences
    alone, narrator, character = Hum(), Hum(), Hum()
    spoken(sentences, alone)
    spoken(sentences, TwoVoices(narrator, character))
    said = [[each.text for each in engine.asked] for engine in (alone, narrator, character)]
    assert said == [[text], ["He said,"], ['"The train is at ten."']]


@pytest.mark.parametrize("unit", ["on and on, ", "on ", "x"])
def test_a_huge_sentence_reaches_the_engine_in_short_phrases(unit):
    engine, text = Hum(), unit * (54_000 // len(unit)) + "end."
    list(pcm_chunks([[Sentence(text, 0, len(text), "en")]], engine))
    assert max(len(each.text) for each in engine.asked) <= 1000
    assert "".join(each.text for each in engine.asked).replace(" ", "") == text.replace(" ", "")
