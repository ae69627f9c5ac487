"""What flows through the chain. Valence, arousal and dominance run from -1 to 1, 0 is neutral."""

from binascii import crc_hqx
from collections.abc import Sequence
from dataclasses import dataclass, field
from struct import Struct
from typing import Any, Literal, NamedTuple, get_args

Boundary = Literal[
    "clause", "sentence", "line", "item", "paragraph", "heading", "section", "scene", "utterance"
]
"""What ended just before a sentence, weakest first. An input's first sentence follows an
`utterance`, a heading follows a `section`, and a `line` is one of verse. `clause` means that the
sentence goes on from the one before."""

Emotion = Literal["neutral", "joy", "sadness", "anger", "fear", "surprise", "disgust"]
EMOTIONS: tuple[Emotion, ...] = get_args(Emotion)
Role = Literal["speech", "narration"]
Manner = Literal["whisper", "shout"]

_STRENGTH = {boundary: rank for rank, boundary in enumerate(get_args(Boundary))}


def stronger(one: Boundary, other: Boundary) -> Boundary:
    return one if _STRENGTH[one] >= _STRENGTH[other] else other


@dataclass(frozen=True, slots=True)
class Word:
    """A word and the feeling that it carries into its sentence."""

    text: str
    offset: int  # in the sentence's text
    valence: float
    arousal: float
    dominance: float
    source: str  # lexicon, user or estimated


@dataclass(slots=True)
class Prediction:
    """A classifier's verdict on one sentence. The chain estimates what is left out."""

    label: str
    confidence: float  # 0..1
    valence: float | None = None
    arousal: float | None = None
    dominance: float | None = None
    emotion: Emotion | None = None
    intensity: float | None = None  # 0..1
    emotion_confidence: float | None = None  # 0..1
    urgency: float | None = None  # 0..1


@dataclass(frozen=True, slots=True)
class Prosody:
    """How a sentence departs from the voice's own delivery."""

    pitch_st: float = 0.0  # semitones
    rate: float = 1.0  # factor
    volume_db: float = 0.0
    range: float = 1.0  # factor on the span of the pitch


FLAT = Prosody()
"""The planner gives every plain sentence this very object, so `is` tells them apart."""


@dataclass(slots=True)
class Part:
    """A stretch of a sentence that is spoken in its own way. Parts cover the text, in order."""

    start: int  # in the sentence's text
    end: int
    role: Role = "narration"
    manner: Manner | None = None
    prosody: Prosody = FLAT  # in place of the sentence's
    # The part as it was judged by itself. Without it, speech has the sentence's feeling, and
    # narration beside speech is a tag, which is read plainly.
    alone: "Sentence | None" = field(default=None, repr=False, compare=False)


@dataclass(frozen=True, slots=True, eq=False)
class Tag:
    """One SSML element. An element that spans sentences is the same object in each of them."""

    name: str
    attributes: dict[str, str] = field(default_factory=dict)
    authored: bool = False  # read from SSML input, so kept whatever the dialect prefers
    content: str = ""  # XML at its start that is passed on unread, such as `metadata`
    undeclared: tuple[tuple[str, str], ...] = ()  # prefixes that it uses, with their namespaces


class Edge(NamedTuple):
    """Where a tag opens or closes in a sentence's text. An empty element has both edges."""

    offset: int
    tag: Tag
    opens: bool


@dataclass(slots=True)
class Sentence:
    """One unit of speech. Each step of the chain fills in its own fields."""

    text: str  # as spoken: white space collapsed, control characters removed
    start: int  # code points into the input
    end: int
    lang: str  # a language tag, such as de or pt-BR
    follows: Boundary = "sentence"
    valence: float = 0.0
    arousal: float = 0.0
    dominance: float = 0.0
    label: str = "neutral"
    confidence: float = 0.0
    prosody: Prosody = FLAT
    pause_ms: int = 0  # silence before it, beyond the synthesizer's own
    markup: tuple[Edge, ...] = field(default=(), compare=False)  # in order, properly nested
    unspoken: str = ""  # counts toward the feeling only, as an emoji that is left out
    emotion: Emotion = "neutral"
    intensity: float = 0.0  # 0..1: low if the emotion is only reported, high if it is expressed
    emotion_confidence: float = 0.0  # 0..1
    urgency: float = 0.0  # 0..1: how surely it is an alarm or an urgent command
    parts: tuple[Part, ...] = ()  # only if it holds quoted speech, or a stage has set them
    vendor_style: str | None = None  # in place of the one for its emotion; "" is none at all
    speed: float = 1.0  # the factor that is in all its rates
    chapter: str | None = None  # the title of the chapter that begins with this sentence
    unfinished: bool = False  # an opening clause that left before the rest of its sentence
    words: Sequence[Word] = field(default=(), repr=False, compare=False)  # without punctuation

    def as_dict(self) -> dict[str, Any]:
        """The object that `--to jsonl` writes."""
        prosody = self.prosody
        return {
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "lang": self.lang,
            "valence": self.valence,
            "arousal": self.arousal,
            "dominance": self.dominance,
            "label": self.label,
            "confidence": self.confidence,
            "prosody": {
                "pitch_st": prosody.pitch_st,
                "rate": prosody.rate,
                "volume_db": prosody.volume_db,
                "range": prosody.range,
            },
            "follows": self.follows,
            "check": self.check(),
        }

    def check(self) -> str:
        """A checksum for each of `CHECKED`, by which a reader tells what a user has corrected."""
        prosody = self.prosody
        # Adding 0 makes -0.0 plain 0, and single precision forgives a tool that rounds.
        numbers = _CHECKED_NUMBERS.pack(
            self.confidence + 0,
            self.valence + 0,
            self.arousal + 0,
            self.dominance + 0,
            prosody.pitch_st + 0,
            prosody.rate,
            prosody.volume_db + 0,
            prosody.range,
        )
        return _CHECKSUMS.pack(
            crc_hqx(self.label.encode(errors="replace"), 1),
            crc_hqx(numbers[:4], 1),
            crc_hqx(numbers[4:8], 1),
            crc_hqx(numbers[8:16], 1),
            crc_hqx(numbers[16:], 1),
        ).hex("-", 2)


CHECKED = ("label", "confidence", "valence", "arousal and dominance", "prosody")
_CHECKED_NUMBERS = Struct(">8f")
_CHECKSUMS = Struct(">5H")


@dataclass(frozen=True, slots=True)
class Analysis:
    """All that the chain found in a text."""

    sentences: list[Sentence]
