"""For plugin authors: checks that a classifier keeps the contract."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy, deepcopy
from dataclasses import astuple
from itertools import starmap, zip_longest
from math import isclose
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from intone.classify.classifying import build_classifier
from intone.classify.prediction_check import Verdicts, verdicts_of
from intone.data import Prediction, Sentence
from intone.registry import blaming
from intone.settings import Settings
from intone.training.fitting import TRAINABLE, fit, require, save
from intone.words.loaded_languages import LoadedLanguages
from intone_lexica.errors import IntoneError

__all__ = ["check_classifier", "make_sentences"]

_PROBES = {
    "en": [
        "What a wonderful day!",
        "I hate this awful, dreary place.",
        "The train leaves at 9:15.",
        "Is it not good?",
        "?!",
        "Zxqvb",
        '<b>&amp; "quoted" 🙂',
        "and on " * 150,
    ],
    "de": ["Das ist ein wunderbarer Tag!"],
    "el": ["Είναι μια απαίσια μέρα."],
    "es": ["¿A qué hora sale el tren?"],
    "pt-BR": ["Que dia maravilhoso!"],
}
_LESSONS = [
    (f"{subject} was {word}.", label)
    for label, words in {
        "glad": ("wonderful", "lovely", "delightful"),
        "sad": ("terrible", "awful", "miserable"),
    }.items()
    for word in words
    for subject in ("The day", "Our meal", "That trip", "My week")
]


def make_sentences(texts: Iterable[str], lang: str = "en") -> list[Sentence]:
    """Each text as one sentence with its words, as `predict` and `fit` receive them."""
    return LoadedLanguages(Settings()).sentences(texts, lang)


def check_classifier(classifier: Any, **options: Any) -> None:
    """Raise an `AssertionError` that names the first rule which the classifier breaks.

    Pass a registered name, a class with its options, or an instance. One with `fit` is trained
    on a few sentences, saved and loaded as well; an instance is copied for that.
    """
    try:
        name, built = build_classifier(Settings(classifier=classifier, options=options))
        probes = [each for lang, texts in _PROBES.items() for each in make_sentences(texts, lang)]
        if hasattr(built, "fit"):
            _check_training(name, deepcopy(built) if built is classifier else built, probes)
        else:
            _check_answers(name, built, probes)
    except IntoneError as error:
        raise AssertionError(str(error)) from error


def _check_answers(name: str, classifier: Any, probes: list[Sentence]) -> list[Prediction]:
    def answers(sentences: Sequence[Sentence]) -> list[Prediction]:
        return _predictions(verdicts_of(classifier, name, sentences))

    before = list(map(copy, probes))
    first = answers(probes)
    if probes != before:
        raise IntoneError(f"classifier {name!r} changes the sentences that it is given")
    _expect(name, probes, first, answers(probes), "when it is asked again")
    # A stream and a whole text must give the same result, and they batch differently.
    alone = [answers([each])[0] for each in probes]
    _expect(name, probes, first, alone, "alone than in a batch")
    _expect(name, probes, first, answers(probes[::-1])[::-1], "in another order")
    with ThreadPoolExecutor(4) as pool:
        for parallel in pool.map(answers, [probes] * 4):
            _expect(name, probes, first, parallel, "when threads share it")
    return first


def _check_training(name: str, classifier: Any, probes: list[Sentence]) -> None:
    require(name, classifier, *TRAINABLE)
    try:
        classifier.predict(probes[:1])
    except Exception:  # it need not answer before it is trained
        pass
    else:
        _check_answers(name, classifier, probes)
    texts, labels = zip(*_LESSONS, strict=True)
    lessons = make_sentences(texts)
    fit(name, classifier, lessons, labels)
    if not set(verdicts_of(classifier, name, lessons).label) & set(labels):
        raise IntoneError(f"classifier {name!r} answers with none of the labels it was taught")
    probes = [*probes, *lessons]
    trained = _check_answers(name, classifier, probes)
    with TemporaryDirectory() as folder:
        path = Path(folder, "checked.model")
        save(name, classifier, path)
        with blaming("classifier", name, "to load"):
            loaded = type(classifier).load(path)
        found = _predictions(verdicts_of(loaded, name, probes))
        _expect(name, probes, trained, found, "after save and load")


def _predictions(verdicts: Verdicts) -> list[Prediction]:
    return list(starmap(Prediction, zip_longest(*verdicts)))


def _expect(
    name: str,
    sentences: Sequence[Sentence],
    expected: Sequence[Prediction],
    found: Sequence[Prediction],
    when: str,
) -> None:
    for sentence, old, new in zip(sentences, expected, found, strict=True):
        for a, b in zip(astuple(old), astuple(new), strict=True):
            both_numbers = isinstance(a, float) and isinstance(b, float)
            if not (isclose(a, b, abs_tol=1e-4) if both_numbers else a == b):
                raise IntoneError(
                    f"classifier {name!r} answers {sentence.text[:40]!r} differently {when}: "
                    f"{old} and then {new}"
                )
