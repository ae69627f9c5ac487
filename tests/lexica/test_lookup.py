import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intone_lexica import LANGUAGES, IntoneError, Kind, Lexicon, Source, fold, read_norms
from intone_lexica.expansion.evaluation import score
from lexica.recipes.word_kinds import listed_kinds


def rate(code, word):
    ratings = Lexicon.shipped(code).rate([word])
    return ratings._make(column[0] for column in ratings)


@pytest.mark.parametrize(
    ("code", "written", "entry"),
    [
        ("en", "HAPPY", "happy"),
        ("en", "won’t", "won't"),
        ("en", "ﬁne", "fine"),
        ("en", "won\u00adderful", "wonderful"),
        ("en", "❤️", "❤"),
        ("en", "👍🏽", "👍"),
        ("en", ":D", ":d"),
        ("de", "SPASS", "Spaß"),
        ("de", "SPAẞ", "Spaß"),
        ("de", "scho\u0308n", "schön"),
        ("el", "ΠΟΛΕΜΟΣ", "πόλεμος"),
        ("el", "πολεμοσ", "πόλεμος"),
        ("el", "ἀγάπῃ", "αγάπη"),
        ("el", "Ὡραῖος", "ωραίος"),
        ("es", "CORAZÓN", "corazón"),
        ("pt", "😭", "😭"),
    ],
)
def test_spellings_find_their_entry(code, written, entry):
    found = rate(code, written)
    assert (found.keys, found.sources) == (fold(entry), Source.lexicon)
    assert found.values.tolist() == rate(code, entry).values.tolist()


@given(st.text(st.characters(max_codepoint=0x24F) | st.sampled_from("ᾳῆΆΐςΣ’\u0301👍🏽")))
def test_a_key_is_the_same_in_any_normal_form(word):
    assert fold(word) == fold(unicodedata.normalize("NFD", word))


@pytest.mark.parametrize(
    ("code", "good", "bad"),
    [
        ("en", "love delighted wonderful 😊 :)", "murder wept useless 😢 :("),
        ("de", "Liebe wunderbaren gefreut", "Krieg schreckliche hasste"),
        ("el", "αγάπη υπέροχες χάρηκα", "θάνατος απαίσια μίσος"),
        ("es", "amor maravillosas encantó abrazaban", "muerte horribles odiaba mala"),
        ("pt", "amor maravilhosas adorei", "morte horríveis odiava"),
    ],
)
def test_plain_words_of_feeling(code, good, bad):
    for sign, words in ((1, good), (-1, bad)):
        ratings = Lexicon.shipped(code).rate(words.split())
        assert (sign * ratings.values[:, 0] > 0.3).all()
        assert set(ratings.kinds) == {Kind.content}


@pytest.mark.parametrize(
    ("code", "word", "sign"),
    [
        ("en", "goooood", 1),
        ("en", "#loooove", 1),
        ("en", "terribel", -1),
        ("en", "wonderfyl", 1),
        ("en", "grief-soaked", -1),
        ("en", "😭😭😭", -1),
        ("en", ":)))", 1),
        ("de", "Weltuntergangsangstattacke", -1),
        ("de", "Geburtstagsfreudenfest", 1),
        ("el", "καταστροφικότερους", -1),
        ("el", "επικινδυνότερους", -1),
        ("el", "υπεροχότερους", 1),
        ("es", "maravillosísimas", 1),
        ("pt", "horrorosíssimos", -1),
    ],
)
def test_unknown_words_are_estimated_from_their_parts(code, word, sign):
    found = rate(code, word)
    assert (found.sources, found.kinds) == (Source.estimated, Kind.content)
    assert sign * found.values[0] > 0.2


def test_stretched_words_resolve_to_their_entry():
    assert Lexicon.shipped("en").rate(["sooo", "goood", "baaad"]).keys == ["so", "good", "bad"]


@pytest.mark.parametrize(
    ("code", "kind", "words"),
    [
        ("en", Kind.function, "the n't ’s sooo"),
        ("en", Kind.number, "thirteen 13 3.5 1990s £5 8)"),
        (
            "en",
            Kind.name,
            "Emily jamal Grace Joy Lily Shlomo Dolores Zbigniewa http://kill.example a@hate.org",
        ),
        ("en", Kind.name, "@happy Chancey"),
        ("en", Kind.group, "Muslim gay women MEXICANS"),
        ("en", Kind.punctuation, "! ... ): ) —"),
        ("en", Kind.content, "grace joy JOY Hope Wonderful Unfortunately"),
        ("de", Kind.group, "Türken schwul Jüdin"),
        ("de", Kind.content, "Freude Sieg Schifffahrt"),
        ("el", Kind.number, "μισός μισή"),
        ("el", Kind.content, "μίσος Μίσος Δυστυχώς"),
        ("es", Kind.name, "Dolores Soledad"),
        ("es", Kind.content, "dolores Felicidades"),
        ("pt", Kind.content, "Parabéns Infelizmente"),
    ],
)
def test_kinds(code, kind, words):
    kinds = Lexicon.shipped(code).rate(words.split()).kinds
    assert dict(zip(words.split(), kinds, strict=True)) == dict.fromkeys(words.split(), kind)


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_shipped_lexicon_is_whole_and_agrees_with_its_lists(code):
    lexicon, listed = Lexicon.shipped(code), listed_kinds(code)
    assert len(lexicon) > 100_000
    assert not np.isnan(lexicon.entries.values).any()
    assert lexicon.rate(list(listed)).kinds.tolist() == list(listed.values())


@pytest.mark.parametrize(
    ("code", "valence"), [("en", 0.92), ("de", 0.80), ("el", 0.85), ("es", 0.86), ("pt", 0.86)]
)
def test_shipped_lexica_agree_with_people(shared, code, valence):
    norms = read_norms(shared / f"data/evaluation/words-10fold/{code}.tsv")
    estimates = Lexicon.shipped(code).rate(norms.words).values
    assert score(estimates[:, 0], norms.values[:, 0]).r >= valence
    assert score(estimates[:, 1], norms.values[:, 1]).r >= 0.5


def test_the_five_fit_in_15_megabytes():
    assert sum(Lexicon.shipped(code).path.stat().st_size for code in LANGUAGES) < 15_000_000


def test_greek_folds_alike_with_and_without_the_short_cut():
    letters = [chr(code) for code in range(0x386, 0x3CF) if chr(code).isalpha()]
    assert [fold(letter) + "-" for letter in letters] == [fold(f"{letter}-") for letter in letters]


PIECES = [
    "un",
    "happy",
    "kill",
    "ness",
    "ooo",
    "-",
    "'s",
    "😀",
    "1",
    "\0",
    "\ud800",
    "x" * 500,
    "É",
]
WORDS = st.lists(st.sampled_from(PIECES), max_size=4).map("".join) | st.text(max_size=12)


@given(st.lists(WORDS, max_size=8), st.sampled_from(["en", "el"]))
def test_any_word_is_rated_alike_in_any_batch(words, code):
    together = Lexicon.shipped(code).rate(words)
    assert together.values.shape == (len(words), 3)
    assert (np.abs(together.values) <= 1).all()
    assert set(together.kinds) <= set(Kind)
    for row, word in enumerate(words):
        assert all(map(np.array_equal, rate(code, word), (column[row] for column in together)))


def test_overrides(saved):
    base = Lexicon.shipped("en")
    table = Lexicon.open(saved("word,valence\nSick,0.9\nemily,-0.5\n"))
    words = ["sick", "SIIICK", "Emily", "happy"]
    before, after = base.rate(words), base.overridden_by(table).rate(words)
    assert after.values[:, 0] == pytest.approx([0.9, 0.9, -0.5, before.values[3, 0]])
    assert after.values[:, 1:].tolist() == before.values[:, 1:].tolist()
    assert after.sources.tolist() == [Source.user] * 3 + [Source.lexicon]
    assert set(after.kinds) == {Kind.content}
    assert base.rate(words).values.tolist() == before.values.tolist()


def test_later_overrides_win_and_move_to_another_base():
    first = Lexicon.from_entries({"x": (0.25, 0.5, None)})
    second = Lexicon.from_entries({"x": {"valence": -1}})
    layered = Lexicon.shipped("en").overridden_by(first).overridden_by(second)
    values = layered.with_base(Lexicon.shipped("de")).rate(["x", "Krieg"]).values
    assert values[0, :2].tolist() == [-1, 0.5]
    assert values[1].tolist() == rate("de", "Krieg").values.tolist()


@pytest.mark.parametrize("rating", [(7, 0, 0), (0, 0, 0, 0), "good", 0.5, {"valance": 1}])
def test_a_bad_entry_is_refused(rating):
    with pytest.raises(IntoneError, match="'word' needs valence"):
        Lexicon.from_entries({"word": rating})


def test_threads_and_pickles_rate_alike():
    lexicon = Lexicon.shipped("de").overridden_by(Lexicon.from_entries({"Montag": (-1, 0, 0)}))
    words = ["Montag", "Liebeskummerlied", "schöön"] * 50
    pickled = pickle.dumps(lexicon)
    assert len(pickled) < 2000
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda each: each.rate(words), [lexicon, pickle.loads(pickled)] * 4)
    assert len({each.values.tobytes() for each in results}) == 1


def test_an_unknown_name_need_not_be_estimated():
    words = ["Happyville", "happyville", "Emily"]
    full, quick = (Lexicon.shipped("en").rate(words, estimate_names=x) for x in (True, False))
    assert full.values[0].any()
    assert not quick.values[0].any()
    assert (full.values[1:] == quick.values[1:]).all()
    assert (full.kinds == quick.kinds).all()
