"""What holds for any input."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from tests.ssml.samples import documents, markdown, names, spoken, texts

COMMON = {"speak", "p", "s", "break", "prosody"}
# Written from the vendors' documents, not from the dialects' files.
ALLOWED = {
    "w3c": COMMON | {"mark", "emphasis"},
    "w3c-1.0": COMMON | {"mark", "emphasis"},
    "espeak": COMMON | {"mark", "emphasis"},
    "polly": COMMON | {"mark", "emphasis", "lang"},
    "polly-neural": COMMON | {"mark", "lang"},
    "azure": COMMON | {"bookmark", "voice", "express-as"},
    "google": COMMON | {"mark", "emphasis", "lang"},
    "alexa": COMMON | {"lang", "emotion"},
    "marytts": COMMON | {"mark", "emphasis", "voice"},
}


def utf16(text):
    return len(text.encode("utf-16-le")) // 2


def within_vendors_limit(dialect, request):
    text = "".join(etree.fromstring(request).itertext())
    return {
        "polly": utf16(request) <= 6000 and utf16(text) <= 3000,
        "polly-neural": utf16(request) <= 6000 and utf16(text) <= 3000,
        "google": len(request.encode()) <= 5000,
        "alexa": utf16(request) <= 8000,
        "azure": len(request.encode()) <= 64_000 and len(text) <= 6000,
        "espeak": len(request.encode()) <= 998,
    }.get(dialect, True)


def analysed(frontend, text):
    return "".join("".join(each.text.split()) for each in frontend.analyze(text).sentences)


@pytest.mark.parametrize("dialect", ["w3c", "w3c-1.0"])
@given(text=texts)
def test_any_text_gives_valid_ssml_with_that_text(frontend, schemas, dialect, text):
    document = frontend(dialect=dialect, marks=True).ssml(text)
    schemas[dialect].assertValid(etree.fromstring(document))
    assert spoken(document) == analysed(frontend(), text)


@pytest.mark.parametrize("dialect", ALLOWED)
@settings(max_examples=25)
@given(
    source=st.one_of(st.tuples(st.just("text"), texts), st.tuples(st.just("markdown"), markdown)),
    copies=st.sampled_from([1, 6]),
    max_bytes=st.sampled_from([None, None, 420, 900]),
)
def test_requests_are_well_formed_within_the_limit_of_allowed_tags_and_lose_no_text(
    frontend, dialect, source, copies, max_bytes
):
    reader, text = source[0], source[1] * copies
    converter = frontend(dialect=dialect, from_=reader, max_bytes=max_bytes, marks=True)
    expected = analysed(converter, text)
    for requests in (list(converter.requests(text)), list(converter.stream([text]))):
        for request in requests:
            assert set(names(request)) <= ALLOWED[dialect]
            assert within_vendors_limit(dialect, request)
            assert len(request.encode()) <= (max_bytes or 10**9)
            assert len(request.splitlines()) == 1
        if dialect == "espeak":  # which would read some final stops aloud
            assert spoken(*requests).replace(".", "") == expected.replace(".", "")
        else:
            assert spoken(*requests) == expected


@given(
    source=st.one_of(
        st.tuples(st.just("text"), texts),
        st.tuples(st.just("markdown"), markdown),
        st.tuples(st.just("ssml"), documents),
    ),
    options=st.fixed_dictionaries(
        {"marks": st.booleans(), "voice": st.sampled_from([None, None, "Ann"])}
    ),
)
@settings(max_examples=200)
def test_our_own_output_is_unchanged_by_a_second_run(frontend, source, options):
    # An emoji that is left out counts toward the feeling, and a second run cannot see it.
    first = frontend(from_=source[0], emoji="keep", **options).ssml(source[1])
    assert frontend(from_="ssml", **options).ssml(first) == first


def places(*requests):
    """Each empty or text-only element, with how much was said before it."""
    found, before = [], 0
    for request in requests:
        for part in re.split("(<[^>]*>)", request):
            if re.match("<(break|mark|audio|sub|say-as|phoneme|desc)", part):
                found.append((part, before))
            before += 0 if part.startswith("<") else len("".join(part.split()))
    return found


def surroundings(*requests):
    """For each character, the author's elements around it."""
    found = []
    for request in requests:
        for text in etree.fromstring(request).xpath("//text()"):
            holder = text.getparent().getparent() if text.is_tail else text.getparent()
            around = [
                (etree.QName(each).localname, dict(each.attrib))
                for each in (holder, *holder.iterancestors())
                if each.get("rate") == "slow"
                or etree.QName(each).localname in ("voice", "emphasis", "lang", "p")
            ]
            found += [(character, around) for character in "".join(text.split())]
    return found


@given(document=documents, max_bytes=st.sampled_from([None, 600]))
@settings(max_examples=150)
def test_the_authors_tags_stay_where_they_are(frontend, schemas, document, max_bytes):
    converter = frontend(from_="ssml", max_bytes=max_bytes)
    requests = list(converter.requests(document))
    for request in requests:
        schemas["w3c"].assertValid(etree.fromstring(request))
        assert not etree.fromstring(request).xpath(
            "//*[local-name()='prosody'][not(@rate='slow')]"
            "[ancestor::*[@rate='slow'] or descendant::*[@rate='slow'][normalize-space()]]"
        )
    assert places(*requests) == places(document)
    assert surroundings(*requests) == surroundings(document)


@given(document=documents, size=st.integers(1, 9))
def test_ssml_input_gives_the_same_however_it_is_cut(frontend, document, size):
    pieces = [document[at : at + size] for at in range(0, len(document), size)]
    converter = frontend(from_="ssml", marks=True)
    assert list(converter.stream(pieces)) == list(converter.stream([document]))
