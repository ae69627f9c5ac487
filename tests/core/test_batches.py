"""How sentences are gathered into batches, and what a batch leaves behind."""

import gc
import sys
from contextlib import suppress
from types import SimpleNamespace

import pytest

from intone import Frontend, IntoneError, Prediction
from intone.chain import BATCH
from intone.rate import step

FRONTEND = Frontend(lang="en")


def judged_by(predict):
    return FRONTEND.with_options(classifier=SimpleNamespace(predict=predict))


def test_the_first_batch_is_small_and_short_sentences_fill_one_early():
    sentence = "The long train from the coast leaves this station at nine, or a little later. "
    first, second, *_ = map(len, FRONTEND.batches(sentence * 4000))
    assert first * len(sentence) <= BATCH < second * len(sentence) / 2
    assert max(map(len, FRONTEND.batches("Not at all. " * 20_000))) < 11_000


def test_a_piece_of_many_short_sentences_is_one_batch():
    """`--lines` relies on it, to answer each line with one request."""
    piece = "Go on. " * (BATCH // 7)
    assert [len(each) for each in FRONTEND.batches([piece])] == [BATCH // 7 - 1, 1]


@pytest.mark.parametrize("enabled", [True, False])
@pytest.mark.parametrize("predict", [lambda _: [Prediction("a", 1.0)], lambda _: 1 / 0])
def test_the_garbage_collector_is_left_as_it_was(enabled, predict):
    (gc.enable if enabled else gc.disable)()
    try:
        with suppress(IntoneError):
            for _ in judged_by(predict).batches("Hello there."):
                assert gc.isenabled() == enabled
        assert gc.isenabled() == enabled
    finally:
        gc.enable()


def test_a_collector_that_was_found_off_is_not_switched_off_again(monkeypatch):
    """Another thread may have enabled it in between, and nobody would do so a second time."""
    monkeypatch.setattr(gc, "isenabled", lambda: False)
    FRONTEND.ssml("Hello there.")
    monkeypatch.undo()
    try:
        assert gc.isenabled()
    finally:
        gc.enable()


def test_a_batch_in_two_languages_is_rated_once(monkeypatch):
    rated, skim = [], step.skim
    monkeypatch.setattr(step, "skim", lambda tokens: rated.extend(tokens.sentences) or skim(tokens))
    texts = ["What a wonderful day it is for all of us!", "Das ist für uns ein schöner Tag!"]
    Frontend().analyze_many(texts)
    assert [each.lang for each in rated] == ["en", "de"]


def test_a_classifier_is_blamed_for_its_own_exit_but_not_for_a_signal():
    with pytest.raises(IntoneError, match="failed to predict: SystemExit: 2"):
        judged_by(lambda _: sys.exit(2)).ssml("Hello there.")
    with pytest.raises(SystemExit, match="143"):
        judged_by(lambda _: sys.exit(143)).ssml("Hello there.")
