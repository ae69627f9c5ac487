"""A real server on loopback."""

import io
import json
import socket
import wave
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from intone import Frontend, IntoneError
from intone.cli import commands
from tests.audio.measuring import read_wav

TEXT = "What a wonderful day! The dinner was horrible."
JSON = {"Content-Type": "application/json"}
ROUTES = ["/ssml", "/analyze", "/audio"]


def test_it_binds_to_loopback_and_is_healthy(url, client):
    assert url.startswith("http://127.0.0.1:")
    health = client.get("/health").json()
    assert (health["status"], health["dialect"]) == ("ok", "w3c")
    assert {"de", "el", "en", "es", "pt"} <= set(health["languages"])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"dialect": "azure", "voice": "en-US-AriaNeural", "marks": True},
        {"lang": "pt-BR", "expressiveness": 0.5},
        {"task": "domain"},
        {"max_bytes": 260},
        {"styles": "assistant", "speed": 1.2, "fragments": True},
        {"dialect": "cartesia", "spell_out": True},
    ],
)
def test_ssml_is_the_librarys(client, options):
    answer = client.post("/ssml", json={"text": TEXT, **options}).json()
    assert answer == {"documents": list(Frontend(**options).requests(TEXT))}


def test_a_long_text_is_split_to_the_vendors_limit(client):
    body = {"text": "**Hello** there. " * 1000, "from": "markdown", "dialect": "google"}
    documents = client.post("/ssml", json=body).json()["documents"]
    assert max(len(each.encode()) for each in documents) <= 5000
    assert "".join(documents).count("Hello") == 1000
    assert "*" not in "".join(documents)


def test_analysis_is_the_librarys_and_fits_its_schema(client):
    from intone.service.schemas import Sentences

    plain = client.post("/analyze", json={"text": TEXT}).json()["sentences"]
    assert plain == [each.as_dict() for each in Frontend().analyze(TEXT).sentences]
    answer = client.post("/analyze", json={"text": TEXT, "words": True}).json()
    assert Sentences.model_validate(answer).model_dump(by_alias=True, exclude_unset=True) == answer
    strongest = min(answer["sentences"][1]["words"], key=lambda word: word["contribution"])
    assert (strongest["text"], strongest["offset"]) == ("horrible", 15)


def test_audio(client, audible):
    flat, expressive = (
        client.post("/audio", json={"text": TEXT, "expressiveness": amount, "stream": False})
        for amount in (0, 1)
    )
    samples, rate = read_wav(flat.content)
    assert flat.headers["content-type"] == "audio/wav"
    assert 2 < len(samples) / rate < 5 and samples.max() > 0.1
    assert flat.content != expressive.content
    with wave.open(io.BytesIO(client.post("/audio", json={"text": TEXT}).content)) as streamed:
        assert streamed.readframes(streamed.getnframes()) == expressive.content[44:]


def test_a_sound_that_is_asked_for_whole_is_bounded(client, audible):
    pauses = "<speak>" + '<break time="60s"/>' * 200 + "</speak>"
    answer = client.post("/audio", json={"text": pauses, "from": "ssml", "stream": False})
    assert answer.status_code == 422 and "limit of 600 seconds" in answer.text


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "Invalid JSON"),
        (b'{"text": "a"', 400, "Invalid JSON"),
        (b'{"text": "\xff"}', 400, "Invalid JSON"),
        (b'{"text": "\\ud83d"}', 400, "Invalid JSON"),
        pytest.param(b"[" * 100_000, 400, "recursion", id="deep"),
        (b"[]", 422, "object"),
        (b"{}", 422, "text: Field required"),
        (b'{"text": 5}', 422, "text: Input should be a valid string"),
        (b'{"text": "a", "expressiveness": NaN}', 422, "expressiveness: "),
        (b'{"text": "a", "expressiveness": 3}', 422, "expressiveness: "),
        (b'{"text": "a", "lang": "xx"}', 422, "unknown language 'xx'"),
        (b'{"text": "<speak>a", "from": "ssml"}', 422, "SSML"),
    ],
)
def test_a_bad_body_is_told_the_cause(client, audible, route, body, status, cause):
    answer = client.post(route, content=body, headers=JSON)
    assert answer.status_code == status
    assert cause in answer.json()["detail"]


def test_a_form_is_told_to_send_json(client):
    answer = client.post("/ssml", data={"text": "Hello."})
    assert answer.status_code == 415 and "application/json" in answer.json()["detail"]


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    "name",
    [
        "config",
        "model",
        "lexicon",
        "styles",
        "classifier",
        "options",
        "stages",
        "voice",
        "dialogue_voice",
        "from",
        "engine",
        "lang",
        "dialect",
    ],
)
def test_no_option_names_a_file(client, tmp_path, route, name):
    answer = client.post(route, json={"text": "Hello.", name: str(tmp_path / "file")})
    assert answer.status_code == 422
    assert answer.json()["detail"].startswith(f"{name}: ")


def test_ssml_input_cannot_pull_in_a_file(client, tmp_path):
    (tmp_path / "note").write_text("private")
    text = f'<!DOCTYPE speak [<!ENTITY e SYSTEM "file://{tmp_path}/note">]><speak>&e;</speak>'
    answer = client.post("/ssml", json={"text": text, "from": "ssml"})
    assert answer.status_code < 500 and "private" not in answer.text


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 10000000000\r\n\r\n",
        b"Transfer-Encoding: chunked\r\n\r\n40001\r\n" + b" " * 0x40001 + b"\r\n",
    ],
    ids=["declared", "chunked"],
)
def test_an_oversized_body_is_refused_before_it_ends(client, rest):
    start = b"POST /ssml HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    with socket.create_connection((client.base_url.host, client.base_url.port), 30) as connection:
        connection.sendall(start + rest)
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_fault_late_in_a_text_is_found_before_any_sound(client, audible):
    text = "<speak>" + "<s>It is fine.</s>" * 100 + "</wrong>"
    assert client.post("/audio", json={"text": text, "from": "ssml"}).status_code == 422


def test_an_analysis_comes_back_with_its_corrections_and_its_emphasis(client):
    asked = {"text": "The bus leaves at **nine** today.", "from": "markdown"}
    [record] = client.post("/analyze", json=asked).json()["sentences"]
    corrected = {"text": json.dumps(record | {"emotion": "joy"}), "from": "jsonl"}
    [document] = client.post("/ssml", json=corrected).json()["documents"]
    assert '<prosody pitch="+' in document and "nine</emphasis>" in document


def test_options_tell_the_defaults_and_what_a_dialect_carries(client):
    own = client.get("/options").json()
    assert own["options"].items() >= {"lang": "auto", "from": "auto", "styles": "default"}.items()
    assert "pitch" in own["controls"]
    neural = client.get("/options?dialect=polly-neural").json()["controls"]
    assert "rate" in neural and "pitch" not in neural
    assert client.get("/options?dialect=polly").json()["controls"] == [
        "pitch",
        "rate",
        "volume",
        "whisper",
    ]
    cartesia = client.get("/options?dialect=cartesia").json()
    assert "emotion" in cartesia["controls"] and cartesia["extension"] == ".jsonl"
    assert client.get("/options?model=own").status_code == 422


@given(
    text=st.text(st.characters(codec=None), max_size=40),
    route=st.sampled_from(ROUTES[:2]),
    reader=st.sampled_from(["text", "markdown", "ssml", "html", "subtitles", "jsonl", "epub"]),
)
def test_any_text_gets_an_answer_or_a_4xx(client, text, route, reader):
    answer = client.post(route, content=json.dumps({"text": text, "from": reader}), headers=JSON)
    assert answer.status_code in (200, 400, 422)
    assert set(answer.json()) <= {"documents", "sentences", "detail"}


def test_concurrent_clients_with_their_own_options_share_nothing(client):
    library = Frontend()

    def agrees(number):
        text, options = f"Take {number}. {TEXT} " * (1 + number % 40), {"narration": number / 50}
        expected = list(library.with_options(**options).requests(text))
        return client.post("/ssml", json={"text": text, **options}).json()["documents"] == expected

    with ThreadPoolExecutor(50) as pool:
        assert all(pool.map(agrees, range(100)))


def test_openapi_describes_every_body(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {*ROUTES, "/health", "/options", "/v1/audio/speech"}
    for route in ROUTES:
        schema = paths[route]["post"]["requestBody"]["content"]["application/json"]["schema"]
        assert schema["required"] == ["text"] and "from" in schema["properties"]
    assert client.get("/docs").status_code == 404


def test_a_port_in_use_is_one_line(client):
    result = CliRunner().invoke(commands, ["serve", "--port", str(client.base_url.port)])
    assert isinstance(result.exception, IntoneError)
    assert "cannot listen on 127.0.0.1" in str(result.exception)
