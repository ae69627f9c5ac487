"""The configuration and the edited analysis that a release stored still do what they did."""

import pytest

from intone import Frontend, Prosody


@pytest.fixture
def released(shared):
    return shared / "released" / "3e12941"


def test_the_configuration_gives_its_pauses_pronunciation_words_and_styles(released, caplog):
    frontend = Frontend(config=released / "config.toml", from_="markdown")
    text = (released / "chapter.md").read_text("utf-8")
    _, praise, plain, hate, _ = sentences = frontend.analyze(text).sentences
    assert [each.pause_ms for each in sentences] == [0, 700, 0, 700, 0]
    assert '<sub alias="Shivawn">Siobhan</sub>' in frontend.ssml(text)
    assert next(word.valence for word in praise.words if word.text == "sick") == 0.7
    assert (praise.label, plain.prosody, hate.label) == ("positive", Prosody(), "negative")
    # Its own styles, times confidence, expressiveness, and narration or dialogue.
    assert praise.prosody.pitch_st == pytest.approx(3 * praise.confidence * 1.2 * 0.5, abs=0.05)
    assert hate.prosody.pitch_st == pytest.approx(-2 * hate.confidence * 1.2 * 1.3, abs=0.05)
    assert not caplog.records


def test_the_edited_analysis_gives_its_prosody_label_and_pause(released):
    frontend = Frontend(from_="jsonl")
    lines = (released / "corrected.jsonl").read_text("utf-8")
    replanned = frontend.analyze(lines).sentences[4]
    assert (replanned.label, replanned.pause_ms) == ("positive", 900)
    assert replanned.prosody.pitch_st >= 1

    def others(document):
        return [line for line in document.splitlines() if "I hate" not in line]

    recorded = (released / "corrected.expected.ssml").read_text("utf-8")
    assert others(frontend.ssml(lines)) == others(recorded)
