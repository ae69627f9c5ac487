import gzip
from dataclasses import replace

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression, Ridge

from intone_lexica import (
    ContextSimilarity,
    Encoder,
    IntoneError,
    Lexicon,
    Method,
    Norms,
    RatedWords,
    Source,
    count_corpus,
    cross_validate,
    expand,
    read_norms,
    read_vectors,
)
from intone_lexica.expansion.choices import ESTIMATORS, METRICS
from intone_lexica.expansion.evaluation import score
from intone_lexica.expansion.regression import select_seeds
from intone_lexica.expansion.similarity import Points


@pytest.fixture(scope="module")
def rated(world):
    return RatedWords.of(read_norms(world.norms), [read_vectors(world.vectors)])


def test_seeds_are_extreme_and_balanced():
    ratings = np.array([0.9, 0.8, 0.7, 0.6, 0.1, 0, -0.2, -0.5, -0.95])
    assert sorted(ratings[select_seeds(ratings, 4)]) == [-0.95, -0.5, 0.8, 0.9]
    assert len(set(select_seeds(ratings, 600))) == 9


@pytest.mark.parametrize(
    ("method", "reference"),
    [(Method("least-squares", 10), LinearRegression()), (Method("ridge", 10, 0.05), Ridge(0.05))],
)
def test_the_formula_agrees_with_scikit_learn(rated, method, reference):
    ratings = rated.norms.values[:, 0].astype(float)
    fit = rated.fit(method, 0, np.arange(150))
    terms = rated.cosines[:, fit.anchors] * ratings[fit.anchors]
    expected = reference.fit(terms[:150], ratings[:150]).predict(terms[150:])
    found = fit.predict(rated.cosines[150:, fit.anchors], rated.prior[150:])
    assert len(fit.anchors) == 10
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_kernel_ridge_agrees_with_scikit_learn(rated):
    ratings, units = rated.norms.values[:150, 0], rated.points.blocks[0]
    fit = rated.fit(Method("kernel", factor=0.3), 0, np.arange(150))
    reference = KernelRidge(alpha=0.3, kernel="rbf", gamma=fit.sharpness / 2)
    expected = reference.fit(units[:150], ratings - ratings.mean()).predict(units[150:])
    found = fit.predict(rated.cosines[150:, :150], rated.prior[150:])
    np.testing.assert_allclose(found, expected + ratings.mean(), atol=1e-4)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_cross_validation_finds_signal_and_no_leak(rated, estimator):
    method = Method(estimator, seeds=60)
    scores = cross_validate(rated, method)
    assert list(scores) == ["valence", "arousal"]
    assert scores["valence"].r > 0.8
    shuffles = (np.random.default_rng(seed).permutation(rated.norms.values) for seed in range(4))
    noises = (replace(rated, norms=Norms(rated.norms.words, values)) for values in shuffles)
    assert np.mean([cross_validate(noise, method, 4)["valence"].r for noise in noises]) < 0.1


def test_tuned_ridge_holds_where_least_squares_overfits(world):
    similarity = ContextSimilarity(count_corpus([world.corpus]), "4gram-B")
    rated = RatedWords.of(read_norms(world.norms), [similarity, read_vectors(world.vectors)])
    plain, ridge = (
        cross_validate(rated, Method(name))["arousal"].r for name in ("least-squares", "ridge")
    )
    assert ridge > plain + 0.02


def test_score_leaves_out_unrated_words_and_neutral_signs():
    found = score(np.array([0.5, -0.5, 0.5, -0.5, 9]), np.array([1, -1, -1, 0, np.nan]))
    assert found == pytest.approx((0.3015, 2 / 3, 4), abs=1e-4)


@pytest.mark.parametrize("metric", METRICS)
def test_each_corpus_metric_expands(world, metric):
    similarity = ContextSimilarity(count_corpus([world.corpus]), metric)
    assert world.r(expand(read_norms(world.norms), [similarity], method=Method("ridge"))) > 0.9


def test_an_expanded_lexicon_keeps_the_ratings_and_survives_saving(world, tmp_path):
    norms = read_norms(world.norms)
    made = expand(norms, [read_vectors(world.vectors)])
    assert min(world.r(made, 0), world.r(made, 1)) > 0.8
    np.testing.assert_allclose(
        made.rate(norms.words).values, np.nan_to_num(norms.values), atol=0.006
    )
    for name in ("out.lexicon", "out.tsv"):
        made.save(tmp_path / name)
        found = Lexicon.open(tmp_path / name).rate(world.words)
        np.testing.assert_allclose(found.values, made.rate(world.words).values, atol=1e-6)


@pytest.mark.parametrize("name", ["out.lexicon", "out.csv"])
def test_over_a_shipped_lexicon_it_gives_groups_no_feeling(world, tmp_path, name):
    norms = read_norms(world.norms)
    norms.words[0] = "muslim"
    expand(norms, [read_vectors(world.vectors)]).save(tmp_path / name)
    english = Lexicon.shipped("en")
    before = english.rate(["Muslim"])
    after = english.overridden_by(Lexicon.open(tmp_path / name)).rate(["Muslim"])
    assert (after.sources[0], after.kinds[0]) == (Source.user, before.kinds[0])
    assert after.values[0] == pytest.approx([*norms.values[0, :2], before.values[0, 2]], abs=0.006)


def test_transfer_adds_what_the_similarity_lacks(world):
    norms, corpus = read_norms(world.norms), ContextSimilarity(count_corpus([world.corpus]))
    other = Lexicon.from_entries(dict(zip(world.words, world.truth * -0.5, strict=True)))
    assert cross_validate(RatedWords.of(norms, [corpus]), folds=3)["arousal"].r < 0.3
    for estimator in ("kernel", "ridge"):
        assert world.r(expand(norms, [corpus], transfer=other, method=Method(estimator)), 1) > 0.99


def test_fusion_averages_cosines_and_covers_what_either_does():
    points = Points.fused(
        [np.array([[3.0, 0], [1, 0], [0, 0], [0, 0]]), np.array([[0, 2.0], [5, 0], [0, 1], [0, 0]])]
    )
    assert points.cosines(points)[0] == pytest.approx([1, 0.5, 0.5**0.5, 0])
    assert points.covered.tolist() == [True, True, True, False]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("fasttext.vec", "2 2\nGood 1 2 \n#bad 3 4.0 \n"),
        ("glove.txt", "Good 1 2\r\n. . . 5 6\r\n\r\n#bad 3 4"),
        ("tabs.txt.gz", gzip.compress(b"Good\t1\t2\n#bad\t3\t4\n")),
    ],
)
def test_vector_files(saved, name, content):
    vectors = read_vectors(saved(content, name))
    assert vectors.embed(["good", "#BAD", "other"]).tolist() == [[1, 2], [3, 4], [0, 0]]


@pytest.mark.parametrize(
    "line", ["short 1.0", "long 1.0 2.0 3.0", "text 1 x", "void nan 1", "bare"]
)
def test_a_bad_vector_line_is_named(saved, line):
    with pytest.raises(IntoneError, match=f"'{line}' is not a word and 2 numbers"):
        read_vectors(saved(f"good 1 2\n{line}\n"))


def test_a_spacy_pipeline_gives_its_vectors(tmp_path):
    import spacy

    nlp = spacy.blank("en")
    nlp.to_disk(tmp_path / "blank")
    for word, vector in {"Bush": [1, 2], "bush": [3, 4]}.items():
        nlp.vocab.set_vector(word, np.array(vector, np.float32))
    nlp.to_disk(tmp_path / "full")
    assert read_vectors(tmp_path / "full").embed(["BUSH"]).tolist() == [[3, 4]]
    with pytest.raises(IntoneError, match="has no word vectors"):
        read_vectors(tmp_path / "blank")
    with pytest.raises(IntoneError, match="neither a file of vectors nor an installed"):
        read_vectors("xx_no_such_pipeline")


def test_an_encoder_rates_any_word():
    pytest.importorskip("transformers", reason="needs the encoder extra")
    good, bad = "joy love happy great kind smile", "hate pain awful cruel grief murder"
    ratings = np.repeat([[0.8, np.nan, np.nan], [-0.8, np.nan, np.nan]], 6, axis=0)
    encoder = Encoder("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    words = ["glücklich", "horrible"]
    made = expand(Norms(f"{good} {bad}".split(), ratings), [encoder], words=words)
    assert np.sign(made.rate(words).values[:, 0]).tolist() == [1, -1]


def test_norms_of_another_language_are_refused(world):
    norms = Norms(["joy", "woe"], np.zeros((2, 3)))
    with pytest.raises(IntoneError, match="knows 0 of the 2 rated words"):
        expand(norms, [read_vectors(world.vectors)])
