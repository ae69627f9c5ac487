import bz2
import gzip
import lzma
from collections import Counter
from math import log

import joblib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone_lexica import ContextSimilarity, IntoneError, count_corpus, count_texts
from intone_lexica.expansion import corpus
from intone_lexica.files import streams


def pairs_of(counts):
    cells = counts.pairs.tocoo()
    words = counts.words
    return {
        (words[i], words[j]): n for i, j, n in zip(cells.row, cells.col, cells.data, strict=True)
    }


def test_words_are_folded_and_windows_stop_at_line_ends():
    counts = count_texts(["Don’t STOP, 42 don't!\r\nहिन्दी well-made"])
    assert counts.words == ["don't", "stop", "हिन्दी", "well-made"]
    assert counts.frequencies.tolist() == [2, 1, 1, 1]
    assert pairs_of(counts) == {
        ("don't", "stop"): 2,
        ("stop", "don't"): 2,
        ("हिन्दी", "well-made"): 1,
        ("well-made", "हिन्दी"): 1,
    }


LINES = st.lists(st.lists(st.sampled_from("abcdefg"), max_size=7), max_size=4)


@given(st.lists(LINES, max_size=6), st.integers(1, 4))
def test_counts_of_shards_are_those_of_a_plain_loop(shards, window):
    shards = [*shards, [["a"]]]
    expected = Counter(
        (line[i], line[j])
        for shard in shards
        for line in shard
        for i in range(len(line))
        for j in range(len(line))
        if 0 < abs(i - j) <= window
    )
    texts = ["\n".join(map(" ".join, shard)) for shard in shards]
    assert pairs_of(count_texts(texts, window=window)) == expected


@pytest.mark.parametrize(
    ("name", "pack"),
    [("c.txt", bytes), ("c.gz", gzip.compress), ("c.bz2", bz2.compress), ("c.xz", lzma.compress)],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1253"])
def test_files_stream_in_blocks(saved, monkeypatch, name, pack, encoding):
    monkeypatch.setattr(streams, "_BLOCK_BYTES", 101)
    text = "καλή μέρα κόσμε\n" * 100
    path, read = saved(pack(text.encode(encoding)), name), []
    counts = count_corpus([path], advance=read.append)
    assert pairs_of(counts) == pairs_of(count_texts([text]))
    assert sum(read) == path.stat().st_size


def test_a_bad_corpus_names_the_cause(saved):
    with pytest.raises(IntoneError, match=r"c\.gz cannot be unpacked"):
        count_corpus([saved(gzip.compress(b"some words" * 99)[:-12], "c.gz")], jobs=2)
    with pytest.raises(IntoneError, match="holds no words"):
        count_corpus([saved("1 2 3")])


@pytest.fixture
def files(world, monkeypatch):
    monkeypatch.setattr(corpus, "_SMALLEST_SHARD", 1000)
    return [world.corpus] * 5


def test_a_long_line_loses_no_pair():
    assert pairs_of(count_texts(["well-made word " * 20_000]))["word", "well-made"] == 39_999


def test_processes_count_as_one_does(files):
    assert pairs_of(count_corpus(files, jobs=2)) == pairs_of(count_corpus(files))


def test_a_dask_cluster_counts_as_one_process_does(files):
    distributed = pytest.importorskip("distributed", reason="needs dask[distributed]")
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        with joblib.parallel_config(backend="dask"):
            counts = count_corpus(files, jobs=2)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) >= 5
    alone = count_corpus(files)
    assert (counts.words, pairs_of(counts)) == (alone.words, pairs_of(alone))


def weights(metric, word):
    counts = count_texts(["x abcde\nx abcde\nx abcdf\ny abcdf\ny z"])
    return sorted(ContextSimilarity(counts, metric).embed([word]).data.tolist())


def test_the_six_metrics_by_hand():
    # Of 10 pairs, x is in 3, and has 2 of the 2 with abcde and 1 of the 2 with abcdf.
    words = [log(1 * 10 / (3 * 2)), log(2 * 10 / (3 * 2))]
    # Of 14 4-grams, x has 6: 3 of the 4 abcd, 2 of the 2 bcde, and 1 of the 2 bcdf.
    grams = [log(1 * 14 / (6 * 2)), log(3 * 14 / (6 * 4)), log(2 * 14 / (6 * 2))]
    assert weights("W-B", "x") == [1, 1]
    assert weights("W-PPMI", "X") == pytest.approx(words)
    assert weights("4gram-B", "x") == [1] * 3
    assert weights("4gram-PPMI", "x") == pytest.approx(grams)
    assert weights("2/3/4gram-B", "x") == [1] * (5 + 4 + 3)
    assert weights("W+4gram-PPMI", "x") == pytest.approx(sorted(words + grams))
    assert weights("W-PPMI", "unknown") == []


def test_negative_pmi_is_dropped():
    counts = count_texts(["a b\n" + "a c\n" * 9 + "d b\n" * 9])
    vector = ContextSimilarity(counts, "W-PPMI").embed(["a"]).toarray()[0]
    assert [counts.words[at] for at in np.flatnonzero(vector)] == ["c"]
