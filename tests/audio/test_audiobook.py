"""`intone speak` from chapters to files, with an engine that beeps."""

import os
import re
import subprocess
import sys
from html import unescape
from pathlib import Path
from threading import Barrier

import numpy as np
import pytest
from click import UsageError
from click.testing import CliRunner

from intone import IntoneError
from intone.cli import commands
from intone.registry import Entry, installed
from tests.audio.measuring import Tone, decoded, probe

TITLES = ["The Start", "A=b; #1 \\ é", "The End"]
BOOK = "".join(
    f"<h1>{title}</h1><p>This is part {'one two three'.split()[at]}. It has A &amp; B too.</p>"
    for at, title in enumerate(TITLES)
)


class Beeps(Tone):
    """All of a test's engines share one list of what they were asked."""

    fails_at = None

    def __init__(self, voice=None):
        self.hertz = int(voice or 200)

    def synthesize(self, sentence):
        if self.fails_at and self.fails_at in sentence.text:
            raise RuntimeError("broke")
        return super().synthesize(sentence)


@pytest.fixture(autouse=True)
def beeps(ffmpeg, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("book.html").write_text(BOOK, encoding="utf-8")
    entries = [*installed().entries, Entry("engine", "beeps", Beeps, "test")]
    monkeypatch.setattr(installed(), "entries", entries)
    monkeypatch.setattr(Beeps, "asked", [], raising=False)


def speak(*arguments, book="book.html"):
    Beeps.asked.clear()
    command = ["speak", book, "--engine", "beeps", "--lang", "en", *arguments]
    CliRunner().invoke(commands, command, catch_exceptions=False, standalone_mode=False)
    return [each.text for each in Beeps.asked]


def interrupted(monkeypatch, *arguments):
    with monkeypatch.context() as patch, pytest.raises(IntoneError, match="RuntimeError: broke"):
        patch.setattr(Beeps, "fails_at", "three")
        speak(*arguments)


def names(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def cues(path):
    found = re.findall(r"^(\S+) --> (\S+)\n(.*)", Path(path).read_text("utf-8"), re.MULTILINE)
    times = [[np.dot([*map(float, at.split(":"))], [3600, 60, 1]) for at in c[:2]] for c in found]
    return np.array(times), [unescape(cue[2]) for cue in found]


def heard(path):
    """When each beep starts and ends."""
    loud = np.flatnonzero(np.abs(decoded(path)) > 0.1) / Tone.sample_rate
    gaps = np.flatnonzero(np.diff(loud) > 0.1)
    return np.column_stack([loud[[0, *gaps + 1]], loud[[*gaps, -1]]])


@pytest.mark.parametrize("format", ["wav", "mp3", "opus", "flac", "m4b", "aac"])
def test_timings_and_marks_are_true_across_passages(format, monkeypatch):
    monkeypatch.setattr("intone.audio.script._PASSAGE_CHARACTERS", 20)
    said = speak("-o", f"book.{format}", "--timings", "book.vtt", "--jobs", "2")
    times, texts = cues("book.vtt")
    assert sorted(texts) == sorted(said) and "A &amp; B" in Path("book.vtt").read_text("utf-8")
    assert np.abs(times - heard(f"book.{format}")).max() < 0.05
    assert names() == sorted(["book.html", f"book.{format}", "book.vtt"])
    if format in ("mp3", "opus", "flac", "m4b"):
        marks = probe(f"book.{format}")["chapters"]
        assert [mark["tags"]["title"] for mark in marks] == TITLES
        for mark in marks[1:]:
            first = texts.index(mark["tags"]["title"])
            assert times[first - 1, 1] < float(mark["start_time"]) <= times[first, 0]


@pytest.mark.parametrize("format", ["m4b", "mp3", "flac"])
def test_title_author_and_cover(format):
    subprocess.run(
        "ffmpeg -v error -f lavfi -i color=s=16x16 -frames:v 1 c.jpg".split(), check=True
    )
    speak("-o", f"book.{format}", "--title", "Ἰθάκη; 1=1", "--author", "Anon", "--cover", "c.jpg")
    found = probe(f"book.{format}")
    assert found["format"]["tags"].items() >= {"title": "Ἰθάκη; 1=1", "artist": "Anon"}.items()
    assert [s["codec_name"] for s in found["streams"] if s["disposition"]["attached_pic"]] == [
        "mjpeg"
    ]


def test_an_epub_brings_its_own(shared, monkeypatch):
    book = shared / "data/evaluation/books/en-wasteland.epub"
    monkeypatch.setattr(Beeps, "synthesize", lambda self, sentence: np.ones(9, np.float32))
    speak("-o", "book.m4b", "--speed", "2", book=str(book))
    found = probe("book.m4b")
    assert found["format"]["tags"]["title"] == "The Waste Land"
    assert "Eliot" in found["format"]["tags"]["artist"]
    assert any(stream["disposition"]["attached_pic"] for stream in found["streams"])


def test_a_file_for_each_chapter():
    speak("--chapters", "-o", "new/out", "--format", "mp3", "--timings", "new/out/")
    stems = ["001-The-Start", "002-A-b-1-é", "003-The-End"]
    assert names("new/out") == [f"{stem}.{kind}" for stem in stems for kind in ("mp3", "vtt")]
    last = "new/out/003-The-End"
    assert np.abs(cues(f"{last}.vtt")[0] - heard(f"{last}.mp3")).max() < 0.05
    assert probe(f"{last}.mp3")["format"]["tags"].items() >= {"track": "3"}.items()


def test_a_folder_gets_a_file_for_each_input():
    Path("more.txt").write_text("More.")
    speak("more.txt", "-o", "new/")
    assert names("new") == ["book.wav", "more.wav"]
    assert len(heard("new/more.wav")) == 1


@pytest.mark.parametrize("output", [["book.m4b"], ["book.flac"], ["out", "--chapters"]])
def test_a_run_goes_on_from_its_last_finished_chapter(output, monkeypatch, caplog):
    def results():
        files = [path for path in Path().rglob("*") if path.is_file() and path.suffix != ".html"]
        return {path: (path.read_bytes(), path.unlink())[0] for path in files}

    arguments = ["--timings", "book.vtt", "-o", *output]
    speak(*arguments)
    whole = results()
    interrupted(monkeypatch, *arguments)
    assert not Path("book.vtt").exists()
    assert speak(*arguments) == ["The End", "This is part three.", "It has A & B too."]
    assert results() == whole
    assert "2 of 3 chapters are done" in caplog.text


@pytest.mark.parametrize("change", [["--voice", "300"], ["--speed", "1.5"], ["--format", "mp3"]])
def test_other_options_begin_again(change, monkeypatch):
    interrupted(monkeypatch, "--chapters", "-o", "out")
    assert "This is part one." in speak("--chapters", "-o", "out", *change)


def test_a_changed_text_or_a_damaged_file_is_spoken_again(monkeypatch):
    interrupted(monkeypatch, "--chapters", "-o", "out")
    Path("out/001-The-Start.wav").write_bytes(b"RIFF")
    Path("book.html").write_text(BOOK.replace("two", "six"), encoding="utf-8")
    assert {"This is part one.", "This is part six."} < set(speak("--chapters", "-o", "out"))


def test_jobs_speak_at_the_same_time_and_give_the_same_file(monkeypatch):
    speak("-o", "alone.wav")
    together = Barrier(3, timeout=30)

    def synthesize(self, sentence):
        if sentence.text in TITLES:
            together.wait()
        return Tone.synthesize(self, sentence)

    monkeypatch.setattr(Beeps, "synthesize", synthesize)
    speak("-o", "together.wav", "--jobs", "3")
    assert Path("together.wav").read_bytes() == Path("alone.wav").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-o out.aiff", "writes only sound"),
        ("-o out.ssml --format mp3", "writes only sound"),
        ("-o out.wav --format mp3", "not named as mp3"),
        ("-o out/ --format wma", "no sound format"),
        ("-o out.mp3 --chapters", "name a folder"),
        ("-o book.html/", "is a file"),
        ("-o out.mp3 --timings out.srt", "name a .vtt"),
        ("-o out.mp3 --timings missing/out.vtt", "folder does not exist"),
        ("-o missing/out.mp3", "No such file.*missing/out.mp3"),
        ("-o out.m4b --cover book.html", "no JPEG or PNG"),
        ("-o out.m4b --jobs 0", "jobs must be"),
        ("missing.txt -o out.m4b", "No such file"),
    ],
)
def test_a_mistake_is_named_before_any_work(arguments, cause):
    with pytest.raises((IntoneError, UsageError, OSError), match=cause):
        speak(*arguments.split())
    assert (Beeps.asked, names()) == ([], ["book.html"])


def test_a_missing_encoder_is_named_before_any_work(monkeypatch):
    Path("ffmpeg").write_text("#!/bin/sh\necho ' A....D flac'\n")
    Path("ffmpeg").chmod(0o755)
    for path, cause in [("none", "m4b needs ffmpeg"), (str(Path.cwd()), "needs the encoder aac")]:
        monkeypatch.setenv("PATH", path)
        with pytest.raises(IntoneError, match=cause):
            speak("-o", "book.m4b")
        assert Beeps.asked == []


def test_a_stray_foreign_sentence_does_not_stop_a_book(monkeypatch, caplog):
    def check_language(self, tag):
        if tag != "en":
            raise IntoneError(f"no {tag}")

    monkeypatch.setattr(Beeps, "check_language", check_language, raising=False)
    Path("book.html").write_text(f'<p>{"It went on. " * 30}</p><p lang="de">Nein danke.</p>')
    assert speak("-o", "book.wav", "--lang", "auto")[-1] == "Nein danke."
    assert Beeps.asked[-1].lang == "en" and "lacks de, so it reads that as en" in caplog.text
    Path("book.html").write_text('<p lang="de">Nein danke.</p>')
    with pytest.raises(IntoneError, match="no de"):
        speak("-o", "book.wav", "--lang", "auto")
    assert speak("-o", "book.wav", "--lang", "en") == ["Nein danke."]


@pytest.mark.parametrize("sound", [np.array([0.1, np.nan]), None, "loud", np.zeros((2, 9))])
def test_an_engine_that_gives_no_sound_is_named(sound, monkeypatch):
    monkeypatch.setattr(Beeps, "synthesize", lambda self, sentence: sound)
    with pytest.raises(IntoneError, match="engine 'Beeps' failed"):
        speak("-o", "book.mp3", "--jobs", "2")
    assert names() == ["book.html"]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_sigterm_leaves_no_file_and_no_process(espeak, jobs):
    Path("long.txt").write_text("And so the long day went on and on. " * 3000)
    command = [sys.executable, "-m", "intone", "speak", "long.txt", "-o", "out.mp3", "--jobs", jobs]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        while not any(Path().glob(".*/*")):
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.05)
        process.terminate()
        assert (process.stderr.read(), process.wait()) == (b"", 143)
    assert names() == ["book.html", "long.txt"]
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
