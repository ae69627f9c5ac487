"""Prints the speed table and the accuracy figures. It takes about a quarter of an hour.

python -m tests.benchmarks $DATA $NLTK_DATA [--neural]
"""

from pathlib import Path

import click

from tests.benchmarks import (
    accuracy,
    classifiers,
    detection,
    lexica,
    lexica_speed,
    prosody,
    quotes,
    service,
    speed,
    splitting,
)

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def other_speeds(data):
    for connections in (1, 10):
        found = service.speed(data, connections=connections)
        yield (
            f"The service, one sentence a request, {connections} at a time",
            f"{found['per_second']:,.0f} a second, p99 {found['p99_ms']:.1f} ms, "
            f"{found['errors']} errors",
        )
    for name in ("maxent", "arnr", "nec"):
        seconds = classifiers.training_seconds(data, name)
        yield f"`train` on 50,000 rows, `{name}`", f"{seconds:.1f} s"
    yield from lexica_speed.expand()


@click.command()
@click.argument("data", type=FOLDER)
@click.argument("nltk_data", type=FOLDER)
@click.option("--neural", is_flag=True, help="Measure the neural classifier too.")
def main(data, nltk_data, neural):
    speed.report(nltk_data)
    for name, figure in other_speeds(data):
        print(f"| {name} | {figure} |", flush=True)
    for report in (
        splitting.report,
        detection.report,
        quotes.report,
        prosody.report,
        classifiers.print_paper,
    ):
        print()
        report(data)
    print()
    lexica.print_table(lexica.shipped(data))
    print()
    accuracy.report(data, neural)


main()
