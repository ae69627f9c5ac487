from hypothesis import given
from hypothesis import strategies as st

from intone import Frontend

TEXT = "See https://www.example.org/a?b=1 or *this* 🎉!\n\nIt is www.example.com."
SPARING = Frontend(lang="en", urls="host", emoji="skip")


def spoken(frontend, text):
    return [(each.text, text[each.start : each.end]) for each in frontend.analyze(text).sentences]


def test_every_word_is_kept_by_default():
    assert " ".join(text for text, _ in spoken(Frontend(lang="en"), TEXT)) == " ".join(TEXT.split())


def test_addresses_and_emoji_have_the_options_of_markdown():
    assert spoken(SPARING, TEXT) == [
        ("See example.org or *this*!", "See https://www.example.org/a?b=1 or *this* 🎉!"),
        ("It is example.com.", "It is www.example.com."),
    ]


@given(st.lists(st.sampled_from([*"hw.:/ \n!🎉", "http", "://", "www.", "a.org", "Go. "])))
def test_cuts_change_nothing(fragments):
    text = "".join(fragments)
    assert list(SPARING.stream(text)) == list(SPARING.stream([text]))


def test_colour_codes_of_a_terminal_are_not_spoken():
    text = "Fine. It is \x1b[1;32mgreen\x1b[0m, \x1bok"
    frontend = Frontend(lang="en")
    assert spoken(frontend, text)[1] == ("It is green, ok", text[6:])
    assert list(frontend.stream(text)) == list(frontend.stream([text]))
