import json
from dataclasses import fields
from pathlib import Path

import click
import pytest

from intone import Frontend, IntoneError
from intone.cli import commands
from intone.cli.options import main_options
from intone.settings import COMMAND_OPTIONS, COMMANDS, Settings, load_settings
from intone.settings.toml_files import option_name

BOOK = """
lang = "en"
Max-Bytes = 5000
abbreviations = ["Blorp."]

[styles.positive]
rate = 1.3

[words]
zorgle = { valence = 0.95, arousal = 0.6 }

[pauses]
paragraph = 700

[pronunciations]
"Zoë" = { sub = "Zoey" }
Hermione = { phoneme = "hermaioni", alphabet = "x-sampa" }
"""


def given(*arguments):
    """What a command receives."""

    @click.command("speak")
    @click.option("-o", "--output")
    @click.option("--port", type=int, default=1)
    @main_options("from_", "lines", "expressiveness", "options", "model")
    def command(options, output, port):
        return options.settings(), output, port

    return command.main(arguments, standalone_mode=False)


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n"), ("cp1252", "\n")],
)
def test_one_file_holds_it_all(intone, encoding, newline):
    Path("book.toml").write_text(BOOK, encoding, newline=newline)
    text = "Blorp. Hermione met Zoë.\n\nIt is zorgle!"
    document = intone("--config", "book.toml", stdin=text).out
    assert document == Frontend(config="book.toml").ssml(text) + "\n"
    assert 'Blorp. <phoneme alphabet="x-sampa" ph="hermaioni">Hermione</phoneme>' in document
    assert '<sub alias="Zoey">Zoë</sub>' in document
    assert '<break time="700ms"/>' in document
    assert '<prosody rate="1' in document.partition("<break")[2]


def test_flags_win_but_defaults_do_not(intone):
    Path("c.toml").write_text(
        'from = "markdown"\nlines = true\nexpressiveness = 2\nport = 5\n[option]\na = 1\nb = 1'
    )
    settings, _, port = given("--config", "c.toml")
    assert (settings.from_, settings.lines, settings.expressiveness, port) == (
        "markdown",
        True,
        2,
        5,
    )
    flags = ["--no-lines", "--expressiveness", "0", "--option", "b=0.5", "--port", "1"]
    settings, _, port = given(*flags, "--config", "c.toml")
    assert (settings.lines, settings.expressiveness, port) == (False, 0, 1)
    assert settings.options == {"a": 1, "b": 0.5}
    assert load_settings("c.toml", lines=False).lines is False


def test_option_values_arrive_typed():
    pairs = ["a=true", "b=False", "c=0.5", "d=3", "e=x=y", 'f="7"', "g=", "h=[1, 2]"]
    settings, _, _ = given(*(f"--option={pair}" for pair in pairs))
    assert repr(list(settings.options.values())) == "[True, False, 0.5, 3, 'x=y', '7', '', [1, 2]]"


def test_paths_start_at_the_file_and_each_command_has_its_own_output(intone):
    Path("conf").mkdir()
    Path("conf/c.toml").write_text('to = "jsonl"\noutput = "a.jsonl"\nstyles = "s.toml"')
    Path("conf/s.toml").write_text("")
    assert intone("--config", "conf/c.toml", stdin="Hi.").status == 0
    assert json.loads(Path("conf/a.jsonl").read_text())["text"] == "Hi."
    assert given("--config", "conf/c.toml")[1] is None
    Path("conf/c.toml").write_text('lines = true\n[speak]\noutput = "a.wav"\nlines = false')
    settings, output, _ = given("--config", "conf/c.toml")
    assert (settings.lines, Path(output)) == (False, Path("conf/a.wav"))


def test_every_option_of_every_command_may_stand_in_the_file():
    flags = {
        option_name(parameter.opts[-1])
        for name in COMMANDS
        for parameter in commands.get_command(None, name).params
        if isinstance(parameter, click.Option)
    }
    settings = {each.name for each in fields(Settings)}
    assert flags - settings - {"config"} == COMMAND_OPTIONS
    assert Settings().changed(**vars(Settings())) == Settings()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("expresiveness = 1", "unknown key 'expresiveness' (the nearest is 'expressiveness')"),
        ("fromm = 'text'", "unknown key 'fromm' (the nearest is 'from')"),
        ("[serve]\nprot = 1", "[serve]: unknown key 'prot' (the nearest is 'port')"),
        ("[pauses]\nparagraf = 1", "pauses: unknown key 'paragraf' (the nearest is 'paragraph')"),
        ("[words]\na = { valance = 1 }", "(the nearest is 'valence')"),
        ("[words]\na = { valence = 7 }", "words.a.valence must be a number from -1 to 1, not 7"),
        ("[words]\na = 0.5", "words.a must be a table with valence or arousal or dominance"),
        ("[pronunciations]\nA = { alphabet = 'ipa' }", "pronunciations.A must be either a sub"),
        ("[pauses]\nscene = 1.5", "pauses.scene must be a whole number from 0 to 60000, not 1.5"),
        ("lines = 'no'", "lines must be true or false, not 'no'"),
        ("expressiveness = nan", "expressiveness must be a number from 0 to 2, not nan"),
        ("max-bytes = 900\nmax_bytes = 900", "'max-bytes' and 'max_bytes' are the same option"),
        ("jobs = 1.5", "jobs: '1.5' is not a valid integer"),
        ("to = ['ssml']", "to must be a single value"),
        ("lang = en", "is not valid TOML: Invalid value (at line 1, column 8)"),
    ],
)
def test_a_mistake_gets_one_line_that_names_the_file(intone, content, message):
    Path("c.toml").write_text(content)
    result = intone("--config", "c.toml")
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert result.err.startswith("intone: c.toml")
    assert message in result.err


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"dialekt": "polly"}, "the nearest is 'dialect'"),
        ({"expressiveness": "1"}, "must be a number"),
        ({"narration": True}, "must be a number"),
        ({"lang": None}, "lang must be text, not None"),
        ({"model": 3}, "model must be a file's path"),
        ({"jobs": 2}, "an option of the commands"),
    ],
)
def test_keywords_are_checked_too(keywords, message):
    with pytest.raises(IntoneError, match=message):
        Frontend(**keywords)


def test_keywords_may_be_spelt_as_flags():
    spelt = load_settings(**{"from": "markdown", "max-bytes": 900, "option": {"a": 1}})
    assert spelt == Settings(from_="markdown", max_bytes=900, options={"a": 1})
