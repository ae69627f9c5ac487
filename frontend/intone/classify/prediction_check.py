"""What a classifier must do, checked where its answers enter the chain."""

import reprlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from numbers import Real
from typing import Any

from intone.data import Prediction, Sentence
from intone.registry import describe
from intone_lexica.errors import IntoneError

# Single-precision arithmetic may overshoot a bound by this much. Rounding takes it back.
_SLACK = 1e-5


def failure(name: str, doing: str, error: BaseException) -> IntoneError:
    """A classifier's own exception, as one line that names it."""
    if isinstance(error, IntoneError):
        return IntoneError(f"classifier {name!r}: {error}")
    return IntoneError(f"classifier {name!r} failed {doing}: {describe(error)}")


@contextmanager
def blaming(name: str, doing: str) -> Iterator[None]:
    """Name the classifier in any error of the block."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise failure(name, doing, error) from error


def predictions_of(classifier: Any, name: str, sentences: Sequence[Sentence]) -> list[Prediction]:
    """One sound prediction for each sentence, in plain `str` and `float`, or an error."""
    count = len(sentences)
    try:
        # A copy, so that a plugin which sorts or empties its argument cannot lose a sentence.
        answer = classifier.predict(list(sentences))
        predictions = list(answer) if hasattr(answer, "__iter__") else None
    except (Exception, SystemExit) as error:
        raise failure(name, "to predict", error) from error
    if predictions is None or isinstance(answer, str):
        raise IntoneError(
            f"classifier {name!r} returned {reprlib.repr(answer)}, not a list of predictions"
        )
    if len(predictions) != count:
        raise IntoneError(
            f"classifier {name!r} returned the wrong count: "
            f"{len(predictions)} predictions for {count} sentences"
        )
    for place, each in enumerate(predictions):
        # Every sentence passes here, so the usual case makes no call. NaN fails a comparison.
        if not (
            type(each) is Prediction
            and type(each.label) is str
            and type(x := each.confidence) is float
            and 0.0 <= x <= 1.0
            and ((v := each.valence) is None or (type(v) is float and -1.0 <= v <= 1.0))
            and ((a := each.arousal) is None or (type(a) is float and -1.0 <= a <= 1.0))
            and ((d := each.dominance) is None or (type(d) is float and -1.0 <= d <= 1.0))
        ):
            predictions[place] = _plain(each, name)
    return predictions


def _plain(prediction: object, name: str) -> Prediction:
    def wrong(what: str, value: object, wanted: str) -> IntoneError:
        shown = " ".join(reprlib.repr(value).split())
        return IntoneError(f"classifier {name!r} returned {what}{shown}, which is not {wanted}")

    def number(field: str, least: int) -> float:
        value = getattr(prediction, field)
        if isinstance(value, Real) and least - _SLACK <= value <= 1 + _SLACK:  # type: ignore[operator]
            return float(value)
        raise wrong(f"the {field} ", value, f"a number from {least} to 1")

    if not isinstance(prediction, Prediction):
        raise wrong("", prediction, "an intone.Prediction")
    if not isinstance(prediction.label, str):
        raise wrong("the label ", prediction.label, "a string")
    v, a, d = [
        None if getattr(prediction, field) is None else number(field, -1)
        for field in ("valence", "arousal", "dominance")
    ]
    return Prediction(str.__str__(prediction.label), number("confidence", 0), v, a, d)
