"""Pitch, duration and level of speech, measured by Praat and not by our own code."""

import io
import json
import re
import subprocess
import wave
from typing import NamedTuple

import numpy as np

from intone.audio import pcm_chunks, write_wav


class Errors(NamedTuple):
    """How far the change from a flat reading is from the plan."""

    semitones: float
    duration_percent: float
    decibels: float


TOLERANCES = Errors(0.5, 5.0, 1.5)


class Tone:
    """An engine that beeps for 20 ms a character, and remembers what it was asked."""

    sample_rate = 16_000

    def __init__(self, voice=None):
        self.hertz, self.asked = int(voice or 200), []

    def synthesize(self, sentence):
        self.asked.append(sentence)
        times = np.arange(320 * len(sentence.text)) / self.sample_rate
        return (0.3 * np.sin(2 * np.pi * self.hertz * times)).astype(np.float32)


def probe(path):
    command = "ffprobe -v error -of json -show_format -show_streams -show_chapters".split()
    return json.loads(subprocess.run([*command, path], capture_output=True, check=True).stdout)


def decoded(path, check=True):
    """At the sample rate of `Tone`."""
    command = ["ffmpeg", "-i", path, *f"-vn -ar {Tone.sample_rate} -f f32le -".split()]
    return np.frombuffer(subprocess.run(command, capture_output=True, check=check).stdout, "<f4")


def loudness(path):
    """In LUFS, and the true peak in decibels."""
    command = [
        "ffmpeg",
        "-i",
        path,
        *"-vn -af ebur128=peak=true:framelog=verbose -f null -".split(),
    ]
    log = subprocess.run(command, capture_output=True, check=True, text=True).stderr
    return tuple(float(re.findall(rf"{name}: +(\S+)", log)[-1]) for name in ("I", "Peak"))


def read_wav(data):
    with wave.open(io.BytesIO(data)) as wav:
        assert (wav.getnchannels(), wav.getsampwidth()) == (1, 2)
        frames = wav.readframes(wav.getnframes())
        assert len(frames) == 2 * wav.getnframes()
        return np.frombuffer(frames, np.int16) / 32768, wav.getframerate()


def spoken(sentences, engine):
    file = io.BytesIO()
    write_wav(file, pcm_chunks([sentences], engine), engine.sample_rate)
    return read_wav(file.getvalue())[0]


def median_semitones(samples, sample_rate):
    import parselmouth

    pitch = parselmouth.Sound(samples, sample_rate).to_pitch(0.005, 55, 500)
    hertz = pitch.selected_array["frequency"]
    return 12 * np.log2(np.median(hertz[hertz > 0]))


def errors(flat, expressive, sample_rate, plan):
    shift = median_semitones(expressive, sample_rate) - median_semitones(flat, sample_rate)
    return Errors(
        shift - plan.pitch_st,
        100 * (len(expressive) * plan.rate / len(flat) - 1),
        10 * np.log10(np.mean(expressive**2) / np.mean(flat**2)) - plan.volume_db,
    )
