"""`intone convert`."""

import sys

import click

from intone.cli.options import (
    CLASSIFYING,
    LANGUAGE,
    PROSODY,
    READING,
    RENDERING,
    Options,
    main_options,
)


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("--to", type=click.Choice(["ssml", "jsonl"]), default="ssml", help="Default: ssml.")
@main_options(*LANGUAGE, *READING, *CLASSIFYING, *PROSODY, *RENDERING)
def convert(options: Options, files: tuple[str, ...], to: str) -> None:
    """Turn text into SSML or JSON Lines. Reads standard input if no file is named."""
    import json

    for frontend, pieces in options.inputs(options.frontend(), files):
        if to == "ssml":
            sys.stdout.writelines(frontend.renderer.document(frontend.batches(pieces)))
            print()
            continue
        for batch in frontend.batches(pieces):
            for sentence in batch:
                print(json.dumps(sentence.as_dict(), ensure_ascii=False))
