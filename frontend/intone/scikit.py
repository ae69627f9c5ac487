"""Makes a classifier of any scikit-learn pipeline that takes texts."""

from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Self

from intone.data import Prediction, Sentence
from intone.registry import installed
from intone.settings import File
from intone.settings.value_checks import number
from intone_lexica.errors import IntoneError

_PLAIN_LABELS = {"sentiment": "neutral", "domain": "general"}


class ScikitLearn:
    """Wraps a pipeline, fitted or not, for `Frontend(classifier=...)`. Saved with skops."""

    name = "scikit-learn"
    # Set by `load`: a label of less confidence gives way to the plain one.
    _threshold, _plain = 0.0, "neutral"

    def __init__(self, pipeline: Any) -> None:
        self.pipeline = pipeline

    def fit(self, sentences: Sequence[Sentence], labels: Sequence[str]) -> Self:
        from sklearn.base import clone

        self.pipeline = clone(self.pipeline).fit([each.text for each in sentences], list(labels))
        return self

    def predict(self, sentences: Sequence[Sentence]) -> list[Prediction]:
        from scipy.special import expit, softmax
        from sklearn.exceptions import NotFittedError

        pipeline, texts = self.pipeline, [each.text for each in sentences]
        if not texts:
            return []
        try:
            if hasattr(pipeline, "predict_proba"):
                chances = pipeline.predict_proba(texts)
                labels, confidences = pipeline.classes_[chances.argmax(axis=1)], chances.max(axis=1)
            elif hasattr(pipeline, "decision_function"):
                labels, margins = pipeline.predict(texts), pipeline.decision_function(texts)
                confidences = (
                    expit(2 * abs(margins))
                    if margins.ndim == 1
                    else softmax(2 * margins, axis=1).max(axis=1)
                )
            else:
                labels, confidences = pipeline.predict(texts), [1] * len(texts)
        except NotFittedError:
            raise IntoneError(
                "it is not trained: run intone train, then add --model FILE"
            ) from None
        predictions = list(map(Prediction, map(str, labels), map(float, confidences)))
        for at, prediction in enumerate(predictions):
            if prediction.confidence < self._threshold and prediction.label != self._plain:
                predictions[at] = Prediction(self._plain, 1 - prediction.confidence)
        return predictions

    def save(self, path: File) -> None:
        import numpy as np
        import skops.io

        from intone.model_files import save_model

        packed = skops.io.dumps(self.pipeline)
        self._vouched(packed)  # better refused now than when it is needed
        names = [each.name for each in installed().entries if each.factory is type(self)]
        arrays = {"pipeline": np.frombuffer(packed, np.uint8)}
        save_model(path, names[0] if names else self.name, {}, arrays)

    @classmethod
    def load(cls, path: File, task: str = "sentiment", threshold: float = 0) -> Self:
        import skops.io

        from intone.model_files import load_model, unpacking

        with unpacking(path):
            packed = load_model(path).arrays["pipeline"].tobytes()
        loaded = cls.__new__(cls)
        loaded._threshold = number(0, 1)(threshold, "threshold")
        loaded.pipeline = skops.io.loads(packed, trusted=cls._vouched(packed))
        classes = map(str, getattr(loaded.pipeline, "classes_", ()))
        plain = (name for name in classes if name.casefold() in _PLAIN_LABELS.values())
        loaded._plain = next(plain, _PLAIN_LABELS[task])
        return loaded

    @classmethod
    def _own_types(cls) -> set[str]:
        return set()

    @classmethod
    def _vouched(cls, packed: bytes) -> list[str]:
        """The types that skops asks about, or an error if the plugin does not use one."""
        import skops.io

        asked: list[str] = skops.io.get_untrusted_types(data=packed)
        if strange := sorted(
            {name for name in asked if not _is_library_class(name)} - cls._own_types()
        ):
            raise IntoneError(f"the pipeline holds types not named in `trusted`: {strange}")
        return asked


def _is_library_class(name: str) -> bool:
    """Fitting adds these to a pipeline: trees, optimizers, sparse matrices."""
    module, _, attribute = name.rpartition(".")
    if not module.startswith(("sklearn.", "scipy.sparse.")) or find_spec(module) is None:
        return False
    found = getattr(import_module(module), attribute, None)
    return isinstance(found, type) and found.__module__ == module


def from_sklearn(pipeline: Any, *, trusted: Sequence[str] = ()) -> type[ScikitLearn]:
    """A factory for `register`. Its options are the pipeline's own parameters.

    A saved file may hold the types of `pipeline` itself, scikit-learn's own, and `trusted`.
    """

    class Registered(ScikitLearn):
        def __init__(self, **parameters: Any) -> None:
            from sklearn.base import clone

            known = pipeline.get_params()
            if unknown := [name for name in parameters if name not in known]:
                raise IntoneError(f"no option {unknown[0]!r} (valid: {', '.join(known)})")
            super().__init__(clone(pipeline).set_params(**parameters) if parameters else pipeline)

        @classmethod
        def _own_types(cls) -> set[str]:
            import skops.io

            return {*trusted, *skops.io.get_untrusted_types(data=skops.io.dumps(pipeline))}

    return Registered
