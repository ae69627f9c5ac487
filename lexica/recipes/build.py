"""Rebuild the five shipped lexica: `python -m lexica.recipes.build --help`."""

import re
from pathlib import Path

import click
import numpy as np

from intone_lexica import LANGUAGES, Kind, fold
from intone_lexica.entries import NAME_IF_CAPITALIZED, is_stretched
from intone_lexica.expansion.regression import Floats
from intone_lexica.lexicon import DATA, FullLexicon
from intone_lexica.word_lists import read_lists
from lexica.recipes.core import Core, load_core
from lexica.recipes.core_ratings import rate_cores
from lexica.recipes.inflections import share_among_forms
from lexica.recipes.rare_ratings import rate_rare
from lexica.recipes.training_words import read_labelled, read_public
from lexica.recipes.translations import read_senses
from lexica.recipes.word_kinds import capitalized_names, listed_kinds

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
# Model-labelled ratings are more extreme than the means of groups of people.
_MODERATION = 0.9
# Faces that cannot be taken for punctuation or a number, as "):" and "8)" can.
_EMOTICON = re.compile(r"[:;=]'?-?[()dp*]|:'?-?/|</?3|\^_?\^|-_-")


def symbols(data: Path) -> dict[str, Floats]:
    """Emoji and emoticons, which all languages share."""
    emoji, vader = read_labelled("emoji"), read_public("en-vader", data)
    faces = {
        key: np.array([valence / 4, abs(valence) / 8, valence / 8])
        for key, valence in zip(map(fold, vader.words), vader.values[:, 0], strict=True)
        if _EMOTICON.fullmatch(key)
    }
    pictures = zip(map(fold, emoji.words), emoji.values * _MODERATION, strict=True)
    return faces | {key: values for key, values in pictures if not key.isascii()}


def assemble(
    core: Core, ratings: Floats, data: Path, pipelines: Path, corpora: Path
) -> FullLexicon:
    listed = listed_kinds(core.code)
    kinds = dict.fromkeys(capitalized_names(core, pipelines, corpora), NAME_IF_CAPITALIZED) | listed
    core_kinds = np.array([kinds.get(key, Kind.content) for key in core.keys], np.uint8)
    ratings = ratings * _MODERATION
    values = dict(zip(core.keys, ratings, strict=True)) | rate_rare(core, ratings, core_kinds)
    values = share_among_forms(core, values)
    # "sooo" is better read as "so" than rated by itself, but Schifffahrt is a word.
    keys = [
        key
        for key in dict.fromkeys([*core.vocabulary.keys, *core.keys, *listed])
        if key in listed or not is_stretched(key) or (core.code == "de" and _is_compound(key))
    ]
    shared = symbols(data)
    keys += [key for key in shared if key not in listed]
    values |= shared
    return FullLexicon.build(
        keys,
        np.array([values.get(key, np.zeros(3)) for key in keys]),
        kinds=np.array([kinds.get(key, Kind.content) for key in keys], np.uint8),
        metadata={
            "language": core.code,
            "capitalized_nouns": core.code == "de",
            "content_spellings": read_lists(core.code).get("content", []),
        },
        examples=120_000,
    )


def _is_compound(key: str) -> bool:
    return re.search(r"\w{2}([flmnprst])\1\1(?!\1)\w{3}", key) is not None


@click.command()
@click.option("--data", type=_FOLDER, required=True, help="The public data folder.")
@click.option("--pipelines", type=_FOLDER, required=True, help="Holds the five spaCy pipelines.")
@click.option("--corpora", type=_FOLDER, required=True, help="nltk_data/corpora, unpacked.")
@click.option("--dictionaries", type=_FOLDER, required=True, help="Holds freedict-*.dict.dz.")
@click.option("--cache", type=_FOLDER, required=True, help="For vocabularies and embeddings.")
@click.option("--output", type=_FOLDER, default=DATA, help="Default: the package's own data.")
def build(
    data: Path, pipelines: Path, corpora: Path, dictionaries: Path, cache: Path, output: Path
) -> None:
    """Rebuild the five shipped lexica from open data."""
    senses = read_senses(corpora, dictionaries)
    cores = [load_core(code, senses[code], data, pipelines, cache) for code in LANGUAGES]
    ratings = rate_cores(cores, cache)
    for core in cores:
        lexicon = assemble(core, ratings[core.code], data, pipelines, corpora)
        (output / core.code).mkdir(exist_ok=True)
        lexicon.save(output / core.code / "lexicon.npz")
        click.echo(f"{core.code}: {len(lexicon):,} entries")


if __name__ == "__main__":
    build()
