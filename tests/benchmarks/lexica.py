"""The figures of docs/lexica.md and docs/lexicon-expansion.md.

python -m tests.benchmarks.lexica shipped|estimator|coverage $DATA
python -m tests.benchmarks.lexica best $DATA PIPELINES [LANG]...
python -m tests.benchmarks.lexica metrics $DATA NLTK_CORPORA

Each function returns rows of a table. Speed is in tests.benchmarks.lexica_speed.
"""

import sys
from pathlib import Path

import numpy as np

from intone_lexica import (
    DIMENSIONS,
    LANGUAGES,
    ContextSimilarity,
    Encoder,
    Kind,
    Lexicon,
    Method,
    RatedWords,
    Source,
    count_texts,
    cross_validate,
    fold,
    read_norms,
    read_vectors,
)
from intone_lexica.expansion.choices import METRICS
from intone_lexica.expansion.evaluation import score
from intone_lexica.files.tables import read_tsv
from intone_lexica.lexicon import FullLexicon
from lexica.recipes.embeddings import ENCODERS
from lexica.recipes.training_words import training_words
from lexica.recipes.vocabulary import PIPELINES

CORPORA = {
    "en": "europarl_raw/english/* gutenberg/*.txt reuters/t*/* movie_reviews/*/* abc/*.txt "
    "webtext/*.txt state_union/*.txt",
    "de": "europarl_raw/german/*",
    "el": "europarl_raw/greek/*",
    "es": "europarl_raw/spanish/*",
    "pt": "europarl_raw/portuguese/* machado/*/*.txt",
}


def ten_fold(data, code):
    return read_norms(Path(data, f"evaluation/words-10fold/{code}.tsv"))


def cells(scores):
    """r / sign accuracy for each dimension."""
    return [
        f"{scores[name].r:.3f} / {100 * scores[name].accuracy:.1f}" if name in scores else "-"
        for name in DIMENSIONS
    ]


def scores_of(estimates, ratings):
    return {
        name: score(estimates[:, at], ratings[:, at])
        for at, name in enumerate(DIMENSIONS)
        if not np.isnan(ratings[:, at]).all()
    }


def shipped(data):
    """The shipped lexica on ratings that they never saw, and on words that no training set has."""
    rows = [["norms", "words", "n", *DIMENSIONS]]
    sets = {code: ten_fold(data, code) for code in LANGUAGES}
    sets["en-warriner"] = read_norms(Path(data, "evaluation/words/en-warriner.tsv"))
    for name, norms in sets.items():
        estimates = Lexicon.shipped(name[:2]).rate(norms.words).values
        trained = set(map(fold, training_words(name[:2], Path(data)).words))
        unseen = np.array([fold(word) not in trained for word in norms.words])
        for which, kept in (("in no training set", unseen), ("all", np.ones_like(unseen))):
            scores = scores_of(estimates[kept], norms.values[kept])
            rows.append([name, which, kept.sum(), *cells(scores)])
    return rows


def estimator(data):
    """Take words out of a shipped lexicon, fit its estimator again, and estimate them."""
    rows = [["language", "words held out, against", *DIMENSIONS]]
    for code in LANGUAGES:
        entries, norms = Lexicon.shipped(code).entries, ten_fold(data, code)
        keys = [entries.trie.restore_key(number) for number in range(len(entries.trie))]
        sample = np.flatnonzero(entries.kinds == Kind.content)[::20]
        removed = {keys[number] for number in sample} | set(map(fold, norms.words))
        kept = [number for number, key in enumerate(keys) if key not in removed]
        rest = FullLexicon.build(
            [keys[number] for number in kept],
            entries.values[kept],
            kinds=entries.kinds[kept],
            examples=120_000,
        )
        for against, words, ratings in (
            ("their entries", [keys[number] for number in sample], entries.values[sample]),
            ("people's ratings", norms.words, norms.values),
        ):
            rows.append([code, against, *cells(scores_of(rest.rate(words).values, ratings))])
    return rows


def coverage(data):
    """The share of the words of modern text that have an entry, as spaCy tokenizes it."""
    import spacy

    rows = [["language", "entries", "MB", "Universal Dependencies", "SIB-200"]]
    for code in LANGUAGES:
        lexicon, tokenizer = Lexicon.shipped(code), spacy.blank(code).tokenizer
        treebank = Path(data, f"evaluation/splitting/{code}.txt").read_text("utf-8").splitlines()
        shares = []
        for texts in (treebank, sentences(Path(data, f"open/sentences/{code}-sib200.tsv"))):
            words = [token.text for doc in tokenizer.pipe(texts) for token in doc if token.is_alpha]
            shares.append(f"{np.mean(lexicon.rate(words).sources == Source.lexicon):.2%}")
        rows.append(
            [code, f"{len(lexicon):,}", f"{lexicon.path.stat().st_size / 1e6:.1f}", *shares]
        )
    return rows


def best(data, pipelines, *codes):
    """Cross-validation on pretrained vectors and encoders, alone and with the shipped lexicon."""
    rows = [["language", "method", *DIMENSIONS]]
    encoders = [Encoder(ENCODERS[name]) for name in ("labse", "mpnet")]
    for code in codes or LANGUAGES:
        norms = ten_fold(data, code)
        similarities = [read_vectors(Path(pipelines, PIPELINES[code])), *encoders]
        alone = RatedWords.of(norms, similarities)
        helped = RatedWords.of(norms, similarities, Lexicon.shipped(code))
        for name, rated, method in (
            ("formula, ridge", alone, Method("ridge")),
            ("kernel ridge", alone, Method()),
            ("kernel ridge, transfer", helped, Method()),
        ):
            rows.append([code, name, *cells(cross_validate(rated, method))])
    return rows


def sentences(path):
    return [row["text"] for row in read_tsv(path)]


def corpus_texts(data, corpora, code):
    for pattern in CORPORA[code].split():
        for path in sorted(Path(corpora).glob(pattern)):
            text = path.read_bytes().decode("utf-8" if "europarl" in pattern else "latin-1")
            # These are wrapped by hand, and a window stops at the end of a line.
            yield text if "europarl" in pattern else " ".join(text.split())
    for path in sorted(Path(data, "open/sentences").glob(f"{code}-*.tsv")):
        yield "\n".join(sentences(path))


def metrics(data, corpora):
    """The paper's table: valence, 600 seeds, least squares, a window of one word."""
    labels = ["words in the corpus", "rated words covered", *METRICS, "W+4gram-PPMI, ridge"]
    columns = [["", *labels]]
    for code in LANGUAGES:
        norms = ten_fold(data, code)
        norms.values[:, 1:] = np.nan
        counts = count_texts(["\n".join(corpus_texts(data, corpora, code))])
        results = []
        for metric in METRICS:
            rated = RatedWords.of(norms, [ContextSimilarity(counts, metric)])
            results.append(cells(cross_validate(rated, Method("least-squares")))[0])
        results.append(cells(cross_validate(rated, Method("ridge")))[0])
        size = f"{counts.frequencies.sum() / 1e6:.1f} million"
        columns.append([code, size, f"{rated.points.covered.mean():.0%}", *results])
    return list(zip(*columns, strict=True))


def print_table(rows):
    for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]:
        print("| " + " | ".join(map(str, row)) + " |")


if __name__ == "__main__":
    tables = {each.__name__: each for each in (shipped, estimator, coverage, best, metrics)}
    if len(sys.argv) < 3 or sys.argv[1] not in tables:
        sys.exit(__doc__)
    print_table(tables[sys.argv[1]](*sys.argv[2:]))
