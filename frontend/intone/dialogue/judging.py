"""Has speech and narration judged apart, and lets a speech tag inform the emotion."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from intone.data import Emotion, Part, Sentence
from intone.dialogue.dividing import Divided

_AROUND_WORDS = " \"“”„«»‹›‘‚'’—―–-"
_STOPS = tuple(".!?…;\u037e")
_LONGEST_TAG = 12  # words of narration that are read plainly, whatever they say
_TAG_CONFIDENCE = 0.8
_TAG_INTENSITY = 0.7
_TAG_VALENCE = 0.4


class _Piece(NamedTuple):
    """What is judged as one: a speech with all its parts, or a stretch of narration."""

    parts: list[Part]
    judged: Sentence
    tagged: Emotion | None


def judge(
    sentences: Sequence[Sentence],
    divided: Sequence[Divided],
    tokenize: Callable[[Sequence[Sentence]], None],
    classify: Callable[[Sequence[Sentence]], None],
) -> None:
    """Classify sentences in one batch, in which pieces stand in for those with several parts."""
    pieces = {id(each.sentence): _pieces(each) for each in divided if len(each.sentence.parts) > 1}
    batch = sentences
    if pieces:
        tokenize([piece.judged for own in pieces.values() for piece in own])
        batch = []
        for sentence in sentences:
            own = pieces.get(id(sentence))
            batch += [piece.judged for piece in own] if own else (sentence,)
    classify(batch)
    for sentence, emotions in divided:
        if own := pieces.get(id(sentence)):
            _share_out(sentence, own)
        elif emotions[0]:
            _inform(sentence, emotions[0])


def _pieces(divided: Divided) -> list[_Piece]:
    sentence = divided.sentence
    groups: list[tuple[list[Part], list[str], Emotion | None]] = []
    speech = None
    for part, tagged in zip(sentence.parts, divided.emotions, strict=True):
        words = sentence.text[part.start : part.end].rstrip(", ")
        bare = words.strip(_AROUND_WORDS)
        if part.role == "narration":
            if words.count(" ") >= _LONGEST_TAG:
                groups.append(([part], [bare], None))
        elif (
            speech
            and speech[2] == tagged
            and not (bare[0].isupper() and speech[1][-1].endswith(_STOPS))
            and speech[0][-1].manner == part.manner
        ):
            speech[0].append(part)  # a tag has interrupted one utterance
            speech[1].append(bare)
        else:
            groups.append(speech := ([part], [bare], tagged))
    return [
        _Piece(parts, _standing_alone(" ".join(texts), sentence, parts[0]), tagged)
        for parts, texts, tagged in groups
    ]


def _standing_alone(text: str, sentence: Sentence, first: Part) -> Sentence:
    text = text.rstrip(",: ") or text
    return Sentence(
        f"{text}." if text[-1].isalnum() else text,
        sentence.start,
        sentence.end,
        sentence.lang,
        unspoken=sentence.unspoken if first.role == "speech" else "",
    )


def _share_out(sentence: Sentence, pieces: Sequence[_Piece]) -> None:
    """The sentence takes the feeling of its longest speech. Other pieces keep their own."""
    speeches = [piece for piece in pieces if piece.parts[0].role == "speech"]
    main = max(speeches, key=lambda piece: len(piece.judged.text))
    for piece in pieces:
        if piece.tagged:
            _inform(piece.judged, piece.tagged)
        if piece is main:
            for name, value in piece.judged.feeling().items():
                setattr(sentence, name, value)
        else:
            for part in piece.parts:
                part.alone = piece.judged


def _inform(speech: Sentence, emotion: Emotion) -> None:
    """The narrator knows best how it was said, but a glad tag makes no bad news cheerful."""
    if speech.label not in ("negative", "neutral", "positive"):
        return
    label = {"joy": "positive", "surprise": speech.label}.get(emotion, "negative")
    if label != speech.label:
        if speech.label == "negative":
            speech.intensity = round(speech.intensity / 2, 3)
            return
        if speech.confidence == 1:
            return
        speech.valence = _TAG_VALENCE if label == "positive" else -_TAG_VALENCE
        speech.label, speech.confidence = label, _TAG_CONFIDENCE
    if emotion != speech.emotion:
        speech.emotion, speech.emotion_confidence = emotion, 0.0
    speech.confidence = max(speech.confidence, _TAG_CONFIDENCE)
    speech.emotion_confidence = max(speech.emotion_confidence, _TAG_CONFIDENCE)
    speech.intensity = max(speech.intensity, _TAG_INTENSITY)
