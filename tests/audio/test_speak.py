import os
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from intone import Frontend, IntoneError
from intone.cli import commands
from tests.audio.measuring import TOLERANCES, errors, read_wav

HAPPY = "What a wonderful, delightful morning we are having!"


@pytest.fixture(autouse=True)
def in_a_folder(espeak, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def speak(*arguments, text=HAPPY):
    Path("in.txt").write_text(text, encoding="utf-8")
    command = ["speak", "in.txt", "-o", "out.wav", *arguments]
    result = CliRunner().invoke(commands, command, catch_exceptions=False)
    assert (result.exit_code, result.output) == (0, "")
    return read_wav(Path("out.wav").read_bytes())


def test_the_wav_departs_from_expressiveness_0_as_planned():
    pytest.importorskip("parselmouth")
    plan = Frontend().analyze(HAPPY).sentences[0].prosody
    (flat, rate), (expressive, _) = speak("--expressiveness", "0"), speak()
    assert plan.pitch_st > 0.6
    assert np.all(np.abs(errors(flat, expressive, rate, plan)) <= TOLERANCES)


def test_files_are_spoken_in_turn_each_by_its_reader():
    Path("more.md").write_text("**Hello** [there](https://example.org/a/long/path).\n")
    alone, _ = speak("--expressiveness", "0", text="Hello there.")
    both, _ = speak("more.md", "--expressiveness", "0", text="Hello there.")
    assert np.array_equal(both[: len(alone)], alone)
    assert len(both) == pytest.approx(2 * len(alone), rel=0.15)


def test_from_a_pipe_to_a_pipe():
    command = [sys.executable, "-m", "intone", "speak", "-o", "-"]
    done = subprocess.run(command, input=HAPPY.encode(), capture_output=True, check=True)
    assert np.array_equal(read_wav(done.stdout)[0], speak()[0])
    assert done.stderr == b""


def test_a_closed_standard_output_is_an_error():
    command = f"echo Go. | {shlex.quote(sys.executable)} -m intone speak -o - >&-"
    done = subprocess.run(command, shell=True, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "intone: standard output is closed\n")


def test_empty_input_gives_an_empty_wav():
    assert len(speak(text="")[0]) == 0


def test_a_failure_leaves_the_old_file_alone(monkeypatch):
    def fail_late(self, sentence):
        if sentence.start:
            raise IntoneError("broke")
        return np.ones(100, np.float32) / 2

    monkeypatch.setattr("intone_plugins.engines.espeak.Espeak.synthesize", fail_late)
    Path("out.wav").write_text("old")
    with pytest.raises(IntoneError, match="broke"):
        speak(text="It starts well. It ends badly.")
    assert Path("out.wav").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["in.txt", "out.wav"]


def test_a_wrong_language_is_refused_before_any_synthesis(piper, monkeypatch):
    monkeypatch.setattr(type(piper), "synthesize", None)
    with pytest.raises(IntoneError, match="a sentence in el"):
        speak("--engine", "piper", text="It starts in English.\n\nΚαι τελειώνει στα ελληνικά.")


def test_a_text_too_long_for_a_wav_is_refused_before_any_synthesis(monkeypatch):
    monkeypatch.setattr("intone_plugins.engines.espeak.Espeak.synthesize", None)
    with pytest.raises(IntoneError, match="too long for one WAV file, which holds 27 hours"):
        speak("--lang", "en", text=f"And so {'on and ' * 30}on. " * 7000)


@pytest.mark.parametrize(
    "arguments",
    [
        "in.txt -o in.txt",
        "-o in.txt < in.txt",
        "in.txt -o - >> in.txt",
        "in.txt --lexicon l.csv -o l.csv",
        "in.txt -o out.wav --timings link.vtt",
    ],
)
def test_an_input_is_never_overwritten(arguments):
    files = {Path("in.txt"): HAPPY, Path("l.csv"): "word,valence\nmeh,-0.5\n"}
    for path, text in files.items():
        path.write_text(text)
    Path("link.vtt").symlink_to("in.txt")
    command = f"{shlex.quote(sys.executable)} -m intone speak {arguments}"
    done = subprocess.run(command, shell=True, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and done.stderr.endswith("also an input: name another output\n")
    assert {path: path.read_text() for path in files} == files


def test_a_terminal_sees_progress(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "intone", "speak", "-o", "out.wav"]
    subprocess.run(command, input=HAPPY.encode(), stderr=terminal, check=True)
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        assert b"100%" in shown.read(65536)


def test_the_example_speaks_before_the_tokens_end():
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/voice_agent.py"))
    tokens = example["model_tokens"]()
    first = np.frombuffer(next(example["speak"](tokens)), np.int16)
    assert len(first) > 11_000 and first.max() > 3000
    assert "".join(tokens).endswith("at ten. I will miss you.")
