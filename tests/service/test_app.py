"""The application in this process, with stand-ins that can be held up."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

import numpy as np
import pytest

from intone import Frontend, Prediction

pytest.importorskip("fastapi", reason="needs the serve extra")
pytest.importorskip("httpx2")

from fastapi.testclient import TestClient

from intone.service import Limits, create_app


class Held:
    """A classifier and an engine that wait to be released when they meet the word Wait."""

    sample_rate = 8000

    def __init__(self):
        self.entered, self.released = Event(), Event()

    def synthesize(self, sentence):
        if "Wait" in sentence.text:
            self.entered.set()
            assert self.released.wait(30)
        return np.zeros(10, np.float32)

    def predict(self, sentences):
        self.synthesize(sentences[0])
        return [Prediction("neutral", 1.0) for _ in sentences]


@pytest.mark.parametrize("route", ["/ssml", "/audio"])
def test_slow_work_holds_up_no_one_else(route):
    held = Held()
    app = create_app(Frontend(classifier=held)) if route == "/ssml" else create_app(engine=held)
    with TestClient(app) as client, ThreadPoolExecutor() as pool:
        slow = pool.submit(client.post, route, json={"text": "Wait."})
        assert held.entered.wait(30)
        assert client.post("/ssml", json={"text": "Go."}).status_code == 200
        assert not slow.done()
        held.released.set()
        assert slow.result().status_code == 200


def test_a_full_queue_answers_503_and_recovers():
    held = Held()
    app = create_app(Frontend(classifier=held), limits=Limits(waiting=0))
    with TestClient(app) as client, ThreadPoolExecutor(3) as pool:
        asked = [pool.submit(client.post, "/ssml", json={"text": "Wait."}) for _ in range(3)]
        assert next(as_completed(asked)).result().headers["Retry-After"] == "1"
        held.released.set()
        assert sorted(each.result().status_code for each in asked) == [200, 200, 503]
        assert client.post("/ssml", json={"text": "Go."}).status_code == 200


def test_without_an_engine_only_audio_is_missing(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with TestClient(create_app()) as client:
        answer = client.post("/audio", json={"text": "Go."})
        assert answer.status_code == 503 and "apt install espeak-ng" in answer.text
        assert client.get("/health").json()["audio"] is False


def test_the_servers_options_are_defaults_and_its_voice_stays_with_its_dialect():
    with TestClient(create_app(Frontend(dialect="azure", voice="en-US-GuyNeural"))) as client:
        assert "GuyNeural" in client.post("/ssml", json={"text": "Go.", "marks": True}).text
        assert "GuyNeural" not in client.post("/ssml", json={"text": "Go.", "dialect": "w3c"}).text
