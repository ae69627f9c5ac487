"""Whole files, posted as they are."""

import io
import json

import pytest

from intone import Frontend

service = pytest.importorskip("intone.service", reason="needs the serve extra")
TestClient = pytest.importorskip("fastapi.testclient").TestClient

GERMAN = "Die Straße ist schön und grün. Wir müssen früh über die Brücke gehen."


def word_file():
    document = pytest.importorskip("docx").Document()
    document.add_heading("Über uns", 1)
    document.add_paragraph(GERMAN)
    document.save(file := io.BytesIO())
    return file.getvalue()


def upload(client, route, content, **query):
    headers = {"Content-Type": "application/octet-stream"}
    return client.post(route, content=content, params=query, headers=headers)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.txt", lambda: GERMAN.encode("cp1252")),
        ("a.txt", lambda: GERMAN.encode("utf-16")),
        ("A.MD", lambda: f"# Titel\n\n**{GERMAN}**".encode()),
        ("page", lambda: f"<!doctype html><p>{GERMAN}</p>".encode()),
        ("a.srt", lambda: f"1\n00:00:01,000 --> 00:00:03,000\n{GERMAN}\n".encode()),
        ("a.docx", word_file),
    ],
)
def test_a_file_gives_what_the_library_reads_in_it(client, tmp_path, name, make):
    (path := tmp_path / name).write_bytes(make())
    library = Frontend(dialect="polly")
    answer = upload(client, "/ssml", make(), name=name, dialect="polly").json()
    assert answer["documents"] == list(library.writer.requests(library.read(path)))
    assert "Straße" in answer["documents"][0]


def test_its_name_opens_nothing(client, tmp_path):
    (path := tmp_path / "note.txt").write_text("private")
    [sentence] = upload(client, "/analyze", b"Posted.", name=str(path)).json()["sentences"]
    assert sentence["text"] == "Posted."


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"name": "a.epub"}, "damaged"),
        ({"name": "a.csv"}, "a.csv is a table"),
        ({"encoding": "none"}, "encoding"),
        ({"model": "own"}, "model: not an option"),
    ],
)
def test_a_bad_file_is_told_the_cause(client, query, cause):
    answer = upload(client, "/analyze", b"a,b", **query)
    assert answer.status_code == 422 and cause in answer.json()["detail"]


@pytest.mark.parametrize("route", ["/ssml", "/analyze"])
def test_half_a_character_in_an_analysis_breaks_nothing(client, route):
    line = json.dumps({"text": "A \ud83d day.", "chapter": "\ud83d"}).encode()
    assert upload(client, route, line, name="a.jsonl").status_code in (200, 422)


def test_bytes_characters_and_sentences_are_bounded():
    with TestClient(service.create_app(limits=service.Limits(body_bytes=100))) as client:
        assert upload(client, "/ssml", b"Go on. " * 25).status_code == 200
        for content, cause in [
            (b" " * 12_801, "12800 bytes"),
            (b"word " * 400, "1,600 characters"),
            (b"Go on. " * 26, "25 sentences"),
        ]:
            answer = upload(client, "/ssml", content)
            assert answer.status_code == 413 and cause in answer.json()["detail"]
