"""The library, the command, a stream and the service find the same languages."""

import json
import re

import pytest
from click.testing import CliRunner

from intone import Frontend
from intone.cli import commands

connect = pytest.importorskip("websockets.sync.client", reason="needs the serve extra").connect

GERMAN = "Es war einmal ein König, der hatte drei schöne Töchter. Sie wohnten in einem Schloss."
OPENINGS = [
    ("de", f"1.\n\n{GERMAN}"),
    ("de", f"12\n\n{GERMAN}"),
    ("de", f"IV.\n\n1848\n\n{GERMAN}"),
    ("de", "3.\n\n" + f"{GERMAN} " * 30),  # too long to be answered on the event loop
    ("de", "Hallo Anna, wie geht es dir heute?"),
    ("es", "¡Hola! Estoy muy feliz de verte hoy."),
    ("pt", "OK. Amanhã nós vamos à praia com as crianças."),
    ("el", "2.\n\nΉταν μια φορά ένας βασιλιάς."),
    ("en", "7."),
]


def languages(*documents):
    return set(re.findall(r'xml:lang="([^"]+)"', "".join(documents)))


def over_a_websocket(url, pieces):
    with connect(f"{url.replace('http', 'ws', 1)}/stream", proxy=None, max_queue=None) as socket:
        for piece in pieces:
            socket.send(json.dumps({"text": piece}))
        socket.send(json.dumps({"event": "close"}))
        while "ssml" in (message := json.loads(socket.recv(30))):
            yield message["ssml"]


@pytest.mark.parametrize(("lang", "text"), OPENINGS, ids=range(len(OPENINGS)))
def test_every_interface_agrees(client, url, tmp_path, lang, text):
    (path := tmp_path / "text.txt").write_text(text, encoding="utf-8")

    def command(*flags):
        CliRunner().invoke(commands, ["convert", str(path), "-o", f"{path}.ssml", *flags])
        return (tmp_path / "text.txt.ssml").read_text(encoding="utf-8")

    library, pieces = Frontend(), re.findall(r"(?s).{1,3}", text)
    analysed = client.post("/analyze", json={"text": text}).json()["sentences"]
    found = {
        "ssml": languages(library.ssml(text)),
        "requests": languages(*library.requests(text)),
        "stream": languages(*library.stream(pieces)),
        "command": languages(command()),
        "--stream": languages(command("--stream")),
        "/ssml": languages(*client.post("/ssml", json={"text": text}).json()["documents"]),
        "/analyze": {each["lang"] for each in analysed},
        "/stream": languages(*over_a_websocket(url, pieces)),
    }
    assert found == {name: {lang} for name in found}
