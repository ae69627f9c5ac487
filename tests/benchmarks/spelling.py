"""How many sentences of books and news are spelled out rightly, by model-labelled answers.

python -m tests.benchmarks.spelling DATA [test|dev]

An answer names its sentence by file and number. `written=spoken|also right` gives each form in it,
and `~` says that it is also right as written. All else must stay as it is. The rules are tuned on
`dev`. `test` was drawn after it by `sample`, without its sentences.
"""

import random
import re
import sys
import zipfile
from collections import Counter
from functools import cache
from itertools import product
from pathlib import Path

import lxml.html

from intone import Frontend
from intone_lexica.files.tables import read_tsv
from tests.spell.hearing import heard

ANSWERS = Path(__file__).with_name("spelling-answers.tsv")
BOOKS = {
    "en": [
        "evaluation/books/en-treasure-island.txt",
        "evaluation/books/en-georgia-pls-ssml.epub",
        "evaluation/books/en-pride-and-prejudice.epub",
        "evaluation/books/en-childrens-literature.epub",
    ],
    "el": [],
    **{lang: [f"open/text/{lang}-eltec.tsv.gz"] for lang in ("de", "es", "pt")},
}
NEWS = {
    lang: [f"open/sentences/{lang}-sib200.tsv", f"evaluation/splitting/{lang}.txt"]
    for lang in ("de", "el", "es", "pt")
} | {
    "en": [
        "open/sentences/en-sib200.tsv",
        "evaluation/sentences/en-huffpost3.tsv",
        "evaluation/sentences/en-semeval2007.tsv",
    ]
}
# Wider than the rules, and made without them: four digits, digits beside a sign, a letter, a unit
# or a possible month, Roman numerals, an abbreviation before a name, opening capitals.
CANDIDATE = re.compile(
    r"\b\d{4}\b|[$€£] ?\d|\d ?[%$€£°]|\d[:/]\d|\d[^\W\d]|\d\. \w|\d (?:[kcm]?m|kg|ft|χλμ|Uhr)\b|"
    r"\b[JFMASOND][a-z]{2,8}\.? \d\d?\b|\b\d\d? (?:de [a-z]|[Α-Ω])|\b[IVX]{2,}\b|"
    r"\b(?:[A-Z][b-df-hj-np-tv-z]{1,3}|Capt|Prof|Gen|Col|[SD]ra|κ)\. [A-ZΑ-Ω]\w|"
    r"^\W*[A-ZΑ-Ω]{2,} [A-ZΑ-Ω]{2,}\b"
)
_SENTENCE_END = re.compile(r"(?<=[a-zà-ÿ]{4}[.!?]) (?=[A-Z“\"»])")


@cache
def sentences(path):
    """By a fixed rule, so that their numbers do not move with intone's own splitting."""
    if path.suffix == ".epub":
        with zipfile.ZipFile(path) as book:
            pages = [book.read(name) for name in sorted(book.namelist()) if name.endswith("html")]
        rows = [p.text_content() for page in pages for p in lxml.html.fromstring(page).iter("p")]
    elif path.suffix == ".txt":
        rows = path.read_text("utf-8-sig").split("\n\n" if "books" in path.parts else "\n")
    else:
        rows = [row["text"] for row in read_tsv(path)]
    return [
        each
        for row in rows
        for each in _SENTENCE_END.split(" ".join(row.replace("_", " ").split()))
    ]


def sample(data, lang, held_out, size=60, without=()):
    """A third from books, if there are any. Only sentences with odd numbers are `held_out`."""
    chance, drawn = random.Random(0), []
    for files, count in ((BOOKS[lang], size // 3), (NEWS[lang], size)):
        pools = [
            [
                (name, number)
                for number, text in enumerate(sentences(data / name))
                if number % 2 == held_out and (name, number) not in without
                if len(text) < 300 and CANDIDATE.search(text)
            ]
            for name in files
        ]
        for pool in pools:
            chance.shuffle(pool)
        while len(drawn) < count and any(pools):
            drawn += [pool.pop() for pool in pools if pool][: count - len(drawn)]
    return drawn


def words(text):
    return re.findall(r"[\w$€£%°]+", text.casefold())


def right_readings(text, answer):
    stretches = []
    for form in filter(None, answer.split("; ")):
        written, _, spoken = form.partition("=")
        before, found, text = text.partition(written)
        assert found, form
        stretches += [before], spoken.replace("~", written).split("|")
    return [words("".join(reading)) for reading in product(*stretches, [text])]


def answers(split):
    return [row for row in read_tsv(ANSWERS) if row["split"] == split]


def scores(data, split):
    """Counts by language: of sentences, of right ones, and of those right with no spelling out."""
    counts, wrong = {}, []
    for row in answers(split):
        text, lang = sentences(data / row["file"])[int(row["number"])], row["lang"]
        spoken, right = heard(_frontend(lang), text), right_readings(text, row["answer"])
        counts.setdefault(lang, Counter()).update(
            all=1, right=words(spoken) in right, untouched=words(text) in right
        )
        if words(spoken) not in right:
            wrong.append(f"{spoken}\n    {row['answer']}")
    return counts, wrong


@cache
def _frontend(lang):
    return Frontend(lang=lang, spell_out=True)


def report(data, split="test"):
    counts, wrong = scores(data, split)
    print(*wrong, sep="\n")
    counts["all"] = sum(counts.values(), Counter())
    print("| Language | Sentences | Right | Right as written |\n|---|---|---|---|")
    for lang, count in counts.items():
        shares = " | ".join(f"{count[key] / count['all']:.1%}" for key in ("right", "untouched"))
        print(f"| {lang} | {count['all']} | {shares} |")


if __name__ == "__main__":
    report(Path(sys.argv[1]), *sys.argv[2:])
