"""Builds the chosen classifier, and writes its verdicts into sentences."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from intone.classify.emotion import AGREEING, follow_given_vad, likeliest_emotions, overruled
from intone.classify.prediction_check import verdicts_of
from intone.data import EMOTIONS, Sentence
from intone.lazy import Lazy
from intone.model_files import owner_of
from intone.rate import rate_sentences
from intone.registry import blaming, installed
from intone.settings import File, Settings
from intone_lexica.errors import IntoneError

DEFAULT = "maxent"
_AUDIBLE = 0.6  # the least intensity of a feeling that the classifier alone has found
# Sentences share these floats, which saves making and freeing seven for each.
_THOUSANDTHS = (np.arange(-1000, 1001) / 1000.0).astype(object)


def build_classifier(settings: Settings) -> tuple[str, Any]:
    """The name of the classifier that the settings ask for, and the classifier itself."""
    chosen, model = settings.classifier, settings.model
    factory: Callable[..., Any] | None
    if chosen is None or isinstance(chosen, str):
        name, factory = _registered(chosen, model)
    elif inspect.isclass(chosen):
        name, factory = chosen.__name__, chosen
    else:
        name, factory = type(chosen).__name__, None

    if factory is None:
        if model is not None or settings.options:
            raise IntoneError(f"classifier {name!r} is already built: it takes no model or options")
        classifier = chosen
    elif model is None:
        keywords = _keywords(name, factory, settings, skip=0)
        with blaming("classifier", name, "to start"):
            classifier = factory(**keywords)
    else:
        classifier = _loaded(name, factory, Path(model), settings)
    if not callable(getattr(classifier, "predict", None)):
        raise IntoneError(f"classifier {name!r} has no method predict(sentences)")
    return name, classifier


def _registered(chosen: str | None, model: File | None) -> tuple[str, Callable[..., Any]]:
    owner = None
    if model is not None:
        Path(model).stat()  # a missing file is reported as missing
        owner = owner_of(model)
        if not (owner or chosen):
            raise IntoneError(
                f"{model} is not an intone model; if a plugin saved it, add --classifier NAME"
            )
    name = chosen or owner or DEFAULT
    factory = installed().get("classifier", name)
    if isinstance(factory, Lazy):
        with blaming("classifier", name, "to import"):
            factory = factory.resolve()
    # A plugin that extends a built-in saves under the built-in's name.
    if owner not in (None, name, getattr(factory, "name", None)):
        raise IntoneError(f"{model} is a model of classifier {owner!r}, not of {name!r}")
    return name, factory


def _loaded(name: str, factory: Callable[..., Any], path: Path, settings: Settings) -> Any:
    with blaming("classifier", name, "to start"):
        # A function has no class methods, but what it makes may.
        load = getattr(factory if inspect.isclass(factory) else factory(), "load", None)
    if load is None:
        raise IntoneError(f"classifier {name!r} cannot open {path}: it has no method load(path)")
    keywords = _keywords(name, load, settings, skip=1)
    with blaming("classifier", name, f"to load {path}"):
        return load(path, **keywords)


def _keywords(
    name: str, function: Callable[..., Any], settings: Settings, skip: int
) -> Mapping[str, Any]:
    """The options, with `task` if the function names it. `skip` counts positional arguments."""
    try:
        parameters = list(inspect.signature(function).parameters.values())[skip:]
    except (TypeError, ValueError):  # compiled code need not have a signature
        return settings.options
    named = [
        each.name
        for each in parameters
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    ]
    unknown = [key for key in settings.options if key not in named]
    if unknown and not any(each.kind == each.VAR_KEYWORD for each in parameters):
        valid = ", ".join(sorted(set(named) - {"task"})) or "none"
        when = " with a saved model" if skip else ""
        raise IntoneError(
            f"classifier {name!r} has no option {unknown[0]!r}{when} (valid: {valid})"
        )
    return {"task": settings.task, **settings.options} if "task" in named else settings.options


class Classifying:
    """The step that gives sentences their label, VAD and emotion. Shared between threads."""

    def __init__(self, settings: Settings) -> None:
        self.name, self.classifier = build_classifier(settings)
        self._labels_are_feelings = settings.task == "sentiment"

    @property
    def labels(self) -> frozenset[str] | None:
        """Every label that the classifier can give, if it says so in an attribute `labels`."""
        labels = getattr(self.classifier, "labels", None)
        is_listed = isinstance(labels, list | tuple | set | frozenset)
        return frozenset(map(str, labels or ())) if is_listed else None

    def process(self, sentences: Sequence[Sentence]) -> None:
        """Judge each sentence by itself. What the classifier leaves out comes from the rating."""
        if not sentences:
            return
        sentences = rate_sentences(sentences)
        rating = sentences.rating
        given = verdicts_of(self.classifier, self.name, sentences)
        deciding = given.label if self._labels_are_feelings else [""] * len(sentences)
        vad = given.valence, given.arousal, given.dominance
        if any(vad):
            left_out = [None] * len(sentences)
            rating = follow_given_vad(rating, np.array([x or left_out for x in vad], float).T)
        emotions, chances = likeliest_emotions(rating.emotions, deciding, given.confidence)
        for place, emotion in enumerate(given.emotion):
            if emotion and emotion in AGREEING.get(deciding[place], EMOTIONS):
                own = given.emotion_confidence[place] if given.emotion_confidence else None
                emotions[place] = EMOTIONS.index(emotion)
                chances[place] = given.confidence[place] if own is None else own
        intensity = rating.intensity.copy()
        for place in overruled(rating, deciding):
            intensity[place] = max(intensity[place], _AUDIBLE)
        numbers = np.array([*rating.vad.T, intensity, rating.urgency, chances, given.confidence])
        for row, column in (3, given.intensity), (4, given.urgency):
            if column:
                values = np.array(column, float)
                np.copyto(numbers[row], values, where=~np.isnan(values))
        numbers[3] *= emotions > 0
        steps = np.floor(numbers * 1000.0 + 0.5).astype(np.intp)
        rounded = _THOUSANDTHS.take(steps + 1000, mode="clip").tolist()
        names = map(EMOTIONS.__getitem__, emotions.tolist())
        rows = zip(*rounded, strict=True)
        for each, label, name, own_numbers in zip(sentences, given.label, names, rows, strict=True):
            each.label, each.emotion = label, name
            (
                each.valence,
                each.arousal,
                each.dominance,
                each.intensity,
                each.urgency,
                each.emotion_confidence,
                each.confidence,
            ) = own_numbers
