"""Documents, and how they are split."""

import re
from itertools import count, islice

import pytest
from lxml import etree

from intone import IntoneError
from intone.data import Edge, Tag
from tests.ssml.samples import GLAD, around, names, render, renderer, sentence


def split(*sentences, max_bytes, **options):
    return list(renderer("google", max_bytes=max_bytes, **options).requests([list(sentences)]))


def texts(requests):
    return ["".join(etree.fromstring(each).itertext()) for each in requests]


def endless():
    return ([sentence("Again and again.")] for _ in count())


def test_a_document_has_a_sentence_to_a_line():
    assert render("w3c", sentence("A."), sentence("B."), sentence("C.", follows="item")) == (
        '<speak version="1.1" xmlns="http://www.w3.org/2001/10/synthesis" xml:lang="en">\n'
        "<p><s>A.</s>\n<s>B.</s></p>\n<p><s>C.</s></p>\n</speak>"
    )


def test_no_input_gives_an_empty_document():
    assert render("w3c", lang="pt-BR").endswith(' xml:lang="pt-BR"></speak>')
    assert render("w3c", fallback_lang="el").endswith(' xml:lang="el"></speak>')
    assert names(render("azure")) == ["speak", "voice"]
    assert list(renderer("polly").requests([[], []])) == []


def test_an_endless_paragraph_flows_out():
    assert "".join(islice(renderer("w3c").document(endless()), 50)).count("<s>") >= 50


def test_a_document_over_the_limit_is_refused_before_the_rest_is_read():
    with pytest.raises(IntoneError, match=r"5,000 bytes.*stream\(\) or requests\(\)"):
        renderer("google").document(endless())


def test_requests_are_filled_to_the_byte():
    two = "<speak><p><s>Ναι.</s> <s>Όχι.</s></p></speak>"
    greek = sentence("Ναι.", "el"), sentence("Όχι.", "el")
    assert split(*greek, max_bytes=len(two.encode())) == [two]
    assert texts(split(*greek, max_bytes=len(two.encode()) - 1)) == ["Ναι.", "Όχι."]


def test_polly_counts_text_apart_from_tags():
    requests = renderer("polly").requests([[sentence("é" * 999)] * 4])
    assert [len(each) for each in texts(requests)] == [2999, 999]


def test_an_utterance_starts_a_request():
    lines = [sentence("A."), sentence("B."), sentence("C.", follows="utterance")]
    assert texts(renderer("w3c").requests([lines])) == ["A. B.", "C."]


def test_a_long_sentence_is_cut_at_a_clause_or_else_a_space():
    long = sentence("One two three four five, six seven eight nine ten eleven twelve thirteen.")
    assert texts(split(long, max_bytes=29 + 32)) == [
        "One two three four five,",
        "six seven eight nine ten eleven",
        "twelve thirteen.",
    ]


def test_a_cut_spares_entities_accents_and_joined_emoji():
    assert texts(split(sentence("&&&"), max_bytes=29 + 9)) == ["&", "&", "&"]
    assert texts(split(sentence("e\u0301" * 3), max_bytes=29 + 5)) == ["e\u0301"] * 3
    assert texts(split(sentence("👩‍👧" * 2), max_bytes=29 + 18)) == ["👩‍👧"] * 2


def test_each_part_has_the_prosody_and_only_the_first_the_mark_and_pause():
    requests = split(
        sentence("word " * 40 + "end.", pause_ms=300, **GLAD), max_bytes=200, marks=True
    )
    assert len(requests) > 1
    assert all("prosody" in names(each) for each in requests)
    assert re.findall("<(break|mark)", "".join(requests)) == ["break", "mark"]
    assert {"break", "mark"} <= set(names(requests[0]))


def test_prosody_gives_way_before_text_does():
    for limit in (40, 95):  # the second has room for the prosody and a few letters
        assert split(sentence("Wonderful.", **GLAD), max_bytes=limit) == [
            "<speak><p><s>Wonderful.</s></p></speak>"
        ]


def test_a_sub_is_never_cut():
    tag = Tag("sub", {"alias": "x"})
    long = sentence("aaaa bb cc dd eeee", markup=(Edge(5, tag, True), Edge(13, tag, False)))
    assert texts(split(long, max_bytes=29 + 21 + 9)) == ["aaaa", "bb cc dd", "eeee"]
    with pytest.raises(IntoneError, match=r"55 bytes is too small: 'bb cc dd'.* 58 bytes"):
        split(long, max_bytes=55)


def test_a_limit_too_small_for_anything_is_refused_at_once():
    with pytest.raises(IntoneError, match="a limit of 50 bytes is too small"):
        renderer("w3c", max_bytes=50)


@pytest.mark.parametrize("dialect", ["w3c", "google"])
def test_a_character_that_xml_lacks_is_named_in_one_line(dialect):
    alias = Tag("sub", {"alias": "a\x00"})
    for bad in (sentence("a\x00"), sentence("a", markup=around(alias, 0, 1))):
        with pytest.raises(IntoneError, match="a character that SSML cannot carry"):
            render(dialect, bad)
