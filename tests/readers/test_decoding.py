import tracemalloc
from itertools import chain, repeat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone import IntoneError
from intone_lexica.decoding import decode, decode_pieces

WESTERN = ["Sí.", "¿Qué?", "Não.", "Ação", "„Spaß“ macht das.", "Grüße\r\n"]
GREEK = ["Ναι.", "Γεια σου", '[words]\n"χαρά" = {valence = 0.9}']
ELSEWHERE = [
    ("Die Straße war naß und öde.", "mac_roman"),
    ("Die Straße war naß und öde.", "cp850"),
    ("Η Άννα ήρθε στο σπίτι.", "iso8859_7"),
    ("Мы пошли домой поздно вечером.", "cp1251"),
    ("Мы пошли домой поздно вечером.", "koi8_r"),
    ("Zażółć gęślą jaźń, proszę.", "cp1250"),
    ("今日はとても良い天気ですね。", "shift_jis"),
    ("It’s 20°C outside, and the ticket costs £5…", "cp1252"),
    ("Ele é o João, e a ação é só às três.", "cp1252"),
    ("<?xml version='1.0' encoding='ISO-8859-7'?><speak>Ά</speak>", "iso8859_7"),
    ("<?xml version='1.0' encoding='UTF-8'?><speak>Grüße, schön</speak>", "cp1252"),
]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
SAVED = [(text, encoding) for text in WESTERN for encoding in ("cp1252", *UNICODE)] + [
    (text, encoding) for text in GREEK for encoding in ("cp1253", *UNICODE)
]


def in_chunks(data, size, **how):
    chunks = (data[at : at + size] for at in range(0, len(data), size))
    return "".join(decode_pieces(chunks, name="it", **how))


@pytest.mark.parametrize(("text", "encoding"), SAVED + ELSEWHERE)
def test_a_short_file_reads_the_same_in_each_encoding_however_it_is_cut(text, encoding):
    data = text.encode(encoding)
    assert decode(data, name="it") == in_chunks(data, 1) == text
    assert in_chunks(data, 1, lookahead="line") == in_chunks(data, 3, encoding=encoding) == text


@given(st.text(st.characters(codec="utf-8", min_codepoint=4)), st.integers(1, 9))
def test_utf8_is_never_taken_for_anything_else(text, size):
    text = "A" + text
    for lookahead in ("window", "line", "none"):
        assert in_chunks(text.encode(), size, lookahead=lookahead) == text


@pytest.mark.parametrize(
    ("ending", "encoding"),
    [("Grüße", "utf-8"), ("A ação não é fácil.", "cp1252"), ("Γεια σου", "cp1253")],
)
def test_the_deciding_byte_may_come_late_and_memory_stays_flat(ending, encoding):
    decode("é".encode("cp1252"), name="it")  # imports the detector
    chunks = chain(repeat(b"word " * 10_000, 200), [ending.encode(encoding)])
    tracemalloc.start()
    tail = ""
    for piece in decode_pieces(chunks, name="it"):
        tail = (tail + piece)[-40:]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert tail.endswith("word " + ending)
    assert peak < 2_000_000


def test_control_characters_are_not_taken_for_an_encoding():
    for data in (b"a\x00b", b"Hi\x00 there \x03", b"\x00\x01\x02\x03Hi"):
        assert decode(data, name="it") == data.decode("cp1252")


def test_the_declaration_of_xml_wins_even_in_a_live_stream():
    data = b"<?xml version='1.0' encoding='windows-1252'?><speak>\xc3\xa9</speak>"
    assert decode(data, name="it") == in_chunks(data, 1, lookahead="none") == data.decode("cp1252")


def test_a_named_encoding_settles_doubt_but_a_byte_order_mark_wins():
    assert decode("Η Apple".encode("cp1253"), name="it", encoding="Windows-1253") == "Η Apple"
    assert decode("é".encode("utf-8-sig"), name="it", encoding="cp1252") == "é"
    assert decode("Hi".encode("utf-16-be"), name="it", encoding="UTF16") == "Hi"


@pytest.mark.parametrize(
    ("data", "how", "message"),
    [
        (b"%PDF-1.7", {"lookahead": "none"}, "it is a PDF file"),
        (b"PK\x03\x04", {}, "it is a Word"),
        (bytes(range(256)) * 4, {}, "it is binary"),
        (b"caf\xe9 noir", {"lookahead": "none"}, "as UTF-8 at byte 3.*--encoding"),
        ("Grüße, schön ".encode() + b"\xff", {}, "as UTF-8 at byte 16"),
        ("Καλημέρα".encode()[:-1], {}, "as UTF-8 at byte 14"),
        ("Hello".encode("utf-16")[:-1], {}, "as UTF-16-LE at byte 10"),
        ("Grüße".encode("cp850"), {"encoding": "cp1252"}, "as CP1252 at byte 2"),
        (b"a", {"encoding": "klingon"}, "unknown encoding 'klingon'"),
    ],
)
@pytest.mark.parametrize("size", [1, 100])
def test_what_is_not_text_gets_its_cause(data, how, message, size):
    with pytest.raises(IntoneError, match=message):
        in_chunks(data, size, **how)
