"""Trains a classifier, and saves it whole or not at all."""

import errno
import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from intone.classify.classifying import build_classifier
from intone.data import Sentence
from intone.registry import blaming
from intone.settings import File, Settings
from intone.training.examples import Examples
from intone.words.loaded_languages import LoadedLanguages
from intone_lexica.errors import IntoneError
from intone_lexica.storage import atomic_write

TRAINABLE = {"fit": "fit(sentences, labels)", "save": "save(path)", "load": "load(path)"}


def require(name: str, classifier: object, *methods: str) -> None:
    """Refuse a classifier that lacks one of those methods, before any work is done."""
    lacking = [TRAINABLE[each] for each in methods if not callable(getattr(classifier, each, None))]
    if lacking:
        raise IntoneError(f"classifier {name!r} cannot be trained: it lacks {', '.join(lacking)}")


def sentences_of(texts: Sequence[str], settings: Settings) -> list[Sentence]:
    """One sentence for each row, however many full stops it has."""
    lang = "auto" if settings.lang.lower() == "auto" else settings.lang
    return LoadedLanguages(settings).sentences(texts, lang, settings.fallback_lang)


def fit(name: str, classifier: Any, sentences: Sequence[Sentence], labels: Sequence[str]) -> None:
    with blaming("classifier", name, "to train"):
        classifier.fit(list(sentences), list(labels))


def train(examples: Examples, settings: Settings, output: File | None = None) -> Any:
    """Fit the classifier that the settings name, save it if asked to, and return it."""
    examples.classes()
    name, classifier = build_classifier(settings)
    require(name, classifier, *(["fit"] if output is None else TRAINABLE))
    if output is not None and not (folder := Path(output).parent).is_dir():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(folder))
    sentences = sentences_of(examples.texts, settings)
    fit(name, classifier, sentences, examples.labels)
    if output is not None:
        save(name, classifier, Path(output))
    return classifier


def save(name: str, classifier: Any, path: Path) -> None:
    """Let the classifier write elsewhere first, so that a failure leaves `path` as it was."""
    with TemporaryDirectory(prefix="intone-") as folder:
        staging = Path(folder)
        with blaming("classifier", name, "to save"):
            classifier.save(staging / path.name)
        written = [each for each in staging.rglob("*") if each.is_file()]
        if not written:
            raise IntoneError(f"classifier {name!r} saved nothing")
        # NumPy, for one, adds a suffix to the name that it is given.
        if len(written) == 1 and written[0].parent == staging:
            targets = [path]
        else:
            targets = [path.parent / each.relative_to(staging) for each in written]
        for source, target in zip(written, targets, strict=True):
            target.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(target) as file:
                file.write(source.read_bytes())
