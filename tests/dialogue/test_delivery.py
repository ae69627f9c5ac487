"""The listening cases of topic `delivery`, through the default chain."""

import json
from pathlib import Path

import pytest

from intone import Frontend

_LINES = (Path(__file__).parent.parent / "listening-cases.jsonl").read_text("utf-8").splitlines()
CASES = [case for case in map(json.loads, _LINES) if case["topic"] == "delivery"]
FRONTEND = Frontend()


def is_delivered(sentence, wanted):
    plan, emotion, label = sentence.prosody, sentence.emotion, sentence.label
    return {
        "not-upbeat": label != "positive" and emotion != "joy",
        "not-gloomy": label != "negative" and emotion in ("neutral", "joy", "surprise"),
        "soft": plan.volume_db <= -3,
        "loud": plan.volume_db >= 3,
        "urgent": plan.volume_db >= 1.5 and plan.rate >= 1 and emotion != "joy",
    }.get(wanted, emotion == wanted)


@pytest.mark.parametrize("case", CASES, ids=[f"{case['id']}-{case['kind']}" for case in CASES])
def test_delivery(case):
    sentence = FRONTEND.with_options(lang=case["lang"]).analyze(case["input"]).sentences[-1]
    assert is_delivered(sentence, case["delivery"]), sentence


def test_a_reported_feeling_is_nearly_plain_and_a_roar_is_not():
    smile, roar = FRONTEND.analyze('She smiled.\n\n"I hate you, you liar!" he roared.').sentences
    assert smile.prosody.pitch_st < 1 and smile.prosody.volume_db < 1
    assert roar.prosody.pitch_st >= 3 and roar.prosody.volume_db >= 5


def test_the_example_story_shows_each_way_of_speaking():
    story = (Path(__file__).parents[2] / "examples" / "story.txt").read_text("utf-8")
    sentences = FRONTEND.analyze(story).sentences
    assert {each.emotion for each in sentences} >= {"neutral", "joy", "fear", "sadness"}
    assert {part.manner for each in sentences for part in each.parts} == {None, "whisper", "shout"}
    assert any(each.urgency > 0.5 for each in sentences)
