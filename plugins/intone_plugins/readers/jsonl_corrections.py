"""Finds what a user has corrected in a line of analysis, and brings the rest in line with it."""

from typing import Any

from intone.data import CHECKED, EMOTIONS, FLAT, MANNERS, Emotion, Part, Prosody, Sentence
from intone.dialogue import refit
from intone.prosody import PROSODY_CHECKS, UNDIVIDED, UNPLANNED
from intone.settings import value_checks
from intone_lexica.errors import IntoneError

_SIGNS = {"negative": -1, "neutral": 0, "positive": 1}
_LABELS = {"neutral": "neutral", "joy": "positive"}  # of the other emotions, only surprise is open
_CLEAR_VALENCE = 0.5  # what a corrected label gets, if the old valence was less
_CLEAR_INTENSITY = 0.75
_NEUTRAL_VALENCE = 0.1
_ROUSED = 0.4  # the arousal from which a negative sentence is not sad
_FIRST_CHECKED = 5  # checksums in a line that has no emotion

_SHARE = value_checks.number(0, 1)
FEELING: dict[str, value_checks.Check] = {
    **dict.fromkeys(("valence", "arousal", "dominance"), value_checks.number(-1, 1)),
    **dict.fromkeys(("confidence", "intensity", "emotion_confidence", "urgency"), _SHARE),
    "label": value_checks.text,
    "emotion": value_checks.choice(*EMOTIONS),
    "vendor_style": value_checks.text_or_empty,
}
"""The checks of the fields of `Sentence.feeling`."""

_PROSODY = value_checks.record(**PROSODY_CHECKS)
_OFFSET = value_checks.number(0, 10**9, whole=True)
_PART = value_checks.record(
    **{"from": _OFFSET, "to": _OFFSET},
    role=value_checks.choice("speech", "narration"),
    manner=value_checks.optional(value_checks.choice(*MANNERS)),
    prosody=value_checks.optional(_PROSODY),
    alone=value_checks.optional(value_checks.record(**FEELING)),
)
_VERDICT = {"label", "valence", "arousal and dominance", "emotion"}


def read_delivery(sentence: Sentence, record: dict[str, Any], plans_all: bool) -> None:
    """Give a sentence its parts and prosody, marking as `UNPLANNED` what a correction outdates."""
    if "prosody" in record:
        sentence.prosody = _prosody(_PROSODY(record["prosody"], "prosody"))
    sentence.parts = _parts(record.get("parts", []), sentence)
    edited, edited_parts = _edited(sentence, record)
    _reconcile(sentence, edited)
    replans = plans_all or "prosody" not in record or bool(edited - {"prosody", "vendor_style"})
    _mark_parts(sentence, edited, edited_parts, replans)
    if replans and "prosody" not in edited:
        sentence.prosody = UNPLANNED
        if "vendor_style" not in edited:
            sentence.vendor_style = None
        if not sentence.parts and not ("check" in record and "emotion" in record):
            sentence.parts = UNDIVIDED
    if sentence.parts and sentence.parts[-1].end != len(sentence.text):
        refit(sentence)


def _prosody(given: dict[str, float]) -> Prosody:
    prosody = Prosody(**given)
    return FLAT if prosody == FLAT else prosody


def _parts(described: Any, sentence: Sentence) -> tuple[Part, ...]:
    if not isinstance(described, list):
        value_checks.refuse(described, "parts", "a list")
    parts: list[Part] = []
    for given in (_PART(each, "parts") for each in described):
        start = parts[-1].end if parts else 0
        end = given.get("to", len(sentence.text))
        if given.get("from", start) != start or end <= start:
            raise IntoneError(f"parts must cover the text in order: one must go on from {start}")
        part = Part(start, end, given.get("role", "narration"), given.get("manner"), UNPLANNED)
        if given.get("prosody") is not None:
            part.prosody = _prosody(given["prosody"])
        if given.get("alone"):
            part.alone = Sentence("", 0, 0, sentence.lang, **given["alone"])
        parts.append(part)
    return tuple(parts)


def _edited(sentence: Sentence, record: dict[str, Any]) -> tuple[set[str], list[bool]]:
    """Which of `CHECKED` a user has set, and for each part whether they set its prosody."""
    if "check" not in record:
        given = [part.prosody is not UNPLANNED for part in sentence.parts]
        return {name for name in CHECKED if record.keys() & name.split()}, given
    then, now = str(record["check"]).split("-"), sentence.check().split("-")
    if len(then) != _FIRST_CHECKED and len(then) < len(CHECKED):
        value_checks.refuse(record["check"], "check", "left as it was written, or removed")
    edited = {name for name, old, new in zip(CHECKED, then, now, strict=False) if old != new}
    edited.update(record.keys() & CHECKED[len(then) :])
    # A field that was deleted is not one that was set.
    edited -= {name for name in CHECKED[_FIRST_CHECKED:-2] if name not in record}
    of_parts = zip(sentence.parts, now[len(CHECKED) :], strict=True)
    return edited, [
        p.prosody is not UNPLANNED and new not in then[len(CHECKED) :] for p, new in of_parts
    ]


def _mark_parts(sentence: Sentence, edited: set[str], own: list[bool], replans: bool) -> None:
    """A correction of the sentence is one of all its speech."""
    main = sentence.speech
    for part, is_set in zip(sentence.parts, own, strict=True):
        follows_sentence = part.role == "speech" or main is None
        if follows_sentence and edited & {*_VERDICT, "intensity"} and "parts" not in edited:
            part.alone = None
        if is_set:
            if part is main and "prosody" not in edited:
                sentence.prosody = part.prosody
        elif follows_sentence and "prosody" in edited:
            part.prosody = sentence.prosody
        elif replans:
            part.prosody = UNPLANNED
            if part.alone:
                part.alone.vendor_style = None


def _reconcile(sentence: Sentence, edited: set[str]) -> None:
    """Bring the other fields in line with a correction, or they would drown it."""
    if (label := sentence.label.strip().casefold()) in _SIGNS:
        sentence.label = label
    if edited & _VERDICT:
        if sentence.label in _SIGNS:
            _reconcile_label(sentence, edited)
        if "emotion" not in edited:
            sentence.emotion = _agreeing_emotion(sentence, edited)
        if "intensity" not in edited:
            sentence.intensity = _intensity(sentence, edited)
        if "urgency" not in edited:
            sentence.urgency = 0.0
        if "confidence" not in edited:
            # A neutral sentence shows its arousal only while the label is in doubt.
            shows_arousal = sentence.label == "neutral" and "arousal and dominance" in edited
            sentence.confidence = 0.5 if shows_arousal else 1.0
    if edited & {*_VERDICT, "confidence"} and "emotion_confidence" not in edited:
        sentence.emotion_confidence = sentence.confidence


def _reconcile_label(sentence: Sentence, edited: set[str]) -> None:
    was = sentence.label
    if "label" not in edited:
        if "emotion" in edited:
            if sentence.emotion != "surprise":
                sentence.label = _LABELS.get(sentence.emotion, "negative")
        elif "valence" in edited:
            polar = "positive" if sentence.valence > 0 else "negative"
            sentence.label = polar if abs(sentence.valence) > _NEUTRAL_VALENCE else "neutral"
    if ("label" in edited or sentence.label != was) and "valence" not in edited:
        if "arousal and dominance" not in edited:  # they came of the same misreading
            sentence.arousal = sentence.dominance = 0.0
        sentence.valence = _SIGNS[sentence.label] * max(abs(sentence.valence), _CLEAR_VALENCE)


def _agreeing_emotion(sentence: Sentence, edited: set[str]) -> Emotion:
    """With a label of the user's own there is none, so that the label's style is heard."""
    if sentence.label not in _SIGNS:
        return "neutral" if "label" in edited else sentence.emotion
    if sentence.label != "negative":
        return "joy" if sentence.label == "positive" else "neutral"
    if "arousal and dominance" in edited:
        roused: Emotion = "anger" if sentence.dominance >= 0 else "fear"
        return roused if sentence.arousal >= _ROUSED else "sadness"
    return "sadness" if sentence.emotion in ("neutral", "joy", "surprise") else sentence.emotion


def _intensity(sentence: Sentence, edited: set[str]) -> float:
    if sentence.emotion == "neutral":
        return 0.0
    if "arousal and dominance" in edited and sentence.emotion != "sadness":
        return round((1 + sentence.arousal) / 2, 3)
    if "valence" in edited:
        return round((1 + abs(sentence.valence)) / 2, 3)
    return max(sentence.intensity, _CLEAR_INTENSITY)
