import json

import click
import pytest
from click.testing import CliRunner

from intone.cli import commands


@pytest.fixture
def explain(tmp_path):
    def run(text, *arguments, color=False):
        (tmp_path / "in").write_text(text, encoding="utf-8")
        command = ["explain", str(tmp_path / "in"), "--lang", "en", *arguments]
        result = CliRunner().invoke(commands, command, color=color, catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout

    return run


def rows(block):
    text, *lines = block.splitlines()
    return {"text": text} | dict(line.split(maxsplit=1) for line in lines)


def test_each_sentence_shows_its_words_label_and_prosody(explain):
    output = explain("The meal was wonderful! The service was horrible. It opens at nine.")
    glad, sad, plain = map(rows, output.strip().split("\n\n"))
    assert glad["text"] == "The meal was wonderful!"
    assert glad["label"].startswith("positive (confidence ")
    assert glad["words"].startswith("wonderful +")
    assert glad["prosody"].startswith("pitch +")
    assert sad["label"].startswith("negative")
    assert sad["words"].startswith("horrible -")
    assert (plain["label"].split()[0], plain["prosody"]) == ("neutral", "unchanged")


def test_a_given_analysis_is_shown_as_it_is(explain):
    prosody = {"pitch_st": -1.5, "rate": 0.9, "volume_db": 2, "range": 1.25}
    feeling = {"valence": -0.5, "arousal": 0.25, "dominance": 0, "confidence": 0.8}
    line = {"text": "So.", "start": 0, "end": 3, "lang": "en", "label": "sly", "prosody": prosody}
    shown = rows(explain(json.dumps(line | feeling), "--from", "jsonl").strip())
    assert shown["label"] == "sly (confidence 0.80, en)"
    assert shown["feeling"] == "valence -0.50, arousal +0.25, dominance +0.00"
    assert shown["prosody"] == "pitch -1.5 st, rate 90%, volume +2.0 dB, range 125%"


def test_a_terminal_gets_colour_unless_it_declines(explain, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    green = click.style("wonderful", fg="green", bold=True)
    assert explain("It was wonderful!", color=True).startswith(f"It was {green}!")
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in explain("It was wonderful!", color=True)


def test_text_stays_text(explain):
    output = explain("Say [bold]this[/bold] \x1b]0;title\x07 \x9b2J \u202eevil :smile:", color=True)
    assert "[bold]this[/bold]" in click.unstyle(output)
    assert not set(click.unstyle(output)) & set("\x1b\x07\x9b\u202e")


def test_empty_input_shows_nothing(explain):
    assert explain("") == ""
