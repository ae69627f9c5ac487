"""Sound leaves sentence by sentence, and is made only for a client that takes it."""

import time

import pytest

from intone import Frontend, Prediction
from tests.service.in_thread import Gated, hosting

httpx = pytest.importorskip("httpx2")
service = pytest.importorskip("intone.service", reason="needs the serve extra")

FRONTEND = Frontend(lang="en")
BOOK = "The shop opens at nine. " * 10_000


class Counting:
    sentences = 0

    def predict(self, sentences):
        self.sentences += len(sentences)
        return [Prediction("neutral", 1.0) for _ in sentences]


def post(url, text):
    return httpx.post(f"{url}/audio", json={"text": text}, trust_env=False, timeout=30)


def listen(url, text):
    return httpx.stream("POST", f"{url}/audio", json={"text": text}, trust_env=False, timeout=30)


def once_there_is_room(url):
    deadline = time.monotonic() + 30
    while (answer := post(url, "Go.")).status_code == 503 and time.monotonic() < deadline:
        time.sleep(0.05)
    return answer


def test_the_first_sound_waits_for_neither_the_speech_nor_the_analysis_of_the_rest():
    engine, classifier = Gated(), Counting()
    with hosting(service.create_app(FRONTEND.with_options(classifier=classifier), engine)) as url:
        classifier.sentences = 0
        with listen(url, f"Good morning. Wait here. {BOOK}") as answer:
            opening = next(pieces := answer.iter_bytes(4000))
            assert opening.startswith(b"RIFF") and any(opening[44:])
            assert engine.said == ["Good morning."] and classifier.sentences < 20
            engine.released.set()
            assert next(pieces)


def test_a_client_that_leaves_ends_the_work_and_frees_its_place():
    engine = Gated()
    with hosting(service.create_app(FRONTEND, engine, service.Limits(sounds=1))) as url:
        with listen(url, f"Good morning. Wait here. {BOOK}"):
            assert "busy" in post(url, "Go.").json()["detail"]
        engine.released.set()
        assert once_there_is_room(url).status_code == 200
    assert len(engine.said) < 20


def test_a_client_that_takes_nothing_is_dropped():
    limits = service.Limits(sounds=1, stalled_seconds=0.2)
    with hosting(service.create_app(FRONTEND, engine := Gated(), limits)) as url, listen(url, BOOK):
        assert once_there_is_room(url).status_code == 200
    assert len(engine.said) < 2000


def test_an_engines_fault_never_passes_for_a_whole_sound(caplog):
    with hosting(service.create_app(FRONTEND, Gated())) as url:
        assert "no voice left" in post(url, "Fail now.").json()["detail"]
        with pytest.raises(httpx.RemoteProtocolError, match="incomplete"):
            post(url, "Good morning. Fail now.")
    assert "a sound was cut off" in caplog.text
