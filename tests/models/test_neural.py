import pickle
import sys

import pytest

from intone import Frontend
from intone.testing import check_classifier, make_sentences
from intone_lexica import LANGUAGES
from intone_lexica.errors import IntoneError
from intone_plugins.classifiers.neural import ADAPTER, Neural
from intone_plugins.classifiers.neural_encoder import like_lengths
from tests.models.swaps import swapped_sentences


@pytest.fixture(scope="module")
def neural():
    pytest.importorskip("transformers", reason="needs the extra `neural`")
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


def test_many_sentences_share_one_pass(neural):
    passes = []
    hook = neural._encoder._model.register_forward_hook(lambda *_: passes.append(1))
    neural.predict(make_sentences([f"Room {number} is free." for number in range(40)]))
    hook.remove()
    assert len(passes) == 1


def test_pickling_leaves_the_weights_behind(neural):
    assert len(pickle.dumps(neural)) < 1000


def test_another_encoder_in_a_folder_is_refused(neural, tmp_path):
    from transformers import XLMRobertaConfig, XLMRobertaModel

    sizes = {"hidden_size": 8, "num_attention_heads": 1, "num_hidden_layers": 1, "vocab_size": 9}
    XLMRobertaModel(XLMRobertaConfig(**sizes)).save_pretrained(tmp_path)
    neural._encoder._tokenizer.save_pretrained(tmp_path)
    with pytest.raises(IntoneError, match="the adapter does not fit"):
        Neural(encoder=tmp_path)


def test_an_empty_folder_is_named(neural, tmp_path):
    with pytest.raises(IntoneError, match=f"cannot load the encoder .*{tmp_path.name}"):
        Neural(encoder=tmp_path)


def test_a_missing_extra_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(IntoneError, match=r"pip install 'intone\[neural\]'"):
        Neural()


def test_batches_hold_texts_of_like_length():
    assert like_lengths([9, 2, 3, 30, 2, 8], pieces=20) == [[1, 4, 2], [5, 0], [3]]


def test_the_adapter_is_small():
    assert ADAPTER.stat().st_size < 10_000_000
