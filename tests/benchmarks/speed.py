"""Speed and memory through each interface, beside the baseline, in one run.

python -m tests.benchmarks.speed $NLTK_DATA [PART...]
"""

import asyncio
import io
import logging
import os
import random
import string
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

from intone import Frontend
from intone.registry import installed
from intone.words.tokenizer import tokenizer_for
from intone.write.conversion import Conversion, Format
from intone_lexica import LANGUAGES
from intone_plugins.writers.analysis import json_lines
from tests.benchmarks import baseline, texts
from tests.readers.books import epub

INTONE = [str(Path(sys.executable).with_name("intone"))]
BASELINE = [sys.executable, baseline.__file__]
ROUNDS = 5
# Any book has shapes of text that only spaCy can split, so its import is part of the start-up.
NEEDS_SPACY = b"We sailed N.N.E.--or'twas so?"


@contextmanager
def one_core():
    """For this process and those it starts, where the system allows it."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def seconds(function, *arguments):
    start = perf_counter()
    function(*arguments)
    return perf_counter() - start


def run(command, given=b""):
    subprocess.run(command, input=given, capture_output=True, check=True)


def medians(rounds, *measurements):
    """Taken in turn, so that a slow spell of the machine falls on all alike."""
    taken = [[measure() for measure in measurements] for _ in range(rounds)]
    return [median(column) for column in zip(*taken, strict=True)]


def started(spoken="en", **options):
    """With default options and its models loaded, but no word of the text seen."""
    tokenizer_for.cache_clear()
    frontend = Frontend(**options)
    frontend.warm_up(spoken)
    return frontend


def book(nltk_data):
    return beside_baseline("A book", texts.book(nltk_data))


def other_book(nltk_data):
    return beside_baseline("Other prose", texts.other_book(nltk_data))


def beside_baseline(title, text):
    words, data = len(text.split()), text.encode()
    with one_core():
        theirs, ours, their_command, our_command, their_start, our_start = medians(
            ROUNDS,
            lambda: seconds(baseline.Baseline().ssml, text),
            lambda: seconds(started().ssml, text),
            lambda: seconds(run, BASELINE, data),
            lambda: seconds(run, INTONE, data),
            lambda: seconds(run, BASELINE, NEEDS_SPACY),
            lambda: seconds(run, INTONE, NEEDS_SPACY),
        )
    for name, own, other in (
        ("library", ours, theirs),
        ("command, start-up aside", our_command - our_start, their_command - their_start),
        ("command, from start to exit", our_command, their_command),
    ):
        rates = f"{words / own:,.0f} words/s against {words / other:,.0f}"
        yield f"{title}, {name}", f"{other / own:.1f}x: {rates}"


def beside_the_book(nltk_data, cases):
    """The cases come from `as_file`."""

    def words_a_second(path, words, spoken="en", to=None, **options):
        conversion = Conversion(started(spoken, **options), Format(to))
        return words / seconds(conversion.write, [path], io.BytesIO())

    text = texts.book(nltk_data)
    measurements = []
    with tempfile.TemporaryDirectory() as folder, one_core():
        for name, content, words, options in [as_file("book.txt", text), *cases.values()]:
            path = Path(folder, name)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            measurements.append(partial(words_a_second, path, words, **options))
        plain, *rates = medians(3, *measurements)
    for name, rate in zip(cases, rates, strict=True):
        yield name, f"{rate / plain:.0%} of the book's words a second"


def as_file(name, text, made=None, **options):
    """A text in a file of that name, or what was `made` of it, to convert with those options."""
    return name, made or text, len(text.split()), options


def readers(nltk_data):
    text = texts.book(nltk_data)
    chapters = texts.as_chapters(text)
    analysis = "".join(json_lines(Frontend().batches(text)))
    files = {
        "Chat Markdown": ("chat.md", texts.as_markdown(text)),
        "Dense chat Markdown": ("dense.md", texts.as_dense_chat(text)),
        "HTML": ("book.html", "".join(chapters.values())),
        "EPUB": ("book.epub", epub(chapters, [(name, name) for name in chapters]).getvalue()),
        "A saved analysis": ("book.jsonl", analysis),
    }
    cases = {title: as_file(name, text, made) for title, (name, made) in files.items()}
    return beside_the_book(nltk_data, cases)


def variants(nltk_data):
    case = partial(as_file, "book.txt", texts.book(nltk_data))
    dialects = [name for name in installed().names("dialect") if name != "w3c"]
    cases = {
        "`--spell-out`": case(spell_out=True),
        "`--to jsonl`": case(to="jsonl"),
        **{f"`--dialect {name}`": case(dialect=name) for name in dialects},
        **{f"`--classifier {name}`": case(classifier=name) for name in ("arnr", "nec")},
        "`--task domain`": case(task="domain"),
    }
    return beside_the_book(nltk_data, cases)


def languages(nltk_data):
    cases = {
        f"Debates in `{lang}`": as_file(f"{lang}.txt", texts.debates(nltk_data, lang), spoken=lang)
        for lang in LANGUAGES
    }
    return beside_the_book(nltk_data, cases)


def latency(nltk_data):
    sentences = [each.text for each in Frontend().analyze(texts.book(nltk_data)).sentences]
    warming, fresh = " ".join(sentences[:5000]), sentences[5000:10_000]

    def summary(times):
        p99 = quantiles(times, n=100)[98]
        return f"p99 {1000 * p99:.2f} ms, median {1000 * median(times):.2f} ms"

    with one_core():
        frontend = started()
        frontend.ssml(warming)
        yield "One new sentence", summary([seconds(frontend.ssml, each) for each in fresh])
        frontend = started()
        frontend.ssml(warming)
        stream, times = frontend.open_stream(), []
        for piece in texts.pieces(" ".join(fresh)):
            start = perf_counter()
            if stream.feed(piece):
                times.append(perf_counter() - start)
        yield "Last piece in to SSML out", summary(times)


def feeding(nltk_data):
    pieces = texts.pieces(texts.book(nltk_data))
    tenth = pieces[: len(pieces) // 10]

    async def listen(frontend):
        async for _ in frontend.astream(tenth):
            pass

    with one_core():
        short, long = (len(p) / seconds(list, started().stream(p)) for p in (tenth, pieces))
        waiting = len(tenth) / seconds(asyncio.run, listen(started()))
    yield "Four characters at a time", f"{long:,.0f} pieces/s; {short:,.0f} on a tenth of the text"
    yield "The same through `astream`", f"{waiting:,.0f} pieces/s"


def start_up(nltk_data):
    sentences = Frontend().analyze(texts.other_book(nltk_data)).sentences
    lines = [f"{each.text}\n".encode() for each in random.Random(0).sample(sentences, 20)]
    taken = [(seconds(run, BASELINE, line), seconds(run, INTONE, line)) for line in lines]
    theirs, ours = map(median, zip(*taken, strict=True))
    slowest = max(own for _, own in taken)
    yield (
        "One line through a pipe, median of 20 lines",
        f"{ours / theirs:.2f}x: {ours:.2f} s against {theirs:.2f}; the slowest {slowest:.2f} s",
    )
    helping, looking_up = medians(
        ROUNDS,
        lambda: seconds(run, [*INTONE, "--help"]),
        lambda: seconds(run, [*INTONE, "lexicon", "lookup", "--lang", "en", "happy"]),
    )
    yield "`intone --help`", f"{helping:.2f} s"
    yield "`intone lexicon lookup`", f"{looking_up:.2f} s"


# From a small process: a child's peak counts the memory of the parent that it was forked from.
_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak / (1e6 if sys.platform == "darwin" else 1e3))
"""


def memory(nltk_data):
    text = texts.book(nltk_data)
    chance = random.Random(0)
    invented = ("".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(1_000_000))
    inputs = {
        "10 MB": lambda: (text * 5)[:10_000_000],
        "100 MB": lambda: (text * 50)[:100_000_000],
        "one line of 50 MB with no stop": lambda: (" ".join(text.split()) * 25).translate(
            str.maketrans(".!?", ",,,")
        )[:50_000_000],
        "a million distinct words": lambda: " ".join(
            word + ("." if at % 12 == 11 else "") for at, word in enumerate(invented)
        ),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.txt")
        for name, make in inputs.items():
            path.write_text(make(), "utf-8")
            # Invented words are in no language, and would be passed through unrated.
            flags = ["--lang", "en"] if "distinct" in name else []
            start = perf_counter()
            peak = subprocess.check_output([sys.executable, "-c", _PEAK, *INTONE, *flags, path])
            yield f"Peak memory, {name}", f"{float(peak):.0f} MB, in {perf_counter() - start:.1f} s"


def jobs(nltk_data):
    text = texts.book(nltk_data)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.txt") for number in range(120)]
        for number, file in enumerate(files):
            file.write_text(text[number % 4 * len(text) // 4 :][: len(text) // 4], "utf-8")
        outputs = {count: Path(folder, f"out-{count}") for count in ("1", "2")}

        def convert(share, count, output):
            run([*INTONE, *share, "--jobs", count, "-o", output])

        def by_hand():
            """What the machine allows: two commands at once, each on half of the files."""
            with ThreadPoolExecutor(2) as pool:
                halves = files[:60], files[60:]
                list(pool.map(lambda half: convert(half, "1", Path(folder, "halves")), halves))

        one, two, halved = medians(
            3,
            lambda: seconds(convert, files, "1", outputs["1"]),
            lambda: seconds(convert, files, "2", outputs["2"]),
            lambda: seconds(by_hand),
        )
        first, second = ([f.read_bytes() for f in sorted(o.iterdir())] for o in outputs.values())
    same = "same bytes" if first == second and len(first) == len(files) else "DIFFERENT BYTES"
    yield "`--jobs 2`, 120 files of 100,000 words", f"{one / two:.2f}x, {same}"
    yield "Two separate commands on half each", f"{one / halved:.2f}x"


PARTS = {
    part.__name__: part
    for part in (
        *(book, other_book, readers, variants, languages),
        *(latency, feeding, start_up, memory, jobs),
    )
}


def report(nltk_data, parts=()):
    logging.getLogger("intone").setLevel(logging.ERROR)
    print("| What | Measured |\n|---|---|")
    for part in parts or PARTS:
        for name, figure in PARTS[part](nltk_data):
            print(f"| {name} | {figure} |", flush=True)


if __name__ == "__main__":
    report(Path(sys.argv[1]), sys.argv[2:])
