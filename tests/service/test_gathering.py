"""Requests that are analysed together stay apart."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone import Frontend

FRONTEND = Frontend(dialogue=1.5)
PARTS = ["I love it! ", "How awful. ", '"Wonderful', "Das ist schön. ", "Ναι", "\n\n", "Ok. ", ""]


@given(st.lists(st.lists(st.sampled_from(PARTS)).map("".join)))
def test_many_texts_give_what_each_gives_alone(texts):
    assert FRONTEND.analyze_many(texts) == [FRONTEND.analyze(text).sentences for text in texts]


def test_a_bad_text_fails_only_its_own_request():
    httpx = pytest.importorskip("httpx2")
    service = pytest.importorskip("intone.service", reason="needs the serve extra")
    transport = httpx.ASGITransport(service.create_app(Frontend(from_="ssml")))

    async def ask(*texts):
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            return await asyncio.gather(*(client.post("/ssml", json={"text": t}) for t in texts))

    one, bad, two = asyncio.run(ask("<speak>One</speak>", "<speak>", "<speak>Two</speak>"))
    assert (one.status_code, bad.status_code, two.status_code) == (200, 422, 200)
    assert "One" in one.text and "Two" in two.text
