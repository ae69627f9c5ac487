"""`intone lexicon expand` and `intone lexicon evaluate`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from intone.cli.options import Command
from intone.cli.progress import progress
from intone_lexica import DIMENSIONS, LANGUAGES, IntoneError
from intone_lexica.expansion.choices import DEFAULT_SEEDS, ESTIMATORS, METRICS

if TYPE_CHECKING:
    from intone_lexica import Lexicon, Norms
    from intone_lexica.expansion.evaluation import Score
    from intone_lexica.expansion.regression import Method
    from intone_lexica.expansion.similarity import Similarity

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_OUTPUT = click.Path(dir_okay=False, readable=False, path_type=Path)
_COUNT = click.IntRange(min=1)
_SEED_COUNTS = (10, 25, 50, 100, 200, 300, 400, 500, 600, 700, 800, 900)

_SHARED = [
    click.argument("norms", type=_FILE),
    click.option(
        "--corpus", type=_FILE, multiple=True, help="Text, plain or compressed; repeatable."
    ),
    click.option(
        "--metric",
        type=click.Choice(list(METRICS), case_sensitive=False),
        default="W-PPMI",
        metavar="NAME",
        help=f"For --corpus: {', '.join(METRICS)}. Default: W-PPMI.",
    ),
    click.option("--window", type=_COUNT, default=1, help="Words each side. Default: 1."),
    click.option("--jobs", type=_COUNT, help="Processes that count the corpus. Default: 1."),
    click.option(
        "--vectors",
        metavar="SOURCE",
        multiple=True,
        help="A word2vec or fastText text file, or a spaCy pipeline; repeatable.",
    ),
    click.option(
        "--encoder", metavar="NAME", multiple=True, help="A Hugging Face model; repeatable."
    ),
    click.option(
        "--transfer", metavar="LANG|FILE", help="A lexicon whose values serve as further features."
    ),
    click.option(
        "--estimator",
        type=click.Choice(ESTIMATORS),
        help="Kernel ridge (default), or the seed-word formula fitted either way.",
    ),
    click.option("--seeds", type=_COUNT, help=f"For the formula. Default: {DEFAULT_SEEDS}."),
    click.option("--ridge-factor", type=float, help="Default: tuned on the training words."),
    *(
        click.option(f"--{role}-column", metavar="NAME", help="If the header leaves doubt.")
        for role in ("word", *DIMENSIONS)
    ),
    click.option(
        "--scale",
        metavar="[DIMENSION=]LOW..HIGH",
        multiple=True,
        help="Of the ratings, if they leave doubt; repeatable.",
    ),
    click.option("--encoding", metavar="NAME", help="Of the text files. Default: detected."),
]


def _shared_options(command: Command) -> Command:
    return reduce(lambda decorated, option: option(decorated), reversed(_SHARED), command)


@dataclass(frozen=True)
class _Request:
    """The options that both commands take."""

    norms: Path
    corpus: Sequence[Path]
    metric: str
    window: int
    jobs: int | None
    vectors: Sequence[str]
    encoder: Sequence[str]
    transfer: str | None
    estimator: str | None
    seeds: int | None
    ridge_factor: float | None
    word_column: str | None
    valence_column: str | None
    arousal_column: str | None
    dominance_column: str | None
    scale: Sequence[str]
    encoding: str | None

    def method(self) -> "Method":
        from intone_lexica.expansion.regression import Method

        estimator = self.estimator or ("ridge" if self.seeds else "kernel")
        if estimator == "kernel" and self.seeds:
            raise IntoneError("--seeds is for ridge and least-squares: kernel uses every word")
        return Method(estimator, self.seeds or DEFAULT_SEEDS, self.ridge_factor)

    def read_norms(self) -> "Norms":
        from intone_lexica.files.norms import read_norms
        from intone_lexica.files.scales import parse_scale

        named = {role: getattr(self, f"{role}_column") for role in ("word", *DIMENSIONS)}
        columns = {role: name for role, name in named.items() if name is not None}
        scales: dict[str, tuple[float, float]] = {}
        # A scale for one dimension wins over a scale for all.
        for name, _, ends in sorted(text.lower().rpartition("=") for text in self.scale):
            if name and name not in DIMENSIONS:
                raise IntoneError(f"--scale: {name!r} is not one of {', '.join(DIMENSIONS)}")
            scales |= dict.fromkeys([name] if name else DIMENSIONS, parse_scale(ends))
        return read_norms(self.norms, columns=columns, scales=scales, encoding=self.encoding)

    def similarities(self) -> list["Similarity"]:
        from intone_lexica import ContextSimilarity, Encoder, count_corpus, read_vectors

        if not (self.corpus or self.vectors or self.encoder):
            raise IntoneError("name a similarity: --corpus, --vectors or --encoder")
        found: list[Similarity] = [Encoder(name) for name in self.encoder]
        for source in self.vectors:
            with progress("Reading vectors", _size([Path(source)])) as advance:
                found.append(read_vectors(source, encoding=self.encoding, advance=advance))
        if self.corpus:
            with progress("Counting", _size(self.corpus)) as advance:
                counts = count_corpus(
                    self.corpus,
                    window=self.window,
                    jobs=self.jobs,
                    encoding=self.encoding,
                    advance=advance,
                )
            found.insert(0, ContextSimilarity(counts, self.metric))
        return found

    def transfer_lexicon(self) -> "Lexicon | None":
        from intone_lexica import Lexicon

        if self.transfer is None:
            return None
        return (Lexicon.shipped if self.transfer in LANGUAGES else Lexicon.open)(self.transfer)

    def check_output(self, output: Path, *more_inputs: Path | None) -> None:
        """Refuse now what would fail, or do harm, after minutes of work."""
        if not output.resolve().parent.is_dir():
            raise IntoneError(f"cannot write {output}: there is no folder {output.parent}")
        inputs = [self.norms, *self.corpus, *self.vectors, self.transfer, *more_inputs]
        for path in map(Path, filter(None, inputs)):
            if output.exists() and path.exists() and output.samefile(path):
                raise IntoneError(f"{output} is an input: write to another file")


def _size(paths: Sequence[Path]) -> int | None:
    return sum(path.stat().st_size for path in paths if path.is_file()) or None


@click.command()
@_shared_options
@click.option("-o", "--output", type=_OUTPUT, required=True, help="A lexicon, or a .tsv table.")
@click.option("--words", type=_FILE, help="The words to rate, one a line. Default: all known.")
@click.option(
    "--max-words", type=_COUNT, default=500_000, help="The most frequent. Default: 500000."
)
def expand(output: Path, words: Path | None, max_words: int, **shared: Any) -> None:
    """Rate a whole vocabulary from the rated words in NORMS, for use with --lexicon."""
    from intone_lexica.decoding import decode
    from intone_lexica.expansion import expanding

    request = _Request(**shared)
    request.check_output(output, words)
    method, transfer, norms = request.method(), request.transfer_lexicon(), request.read_norms()
    similarities = request.similarities()
    if words is None:
        vocabulary = expanding.vocabulary_of(similarities, max_words)
    else:
        text = decode(words.read_bytes(), name=str(words), encoding=request.encoding)
        vocabulary = [line.strip() for line in text.splitlines() if line.strip()]
    with progress("Rating", len(vocabulary)) as advance:
        expanded = expanding.expand(
            norms, similarities, words=vocabulary, method=method, transfer=transfer, advance=advance
        )
    expanded.save(output)
    click.echo(f"{output}: {len(expanded):,} words, from {len(norms.words):,} rated", err=True)


@click.command()
@_shared_options
@click.option("--folds", type=click.IntRange(min=2), help="Default: a column 'fold', else 10.")
@click.option("--plot", type=_OUTPUT, help="Draw the scores against the number of seeds.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object.")
def evaluate(folds: int | None, plot: Path | None, as_json: bool, **shared: Any) -> None:
    """Cross-validate expansion on the rated words in NORMS: r, sign accuracy and coverage."""
    from intone_lexica.expansion import evaluation
    from intone_lexica.expansion.expanding import RatedWords

    request = _Request(**shared)
    if plot:
        request.check_output(plot)
        evaluation.check_plot(plot)
    method, transfer, norms = request.method(), request.transfer_lexicon(), request.read_norms()
    rated = RatedWords.of(norms, request.similarities(), transfer)
    with progress("Cross-validating", None):
        scores = evaluation.cross_validate(rated, method, folds)
        counts = [count for count in _SEED_COUNTS if count <= 0.9 * rated.points.covered.sum()]
        curves = evaluation.seed_curves(rated, counts or [5], folds, method.factor) if plot else {}
    if plot:
        evaluation.plot_curves(curves, plot)
    coverage = float(rated.points.covered.mean())
    if as_json:
        report = {"words": len(norms.words), "coverage": round(coverage, 4), **_plain(scores)}
        by_seeds = {
            name: [{"seeds": count, **_plain(each)} for count, each in curve.items()]
            for name, curve in curves.items()
        }
        click.echo(json.dumps(report | ({"curves": by_seeds} if plot else {})))
        return
    click.echo(f"The similarity covers {coverage:.1%} of {len(norms.words):,} rated words.")
    click.echo("dimension       r  sign accuracy")
    for name, score in scores.items():
        click.echo(f"{name:<10} {score.r:6.3f}  {score.accuracy:13.1%}")


def _plain(scores: dict[str, "Score"]) -> dict[str, dict[str, float]]:
    return {
        name: {field: round(value, 4) for field, value in score._asdict().items()}
        for name, score in scores.items()
    }
