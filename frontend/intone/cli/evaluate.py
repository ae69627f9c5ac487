"""`intone evaluate`."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import click

from intone.cli.options import LANGUAGE, Options, main_options, typed_pairs
from intone.cli.progress import progress
from intone.cli.train import labelled_data

if TYPE_CHECKING:
    from intone.settings import Settings
    from intone.training.cross_validation import Scores

_SIGNIFICANT = 0.05


@click.command()
@labelled_data
@click.option(
    "--classifier",
    "specs",
    metavar="NAME[:KEY=VALUE,...]",
    multiple=True,
    help="Repeat it to compare several, each with its own options. Default: maxent.",
)
@click.option("--folds", metavar="N", type=click.IntRange(2), default=10, help="Default: 10.")
@click.option("--seed", metavar="N", type=click.IntRange(0, 2**32 - 1), default=0, help="Of folds.")
@click.option(
    "--add-split",
    "added_splits",
    metavar="NAME",
    multiple=True,
    help="Rows of this split are trained on in every fold, and never tested.",
)
@click.option("--as-is", is_flag=True, help="Do not train: score the shipped model.")
@click.option("--jobs", metavar="N", type=click.IntRange(1), default=1, help="Worker processes.")
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object.")
@main_options("task", "model", "options", "lexicon", *LANGUAGE, "encoding")
def evaluate(
    options: Options,
    data: str,
    text_column: str,
    label_column: str,
    splits: Sequence[str],
    specs: Sequence[str],
    folds: int,
    seed: int,
    added_splits: Sequence[str],
    as_is: bool,
    jobs: int,
    as_json: bool,
) -> None:
    """Cross-validate classifiers on DATA. With --model, score that model on it instead."""
    from intone.training.cross_validation import cross_validate, make_folds
    from intone.training.examples import read_examples

    examples = read_examples(
        data, text_column=text_column, label_column=label_column, encoding=options.encoding
    )
    added = None
    if added_splits:
        added = examples.of_splits(added_splits)
        if {each.casefold() for each in splits} & {each.casefold() for each in added_splits}:
            raise click.UsageError("--split and --add-split name the same split")
        examples = examples.of_splits(added_splits, inverse=True)
    if splits:
        examples = examples.of_splits(splits)
    settings = options.settings()
    candidates = [_candidate(settings, spec) for spec in specs] or [settings]
    parts = make_folds(examples, folds, seed)
    with progress("Evaluating", None):
        results = cross_validate(examples, candidates, parts, added=added, as_is=as_is, jobs=jobs)
    added_rows = len(added.texts) if added else 0
    report = {"rows": len(examples.texts), "added_rows": added_rows, "folds": folds}
    if as_json:
        click.echo(json.dumps(asdict(results[0]) | report | _comparison(results), default=str))
    else:
        _print(results, report)


def _candidate(settings: "Settings", spec: str) -> "Settings":
    name, _, pairs = spec.partition(":")
    own = typed_pairs(pairs.split(",")) if pairs else {}
    return replace(settings, classifier=name, options={**settings.options, **own})


def _title(scores: "Scores") -> str:
    pairs = ",".join(f"{key}={value}" for key, value in scores.options.items())
    return f"{scores.classifier}:{pairs}" if pairs else scores.classifier


def _comparison(results: Sequence["Scores"]) -> dict[str, Any]:
    """Each candidate against the best. Empty for a single one."""
    from intone.training.cross_validation import anova_p_value, paired_p_value

    if len(results) == 1:
        return {}
    best = max(results, key=lambda each: each.macro_f1)
    return {
        "results": [asdict(each) for each in results],
        "best": _title(best),
        "comparisons": [
            {
                "classifier": _title(each),
                "difference": each.macro_f1 - best.macro_f1,
                "p_value": paired_p_value(each.fold_f1, best.fold_f1),
            }
            for each in results
            if each is not best
        ],
        "anova_p_value": anova_p_value(results),
    }


def _print(results: Sequence["Scores"], report: dict[str, int]) -> None:
    added = f", and {report['added_rows']} more to train on" if report["added_rows"] else ""
    click.echo(f"{report['rows']} rows in {report['folds']} folds{added}. Scores are in %.")
    for scores in results:
        click.echo(
            f"\n{_title(scores)}{'' if scores.trained else ' (as it is, not trained here)'}\n"
            f"macro F1 {100 * scores.macro_f1:.2f} ± {100 * scores.macro_f1_std:.2f}, "
            f"harmonic F1 {100 * scores.harmonic_f1:.2f}, accuracy {100 * scores.accuracy:.2f}\n"
        )
        _table(
            ["class", "precision", "recall", "F1", "rows"],
            [
                [label, *(f"{100 * share:.1f}" for share in shares), f"{rows:.0f}"]
                for label, (*shares, rows) in ((k, v.values()) for k, v in scores.classes.items())
            ],
        )
        click.echo("\nConfusion matrix")
        _table(
            ["true \\ predicted", *scores.labels],
            [
                [label, *map(str, row)]
                for label, row in zip(scores.classes, scores.confusion, strict=False)
            ],
        )
    if comparison := _comparison(results):
        click.echo(f"\nAgainst the best, {comparison['best']} (corrected paired t-test)")
        _table(
            ["classifier", "difference", "p", f"significant at {_SIGNIFICANT}"],
            [
                [
                    each["classifier"],
                    f"{100 * each['difference']:+.2f}",
                    f"{each['p_value']:.3f}",
                    "yes" if each["p_value"] < _SIGNIFICANT else "no",
                ]
                for each in comparison["comparisons"]
            ],
        )
        click.echo(f"\nANOVA over all: p = {comparison['anova_p_value']:.3f}")


def _table(header: list[str], rows: list[list[str]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def cell(text: str) -> Text:
        """Labels are the user's text: neither Rich's markup nor the terminal's escapes."""
        return Text(text if text.isprintable() else repr(text))

    table = Table(box=None, pad_edge=False)
    for index, name in enumerate(header):
        table.add_column(cell(name), justify="right" if index else "left")
    for row in rows:
        table.add_row(*map(cell, row))
    # However narrow the terminal, no figure is cut short.
    Console(width=100_000).print(table)
