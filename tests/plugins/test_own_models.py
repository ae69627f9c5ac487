"""Plugins that are trained, and keep their models in their own way."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

from intone import Frontend, IntoneError
from intone.scikit import ScikitLearn, from_sklearn
from intone.settings import Settings
from intone.testing import check_classifier
from intone.training.fitting import Examples, train

EXAMPLES = Examples("rows", ["red apple", "ripe apple", "fast car", "old car"], list("aabb"))

FIRST = """
    import json, pathlib, intone, numpy
    from intone_plugins.classifiers.arnr import ArnR

    class First:
        def fit(self, sentences, labels):
            self.label = labels[0]
        def predict(self, sentences):
            return [intone.Prediction(self.label, 1) for _ in sentences]
        def save(self, path):
            pathlib.Path(path).write_text(json.dumps(self.label))
        @classmethod
        def load(cls, path):
            loaded = cls()
            loaded.label = json.loads(pathlib.Path(path).read_text())
            return loaded

    class Suffixed(First):
        def save(self, path):
            numpy.save(path, self.label)
        @classmethod
        def load(cls, path):
            loaded = cls()
            loaded.label = str(numpy.load(path))
            return loaded

    class Folder(First):
        def save(self, path):
            path.mkdir()
            super().save(path / "label.json")
        @classmethod
        def load(cls, path):
            return super().load(path / "label.json")

    class Halfway(First):
        def save(self, path):
            pathlib.Path(path).write_text("half")
            raise OSError("disk full")

    class Extended(ArnR):
        pass

    @intone.hookimpl
    def register_classifiers(register):
        for each in (First, Suffixed, Folder, Halfway, Extended):
            register(each.__name__.lower(), each)
        register("made", lambda: First())
"""


def label(text="A red apple.", **options):
    return Frontend(**options).analyze(text).sentences[0].label


@pytest.mark.parametrize("name", ["first", "suffixed", "folder", "extended", "made"])
def test_a_plugins_model_opens_under_its_name(site, tmp_path, name):
    site.install("own", FIRST)
    train(EXAMPLES, Settings(classifier=name), tmp_path / "model")
    assert label(classifier=name, model=tmp_path / "model") == "a"


def test_a_mismatch_is_named(site, tmp_path):
    site.install("own", FIRST)
    theirs, ours = tmp_path / "theirs", tmp_path / "ours"
    train(EXAMPLES, Settings(classifier="first"), theirs)
    train(EXAMPLES, Settings(classifier="arnr"), ours)
    with pytest.raises(IntoneError, match=r"theirs is not an intone model.* --classifier NAME"):
        label(model=theirs)
    with pytest.raises(IntoneError, match="theirs is not an intone model"):
        label(classifier="nec", model=theirs)
    with pytest.raises(IntoneError, match="ours is a model of classifier 'arnr', not of 'first'"):
        label(classifier="first", model=ours)
    with pytest.raises(IntoneError, match=r"'suffixed' failed to load .*theirs"):
        label(classifier="suffixed", model=theirs)


def test_a_failed_save_leaves_the_old_model(site, tmp_path):
    site.install("own", FIRST)
    (tmp_path / "model").write_text("old")
    with pytest.raises(IntoneError, match="'halfway' failed to save: OSError: disk full"):
        train(EXAMPLES, Settings(classifier="halfway"), tmp_path / "model")
    assert (tmp_path / "model").read_text() == "old"


def dense(matrix):
    return matrix.toarray().astype(np.float32)


@pytest.mark.parametrize(
    "steps",
    [
        [LinearSVC()],
        [RandomForestClassifier(5, random_state=0)],
        [KNeighborsClassifier(1)],
        [FunctionTransformer(dense, accept_sparse=True), LogisticRegression()],
    ],
)
def test_any_pipeline_keeps_the_contract(steps):
    check_classifier(from_sklearn(make_pipeline(CountVectorizer(), *steps)))


def test_a_fitted_pipeline_needs_no_plugin():
    pipeline = make_pipeline(CountVectorizer(), LinearSVC()).fit(EXAMPLES.texts, [1, 1, 2, 2])
    assert label("My old car.", classifier=ScikitLearn(pipeline)) == "2"


def test_a_file_may_not_bring_code_that_the_plugin_does_not_use(tmp_path):
    steps = CountVectorizer(), FunctionTransformer(dense), LogisticRegression()
    train(EXAMPLES, Settings(classifier=from_sklearn(make_pipeline(*steps))), tmp_path / "model")
    plain = from_sklearn(make_pipeline(CountVectorizer(), LogisticRegression()))
    with pytest.raises(IntoneError, match=r"not named in `trusted`.*dense"):
        label(classifier=plain, model=tmp_path / "model")


@pytest.mark.parametrize(("task", "plain"), [("sentiment", "neutral"), ("domain", "general")])
def test_a_saved_pipeline_takes_a_threshold(tmp_path, task, plain):
    classifier = from_sklearn(make_pipeline(CountVectorizer(), LogisticRegression()))
    train(EXAMPLES, Settings(classifier=classifier), tmp_path / "model")
    saved = {"classifier": classifier, "model": tmp_path / "model", "task": task}
    assert label("My old car.", **saved, options={"threshold": 0.5}) in EXAMPLES.labels
    assert label("My old car.", **saved, options={"threshold": 0.99}) == plain
    with pytest.raises(IntoneError, match="threshold must be a number from 0 to 1"):
        label(**saved, options={"threshold": 2})
