"""Words a second through each reader and writer, beside plain text to SSML.

python -m tests.benchmarks.reading NLTK_DATA
"""

import gc
import html
import io
import random
import re
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from intone import Frontend
from intone.write.conversion import Conversion, Format
from tests.benchmarks import texts
from tests.readers.books import epub


def as_dense_chat(text):
    """A list item for every other sentence, and a marker every twelve words or so."""
    chance = random.Random(0)
    markers = ["**{}**"] * 5 + ["*{}*", "`{}`", "`{}`", "[{}](https://example.org/a)", "{} 🎉"]
    blocks = []
    for paragraph in re.sub(r"[*_`]", "", text).split("\n\n"):
        block = " ".join(
            chance.choice(markers).format(word)
            if word.isalpha() and chance.random() < 0.1
            else word
            for word in paragraph.split()
        )
        if block.count(" ") < 6:
            block = "### " + block
        elif chance.random() < 0.5:
            block = "- " + re.sub(r"(?<=[a-z]{3}[.!?]) ", "\n- ", block)
        blocks.append(block)
    return "\n\n".join(blocks)


def as_chapters(text, size=60):
    """Bodies of HTML, with emphasis on a word in 200 and every title marked up."""
    marked = re.sub(r"\bMrs?\.", r'<abbr class="title">\g<0></abbr>', html.escape(text, False))
    marked = re.sub(r"\b(?:very|never)\b", r"<em>\g<0></em>", marked)
    paragraphs = [f"<p>{paragraph}</p>\n" for paragraph in marked.split("\n\n")]
    starts = range(0, len(paragraphs), size)
    return {f"{at}.xhtml": "".join(paragraphs[at : at + size]) for at in starts}


def convert(path, to="ssml", spell_out=None):
    """CPU seconds and the output, on a front end that has seen none of the text."""
    frontend, output = Frontend(spell_out=spell_out), io.BytesIO()
    frontend.warm_up()
    start = time.process_time()
    Conversion(frontend, Format(to)).write([path], output)
    return time.process_time() - start, output.getvalue()


def main(nltk_data):
    gc.set_threshold(100_000)  # as the command does
    book = texts.book(nltk_data)
    with TemporaryDirectory() as folder:

        def saved(name, text):
            Path(folder, name).write_text(text, "utf-8")
            return Path(folder, name)

        plain = saved("book.txt", book)
        chapters, packed = as_chapters(book), Path(folder, "book.epub")
        packed.write_bytes(epub(chapters, [(name, name) for name in chapters]).getvalue())
        runs = {
            "plain text": (plain, "ssml"),
            "the same, read as Markdown": (saved("book.md", book), "ssml"),
            "chat-style Markdown": (saved("chat.md", texts.as_markdown(book)), "ssml"),
            "dense chat-style Markdown": (saved("dense.md", as_dense_chat(book)), "ssml"),
            "HTML": (saved("book.html", "".join(chapters.values())), "ssml"),
            "EPUB": (packed, "ssml"),
            "plain text, spelled out": (plain, "ssml", True),
            "plain text to JSON Lines": (plain, "jsonl"),
            "JSON Lines to SSML": (saved("a.jsonl", convert(plain, "jsonl")[1].decode()), "ssml"),
        }
        # In turns, so that a busy moment of the machine does not fall on one alone.
        rounds = [{name: convert(*run)[0] for name, run in runs.items()} for _ in range(3)]
    seconds = {name: min(each[name] for each in rounds) for name in runs}
    for name, taken in seconds.items():
        share = seconds["plain text"] / taken
        print(f"{name:28} {len(book.split()) / taken:9,.0f} words a second {share:5.0%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
