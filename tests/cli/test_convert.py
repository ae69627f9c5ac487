import json
from pathlib import Path

import pytest
from lxml import etree

from intone import Frontend

TEXT = "I am so happy today! The bus leaves at nine.\n\nThis is a terrible, sad loss.\n"


def words(document):
    return " ".join(" ".join(etree.fromstring(document).itertext()).split())


def test_a_file_and_standard_input_give_the_library_s_document(intone):
    Path("a.txt").write_text(TEXT)
    expected = Frontend().ssml(TEXT) + "\n"
    assert intone("a.txt").out == intone(stdin=TEXT).out == intone("-", stdin=TEXT).out == expected
    assert intone("convert", "a.txt", "-o", "a.ssml").out == ""
    assert Path("a.ssml").read_text() == expected


def test_no_text_gives_an_empty_document(intone):
    assert words(intone().out) == ""
    assert intone("--to", "jsonl").out == intone("--stream").out == ""


def test_the_extension_chooses_the_reader_unless_one_is_named(intone):
    Path("a.MD").write_text("**Hi** there")
    assert words(intone("a.MD").out) == "Hi there"
    assert words(intone("a.MD", "--from", "text").out) == "**Hi** there"


def test_json_lines_stay_one_line_a_sentence(intone):
    text = 'Say "a\\b"\u2028and\x85c\x00 \x1b now. Καλημέρα σας.'
    first, second = map(json.loads, intone("--to", "jsonl", stdin=text).out.splitlines())
    assert (first["text"], first["start"]) == ('Say "a\\b" and c now.', 0)
    assert text[second["start"] : second["end"]] == second["text"] == "Καλημέρα σας."
    assert list(first["prosody"]) == ["pitch_st", "rate", "volume_db", "range"]


@pytest.mark.parametrize(
    ("flags", "count"),
    [(["--stream"], 3), (["--lines"], 2), (["--max-bytes", "260"], 2), (["--dialect", "polly"], 1)],
)
def test_each_line_is_a_document(intone, flags, count):
    lines = intone(*flags, stdin=TEXT).out.splitlines()
    assert len(lines) == count
    assert " ".join(map(words, lines)) == " ".join(TEXT.split())


def test_lines_do_not_depend_on_how_the_input_is_read(intone):
    text = "Hello there. How are you?\r\nGuten Tag, wie geht es dir heute?\n" * 1200
    text += "One very long line. " * 4000 + "\nEnd"
    expected = list(Frontend(lines=True, marks=True).requests(text))
    assert intone("--lines", "--marks", stdin=text).out.splitlines() == expected
    assert len(expected) == 2402


def test_several_files_are_one_document_and_a_bad_one_is_only_reported(intone):
    Path("a.txt").write_text("No stop")
    Path("b.md").write_text("# Second")
    Path("c.ssml").write_text(
        '<speak xmlns:mstts="https://www.w3.org/2001/mstts">'
        '<mstts:express-as style="sad">Third.</mstts:express-as></speak>'
    )
    result = intone("a.txt", "lost.txt", "b.md", "c.ssml")
    assert words(result.out) == "No stop Second Third."
    assert (result.status, result.err) == (1, "intone: lost.txt: No such file or directory\n")
    assert intone("lost.txt", "gone.txt").out == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lost.txt"], "lost.txt: No such file or directory"),
        (["."], ".: Is a directory"),
        (["a.pdf"], "a.pdf is a PDF file"),
        (["a.jsonl"], "a.jsonl: line 2 is not JSON"),
        (["--lang", "xx"], "unknown language 'xx'"),
        (["--from", "pdf"], "unknown reader 'pdf' (known: docx, epub, html, jsonl, markdown"),
        (["--expressiveness", "nan"], "expressiveness must be a number from 0 to 2, not nan"),
        (["--max-bytes", "0"], "max_bytes must be a whole number"),
        (["--urls", "read"], "unknown urls 'read' (known: host, keep, skip)"),
        (["--encoding", "hex"], "unknown encoding 'hex'"),
        (["--option", "x"], "'x' is not KEY=VALUE"),
        (["--jobs", "0"], "jobs must be 1 or more"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_the_output_alone(intone, arguments, message):
    Path("a.pdf").write_bytes(b"%PDF-1.7")
    Path("a.jsonl").write_text('{"text": "Hi."}\n{"text"\n')
    Path("out.ssml").write_text("old")
    for result in (intone(*arguments), intone(*arguments, "-o", "out.ssml")):
        assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
        assert message in result.err
    assert Path("out.ssml").read_text() == "old"
    assert len(list(Path().iterdir())) == 3


@pytest.mark.parametrize("output", ["a.txt", "./link", "hard", "c.toml"])
def test_an_output_never_replaces_an_input(intone, output):
    Path("a.txt").write_text(TEXT)
    Path("c.toml").write_text("")
    Path("link").symlink_to("a.txt")
    Path("hard").hardlink_to("a.txt")
    assert "is also an input" in intone("a.txt", "--config", "c.toml", "-o", output).err
    assert (Path("a.txt").read_text(), Path("c.toml").read_text()) == (TEXT, "")


def test_a_stream_answers_bytes_as_they_arrive_in_any_locale(piped):
    process = piped("--stream", "--lang", "de", LC_ALL="C", PYTHONIOENCODING="ascii")
    data = "Es geht los. Schö".encode()
    process.send(data[:-1])
    assert words(process.answer()) == "Es geht los."
    process.send(data[-1:] + b"n ist es. Und")
    assert words(process.answer()) == "Schön ist es."
    _, errors = process.communicate(b" gr\xfcn dazu.")
    assert process.returncode == 1
    assert errors.decode().startswith(
        "intone: standard input cannot be decoded as UTF-8 at byte 34"
    )


@pytest.mark.parametrize("to", ["ssml", "jsonl"])
def test_each_line_is_answered_as_it_arrives(piped, to):
    process = piped("--lines", "--to", to)
    for line, rest in (("Hi", ""), ("Un café, por favor", "Good"), (" night", "")):
        process.send(f"{line}\n{rest}".encode())
        assert line in process.answer()


def test_a_closed_pipe_ends_quietly(piped):
    Path("long.txt").write_text(TEXT * 3000)
    process = piped("long.txt")
    assert process.answer().startswith("<speak")
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 0)
