"""F1 over the letters of quoted speech, on LitBank and Redewiedergabe, beside pairing the marks.

python -m tests.benchmarks.quotes $DATA [--dev]

Both sets are tokenised, and have no paragraphs. Every third work is held out from development.
"""

import re
from itertools import groupby
from pathlib import Path

import click

from intone import Frontend
from intone_lexica.files.tables import read_tsv

# Of Redewiedergabe's fiction, the samples that mark all their speech with quotation marks.
_MARKED = {"chevron", "chevron_single", "german", "ascii", "other"}
_LEANS_LEFT = re.compile(r"[.,;:!?…)\]”’«‹]+|n['’]t|['’](?:s|d|m|ll|re|ve)", re.IGNORECASE)
_PAIRS = re.compile(r'"[^"]*"|“[^”]*”|„[^“"]*[“"]|»[^«]*«')


def litbank(data):
    """Each work as sentences, and each of those as tokens with whether they are speech."""
    rows = read_tsv(data / "open/quotes/en-litbank.tsv")
    for _, own in groupby(rows, lambda row: row["book"]):
        work = []
        for row in own:
            spans = re.findall(r"(?:^|\|)(\d+)-(\d+):", row["quotes"])
            spoken = {at for first, last in spans for at in range(int(first), int(last) + 1)}
            work.append([(token, at in spoken) for at, token in enumerate(row["text"].split(" "))])
        yield work


def redewiedergabe(data):
    rows = read_tsv(data / "evaluation/quotes/de-redewiedergabe.tsv.gz")
    fiction = (row for row in rows if row["fictional"] == "yes")
    marked = (row for row in fiction if set(row["quote_marks"].split()) <= _MARKED)
    for _, own in groupby(marked, lambda row: row["sample"]):
        yield [
            [
                (t, d == "1")
                for t, d in zip(row["text"].split(" "), row["direct_speech"], strict=True)
            ]
            for row in own
        ]


def as_tokenised(work, lang):
    return " ".join(token for sentence in work for token, _ in sentence)


def as_printed(work, lang):
    """With the usual spacing, restored without a look at the answers."""
    opening, closing = ("„‚»›([", "“‘") if lang == "de" else ("“‘([", "")
    printed = []
    for sentence in work:
        tokens = [token for token, _ in sentence]
        glued = False
        for at, token in enumerate(tokens):
            opens, closes = set(token) <= set(opening), set(token) <= set(closing)
            if token in ('"', "'"):
                opens = lang != "de" and _opens(tokens, at)
                closes = not opens
            closes = closes or _LEANS_LEFT.fullmatch(token)
            printed.append(token if glued or closes else f" {token}")
            glued = opens
    return "".join(printed)


def _opens(tokens, at):
    """Straight marks alternate, counted from an edge of the sentence that has one."""
    mark = tokens[at]
    earlier, later = tokens[:at].count(mark), tokens[at + 1 :].count(mark)
    if at in (0, len(tokens) - 1):
        return at == 0
    if tokens[0] == mark:
        return earlier % 2 == 0
    if tokens[-1] == mark:
        return later % 2 == 1
    if (earlier + later) % 2 and mark == '"':
        return earlier % 2 == 0
    if tokens[at + 1][0].islower() and not tokens[at - 1][0].isalnum():
        return False
    return tokens[at + 1][0].isalnum() and (earlier + later == 0 or later % 2 == 1)


def by_intone(lang):
    frontend = Frontend(lang=lang)

    def letters(text):
        speech = []
        for sentence in frontend.analyze(text).sentences:
            at = sentence.start
            for part in sentence.parts:
                for letter in filter(str.isalpha, sentence.text[part.start : part.end]):
                    at = text.index(letter, at) + 1  # past what is not spoken
                    if part.role == "speech":
                        speech.append([at - 1])
        return _letters(text, speech)

    return letters


def by_pairing(text):
    return _letters(text, [range(*found.span()) for found in _PAIRS.finditer(text)])


def _letters(text, speech):
    spoken = {at for span in speech for at in span}
    return [at in spoken for at, character in enumerate(text) if character.isalpha()]


def f1(find, works, spell, lang):
    right = total = 0
    for work in works:
        tokens = [each for sentence in work for each in sentence]
        wanted = [spoken for token, spoken in tokens for letter in token if letter.isalpha()]
        found = find(spell(work, lang))
        right += sum(one and other for one, other in zip(wanted, found, strict=True))
        total += sum(wanted) + sum(found)
    return 2 * right / total


SETS = {"LitBank": (litbank, "en"), "Redewiedergabe": (redewiedergabe, "de")}


def works_of(data, name, dev):
    return [work for at, work in enumerate(SETS[name][0](data)) if (at % 3 < 2) == dev]


def report(data, dev=False):
    print(
        "| F1 of speech | Works | As printed | As tokenised | Pairing the marks |\n"
        + "|---" * 5
        + "|"
    )
    for name, (read, lang) in SETS.items():
        portions = {"development": works_of(data, name, dev=True)}
        if not dev:
            portions |= {"held out": works_of(data, name, dev=False), "all": list(read(data))}
        find = by_intone(lang)
        ways = (find, as_printed), (find, as_tokenised), (by_pairing, as_printed)
        for portion, works in portions.items():
            figures = (f"{f1(finder, works, spell, lang):.3f}" for finder, spell in ways)
            print(f"| {name} | {portion} |", " | ".join(figures), "|")


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--dev", is_flag=True, help="Measure only the works that development may look at.")
def main(data, dev):
    report(data, dev)


if __name__ == "__main__":
    main()
