import asyncio

from intone import Frontend

FRONTEND = Frontend(lang="en", from_="markdown")
TEXT = "I am **so** happy today! The bus leaves at nine."
PIECES = [TEXT[at : at + 3] for at in range(0, len(TEXT), 3)]


def test_an_item_holds_the_request_with_what_it_speaks():
    glad, plain = items = list(FRONTEND.items(PIECES))
    assert [item.request for item in items] == list(FRONTEND.stream(PIECES))
    assert (glad.text, glad.emotion) == ("I am so happy today!", "joy")
    assert glad.prosody.pitch_st > plain.prosody.pitch_st == 0
    assert TEXT[plain.start : plain.end] == plain.text


def test_the_asynchronous_iterators_give_the_same():
    async def gathered(results):
        return [each async for each in results]

    assert asyncio.run(gathered(FRONTEND.aitems(PIECES))) == list(FRONTEND.items(TEXT))
    assert asyncio.run(gathered(FRONTEND.asentences(PIECES))) == FRONTEND.analyze(TEXT).sentences
