import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from intone import Frontend
from intone.cli.lexicon import lexicon
from intone_lexica import IntoneError, Lexicon


def run(*arguments):
    return CliRunner().invoke(lexicon, list(map(str, arguments)), catch_exceptions=False).stdout


def lookup(*arguments):
    return [json.loads(line) for line in run("lookup", "--json", *arguments).splitlines()]


def test_lookup_answers_every_line_of_its_input_without_spacy():
    done = subprocess.run(
        [
            sys.executable,
            "-X",
            "importtime",
            "-m",
            "intone",
            "lexicon",
            "lookup",
            "--lang",
            "pt-BR",
            "--json",
        ],
        input="\ufeffÓdio\r\n\n  amooor \nÓdio".encode(),
        capture_output=True,
        check=True,
    )
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert list(rows[0]) == ["word", "valence", "arousal", "dominance", "source"]
    assert [row["word"] for row in rows] == ["Ódio", "", "amooor", "Ódio"]
    assert [row["source"] for row in rows] == ["lexicon", "estimated", "estimated", "lexicon"]
    assert rows[0]["valence"] < -0.5 < 0.5 < rows[2]["valence"]
    imported = {line.split()[-1] for line in done.stderr.decode().splitlines()}
    assert "numpy" in imported
    assert imported.isdisjoint({"spacy", "scipy", "rich", "pluggy", "joblib"})


def test_lookup_shows_overrides_and_keeps_escapes_from_the_terminal(saved):
    table = saved("word,valence,arousal,dominance\nsick,0.75,0.5,-0.25\n")
    _, sick, escape = run("lookup", "--lexicon", table, "sick", "\x1b[2J").splitlines()
    assert sick.split() == ["sick", "+0.75", "+0.50", "-0.25", "user", "content"]
    assert escape.startswith("\\x1b[2J")


def test_lookup_takes_the_words_of_a_configuration(saved):
    config = saved('lang = "de"\n[words]\nMontag = { valence = -0.5 }\n', "intone.toml")
    monday, war = lookup("--config", config, "montag", "Krieg")
    assert (monday["valence"], monday["source"], war["source"]) == (-0.5, "user", "lexicon")


def test_lookup_refuses_an_unknown_language():
    with pytest.raises(IntoneError, match="'xx'"):
        lookup("--lang", "xx", "word")


def test_an_override_reaches_the_prosody(saved):
    def reading(valence, arousal):
        table = saved(f"word,valence,arousal\nreport,{valence},{arousal}\n")
        return Frontend(lang="en", lexicon=table).analyze("That is a report.").sentences[0]

    glad, sad = reading(1, 0.9), reading(-1, -0.9)
    assert (glad.label, sad.label) == ("positive", "negative")
    assert glad.prosody.pitch_st > sad.prosody.pitch_st


@pytest.mark.parametrize("source", ["corpus", "vectors"])
def test_expand_makes_a_lexicon_for_a_new_language(world, tmp_path, source):
    output = tmp_path / "new.lexicon"
    run("expand", world.norms, f"--{source}", getattr(world, source), "-o", output)
    assert world.r(Lexicon.open(output)) > 0.8
    best = world.words[200 + world.truth[world.unrated, 0].argmax()]
    for language in ([], ["--lang", "eo"]):
        [row] = lookup(*language, "--lexicon", output, best)
        assert (row["source"], row["valence"] > 0.4) == ("lexicon", True)


def test_expand_rates_only_the_words_asked_for(world, tmp_path, saved):
    words, output = saved(f"{world.words[-1]}\n\nunheard\n"), tmp_path / "out"
    run("expand", world.norms, "--vectors", world.vectors, "--words", words, "-o", output)
    assert len(Lexicon.open(output)) == 201


def test_evaluate_reports_scores_and_coverage(world, saved):
    norms = saved(world.norms.read_text() + "".join(f"new{at},9,9\n" for at in range(50)))
    report = json.loads(run("evaluate", norms, "--corpus", world.corpus, "--json"))
    assert (report["words"], report["coverage"], report["valence"]["words"]) == (250, 0.8, 250)
    lines = run("evaluate", world.norms, "--vectors", world.vectors, "--seeds", 50).splitlines()
    assert lines[0] == "The similarity covers 100.0% of 200 rated words."
    assert [line.split()[0] for line in lines[2:]] == ["valence", "arousal"]
    assert float(lines[2].split()[1]) > 0.8


def test_evaluate_keeps_the_folds_of_the_file(world, saved):
    header, *rows = world.norms.read_text().splitlines()
    # Folds by sign: no training fold has a word on the same side as a test word.
    by_sign = [f"{row},{float(row.split(',')[1]) > 5}" for row in rows]
    arguments = [
        "evaluate",
        saved("\n".join([f"{header},Fold", *by_sign])),
        "--corpus",
        world.corpus,
        "--json",
    ]
    assert json.loads(run(*arguments))["valence"]["accuracy"] < 0.2
    assert json.loads(run(*arguments, "--folds", 5))["valence"]["accuracy"] > 0.9


def test_evaluate_plots_against_the_number_of_seeds(world, tmp_path):
    pytest.importorskip("matplotlib", reason="needs the plot extra")
    plot = tmp_path / "seeds.svg"
    options = ["--vectors", world.vectors, "--folds", 3, "--plot", plot, "--json"]
    curves = json.loads(run("evaluate", world.norms, *options))["curves"]
    assert list(curves) == ["least-squares", "ridge"]
    assert [point["seeds"] for point in curves["ridge"]] == [10, 25, 50, 100]
    assert "least-squares" in plot.read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "{out}"], "name a similarity"),
        (["--vectors", "{vectors}", "-o", "{vectors}"], "is an input"),
        (["--vectors", "{vectors}", "-o", "{out}/no/folder"], "there is no folder"),
        (["--vectors", "{vectors}", "-o", "{out}", "--scale", "9..1"], "is not a scale"),
        (["--vectors", "{vectors}", "-o", "{out}", "--scale", "arousal=1..5"], "outside its scale"),
        (["--vectors", "{vectors}", "-o", "{out}", "--word-column", "x"], "no column 'x'"),
        (["--vectors", "{vectors}", "-o", "{out}", "--ridge-factor", "nan"], "above 0"),
        (["--vectors", "{corpus}", "-o", "{out}"], "is not a word and"),
    ],
)
def test_bad_requests_write_nothing(world, tmp_path, options, message):
    paths = {"out": tmp_path / "out", "vectors": world.vectors, "corpus": world.corpus}
    with pytest.raises(IntoneError, match=message):
        run("expand", world.norms, *(option.format(**paths) for option in options))
    assert not list(tmp_path.iterdir())
