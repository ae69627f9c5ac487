"""Inputs and small helpers for the tests of SSML."""

from itertools import pairwise

from hypothesis import strategies as st

from intone import Prosody, Sentence
from intone.data import FLAT, Edge, Part, Tag
from intone.registry import installed
from intone.settings import Settings
from intone.ssml import Renderer
from intone.write import writer_for
from tests.ssml.vendor_rules import parse

GLAD = {
    "label": "positive",
    "valence": 0.7,
    "arousal": 0.3,
    "emotion": "joy",
    "intensity": 0.7,
    "emotion_confidence": 0.9,
    "prosody": Prosody(2.0, 1.1, 3.0, 1.2),
}
SAD = {
    "label": "negative",
    "valence": -0.4,
    "arousal": -0.3,
    "emotion": "sadness",
    "intensity": 0.4,
    "emotion_confidence": 0.9,
    "prosody": Prosody(-2.0, 0.9, -2.0, 0.8),
}

SENTENCES = [
    "I love this wonderful day!",
    "She died alone, and we wept.",
    "The box is on the table.",
    'He wrote "a < b & c" (twice).',
    "Dr. Smith paid 3.50 at 5 p.m.",
    "Das ist ein wunderbarer Tag, und ich bin sehr glücklich.",
    "Είμαι πολύ λυπημένος και κλαίω κάθε μέρα.",
    "¡Qué día tan maravilloso, estoy muy feliz!",
    "Estou muito triste e não quero falar com ninguém.",
    "Je ne sais pas pourquoi il est parti si tôt ce matin.",
    '"Get out, you liar!" he shouted, "and never come back."',
    '"We won", she whispered.',
    "Cafe\u0301 👩‍👩‍👧 </speak> ]]> [[x]] &amp;",
]
_ODD = st.text(st.characters(exclude_categories=()), max_size=12)
_GAPS = [" ", " ", " ", "\n", "\n\n", "\r\n\r\n", "\n\n* * *\n\n", "\x00", "\ufeff", ""]
_MARKDOWN = ["**", "*", "\n\n# ", "\n- ", "\n\n---\n\n", "`", " 😀 ", "[a link](http://x.example)"]


def _texts(*extras):
    parts = st.one_of(st.sampled_from(SENTENCES), st.sampled_from(SENTENCES + list(extras)), _ODD)
    pairs = st.lists(st.tuples(parts, st.sampled_from(_GAPS + list(extras))), max_size=12)
    return pairs.map(lambda each: "".join(part + gap for part, gap in each))


texts = _texts("very, " * 200, "λ" * 1100)
markdown = _texts(*_MARKDOWN)


def _wrapped(children, *starts):
    return st.builds(
        lambda start, parts: f"<{start}>{''.join(parts)}</{start.split()[0]}>",
        st.sampled_from(starts),
        st.lists(children, max_size=3),
    )


_WORDS = st.sampled_from([*(f"{each} " for each in SENTENCES[:3] + SENTENCES[4:8]), "and ", "\n"])
_LEAVES = st.one_of(
    _WORDS,
    _WORDS,
    st.sampled_from(
        [
            '<break time="1s"/>',
            '<mark name="m"/>',
            '<audio src="a.wav"/>',
            '<audio src="a.wav">A bell. It rings.<desc>bell</desc></audio> ',
            '<sub alias="R&amp;D">R. D.</sub> ',
            '<say-as interpret-as="date">1. 2. 2020</say-as> ',
            '<phoneme ph="tə">to</phoneme> ',
        ]
    ),
)
_AROUND = ('prosody rate="slow"', 'voice name="Ann"', 'lang xml:lang="de"')
_INLINE = st.recursive(_LEAVES, lambda each: _wrapped(each, "emphasis", *_AROUND), max_leaves=5)
_IN_PARAGRAPH = st.one_of(_INLINE, _wrapped(_INLINE, "s", 's xml:lang="el"'))
_BLOCK = st.one_of(_IN_PARAGRAPH, _wrapped(_IN_PARAGRAPH, "p", 'p xml:lang="es"'))
documents = st.lists(st.one_of(_BLOCK, _wrapped(_BLOCK, *_AROUND)), max_size=5).map(
    lambda parts: (
        '<speak version="1.1" xmlns="http://www.w3.org/2001/10/synthesis" xml:lang="en">'
        f"{''.join(parts)}</speak>"
    )
)


def sentence(text, lang="en", **fields):
    return Sentence(text, 0, len(text), lang, **fields)


def around(tag, start, end):
    return Edge(start, tag, True), Edge(end, tag, False)


@st.composite
def parted(draw):
    """A sentence with parts that begin anywhere, and a tag around any of its words."""
    text = draw(st.sampled_from(SENTENCES[:9]))
    offsets = sorted(draw(st.sets(st.integers(0, len(text)), max_size=5)))
    parts = tuple(
        Part(
            start,
            end,
            draw(st.sampled_from(["speech", "narration"])),
            draw(st.sampled_from([None, "whisper", "shout"])),
            draw(st.sampled_from([FLAT, GLAD["prosody"], SAD["prosody"]])),
        )
        for start, end in pairwise(offsets)
    )
    start, end = sorted(draw(st.tuples(*[st.integers(0, len(text))] * 2)))
    tag = draw(st.sampled_from([Tag("emphasis"), Tag("sub", {"alias": text[start:end]})]))
    return sentence(text, parts=parts, markup=around(tag, start, end), **draw(_FEELINGS))


_FEELINGS = st.sampled_from([{}, GLAD, SAD])


def writer(dialect, to=None, **options):
    return writer_for(Settings(dialect=dialect, **options), to)


def renderer(dialect, **options):
    return Renderer(installed().get("dialect", dialect)(), Settings(dialect=dialect, **options))


def render(dialect, *sentences, **options):
    return "".join(renderer(dialect, **options).document([list(sentences)]))


def spoken(*documents):
    """The characters outside tags, without white space."""
    return "".join("".join("".join(parse(d).itertext()).split()) for d in documents)


def names(document):
    return [element.tag.rpartition(":")[2] for element in parse(document).iter()]
