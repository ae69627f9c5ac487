"""How often `--lang auto` is right.

python -m tests.benchmarks.detection $DATA
"""

import sys
from pathlib import Path

from intone import Frontend
from intone_lexica.files.tables import read_tsv
from tests.benchmarks.splitting import LANGUAGES


def share_in(lang, frontend, text):
    sentences = frontend.analyze(text).sentences
    return sum(each.lang == lang for each in sentences) / len(sentences)


def running_text(data, lang):
    """Over the sentences of a book's chapters and of a treebank."""
    (book,) = (data / "evaluation/texts").glob(f"{lang}-*.txt")
    treebank = (data / "evaluation/splitting" / f"{lang}.txt").read_text("utf-8").splitlines()
    paragraphs = [" ".join(treebank[at : at + 5]) for at in range(0, len(treebank), 5)]
    frontend = Frontend()
    return [
        share_in(lang, frontend, text)
        for text in (book.read_text("utf-8"), "\n\n".join(paragraphs))
    ]


def short_utterances(data, lang):
    """Over the last 1,000 subtitles of five to eight words, each an input of its own."""
    texts = [row["text"] for row in read_tsv(data / "open/sentences" / f"{lang}-xed.tsv")]
    short = [
        text for text in texts if 5 <= sum(map(str.isalpha, (w[0] for w in text.split()))) <= 8
    ]
    frontend = Frontend()
    # An utterance's language is known by its end.
    found = [frontend.analyze(text).sentences[-1].lang for text in short[-1000:]]
    return found.count(lang) / len(found)


def report(data):
    print("| Right language | Book | Treebank | Short utterances |\n|---|---|---|---|")
    for lang in LANGUAGES:
        shares = [*running_text(data, lang), short_utterances(data, lang)]
        print(f"| {lang} |", " | ".join(f"{share:.1%}" for share in shares), "|")


if __name__ == "__main__":
    report(Path(sys.argv[1]))
