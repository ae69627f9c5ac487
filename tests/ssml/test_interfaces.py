"""The command, the library and the service write the same document."""

import subprocess
import sys

import pytest

from tests.ssml.vendor_rules import parse

CHAPTERS = {
    "de": "1.\n\nEs war einmal ein König, der hatte drei Töchter. Die jüngste war die schönste.",
    "es": "Chapter 1\n\nEra una noche muy oscura y no había nadie en la calle. Todos dormían.",
}


@pytest.mark.parametrize(("lang", "dialect"), [("de", "w3c"), ("es", "w3c"), ("de", "azure")])
def test_every_interface_names_the_same_language(frontend, lang, dialect):
    testclient = pytest.importorskip("fastapi.testclient", reason="needs the serve extra")
    from intone.service import create_app

    text, library = CHAPTERS[lang], frontend(dialect=dialect)
    command = [sys.executable, "-m", "intone", "--dialect", dialect]
    printed = subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout
    with testclient.TestClient(create_app(frontend())) as client:
        served = client.post("/ssml", json={"text": text, "dialect": dialect}).json()["documents"]
    documents = [printed.decode(), library.ssml(text), *library.requests(text), *served]
    assert [parse(each).get("xml:lang")[:2] for each in documents] == [lang] * 4
