import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone.testing import make_sentences
from intone.words.anonymity import anonymous_texts
from intone_lexica import LANGUAGES


@pytest.mark.parametrize(
    ("lang", "text", "shown"),
    [
        ("en", "She told Juan Carlos about the Syrian.", "X told X about the X."),
        ("en", "We met on Pleasant Street, twice.", "We met on X, twice."),
        ("en", "It was a terrible day!", "It was a terrible day!"),
        ("de", "Gestern kam der Türke zu spät.", "Gestern kam X zu spät."),
        ("es", "Nos alegró que viniera la mexicana.", "Nos alegró que viniera X."),
        ("el", "Χθες η Μαρία άργησε.", "Χθες X άργησε."),
    ],
)
def test_each_run_of_people_becomes_one_x(lang, text, shown):
    assert anonymous_texts(make_sentences([text], lang)) == [shown]


@given(st.lists(st.text(max_size=30), min_size=1, max_size=5), st.sampled_from(LANGUAGES))
def test_a_text_does_not_depend_on_the_batch(texts, lang):
    sentences = make_sentences(texts, lang)
    assert anonymous_texts(sentences) == [anonymous_texts([each])[0] for each in sentences]
