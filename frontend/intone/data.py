"""What flows through the chain. Valence, arousal and dominance run from -1 to 1, 0 is neutral."""

from binascii import crc_hqx
from collections.abc import Sequence
from dataclasses import dataclass, field
from struct import pack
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
MANNERS: tuple[Manner, ...] = get_args(Manner)

URGENT = 0.5
"""A sentence whose urgency is above this is an alarm or an urgent command."""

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

    def as_dict(self) -> dict[str, float]:
        return {
            "pitch_st": self.pitch_st,
            "rate": self.rate,
            "volume_db": self.volume_db,
            "range": self.range,
        }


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

    def as_dict(self) -> dict[str, Any]:
        described = {
            "from": self.start,
            "to": self.end,
            "role": self.role,
            "manner": self.manner,
            "prosody": self.prosody.as_dict(),
        }
        return described | {"alone": self.alone.feeling()} if self.alone else described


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
    opens_line: bool = field(default=False, compare=False)  # in a source that is not wrapped
    words: Sequence[Word] = field(default=(), repr=False, compare=False)  # without punctuation

    @property
    def speech(self) -> Part | None:
        """The part of speech whose feeling and prosody are the sentence's own."""
        first = None
        for part in self.parts:
            if part.role == "speech":
                if part.alone is None:
                    return part
                first = first or part
        return first

    def feeling(self) -> dict[str, Any]:
        """What it was judged to be, by the names of its fields."""
        feeling = {
            "valence": self.valence,
            "arousal": self.arousal,
            "dominance": self.dominance,
            "label": self.label,
            "confidence": self.confidence,
            "emotion": self.emotion,
            "intensity": self.intensity,
            "emotion_confidence": self.emotion_confidence,
            "urgency": self.urgency,
        }
        if self.vendor_style is not None:
            feeling["vendor_style"] = self.vendor_style
        return feeling

    def as_dict(self) -> dict[str, Any]:
        """The object that `--to jsonl` writes."""
        record = {
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "lang": self.lang,
            **self.feeling(),
            "prosody": self.prosody.as_dict(),
            "follows": self.follows,
        }
        if self.parts:
            record["parts"] = [part.as_dict() for part in self.parts]
        if self.speed != 1:
            record["speed"] = self.speed
        if self.chapter is not None:
            record["chapter"] = self.chapter
        if self.unfinished:
            record["unfinished"] = True
        record["check"] = self.check()
        return record

    def check(self) -> str:
        """Checksums by which a reader tells what a user has corrected.

        There is one for each of `CHECKED`, and then one for the prosody of each part.
        """
        parts = self.parts
        pieces = (
            self.label.encode(errors="replace"),
            _packed(self.confidence),
            _packed(self.valence),
            _packed(self.arousal) + _packed(self.dominance),
            _packed_prosody(self.prosody),
            self.emotion.encode(errors="replace"),
            _packed(self.intensity),
            _packed(self.emotion_confidence),
            _packed(self.urgency),
            repr(self.vendor_style).encode(errors="replace"),
            repr(
                [(each.role, each.manner, each.alone and each.alone.check()) for each in parts]
            ).encode(),
            *[_packed_prosody(part.prosody) for part in parts],
        )
        return pack(f">{len(pieces)}H", *[crc_hqx(piece, 1) for piece in pieces]).hex("-", 2)


CHECKED = (
    *("label", "confidence", "valence", "arousal and dominance", "prosody"),
    *("emotion", "intensity", "emotion_confidence", "urgency", "vendor_style", "parts"),
)


def _packed(number: float) -> bytes:
    # Adding 0 makes -0.0 plain 0, and single precision forgives a tool that rounds.
    return pack(">f", number + 0)


def _packed_prosody(prosody: Prosody) -> bytes:
    return pack(">4f", prosody.pitch_st + 0, prosody.rate, prosody.volume_db + 0, prosody.range)


@dataclass(frozen=True, slots=True)
class Analysis:
    """All that the chain found in a text."""

    sentences: list[Sentence]
