"""`intone explain`."""

import unicodedata
from collections.abc import Sequence
from os import environ
from typing import TYPE_CHECKING

import click

from intone.cli.options import CLASSIFYING, LANGUAGE, PROSODY, READING, Options, main_options

if TYPE_CHECKING:
    from intone.classify.explaining import Explanation
    from intone.data import Prosody, Sentence, Word

_LEAST_PULL = 0.05  # and no less than this share of the strongest word's:
_LEAST_SHARE = 0.3
_MOST_WORDS = 8
_LABEL_COLOURS = {"positive": "green", "negative": "red"}
_REORDERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def _inert(text: str) -> str:
    """The text with nothing that a terminal would obey, at the same length."""
    if text.isprintable():
        return text
    return "".join(
        "\ufffd"
        if unicodedata.category(each) in ("Cc", "Cs")
        or unicodedata.bidirectional(each) in _REORDERING
        else each
        for each in text
    )


def _drivers(words: "Sequence[Word]", pulls: list[float]) -> list[tuple["Word", float]]:
    """The words that moved the verdict most, strongest first."""
    least = max(_LEAST_PULL, _LEAST_SHARE * max(map(abs, pulls), default=0))
    strong = [pair for pair in zip(words, pulls, strict=True) if abs(pair[1]) >= least]
    return sorted(strong, key=lambda pair: -abs(pair[1]))[:_MOST_WORDS]


def _pulling(text: str, pull: float) -> str:
    return click.style(_inert(text), fg="green" if pull > 0 else "red", bold=True)


def _highlighted(text: str, drivers: list[tuple["Word", float]]) -> str:
    shown, position = "", 0
    for word, pull in sorted(drivers, key=lambda pair: pair[0].offset):
        end = word.offset + len(word.text)
        shown += _inert(text[position : word.offset]) + _pulling(text[word.offset : end], pull)
        position = end
    return shown + _inert(text[position:])


def _described(prosody: "Prosody") -> str:
    if prosody == type(prosody)():
        return "unchanged"
    return (
        f"pitch {prosody.pitch_st:+.1f} st, rate {prosody.rate:.0%}, "
        f"volume {prosody.volume_db:+.1f} dB, range {prosody.range:.0%}"
    )


def _shown(sentence: "Sentence", explanation: "Explanation") -> str:
    drivers = _drivers(sentence.words, explanation.contributions)
    measure = "" if explanation.measure == "valence" else f"; on the {explanation.measure}"
    label = click.style(_inert(sentence.label), fg=_LABEL_COLOURS.get(sentence.label), bold=True)
    words = (
        f"{_pulling(word.text, pull)} {pull:+.2f}"
        + ("" if word.source == "lexicon" else f" ({word.source})")
        for word, pull in drivers
    )
    pause = f", after a pause of {sentence.pause_ms} ms" if sentence.pause_ms else ""
    rows = {
        "label": f"{label} (confidence {sentence.confidence:.2f}, {_inert(sentence.lang)})",
        "emotion": f"{sentence.emotion} (confidence {sentence.emotion_confidence:.2f}, "
        f"intensity {sentence.intensity:.2f})",
        "feeling": f"valence {sentence.valence:+.2f}, arousal {sentence.arousal:+.2f}, "
        f"dominance {sentence.dominance:+.2f}",
        "words": ", ".join(words) + measure if drivers else "none stands out",
        "prosody": _described(sentence.prosody) + pause,
    }
    lines = (f"  {click.style(name.ljust(8), dim=True)} {row}\n" for name, row in rows.items())
    return f"{_highlighted(sentence.text, drivers)}\n{''.join(lines)}"


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@main_options(*LANGUAGE, *READING, *CLASSIFYING, *PROSODY)
def explain(files: tuple[str, ...], options: Options) -> None:
    """Show each sentence's label, emotion and prosody, and the words that swayed the classifier.

    Reads standard input if no file is named.
    """
    frontend = options.frontend()
    for file in files or ["-"]:
        for batch in frontend.read(file, encoding=options.encoding):
            for sentence in (each for each in batch if each.text):
                shown = _shown(sentence, frontend.explain(sentence))
                click.echo(shown, color=False if environ.get("NO_COLOR") else None)
