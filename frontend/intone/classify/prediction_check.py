"""What a classifier must do, checked where its answers enter the chain."""

import reprlib
from collections.abc import Sequence
from copy import copy
from numbers import Real
from operator import attrgetter
from typing import Any, NamedTuple

from intone.data import EMOTIONS, Emotion, Prediction, Sentence
from intone.registry import blaming
from intone_lexica import DIMENSIONS
from intone_lexica.errors import IntoneError

# Single-precision arithmetic may overshoot a bound by this much. Rounding takes it back.
_SLACK = 1e-5


class Verdicts(NamedTuple):
    """Predictions field by field, in plain `str` and `float`. A field that none gave is empty."""

    label: Sequence[str]
    confidence: Sequence[float]
    valence: Sequence[float | None] = ()
    arousal: Sequence[float | None] = ()
    dominance: Sequence[float | None] = ()
    emotion: Sequence[Emotion | None] = ()
    intensity: Sequence[float | None] = ()
    emotion_confidence: Sequence[float | None] = ()
    urgency: Sequence[float | None] = ()


_REQUIRED = "label", "confidence"


def verdicts_of(classifier: Any, name: str, sentences: Sequence[Sentence]) -> Verdicts:
    """One sound prediction for each sentence, or an error."""
    with blaming("classifier", name, "to predict"):
        # A copy, so that a plugin which sorts or empties its argument cannot lose a sentence.
        answer = classifier.predict(copy(sentences))
        predictions = list(answer) if hasattr(answer, "__iter__") else None
    if predictions is None or isinstance(answer, str):
        raise IntoneError(
            f"classifier {name!r} returned {reprlib.repr(answer)}, not a list of predictions"
        )
    if len(predictions) != len(sentences):
        raise IntoneError(
            f"classifier {name!r} returned the wrong count: "
            f"{len(predictions)} predictions for {len(sentences)} sentences"
        )
    _kinds(name, "", predictions, Prediction, "an intone.Prediction")
    fields = Verdicts._fields if any(map(_says_more, predictions)) else _REQUIRED
    return Verdicts(*[_checked(name, field, predictions) for field in fields])


def _says_more(it: Prediction) -> bool:
    """Whether it has more than a label and a confidence, as few do."""
    return not (
        it.valence is it.arousal is it.dominance is None
        and it.emotion is None
        and it.intensity is it.emotion_confidence is it.urgency is None
    )


def _checked(name: str, field: str, predictions: Sequence[Prediction]) -> Sequence[Any]:
    """Whole columns are checked by built-in functions, since every sentence passes here."""
    column = list(map(attrgetter(field), predictions))
    given = column if field in _REQUIRED else [value for value in column if value is not None]
    if not given:
        return ()
    what = f"the {field} "
    if field in ("label", "emotion"):
        if _kinds(name, what, given, str, "a string") != {str}:
            column = [None if value is None else str.__str__(value) for value in column]
        if field == "emotion" and (unknown := set(given).difference(EMOTIONS)):
            raise _wrong(name, what, min(unknown), f"one of {', '.join(EMOTIONS)}")
        return column
    least = -1 if field in DIMENSIONS else 0
    wanted = f"a number from {least} to 1"
    kinds = _kinds(name, what, given, Real, wanted)
    for value in min(given), max(given), sum(given) * 0:  # a NaN hides from the first two
        if not least - _SLACK <= value <= 1 + _SLACK:
            raise _wrong(name, what, value, wanted)
    if kinds != {float}:
        column = [None if value is None else float(value) for value in column]
    return column


def _kinds(name: str, what: str, values: Sequence[Any], base: type, wanted: str) -> set[type]:
    """The types of the values, which must all derive from `base`."""
    kinds = set(map(type, values))
    for kind in kinds:
        if not issubclass(kind, base):
            raise _wrong(name, what, next(x for x in values if type(x) is kind), wanted)
    return kinds


def _wrong(name: str, what: str, value: object, wanted: str) -> IntoneError:
    shown = " ".join(reprlib.repr(value).split())
    return IntoneError(f"classifier {name!r} returned {what}{shown}, which is not {wanted}")
