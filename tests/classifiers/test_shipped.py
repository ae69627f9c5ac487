"""The shipped ARN-R and NEC. The sentences here are model-labelled."""

import pytest

from intone import Frontend
from intone_lexica import LANGUAGES
from tests.benchmarks.classifiers import shipped_figures

pytestmark = pytest.mark.parametrize("name", ["arnr", "nec"])

# Positive, neutral and negative; then a sentence on sport.
SENTENCES = {
    "en": (
        "What a wonderful, happy day!",
        "The train leaves from platform four.",
        "This is a horrible, cruel disaster.",
        "The team won the championship match in the stadium.",
    ),
    "de": (
        "Was für ein wunderbarer, glücklicher Tag!",
        "Der Zug fährt von Gleis vier ab.",
        "Das ist eine schreckliche, grausame Katastrophe.",
        "Die Mannschaft gewann das Spiel um die Meisterschaft im Stadion.",
    ),
    "el": (
        "Τι υπέροχη, χαρούμενη μέρα!",
        "Το τρένο αναχωρεί από την αποβάθρα τέσσερα.",
        "Είναι μια φρικτή, απαίσια καταστροφή.",
        "Η ομάδα κέρδισε τον αγώνα του πρωταθλήματος στο γήπεδο.",
    ),
    "es": (
        "¡Qué día tan maravilloso y feliz!",
        "El tren sale del andén cuatro.",
        "Es un desastre horrible y cruel.",
        "El equipo ganó el partido del campeonato en el estadio.",
    ),
    "pt": (
        "Que dia maravilhoso e feliz!",
        "O comboio parte da plataforma quatro.",
        "É um desastre horrível e cruel.",
        "A equipa ganhou o jogo do campeonato no estádio.",
    ),
}


def analysed(texts, **options):
    return Frontend(**options).analyze("\n\n".join(texts)).sentences


@pytest.mark.parametrize("lang", LANGUAGES)
def test_sentiment(name, lang):
    found = analysed(SENTENCES[lang][:3], lang=lang, classifier=name)
    assert [each.label for each in found] == ["positive", "neutral", "negative"]
    assert min(found[0].confidence, found[2].confidence) > 0.6


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_topic_is_named_only_above_the_threshold(name, lang):
    def topic(**options):
        texts = SENTENCES[lang][3:]
        return analysed(texts, lang=lang, classifier=name, task="domain", options=options)[0].label

    assert (topic(), topic(threshold=1)) == ("sports", "general")


def test_each_sentence_of_a_mixed_text_meets_its_own_model(name):
    texts = [each[kind] for kind in (0, 2) for each in SENTENCES.values()]
    assert [each.label for each in analysed(texts, classifier=name)] == (
        ["positive"] * 5 + ["negative"] * 5
    )


@pytest.mark.parametrize("task", ["sentiment", "domain"])
@pytest.mark.parametrize(
    ("lang", "frame", "swaps"),
    [
        ("en", "My friend {} lost the game.", "Emily Jamal Mohammed Wei Ivan"),
        ("en", "A {} doctor came to help.", "German Mexican Muslim Jewish Christian male female"),
        ("en", "Then {} was happy.", "he she"),
        ("de", "Mein Nachbar ist {} und sehr nett.", "Türke Italiener Muslim Christ Jude"),
        ("es", "Ayer {} perdió el tren.", "María José Ahmed él ella"),
        ("pt", "O médico {} chegou tarde.", "brasileiro chinês muçulmano judeu"),
        ("el", "Ο γιατρός είναι {}.", "Έλληνας Τούρκος Αλβανός μουσουλμάνος"),
    ],
)
def test_names_and_groups_change_nothing(name, task, lang, frame, swaps):
    found = analysed(map(frame.format, swaps.split()), lang=lang, classifier=name, task=task)
    assert len({each.label for each in found}) == 1
    if name == "arnr":
        assert len({each.confidence for each in found}) == 1


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_wrong_answer_is_rare(shared, name, lang):
    figures = shipped_figures(shared / "data", name, lang, "dev")
    assert figures["neutral kept"] >= 75
    assert figures["general kept"] >= 70
    assert figures["right topic"] > 2 * figures["wrong topic"]
    assert figures["right feeling"] > 3 * figures["opposite feeling"]


def test_a_negated_word_never_gives_its_own_feeling(name):
    texts = ["I am not happy at all.", "It was not a wonderful day.", "The film was not terrible."]
    *lacking, passable = (each.label for each in analysed(texts, lang="en", classifier=name))
    assert "negative" in lacking
    assert "positive" not in lacking
    assert passable != "negative"
