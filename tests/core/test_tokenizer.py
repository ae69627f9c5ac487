import os
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone.words.tokenizer import Answers, LiveSpacy, SpacyTokenizer, tokenizer_for
from intone_lexica import LANGUAGES

SPACY = {code: LiveSpacy(code) for code in LANGUAGES}
PARTS = [
    *"house Haus HAUS iPhone can not do Mr km in US pm casa Éxito schön www com s n t A".split(),
    *"σπίτι Καλά Όχι ΕΑΜ απ 0 3 5 8 12 2024 12345678 Q v zqzq 😀 🫠 🏻 \ufe0f".split(),
    *"""' ’ - -- — . ... , ! ? : ; ( ) " « » / % $ @ _ * %s""".split(),
]


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_shipped_answers_are_those_of_the_installed_spacy(code):
    """If this fails after an upgrade of spaCy, run plugins/recipes/token_answers.py."""
    shipped, spacy = tokenizer_for(code).answers, SPACY[code]
    live = Answers.ask(spacy)
    assert (shipped.cases, shipped.icons) == (live.cases, live.icons)
    answers = shipped.lengths.items()
    assert len(answers) > 10_000
    assert [text for text, lengths in answers if spacy.lengths(text) != lengths] == []


@pytest.mark.parametrize("code", LANGUAGES)
@given(st.lists(st.lists(st.sampled_from(PARTS), min_size=1, max_size=5).map("".join), max_size=30))
def test_tokens_are_spacys(code, chunks):
    for chunk in chunks:
        tokens = tokenizer_for(code)(chunk)
        assert "".join(tokens) == chunk
        assert bytes(map(len, tokens)) == SPACY[code].lengths(chunk), chunk


def test_spacy_forgets_the_strings_that_it_has_seen(monkeypatch):
    monkeypatch.setattr("intone.words.tokenizer._CHARACTERS_PER_TOKENIZER", 10_000)
    chance, tokenizer = random.Random(0), SpacyTokenizer("en")
    tokenizer("a1")
    strings_at_first = len(tokenizer.spacy._tokenizer.vocab.strings)
    for _ in range(4000):
        tokenizer("".join(chance.choices("ab1'-", k=9)))
    assert len(tokenizer.spacy._tokenizer.vocab.strings) < strings_at_first + 2000


ORDINARY = """
"I don't know," she said. Your order (#4417) ships on May 3rd at 10:30, and costs $24.99! 😊

Flight LH401 leaves gate B12, and your code is AB-1234. Take 500mg, or call +49 30 1234567.

Das Treffen ist z. B. am 3. Mai um 14:30 Uhr. „Geht's dir gut?“

¿Vienes mañana? ¡Qué alegría, son las 8! —Sí —dijo.

Disse-me que não, Sr. Lima: custa R$ 12,50.

Όχι, δεν ξέρω. Πού είσαι; Θα έρθω στις 8:30!
"""


def test_ordinary_lines_import_nothing_heavy():
    program = (
        "import intone, sys\n"
        "print(*{s.lang for s in intone.Frontend().analyze(sys.argv[1]).sentences})\n"
        "print(*{'spacy', 'scipy', 'sklearn', 'requests', 'rich', 'torch'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", program, ORDINARY], text=True)
    languages, heavy = output.splitlines()
    assert (set(languages.split()), heavy) == (set(LANGUAGES), "")


NEW_SHAPE = "a/b@c=d"


@pytest.mark.parametrize("keywords, is_loaded", [("", True), ("spacy=False", False)])
def test_warming_up_loads_spacy(keywords, is_loaded):
    program = f"import intone, sys; intone.Frontend().warm_up({keywords}); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert ("spacy" in modules) == is_loaded


@pytest.mark.parametrize(
    "arguments, imports_torch",
    [
        (["-m", "intone", "a.txt"], False),
        (["-m", "intone", "a.txt", "b.txt", "--jobs", "2", "-o", "out"], False),
        (["-c", f"import intone; intone.Frontend().ssml({NEW_SHAPE!r})"], True),
    ],
)
def test_only_the_command_keeps_torch_from_spacy(tmp_path, arguments, imports_torch):
    (tmp_path / "torch.py").write_text("open('imported', 'w').close(); raise ImportError")
    for name in "a.txt", "b.txt":
        (tmp_path / name).write_text(NEW_SHAPE)
    path = os.pathsep.join([str(tmp_path), *sys.path])
    environment = {**os.environ, "PYTHONPATH": path}
    subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "imported").exists() == imports_torch


def test_the_command_puts_off_spacys_own_until_a_plugin_asks_for_it():
    program = (
        "import sys, intone, intone.spacy_import\n"
        "intone.spacy_import.lean = True\n"
        "intone.Frontend().warm_up('en', 'de', 'el', 'es', 'pt')\n"
        "import spacy\n"
        "assert 'spacy.cli' not in sys.modules\n"
        "assert spacy.cli.download and spacy.info is spacy.cli.info and not hasattr(spacy, 'other')"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
