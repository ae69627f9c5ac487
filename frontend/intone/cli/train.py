"""`intone train`."""

from collections.abc import Sequence

import click

from intone.cli.options import LANGUAGE, Command, Options, main_options
from intone.cli.progress import progress


def labelled_data(command: Command) -> Command:
    """Add the argument and the options that say where labelled text is."""
    for decorator in (
        click.option(
            "--split",
            "splits",
            metavar="NAME",
            multiple=True,
            help="Only rows with this value in the column `split`; repeatable. Default: all rows.",
        ),
        click.option("--label-column", metavar="NAME", default="label", show_default=True),
        click.option("--text-column", metavar="NAME", default="text", show_default=True),
        click.argument("data"),
    ):
        command = decorator(command)
    return command


@click.command()
@labelled_data
@click.option("-o", "--output", metavar="MODEL", required=True, help="The file to write.")
@main_options("task", "classifier", "options", "lexicon", *LANGUAGE, "encoding")
def train(
    options: Options,
    data: str,
    text_column: str,
    label_column: str,
    splits: Sequence[str],
    output: str,
) -> None:
    """Train a classifier on DATA: CSV, TSV, xlsx or JSON Lines with a text and a label column."""
    from intone import training
    from intone.write.output_files import Protected

    # A configuration file may name the very model that is about to be made.
    settings = options.settings(model=None)
    Protected([data, *options.files()], settings).check(output)
    examples = training.read_examples(
        data, text_column=text_column, label_column=label_column, encoding=options.encoding
    )
    if splits:
        examples = examples.of_splits(splits)
    with progress("Training", None):
        training.train(examples, settings, output)
    classes = ", ".join(f"{label!r} {count}" for label, count in sorted(examples.classes().items()))
    click.echo(f"Trained on {len(examples.texts)} rows ({classes}); wrote {output}", err=True)
