import asyncio
import gc
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import intone
from intone import Frontend
from intone.segment.characters import spoken_form

FRAGMENTS = [
    *"the it she said asked I i Ann The Chapter wonderful awful Dr etc No U.S J xi am 5".split(),
    *"1874 und nicht Hauptstr November ist Πού είσαι κ não muito pero très 今日".split(),
    *[" "] * 14,
    *[". "] * 4,
    *"""... . . ! ? ; : , … 。 " “ ” « » ' ( ) [0] — - ¿ :) 😀 & < e\u0301""".split(),
    *["\n", "\n", "\n\n", "\r\n", "\r", "\t", "\x00", "\ufeff", "\ud800", "- ", "x" * 47],
    *["\u200b", "\u200d", "ﬁ", "•", "¡", "Hallo", "OK", "👩\u200d🚀", "📁", "up.The", "\n• • •\n"],
]
prose = st.lists(st.sampled_from(FRAGMENTS), max_size=60).map("".join)
FRONTEND = Frontend()


def analysed(frontend, pieces):
    return [each.as_dict() for batch in frontend.batches(pieces) for each in batch]


def spoken(documents):
    return [" ".join("".join(etree.XML(each.encode()).itertext()).split()) for each in documents]


@settings(max_examples=400)
@given(
    prose,
    st.sampled_from(
        [{}, {"lang": "de"}, {"first_clause": True}, {"lines": True}, {"emoji": "skip"}]
    ),
)
def test_characters_give_what_the_whole_text_gives(text, options):
    frontend = FRONTEND.with_options(**options)
    assert analysed(frontend, iter(text)) == analysed(frontend, text)


@given(prose, st.integers(20, 120), st.integers(1, 300))
def test_so_do_pieces_of_texts_that_must_be_cut(text, times, size):
    text *= times
    pieces = [text[at : at + size] for at in range(0, len(text), size)]
    assert analysed(FRONTEND, pieces) == analysed(FRONTEND, text)


@settings(max_examples=200)
@given(prose.filter(lambda text: "---" not in text.replace(" ", "")) | st.text().map("A".__add__))
def test_every_word_is_spoken_once_and_offsets_point_at_it(text):
    sentences = FRONTEND.analyze(text).sentences
    clean = spoken_form(text)
    words = "".join(filter(str.isalnum, "".join(each.text for each in sentences)))
    assert words == "".join(filter(str.isalnum, clean))
    for each in sentences:
        assert each.text == spoken_form(text[each.start : each.end])
    assert all(one.end <= other.start for one, other in pairwise(sentences))


def test_real_books_stream_as_they_read(shared):
    for book in (shared / "data/evaluation/texts").iterdir():
        text = book.read_bytes().decode()[:15_000]
        assert analysed(FRONTEND, iter(text)) == analysed(FRONTEND, text)


def test_a_sentence_leaves_when_its_end_is_certain():
    stream = FRONTEND.open_stream()
    assert stream.feed("Ask Dr. ") == []
    assert stream.feed("Lee about 3.") == []
    assert stream.feed('5 litres. "') == []
    assert spoken(stream.feed('Why?" ')) == ["Ask Dr. Lee about 3.5 litres."]
    assert spoken(stream.feed("she asked.\n")) == ['"Why?" she asked.']
    assert spoken(stream.feed("Are you there?\n")) == ["Are you there?"]
    assert spoken(stream.feed("A heading\n\n")) == ["A heading"]
    assert stream.flush() == []


def test_flush_gives_what_is_pending_and_reset_drops_it():
    stream = FRONTEND.open_stream()
    stream.feed("Half a thought")
    assert spoken(stream.flush()) == ["Half a thought"]
    stream.feed("Never to be heard")
    stream.reset()
    assert spoken(stream.feed("Fresh start") + stream.flush()) == ["Fresh start"]


def test_the_opening_clause_of_each_turn_can_leave_early():
    stream = FRONTEND.open_stream(first_clause=True)
    for _ in range(2):
        assert spoken(stream.feed("Well, if you like, we")) == ["Well, if you like,"]
        assert stream.feed(" can go, or stay") == []
        assert spoken(stream.flush()) == ["we can go, or stay"]


def test_each_line_can_be_an_input_of_its_own():
    lines = ["Das ist ein wunderbarer Tag", "OK. Fine", "I love this"]
    frontend = FRONTEND.with_options(lines=True)
    documents = list(frontend.requests("\r\n\r\n".join(lines)))
    assert spoken(documents)[::2] == lines[::2]
    assert documents == [next(frontend.requests(line)) for line in lines]


@pytest.mark.parametrize("unit", ["word ", "x", " ", ".", "\x00", "a\x00", "\n", "! ", '"'])
def test_memory_is_flat_on_an_endless_line(unit):
    stream = Frontend(lang="en").open_stream()
    piece = unit * (10_000 // len(unit))
    stream.feed("Hello " + piece)
    tracemalloc.start()
    sizes = []
    for pieces in (3, 5):
        for _ in range(pieces):
            stream.feed(piece)
        gc.collect()  # which also empties Python's lists of freed objects
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] - sizes[0] < 25_000


def test_threads_share_a_frontend(monkeypatch):
    monkeypatch.setattr("intone.words.word_table._MOST_ENTRIES", 40)  # tables get replaced too
    texts = [f"I love word{n} so much! Das ist nicht schön, Nummer{n}. " * 3 for n in range(60)]
    frontend = Frontend()
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda text: list(frontend.stream(text)), texts))
    assert together == [list(Frontend().stream([text])) for text in texts]


def test_astream_gives_what_stream_gives():
    pieces = ["What a lovely", " day! It is", " ruined now."]

    async def arriving():
        for piece in pieces:
            yield piece

    async def collect(source):
        return [document async for document in FRONTEND.astream(source)]

    wanted = list(FRONTEND.stream(pieces))
    assert len(wanted) == 2
    assert asyncio.run(collect(arriving())) == asyncio.run(collect(pieces)) == wanted


def test_astream_leaves_the_loop_free_and_stops_when_cancelled():
    entered, release, closed = threading.Event(), threading.Event(), []

    class Slow:
        def predict(self, sentences):
            entered.set()
            assert release.wait(30), "the event loop was blocked"
            return [intone.Prediction("neutral", 1.0) for _ in sentences]

    async def arriving():
        try:
            while True:
                yield "One more. Then"
        finally:
            closed.append(True)

    async def listen():
        async for _ in Frontend(classifier=Slow()).astream(arriving()):
            pytest.fail("a cancelled stream gave a document")

    async def main():
        task = asyncio.create_task(listen())
        await asyncio.to_thread(entered.wait, 30)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        release.set()
        assert closed == [True]

    asyncio.run(main())
