"""Speed and memory of lookup, corpus counting and expansion.

python -m tests.benchmarks.lexica_speed lookup
python -m tests.benchmarks.lexica_speed expand
python -m tests.benchmarks.lexica_speed counting NLTK_CORPORA [MILLIONS_OF_WORDS]

Each function yields (what, result). Times are CPU times.
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import process_time

import numpy as np

from intone_lexica import LANGUAGES, Lexicon, Source

INTONE = [sys.executable, "-m", "intone"]
COUNT = """
import sys, intone_lexica
counts = intone_lexica.count_corpus(sys.argv[1:])
print(counts.frequencies.sum(), counts.pairs.nnz)
"""


def measured(command):
    """CPU seconds, peak megabytes and output of a command on one thread."""
    single = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=single) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output


def seconds(function, *arguments):
    start = process_time()
    function(*arguments)
    return process_time() - start


def lookup():
    command = [*INTONE, "lexicon", "lookup", "--lang", "de", "Freude", "Liebeskummerlied"]
    yield "`intone lexicon lookup`", f"{median(measured(command)[0] for _ in range(7)):.2f} s"
    paths = [Lexicon.shipped(code).path for code in LANGUAGES]
    yield (
        "Opening the slowest lexicon",
        f"{1000 * max(seconds(Lexicon.open, p) for p in paths):.0f} ms",
    )
    german = Lexicon.shipped("de")
    known = random.Random(0).sample(german.entries.trie.keys(), 40_000)
    unknown = [first + second for first, second in zip(known[::2], known[1::2], strict=True)]
    assert np.mean(german.rate(unknown).sources == Source.estimated) > 0.99
    for name, words in (("known", known), ("estimated", unknown)):
        each = seconds(german.rate, words) / len(words)
        alone = sum(seconds(german.rate, [word]) for word in words[:2000]) / 2000
        yield f"One {name} word", f"{1e6 * each:.1f} µs in a batch, {1e6 * alone:.0f} µs alone"


def real_words(count):
    keys = {key: None for code in LANGUAGES for key in Lexicon.shipped(code).entries.trie}
    return random.Random(0).sample([key for key in keys if key.isalpha()], count)


def expand(size=400_000):
    """From a fastText text file with 300 dimensions, and 1,000 words rated on all three."""
    rng, words = np.random.default_rng(0), real_words(size)
    numbers = np.array([f"{value:.4f}" for value in rng.normal(0, 0.1, 10_000)], object)
    with tempfile.TemporaryDirectory() as folder:
        vectors, norms, output = (Path(folder, name) for name in ("v.vec", "n.csv", "out"))
        with vectors.open("w", encoding="utf-8") as file:
            for word in words:
                file.write(f"{word} {' '.join(numbers[rng.integers(10_000, size=300)])}\n")
        rows = (",".join([word, *map(str, rng.uniform(1, 9, 3))]) for word in words[:1000])
        norms.write_text("\n".join(["word,valence,arousal,dominance", *rows]), "utf-8")
        command = [*INTONE, "lexicon", "expand", norms, "--vectors", vectors, "-o", output]
        time, memory, _ = measured(command)
        assert len(Lexicon.open(output)) == size
    yield f"`lexicon expand` to {size:,} words", f"{time:.1f} s, {memory:,.0f} MB"


def counting(corpora, millions=100):
    """Real text read again and again adds no counts. Words drawn at random add the most."""
    size = int(millions) * 1_000_000
    books = sorted(Path(corpora, "gutenberg").glob("*.txt"))
    text = "\n".join(path.read_text("latin-1") for path in books)
    rng, words = np.random.default_rng(0), np.array(real_words(200_000), object)
    zipf = np.cumsum(1 / np.arange(1, len(words) + 1))
    with tempfile.TemporaryDirectory() as folder:
        real, drawn = Path(folder, "real.txt"), Path(folder, "drawn.txt")
        real.write_text(text * 5, "utf-8")
        with drawn.open("w", encoding="utf-8") as file:
            for _ in range(size // 100_000):
                sample = words[np.searchsorted(zipf, rng.uniform(0, zipf[-1], 100_000))]
                file.writelines(" ".join(line) + "\n" for line in sample.reshape(-1, 20))
        repeats = -(-size // (5 * len(text.split())))
        for name, files in (
            ("English books", [real]),
            ("The same, repeated", [real] * repeats),
            ("200,000 words drawn by Zipf's law", [drawn]),
        ):
            time, memory, output = measured([sys.executable, "-c", COUNT, *files])
            tokens, pairs = (int(count) / 1e6 for count in output.split())
            yield (
                f"{name}: {tokens:.0f} million words, {pairs:.1f} million distinct pairs",
                f"{tokens / time:.1f} million words/s, {memory:,.0f} MB",
            )


if __name__ == "__main__":
    parts = {each.__name__: each for each in (lookup, expand, counting)}
    if len(sys.argv) < 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    for what, result in parts[sys.argv[1]](*sys.argv[2:]):
        print(f"| {what} | {result} |", flush=True)
