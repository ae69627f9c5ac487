import pickle
import subprocess
import sys

import numpy as np
import pytest

from intone import Frontend
from intone.data import Prosody
from intone.testing import check_classifier, make_sentences
from intone_lexica import LANGUAGES
from intone_lexica.errors import IntoneError
from intone_plugins.classifiers.neural import ADAPTER, Neural
from intone_plugins.classifiers.neural_encoder import ENCODER
from plugins.recipes.sentence_models.open_sets import tact_rows
from tests.models.swaps import swapped_sentences


@pytest.fixture(scope="module")
def neural():
    pytest.importorskip("onnxruntime", reason="needs the extra `neural`")
    return Neural()


def test_it_keeps_the_contract(neural):
    check_classifier(neural)


@pytest.mark.parametrize(
    ("lang", "text", "label"),
    [
        ("en", "I couldn't be happier with the new kitchen.", "positive"),
        ("de", "Das Essen hat mir überhaupt nicht geschmeckt.", "negative"),
        ("el", "Το λεωφορείο φεύγει στις οκτώ.", "neutral"),
        ("es", "El hotel era bonito, pero lo pasamos fatal.", "negative"),
        ("pt", "Fomos muito felizes no Porto.", "positive"),
    ],
)
def test_sentiment(neural, lang, text, label):
    assert Frontend(lang=lang, classifier=neural).analyze(text).sentences[0].label == label


@pytest.mark.parametrize("lang", LANGUAGES)
def test_who_is_meant_does_not_change_the_label(neural, lang):
    # A sample, as each sentence takes a pass through the encoder.
    for group in list(swapped_sentences(lang))[::5]:
        labels = [each.label for each in neural.predict(make_sentences(group, lang))]
        assert len(set(labels)) == 1, dict(zip(group, labels, strict=True))


def test_domain(neural, monkeypatch):
    monkeypatch.setattr(neural, "task", "domain")
    texts = ["The striker scored twice in the cup final.", "Well, I suppose you are right."]
    assert [each.label for each in neural.predict(make_sentences(texts))] == ["sports", "general"]


def test_the_users_rating_prevails(neural):
    frontend = Frontend(lang="en", classifier=neural, words={"disgusting": {"valence": 0.9}})
    assert frontend.analyze("That is disgusting.").sentences[0].label == "positive"


def test_a_sentence_gets_the_same_values_in_any_batch(neural):
    texts = [row.text for row in tact_rows("dev") if row.lang == "en"][:16]
    texts += [f"Room {number} is {state}." for number in range(4) for state in ("free", "awful")]
    frontend = Frontend(lang="en", classifier=neural)
    assert frontend.analyze_many(texts) == [frontend.analyze(text).sentences for text in texts]


@pytest.mark.parametrize(
    ("lang", "text", "emotion"),
    [
        ("en", "I am so scared that the roof will come down on us.", "fear"),
        ("de", "Ich vermisse sie so sehr, seit sie gestorben ist.", "sadness"),
        ("fr", "Quel bonheur de te revoir enfin !", "joy"),
        ("it", "Sono furioso, come ti permetti!", "anger"),
        ("fr", "Je vous appelle demain.", "neutral"),
    ],
)
def test_emotions_in_languages_with_and_without_a_lexicon(neural, caplog, lang, text, emotion):
    (sentence,) = Frontend(lang=lang, classifier=neural).analyze(text).sentences
    assert sentence.emotion == emotion
    assert (sentence.prosody == Prosody()) == (emotion == "neutral")
    assert not caplog.records


def test_it_runs_without_torch(neural):
    program = (
        "import sys; sys.modules.update(torch=None, transformers=None); import intone;"
        "print(intone.Frontend(classifier='neural').analyze('I love it!').sentences[0].label)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "positive\n"


def test_pickling_leaves_the_weights_behind(neural):
    assert len(pickle.dumps(neural)) < 1000


@pytest.fixture
def folder(neural, tmp_path, monkeypatch):
    """An empty folder for an encoder, and an empty cache, `tmp_path`."""
    module = "intone_plugins.classifiers.neural_preparing"
    monkeypatch.setattr(f"{module}.cached_assets_path", lambda *_: tmp_path)
    (tmp_path / "encoder").mkdir()
    return tmp_path / "encoder"


def link_publishers_files(folder):
    from intone_plugins.classifiers.neural_preparing import source_file

    for name in ("model.safetensors", "tokenizer.json"):
        (folder / name).symlink_to(source_file(ENCODER, name))


def test_a_folder_is_prepared_once_and_gives_the_same_answers(neural, folder):
    link_publishers_files(folder)
    sentences = make_sentences(["What a dreadful day."])
    assert Neural(encoder=folder).predict(sentences) == neural.predict(sentences)
    (prepared,) = folder.parent.glob("*.onnx")
    prepared.write_bytes(b"cut short")
    with pytest.raises(IntoneError, match=f"{prepared.name} is damaged: delete it"):
        Neural(encoder=folder)


def test_an_interrupted_preparation_leaves_nothing(folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    link_publishers_files(folder)
    monkeypatch.setattr("intone_plugins.classifiers.neural_graph.encoder_model", interrupt)
    with pytest.raises(KeyboardInterrupt):
        Neural(encoder=folder)
    assert list(folder.parent.iterdir()) == [folder]


def test_another_encoder_of_the_same_shape_is_refused(folder):
    from safetensors.numpy import save_file

    save_file({"embeddings.LayerNorm.bias": np.zeros(768, "f")}, folder / "model.safetensors")
    with pytest.raises(IntoneError, match="the adapter does not fit"):
        Neural(encoder=folder)


@pytest.mark.parametrize("content", [None, b"", b"version https://git-lfs.github.com/spec/v1"])
def test_missing_or_damaged_weights_are_named(folder, content):
    if content is not None:
        (folder / "model.safetensors").write_bytes(content)
    with pytest.raises(IntoneError, match=r"cannot load the encoder .*model\.safetensors"):
        Neural(encoder=folder)


def test_a_missing_extra_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(IntoneError, match=r"pip install 'intone\[neural\]'"):
        Neural()


def test_the_adapter_is_small():
    assert ADAPTER.stat().st_size < 10_000_000
