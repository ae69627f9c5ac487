"""The espeak dialect, piped to the real eSpeak NG."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from intone import Prosody
from intone.data import Part, Tag
from intone_plugins.engines.pitch import median_semitones
from tests.ssml.samples import GLAD, around, render, renderer, sentence

pytestmark = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")

RATE = 22_050


@pytest.fixture(autouse=True, params=["installed", "1.52"])
def version(request, monkeypatch):
    """The installed program, and the same with the library and data of version 1.52."""
    if request.param == "1.52":
        loader = pytest.importorskip("espeakng_loader")
        if sys.platform != "linux":
            pytest.skip("swaps the library as Linux does")
        folder = str(Path(loader.get_library_path()).parent)
        monkeypatch.setenv("LD_LIBRARY_PATH", folder)
        monkeypatch.setenv("ESPEAK_DATA_PATH", folder)
        assert b" 1.52" in espeak("", "--version")


def espeak(text, *arguments):
    command = ["espeak-ng", *arguments]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout


def phonemes(text, *arguments):
    """What is said, without stress and pauses."""
    return re.sub(r"[\s_:!|',;]", "", espeak(text, "-q", "-x", *arguments).decode())


def said(*sentences):
    return phonemes(render("espeak", *sentences), "-m")


def samples(document, *arguments):
    return np.frombuffer(espeak(document, "-m", "--stdout", *arguments)[44:], np.int16)


def longest_silence(document):
    return np.diff(np.flatnonzero(np.abs(samples(document)) > 30)).max() / RATE


WORDS = {"en": "table", "de": "Tisch", "el": "τραπέζι", "es": "mesa", "pt": "mesa"}


@pytest.mark.parametrize("lang", WORDS)
def test_no_punctuation_is_read_by_name(lang):
    word = WORDS[lang]
    forms = ["{}.", '"{}".', "({}).", "{} .", "«{}»..", "{}!", "({})!", "{} —!", "{}:", "{}…"]
    sentences = [sentence(form.format(word), lang, **GLAD) for form in forms]
    stressed = around(Tag("emphasis"), 0, len(word))
    sentences += [sentence(f"{word}{end}", lang, markup=stressed) for end in (".", f". {word}.")]
    assert said(*sentences) == said(sentence(word, lang)) * (len(sentences) + 1)


def test_the_check_would_hear_a_dot():
    assert phonemes('<speak><s>"table".</s></speak>', "-m").endswith("d0t")


def test_a_final_number_is_no_ordinal():
    assert said(sentence("Es war 19.", "de")) == phonemes("Es war neunzehn", "-v", "de")


@pytest.mark.parametrize("text", ["[[table]]", "table]]", "[[[table]]]", "[\u00ad[table]]"])
def test_no_text_is_taken_as_phonemes(text):
    assert said(sentence(text)) == phonemes("table")


def test_an_alias_is_spoken_as_written():
    markup = around(Tag("sub", {"alias": "cats & dogs"}), 3, 7)
    assert said(sentence("It pets, too.", markup=markup)) == phonemes("It cats & dogs, too.")


def test_each_sentence_is_in_its_own_language():
    order = ["en", "de", "en", "el", "es", "pt", "en"]
    expected = "".join(phonemes("21", "-v", lang) for lang in order)
    assert said(*(sentence("21", lang) for lang in order)) == expected


def test_a_line_is_never_cut_in_a_tag():
    long = sentence("τραπέζι, " * 110 + "τραπέζι.", "el", **GLAD)
    assert said(long) == said(sentence("τραπέζι", "el")) * 111


def test_prosody_does_not_leak_into_the_next_sentence():
    first = sentence("Are we going down to the river?", prosody=Prosody(4, 0.7, -6, 1.5))
    second = sentence("The box is on the table.")
    alone = samples(render("espeak", second)).astype(float)
    after = samples(render("espeak", first, second)).astype(float)
    start = len(samples(render("espeak", first)))

    def length_and_level(audio):
        audible = np.flatnonzero(np.abs(audio) > 30)
        return audible[-1] - audible[0], audio[audible[0] : audible[-1]].std()

    assert length_and_level(after[start - RATE // 3 :]) == pytest.approx(
        length_and_level(alone), rel=0.03
    )


def test_an_exclamation_under_prosody_adds_no_pause():
    plain, glad = (
        longest_silence(render("espeak", sentence("Go home!", **feeling), sentence("Now.")))
        for feeling in ({}, GLAD)
    )
    assert glad == pytest.approx(plain, abs=0.08)


def test_pauses_are_heard(frontend):
    ours = render("espeak", sentence("Go home."), sentence("Now.", pause_ms=1500))
    source = '<speak>Go home. <break time="1.5s"/>Now.</speak>'
    authors = frontend(from_="ssml", dialect="espeak", lang="en").ssml(source)
    assert 1.5 < longest_silence(ours) < 2.2
    assert 1.5 < longest_silence(authors) < 2.2


def streamed(*sentences, **options):
    return "\n".join(renderer("espeak", **options).each(list(sentences), "en"))


def pitch(audio):
    return median_semitones(audio.astype(np.float32) / 32768, RATE)


def test_a_streamed_sentence_starts_at_once_and_names_no_punctuation():
    sentences = sentence("Go home.", **GLAD), sentence('"Table".'), sentence("Table!", **GLAD)
    assert np.flatnonzero(np.abs(samples(streamed(*sentences))) > 30)[0] < 0.1 * RATE
    assert phonemes(streamed(*sentences), "-m") == said(*sentences)


@pytest.mark.parametrize("voice", ["en-us+f2", "en-us+f3", "en+f4", "en-us+m3"])
def test_a_voice_keeps_its_variant_and_accent(voice):
    text = "The car is over there"
    for document in (
        render("espeak", sentence(text), voice=voice),
        streamed(sentence(text), voice=voice),
    ):
        assert phonemes(document, "-m") == phonemes(text, "-v", voice)
        assert pitch(samples(document)) == pytest.approx(pitch(samples(text, "-v", voice)), abs=0.3)


def test_a_stream_leaves_the_voice_for_another_language_and_returns():
    lines = streamed(sentence("21"), sentence("21", "de"), sentence("21"), voice="en-us+f3")
    english, german = phonemes("21", "-v", "en-us"), phonemes("21", "-v", "de")
    assert phonemes(lines, "-m") == english + german + english


@pytest.mark.parametrize("speech", ["We are going away.", '"We are going away!"', '"We go away".'])
def test_prosody_does_not_leak_out_of_a_part(speech):
    text = f"{speech} And they never came home again"
    parts = Part(0, len(speech), "speech", prosody=Prosody(4)), Part(len(speech), len(text))
    plain, raised = (samples(render("espeak", sentence(text, parts=each))) for each in ((), parts))
    assert pitch(raised[: RATE * 3 // 2]) > pitch(plain[: RATE * 3 // 2]) + 1.5
    assert pitch(raised[-RATE * 3 // 2 :]) == pytest.approx(pitch(plain[-RATE * 3 // 2 :]), abs=0.7)
