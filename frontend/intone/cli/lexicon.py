"""`intone lexicon`, and its `lookup`."""

import io
import json
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any

import click

from intone.cli.lexicon_expansion import evaluate, expand
from intone.cli.options import Options, main_options
from intone_lexica import DIMENSIONS, LANGUAGES, Kind, Source

if TYPE_CHECKING:
    from intone_lexica import Lexicon


@click.group(commands=[expand, evaluate])
def lexicon() -> None:
    """Look words up; expand and evaluate lexica."""


@lexicon.command()
@click.argument("asked", metavar="[WORDS]...", nargs=-1)
@click.option("--lang", metavar="TAG", help="en (default), de, el, pt, es, or that of --lexicon.")
@click.option("--json", "as_json", is_flag=True, help="JSON Lines, one for each word.")
@main_options("lexicon", "encoding")
def lookup(options: Options, asked: Sequence[str], lang: str | None, as_json: bool) -> None:
    """Show the valence, arousal and dominance of WORDS, and where they come from.

    Without WORDS, reads standard input, a word a line.
    """
    chosen = _choose_lexicon(lang or options.given.get("lang", "auto"), options.given)
    show = _json_line if as_json else _text_line
    if not as_json:
        click.echo(f"{'word':<20} valence  arousal  dominance  source     kind")
    for batch in [asked] if asked else _lines(options.encoding):
        values, sources, kinds, _ = chosen.rate(batch)
        rounded = (values.astype(float).round(4) + 0).tolist()  # + 0 turns -0.0 into 0.0
        click.echo("\n".join(map(show, batch, rounded, sources.tolist(), kinds.tolist())))


def _choose_lexicon(lang: str, given: dict[str, Any]) -> "Lexicon":
    from intone_lexica.lexicon import FullLexicon, Lexicon

    own = Lexicon.open(given["lexicon"]) if given.get("lexicon") else None
    if lang == "auto" and not isinstance(own, FullLexicon):
        lang = given.get("fallback_lang", "en")
    code = lang.replace("_", "-").partition("-")[0].lower()
    # The registry is asked last: finding the plugins takes longer than the lookup.
    layers = [Lexicon.shipped(code)] if code in LANGUAGES else _registered(code, own is None)
    layers += [] if own is None else [own]
    layers += [Lexicon.from_entries(given["words"])] if given.get("words") else []
    return reduce(Lexicon.overridden_by, layers)


def _registered(code: str, required: bool) -> list["Lexicon"]:
    from intone.registry import installed

    if required or code in installed().names("language"):
        return [installed().get("language", code)().lexicon()]
    return []


def _lines(encoding: str | None) -> Iterator[list[str]]:
    """The lines that have arrived, so that a program can ask for one word at a time."""
    from intone.read.pieces import STDIN, input_name, lookahead_of, opened, pieces_of

    pending: list[str] = []
    with opened(STDIN) as file:
        pieces = pieces_of(file, input_name(STDIN), encoding, lookahead_of(file, lines=True))
    for piece in _with_newlines(pieces):
        *whole, rest = piece.split("\n")
        if whole:
            whole[0] = "".join(pending) + whole[0]
            pending.clear()
            yield [line.strip() for line in whole]
        pending.append(rest)
    if any(pending):
        yield ["".join(pending).strip()]


def _with_newlines(pieces: Iterator[str]) -> Iterator[str]:
    translator = io.IncrementalNewlineDecoder(None, translate=True)
    yield from map(translator.decode, pieces)
    yield translator.decode("", final=True)


def _json_line(word: str, values: list[float], source: int, kind: int) -> str:
    fields = {"word": word, **dict(zip(DIMENSIONS, values, strict=True))}
    return json.dumps(fields | {"source": Source(source).name}, ensure_ascii=False)


def _text_line(word: str, values: list[float], source: int, kind: int) -> str:
    shown = word if word.isprintable() else repr(word)[1:-1]
    valence, arousal, dominance = values
    return (
        f"{shown:<20} {valence:+7.2f}  {arousal:+7.2f}  {dominance:+9.2f}  "
        f"{Source(source).name:<9}  {Kind(kind).name}"
    )
