"""What holds for any input."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from tests.ssml.samples import documents, markdown, spoken, texts


def analysed(frontend, text):
    return "".join("".join(each.text.split()) for each in frontend.analyze(text).sentences)


@pytest.mark.parametrize("dialect", ["w3c", "w3c-1.0"])
@given(text=texts, dialogue_voice=st.sampled_from([None, "Ann"]))
def test_any_text_gives_valid_ssml_with_that_text(frontend, schemas, dialect, text, dialogue_voice):
    document = frontend(dialect=dialect, marks=True, dialogue_voice=dialogue_voice).ssml(text)
    schemas[dialect].assertValid(etree.fromstring(document))
    assert spoken(document) == analysed(frontend(), text)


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
