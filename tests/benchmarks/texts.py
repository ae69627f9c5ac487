"""Long texts that do not repeat, from NLTK's corpora."""

import html
import random
import re

WORDS = 400_000

_NOVELS = ("melville-moby_dick", "austen-emma", "chesterton-thursday")
_EUROPARL = {"en": "english", "de": "german", "el": "greek", "es": "spanish", "pt": "portuguese"}


def _first_words(paragraphs):
    kept, count = [], 0
    for paragraph in paragraphs:
        if count >= WORDS:
            break
        kept.append(paragraph)
        count += len(paragraph.split())
    return "\n\n".join(kept)


def book(nltk_data):
    """Hard-wrapped English novels."""
    folder = nltk_data / "corpora/gutenberg"
    text = "\n\n".join((folder / f"{name}.txt").read_text("latin-1") for name in _NOVELS)
    return _first_words(text.replace("\x1a", "").split("\n\n"))


def other_book(nltk_data):
    """Another novel, speeches and news."""
    folder = nltk_data / "corpora"
    paths = [folder / "gutenberg/austen-sense.txt", *sorted(folder.glob("inaugural/*.txt"))]
    paths += sorted(folder.glob("abc/*.txt"))
    text = "\n\n".join(path.read_text("latin-1") for path in paths)
    return _first_words(text.replace("\x1a", "").split("\n\n"))


def debates(nltk_data, lang):
    """Europarl, with its punctuation joined up again."""
    files = sorted((nltk_data / "corpora/europarl_raw" / _EUROPARL[lang]).iterdir())
    text = "\n".join(file.read_text("utf-8") for file in files)
    lines = re.sub(r" (?=[.,;:!?)»])|(?<=[(«¿¡']) ", "", text).splitlines()
    return _first_words(" ".join(lines[at : at + 4]) for at in range(0, len(lines), 4))


def as_markdown(text):
    """The text as a chat model would set it: headings, lists, bold words and links."""
    chance = random.Random(0)
    blocks = []
    for paragraph in text.split("\n\n"):
        words = re.sub(r"[*_`]", "", paragraph).split()
        for at, word in enumerate(words):
            if word.isalpha() and (roll := chance.random()) < 0.015:
                words[at] = f"**{word}**" if roll > 0.002 else f"[{word}](https://example.org/)"
        block = " ".join(words)
        if len(words) < 6:
            block = "## " + block
        elif chance.random() < 0.25:
            block = "- " + re.sub(r"(?<=[a-z]{3}[.!?]) ", "\n- ", block)
        blocks.append(block)
    return "\n\n".join(blocks)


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


def pieces(text, size=4):
    """The text as a language model's tokens would bring it."""
    return [text[at : at + size] for at in range(0, len(text), size)]
