import json

import click
import pytest
from click.testing import CliRunner

from intone import Frontend, Prediction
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


def contributions(text, **options):
    frontend = Frontend(lang="en", **options)
    (sentence,) = frontend.analyze(text).sentences
    measure, pulls = frontend.explain(sentence)
    return measure, dict(zip((word.text for word in sentence.words), pulls, strict=True))


class Judging:
    """A classifier that is a function of the text, and counts the words that it reads."""

    def __init__(self, verdict):
        self.verdict, self.words_read = verdict, 0

    def predict(self, sentences):
        self.words_read += sum(len(each.words) for each in sentences)
        return [self.verdict(each.text) for each in sentences]


def gloomy_about(*words):
    return Judging(lambda text: Prediction("negative", 1, -0.9 * any(w in text for w in words)))


def test_contributions_follow_the_words_in_context():
    _, moved = contributions("Sadly, the soup was not good, Anna.")
    assert moved["good"] < 0
    assert moved["Sadly"] < 0
    assert abs(moved["Anna"]) < 0.05


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Their kindness filled me with hope and joy.", ["kindness", "hope", "joy"]),
        ("Then we heard that we had won the prize!", ["won", "prize"]),
    ],
)
def test_each_glad_word_of_a_glad_sentence_gets_credit(text, words):
    _, moved = contributions(text)
    assert min(moved[word] for word in words) > 0
    assert max(moved, key=lambda word: abs(moved[word])) in words


def test_the_classifier_that_ran_is_explained():
    found = contributions("What a wonderful Monday.", classifier=gloomy_about("Monday"))
    assert found == ("valence", {"What": 0, "a": 0, "wonderful": 0, "Monday": -0.9})


def test_no_word_explains_a_verdict_that_every_text_gets():
    _, moved = contributions("How wonderful", classifier=gloomy_about(""))
    assert moved == {"How": 0, "wonderful": 0}


@pytest.mark.parametrize("filler", ["", "as we saw it on the way to the old mill "])
def test_words_that_each_suffice_share_the_credit(filler):
    _, moved = contributions(f"Rain {filler}and fog.", classifier=gloomy_about("Rain", "fog"))
    assert {word: pull for word, pull in moved.items() if pull} == {"Rain": -0.45, "fog": -0.45}


@pytest.mark.parametrize(
    ("labels", "measure", "pull"),
    [(("neutral", "negative"), "polarity", -0.8), (("other", "weather"), "confidence", 0.8)],
)
def test_a_classifier_without_a_valence_is_explained_by_its_label(labels, measure, pull):
    classifier = Judging(lambda text: Prediction(labels["rain" in text], 0.8))
    found = contributions("Wonderful rain.", classifier=classifier)
    assert found == (measure, {"Wonderful": 0, "rain": pull})


def test_speech_is_explained_without_its_narration():
    _, moved = contributions('"I see fog," said the fog.', classifier=gloomy_about("I", "the"))
    assert (moved["I"], moved["the"]) == (-0.9, 0)


@pytest.mark.parametrize("count", [3, 9, 20, 48, 49, 150])
def test_contributions_add_up_at_a_bounded_cost(count):
    classifier = Judging(lambda text: Prediction("positive", 1, (text.count("w") / count) ** 2))
    _, moved = contributions(" ".join(f"w{n}" for n in range(count)), classifier=classifier)
    assert sum(moved.values()) == pytest.approx(1, abs=count / 2000)
    assert classifier.words_read < max(4000, 60 * count)
