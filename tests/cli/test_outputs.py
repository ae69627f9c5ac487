"""An output gets what its name says, and never costs the user a file."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

BOOK = "Before it all.\n\n# The Dark Wood\n\nIt was late.\n\n# Home / Again?\n\nWe slept.\n"


def test_a_stream_that_fails_at_once_leaves_the_output_as_it_was(intone):
    Path("out.ssml").write_text("kept")
    assert intone("missing.txt", "--stream", "-o", "out.ssml").status == 1
    assert Path("out.ssml").read_text() == "kept"


def test_training_replaces_neither_its_data_nor_the_lexicon(intone):
    Path("rows.csv").write_text("text,label\ngood,a\nbad,b\n")
    Path("l.csv").write_text("word,valence\ngood,0.9\nbad,-0.9\n")
    for output in ("rows.csv", "l.csv"):
        assert (
            "is also an input"
            in intone("train", "rows.csv", "--lexicon", "l.csv", "-o", output).err
        )


def test_the_name_chooses_the_writer(intone):
    intone("-o", "out.JSONL", stdin="Hello there.")
    assert json.loads(Path("out.JSONL").read_text())["label"] == "neutral"
    intone("-o", "out.jsonl", "--dialect", "cartesia", stdin="Hello there.")
    assert json.loads(Path("out.jsonl").read_text())["transcript"] == "Hello there."


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("-o", "out.wav"), "`intone speak` writes sound"),
        (("-o", "out.json"), "name it .jsonl"),
        (("-o", "out.epub"), "intone writes .ssml"),
        (("-o", "out.ssml", "--dialect", "cartesia"), "'cartesia' is not SSML"),
        (("-o", "out.ssml", "--chapters"), "name a folder"),
        (("--chapters",), "name a folder"),
    ],
)
def test_a_name_that_cannot_be_kept_to_is_refused(intone, flags, cause):
    result = intone(*flags, stdin="Hello there.")
    assert result.status == 1
    assert cause in result.err
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", ["a.json", "a.CSV", "a.tsv"])
def test_data_is_not_read_aloud_unless_asked(intone, name):
    Path(name).write_text("one,two")
    assert "--from text" in intone(name).err
    assert "one,two" in intone(name, "--from", "text").out


def test_each_chapter_gets_a_whole_document(intone):
    Path("book.md").write_text(BOOK)
    Path("notes.txt").write_text("The end.")
    assert intone("book.md", "notes.txt", "--chapters", "-o", "out").status == 0
    found = {path.name: path.read_text() for path in sorted(Path("out").iterdir())}
    assert list(found) == [
        f"{name}.ssml" for name in ("001-book", "002-The-Dark-Wood", "003-Home-Again", "004-notes")
    ]
    for text, words in zip(found.values(), ("Before", "was late", "slept", "The end"), strict=True):
        assert words in text
        assert text.count("<speak") == text.count("</speak>") == 1


def test_a_closed_standard_output_gets_one_line():
    result = subprocess.run(
        [sys.executable, "-m", "intone"],
        input=b"Hello there.",
        stderr=subprocess.PIPE,
        preexec_fn=lambda: os.close(1),
        check=False,
    )
    assert (result.returncode, result.stderr) == (1, b"intone: standard output is closed\n")


def stopped(jobs, stop):
    """The status and the errors of a conversion that `stop` is given in the midst of its work."""
    for name in ("a.txt", "b.txt"):
        os.mkfifo(name)  # an input that never ends
    arguments = [sys.executable, "-m", "intone", "a.txt", "b.txt", "-o", "out", "--jobs", jobs]
    process = subprocess.Popen(
        arguments,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        while len(list(Path().glob("out/.*.tmp"))) < int(jobs):
            assert process.poll() is None
            time.sleep(0.02)
        stop(process)
        # Standard error ends only when every process that shares it has.
        errors = process.communicate(timeout=60)[1]
    except BaseException:
        os.killpg(process.pid, signal.SIGKILL)
        raise
    return process.returncode, errors


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_sigterm_leaves_no_temporary_file_and_no_process(jobs):
    assert stopped(jobs, subprocess.Popen.terminate) == (128 + signal.SIGTERM, b"")
    assert not list(Path("out").iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
class TestForkedWorkers:
    def test_ctrl_c_ends_them_quietly(self):
        status, errors = stopped("2", lambda process: os.killpg(process.pid, signal.SIGINT))
        assert (status, errors.strip()) == (128 + signal.SIGINT, b"")
        assert not list(Path("out").iterdir())

    def test_they_do_not_outlive_a_killed_command(self):
        assert stopped("2", subprocess.Popen.kill) == (-signal.SIGKILL, b"")
