"""The real synthesizers, measured."""

import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from intone import Frontend, IntoneError, Prosody, Sentence
from intone.audio import encode, load_engine, pcm_chunks
from intone.data import FLAT
from tests.audio.measuring import TOLERANCES, errors, loudness, median_semitones, spoken
from tests.benchmarks.audio import planned, recordings

TEXTS = {
    "en": "We are all going home early in the morning!",
    "de": "Wir gehen alle morgen früh nach Hause.",
    "el": "Αύριο το πρωί θα γυρίσουμε όλοι στο σπίτι.",
    "es": "Mañana por la mañana volvemos todos a casa.",
    "pt-BR": "Amanhã de manhã vamos todos para casa?",
}
PLANS = [
    Prosody(1.5, 1.1, 2, 1.2),
    Prosody(-1.5, 0.9, -2, 0.85),
    Prosody(4, 1.4, 6, 1.8),
    Prosody(-4, 0.7, -6, 0.5),
]


def say(engine, text, lang="en", prosody=FLAT):
    return spoken([Sentence(text, 0, len(text), lang, prosody=prosody)], engine)


def read(engine, text, **options):
    return spoken(Frontend(lang="en", expressiveness=0, **options).analyze(text).sentences, engine)


@pytest.mark.parametrize(
    ("engine", "lang"),
    [*(("espeak", lang) for lang in TEXTS), ("piper", "en")],
    indirect=["engine"],
)
def test_the_plan_arrives_without_clipping(engine, lang):
    pytest.importorskip("parselmouth")
    flat = say(engine, TEXTS[lang], lang)
    for plan in PLANS:
        expressive = say(engine, TEXTS[lang], lang, plan)
        found = errors(flat, expressive, engine.sample_rate, plan)
        # With every planned number at its bound, eSpeak can miss the pitch (docs/audio.md).
        allowed = TOLERANCES._replace(semitones=0.75) if abs(plan.pitch_st) == 4 else TOLERANCES
        assert np.all(np.abs(found) <= allowed), (plan, found)
        assert 0.05 < np.abs(expressive).max() < 0.99


def test_threads_get_the_same_sound_each_time(engine):
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(lambda _: say(engine, "Go home.", prosody=PLANS[0]), range(3))
    assert all(np.array_equal(first, each) for each in others)


def test_a_substitution_is_spoken(engine):
    respelled = read(engine, "Ask Siobhan now.", pronunciations={"Siobhan": {"sub": "Barbara"}})
    assert len(respelled) == pytest.approx(len(read(engine, "Ask Barbara now.")), rel=0.01)
    assert len(respelled) != len(read(engine, "Ask Siobhan now."))


@pytest.mark.parametrize("delivery", ["anger", "sadness"])
def test_the_plan_arrives_through_kokoro(kokoro, delivery):
    pytest.importorskip("parselmouth")
    sentence = planned(TEXTS["en"], delivery)
    [flat], [expressive] = recordings([sentence], kokoro)
    found = errors(flat, expressive, kokoro.sample_rate, sentence.prosody)
    assert np.all(np.abs(found) <= TOLERANCES), found


def test_kokoros_range_is_scaled(kokoro):
    parselmouth = pytest.importorskip("parselmouth")

    def span(factor):
        sound = parselmouth.Sound(say(kokoro, TEXTS["en"], prosody=Prosody(range=factor)), 24_000)
        hertz = sound.to_pitch(0.005, 100, 500).selected_array["frequency"]
        return np.ptp(np.log2(np.percentile(hertz[hertz > 0], [25, 75])))

    assert span(1.4) / span(0.7) == pytest.approx(2, rel=0.2)


def test_kokoro_takes_each_languages_voice_and_refuses_the_rest(kokoro):
    for lang, voice in [("es", "ef_dora"), ("pt-BR", "pf_dora")]:
        named = load_engine("kokoro", voice)
        assert np.array_equal(say(kokoro, "Casa.", lang), say(named, "Casa.", lang))
    with pytest.raises(IntoneError, match=r"speaks en, es and pt, but .* in de"):
        kokoro.check_language("de")
    with pytest.raises(IntoneError, match=r"pf_dora speaks pt, but .* in en"):
        named.check_language("en")


def test_missing_and_damaged_kokoro_files(kokoro, tmp_path, monkeypatch):
    def offline(*arguments):
        raise ConnectionError("no route")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    monkeypatch.setenv("INTONE_KOKORO", str(tmp_path))
    for name in ("af_short.bin", "model.onnx"):
        (tmp_path / name).write_text("nonsense")
    for voice, cause in [
        ("af_nobody", "cannot download .*af_nobody.bin.*INTONE_KOKORO"),
        ("nobody", r"neither a \.bin file nor a name"),
        ("jf_alpha", "cannot be used"),
        ("af_short", "is not a Kokoro voice"),
        (None, "is not Kokoro 1.0's model"),
    ]:
        with pytest.raises(IntoneError, match=cause):
            load_engine("kokoro", voice)


@pytest.mark.parametrize("speed", [0.5, 2])
@pytest.mark.parametrize("engine", ["espeak", "piper"], indirect=True)
def test_speed_sets_the_pace(engine, speed):
    own, paced = (len(read(engine, TEXTS["en"], speed=each)) for each in (1, speed))
    assert own / paced == pytest.approx(speed, rel=0.05)


def test_speech_has_an_audiobooks_loudness_and_a_whisper_stays_soft(engine, ffmpeg, tmp_path):
    def measured(sentence):
        chunks = pcm_chunks([[sentence]], engine)
        (tmp_path / "sound.mp3").write_bytes(b"".join(encode(chunks, engine.sample_rate, "mp3")))
        return loudness(tmp_path / "sound.mp3")

    text = TEXTS["en"]
    plain = measured(Sentence(text, 0, 0, "en"))
    whisper, shout = (measured(planned(text, manner)) for manner in ("whisper", "shout"))
    assert plain[0] == pytest.approx(-19, abs=2)
    assert whisper[0] + 3 <= plain[0] <= shout[0] - 3
    assert shout[1] < -1


def test_a_dialogue_voice_says_only_what_is_quoted(espeak):
    two = load_engine("espeak", dialogue_voice="+f3")
    assert np.array_equal(read(two, "Go home."), read(espeak, "Go home."))
    pytest.importorskip("parselmouth")
    quote = '"Go home now, all of you."'
    own, other = (median_semitones(read(each, quote), 22050) for each in (espeak, two))
    assert other > own + 6


@pytest.mark.parametrize("size", [4, 30, 44, 101, 6000])
def test_output_of_espeak_that_is_cut_off(espeak, size, tmp_path, monkeypatch):
    program = tmp_path / "espeak-ng"
    program.write_text(f'#!/bin/sh\n{shutil.which("espeak-ng")} "$@" | head -c {size}\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(IntoneError, match="output was cut off"):
        say(load_engine("espeak"), "All of us are going home.")


def test_piper_speaks_ipa(piper):
    respelled = read(piper, "Oh, Xy, Tom!", pronunciations={"Xy": {"phoneme": "həlˈəʊ"}})
    assert np.array_equal(respelled, read(piper, "Oh, hello, Tom!"))


def test_double_brackets_are_text(engine):
    # As phonemes, the digits would be dropped or take a moment.
    assert len(say(engine, "[[777 777]]")) > 0.9 * len(say(engine, "777 777"))


@pytest.mark.parametrize("text", ["…", "-", "🙂", "<b> & </b>", "--help"])
def test_odd_text_is_spoken_or_silent(engine, text):
    assert np.abs(say(engine, text, prosody=PLANS[0])).max() < 0.99


def test_espeak_says_no_dot_after_a_quote(espeak):
    for plan in (FLAT, PLANS[0]):
        quoted = say(espeak, 'He said "go".', prosody=plan)
        assert len(quoted) < len(say(espeak, 'He said "go"', prosody=plan)) + 2000


def test_espeak_never_opens_a_file_that_the_text_names(espeak, tmp_path):
    import wave

    with wave.open(str(tmp_path / "tone.wav"), "wb") as wav:
        wav.setparams((1, 2, 22050, 0, "NONE", ""))
        wav.writeframes(b"\x00\x40" * 100_000)
    naming = f'<speak>Go <audio src="{tmp_path}/tone.wav">right</audio> home.</speak>'
    assert np.array_equal(read(espeak, naming, from_="ssml"), read(espeak, "Go right home."))


def test_espeak_takes_each_sentences_language_or_the_named_voice(espeak):
    pytest.importorskip("parselmouth")
    assert not np.array_equal(say(espeak, "27", "de"), say(espeak, "27", "es"))
    assert not np.array_equal(say(espeak, "tarde", "pt-BR"), say(espeak, "tarde", "pt-PT"))
    own, named = (say(each, TEXTS["en"]) for each in (espeak, load_engine("espeak", "en-us+f3")))
    assert median_semitones(named, 22050) > median_semitones(own, 22050) + 6
    british, american = (load_engine("espeak", voice) for voice in ("en-gb", "en-us"))
    assert not np.array_equal(say(british, "car"), say(american, "car"))


def test_a_language_that_espeak_lacks_is_still_spoken(espeak, caplog):
    assert np.array_equal(say(espeak, "Go home.", "qaa"), say(espeak, "Go home."))
    assert "lacks the language 'qaa'" in caplog.text


def test_an_unknown_espeak_voice(espeak):
    with pytest.raises(IntoneError, match="no voice 'nobody': espeak-ng --voices"):
        load_engine("espeak", "nobody")
    with pytest.raises(IntoneError, match="no variant 'f'"):
        load_engine("espeak", "en+f")


def test_missing_engines_say_how_to_get_them(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(sys.modules, "piper", None)
    with pytest.raises(IntoneError, match="apt install espeak-ng"):
        load_engine("espeak")
    with pytest.raises(IntoneError, match=r"pip install 'intone\[piper\]'"):
        load_engine("piper")
    with pytest.raises(IntoneError, match=r"pip install 'intone\[kokoro\]'"):
        load_engine("kokoro")


def test_piper_refuses_another_language(piper):
    with pytest.raises(IntoneError, match=r"speaks en, but .* in de: choose another --voice"):
        say(piper, TEXTS["de"], "de")


def test_a_piper_voice_by_path(piper):
    from intone_plugins.engines.piper_voices import voice_files

    by_path = load_engine("piper", str(voice_files("en_US-ljspeech-medium")[0]))
    assert np.array_equal(say(by_path, "Go."), say(piper, "Go."))


def test_missing_and_damaged_piper_voices(piper, tmp_path, monkeypatch):
    def offline(*arguments):
        raise ConnectionError("no route")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(
        IntoneError, match=r"cannot download .*ConnectionError.*rhasspy/piper-voices"
    ):
        load_engine("piper", "xx_XX-nobody-low")
    model = tmp_path / "own.onnx"
    with pytest.raises(IntoneError, match=r"neither an \.onnx file nor a name like"):
        load_engine("piper", str(model))
    model.write_text("nonsense")
    with pytest.raises(IntoneError, match=r"needs its own\.onnx\.json beside it"):
        load_engine("piper", str(model))
    (tmp_path / "own.onnx.json").write_text("{}")
    with pytest.raises(IntoneError, match="is not a Piper voice"):
        load_engine("piper", str(model))
