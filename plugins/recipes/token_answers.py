"""Ask the installed spaCy about the common shapes of text, and ship its answers.

python -m plugins.recipes.token_answers $DATA
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from string import punctuation

import click

from intone.words.tokenizer import ANSWERS_FILE, LONGEST_CHUNK, Answers, SpacyTokenizer
from intone_lexica import LANGUAGES
from intone_lexica.files.tables import read_tsv
from intone_plugins.languages import load_language

LEAST_CHUNKS = 2  # distinct ones that have a shape, or else
LEAST_USES = 3

# The commonest cores are each put in the commonest frames of punctuation, since no corpus has all
# the pairs. A special case is rarer than a plain word, and gets fewer.
CORES, FRAMES, FRAMES_OF_A_CASE = 120, 120, 20

# What chat and typed lines have, and the corpora lack.
TYPED_CORES = """
word's word’s Word's Word’s word.word Word.word word.word.word word@word.word word_word word/word
https://word.word https://word.word/word https://word.word.word https://word.word.word/word
www.word.word @word #word #22 #222 #2222 #22222 2.2.2 2.22 v2.2 2222-22-22 22.22.2222 22/22/2222
2°C 22°C 22°F 22° 2% 22% 2.2% 2,2% $2 $22 $222 $2.22 $22.22 $2,222 €2 €22 €2,22 €22.22 2€ 22€ £2 £22
£2.22 £22.22 R$ R$22 2:22 22:22 2h 22h 2h22 22h22 2º 2ª 2.º 2η 2ο 22η 22ο
2.2 2,2 22.2 22,2 0.2 0,2 0.22 0,22 2-0 2-2 22-22 222-2222 2/2 22/22 2/22
2.22 2,22 22.22 22,22 222.22 222,22 2,222 2.222 22,222 22.222 222,222 222.222 222% 22.2% 22,2% 22ª
$222.22 $22,222 €222 €22,22 €2.22 £222 22,22€ 2,22€ 222€ R$22,22 US$ 222-222-2222 word-22 WORD-22
"""
# Codes, scores and measures, which get only the first few frames.
RARER_CORES = """
AB2 AB22 AB222 AB2222 AB22222 AB222222 Ab2 Ab22 Ab222 ab2 ab22 ab222 ab2.2 ab22.2 ab2.22 ab2.2.2
AB-2 AB-222 AB-2222 AB-22222 AB-222222 Ab-2 Ab-22 Ab-Ab-Ab AB-Ab-Ab AB-AB-AB AB&AB A/C C++ C# 2x2
22222 222222 #22222 #222222 +2 +22 +222 -2 -22 -2°C -22°C 2.222,22 2,222.22 22.222,22 22,222.22
$2,222.22 $22,222.22 $222,222 €2.222 €2,222 2222,22 2222.22 2:2 2:0 0:2 0:0 0-2 0-0 22:22:22
22.22.22
22/22/22 2.2.2222 22.2.2222 2.22.2222 2/2/2222 22/2/2222 2/22/2222 2222/22 2222-22 2222-2222 2-22
22222-222 2222-222 222.222.222 2,222,222 2.222.222 2:22am 2:22pm 22:22am 22:22pm 2-word 22-word
"""
AMOUNTS = "2 22 222 2222 2.2 2,2"
UNITS = """
mg g kg ml l L mm cm m km km/h mph ft lb lbs oz s ms min h hrs x k K M MB GB TB W V a b c A B D G
"""
TYPED_FRAMES = """
_ _. _, _! _? _: _; _... _… (_ _) "_ _." _," _!" _?" “_ _.” _,” _?” _!” _” _" "_" _!! _!!! _?! _??
(_) _). _), (_). (_), „_ _“ _.“ _!“ _?“ «_ _» _». ¿_ ¡_ ¿_? ¡_! ¡_, ¿_,
—_ —_, —_. —¿_ —¡_ _·
"""
MARKS = punctuation + "…–—·•«»“”„‘’€£§°×→"
PICTURES = ["☂", "☂☂", "☂☂☂", "☂\ufe0f", "\U0001f3fb", "☂\U0001f3fb", "☂\u200d☂\ufe0f"]

_FRAMED = re.compile(r"(\W*)(.*?)(\W*)").fullmatch


def chunks_in(paths: Iterable[Path]) -> Counter[str]:
    """The runs between spaces in the texts of these tables, but for their test rows."""
    chunks: Counter[str] = Counter()
    for path in paths:
        for row in read_tsv(path):
            if row.get("split") != "test":
                chunks.update(row["text"].split())
    return chunks


def common_shapes(tokenizer: SpacyTokenizer, chunks: Counter[str]) -> Counter[str]:
    uses: Counter[str] = Counter()
    distinct: Counter[str] = Counter()
    for chunk, count in chunks.items():
        if not chunk.isalpha() and len(chunk) <= LONGEST_CHUNK:
            uses[shape := "".join(tokenizer.shape(chunk)[0])] += count
            distinct[shape] += 1
    return Counter(
        {s: n for s, n in uses.items() if distinct[s] >= LEAST_CHUNKS or n >= LEAST_USES}
    )


def framed(cases: Iterable[str], shapes: Counter[str]) -> set[str]:
    """The commonest cores and the special cases, each in the commonest frames."""
    cores: Counter[str] = Counter()
    frames: Counter[tuple[str, ...]] = Counter()
    for shape, count in shapes.items():
        if (found := _FRAMED(shape)) and found[2]:
            cores[found[2]] += count
            frames[found[1], found[3]] += count
    typed = [tuple(frame.split("_")) for frame in TYPED_FRAMES.split()]
    usual = [frame for frame, _ in frames.most_common(FRAMES)]
    common = [core for core, _ in cores.most_common(CORES)]
    measures = map("".join, product(AMOUNTS.split(), UNITS.split()))
    pairs = [
        *product([*common, *TYPED_CORES.split(), *PICTURES], typed + usual),
        *product([*RARER_CORES.split(), *measures], typed[:FRAMES_OF_A_CASE]),
        *product(cases, typed[:FRAMES_OF_A_CASE] + usual[:FRAMES_OF_A_CASE]),
        *product(common[:10], product([""], map("".join, product(["", *".!?"], PICTURES)))),
    ]
    return {before + core + after for core, (before, after) in pairs}


def in_script(text: str, stand_in: str) -> str:
    for spelled in (str.lower, str.title, str.upper):
        text = text.replace(spelled("zqzq"), spelled(stand_in))
    return text


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
def main(data: Path) -> None:
    languages = list(map(load_language, LANGUAGES))
    tokenizers = {each: SpacyTokenizer(each.code, each.splitting.script) for each in languages}
    shapes = {}
    for language, tokenizer in tokenizers.items():
        paths = sorted(data.glob(f"open/[st]e*/{language.code}-*.tsv*"))
        shapes[language] = common_shapes(tokenizer, chunks_in(paths))
    # Languages borrow each other's punctuation.
    shared = {shape for each in shapes.values() for shape in each} | set(MARKS)
    for language, tokenizer in tokenizers.items():
        letters = {each for each in "".join(shapes[language]) if each.isalpha()}
        texts = shared | framed(tokenizer.answers.cases | letters, shapes[language])
        asked = {"".join(tokenizer.shape(text)[0]) for text in texts}
        if script := language.splitting.script:
            asked |= {in_script(shape, script.stand_in) for shape in asked}
        assert language.cues is not None
        Answers.ask(tokenizer.spacy, asked).save(language.cues / ANSWERS_FILE)
        click.echo(f"{language.code}: {len(asked):,} shapes")


if __name__ == "__main__":
    main()
