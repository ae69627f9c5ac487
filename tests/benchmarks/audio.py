"""Does the planned prosody arrive in the sound, and are the words still understood?

python -m tests.benchmarks.audio $DATA [--whisper openai/whisper-base]
"""

import argparse
import csv
import random
import re
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from intone import Frontend
from intone.audio import load_engine
from intone.data import FLAT
from tests.audio.measuring import TOLERANCES, errors, spoken

ENGINES = ("espeak", "piper")


def emotional_sentences(data, count=100, expressiveness=1.0):
    """Sentences of the fairy tales that people found emotional, and that we do not read flat."""
    with (Path(data) / "open/sentences/en-alm-tales.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    texts = sorted(
        {
            row["text"]
            for row in rows
            if row["label"] in ("negative", "positive")
            and 6 <= len(row["text"].split()) <= 20
            and re.fullmatch(r"[A-Za-z ,;'\"]+[.!?]\"?", row["text"])
        }
    )
    random.Random(0).shuffle(texts)
    frontend = Frontend(lang="en", expressiveness=expressiveness)
    analyses = (frontend.analyze(text).sentences for text in texts)
    chosen = [each[0] for each in analyses if len(each) == 1 and each[0].prosody != FLAT][:count]
    assert len(chosen) == count
    return chosen


def recordings(sentences, engine):
    """Each sentence as `--expressiveness 0` reads it, and as planned."""
    flat = [spoken([replace(each, prosody=FLAT)], engine) for each in sentences]
    return flat, [spoken([each], engine) for each in sentences]


def fidelity(sentences, flat, expressive, sample_rate):
    """For pitch, duration and level: the median and worst error, and the share in tolerance."""
    plans = [each.prosody for each in sentences]
    sizes = np.abs(
        [
            errors(*pair, sample_rate, plan)
            for *pair, plan in zip(flat, expressive, plans, strict=True)
        ]
    )
    return {
        name: {"median": np.median(size), "worst": size.max(), "within": np.mean(size <= tolerance)}
        for name, size, tolerance in zip(TOLERANCES._fields, sizes.T, TOLERANCES, strict=True)
    }


def transcriber(name):
    import torch
    from scipy.signal import resample_poly
    from transformers import WhisperForConditionalGeneration, WhisperProcessor, logging

    logging.set_verbosity_error()
    processor = WhisperProcessor.from_pretrained(name)
    model = WhisperForConditionalGeneration.from_pretrained(name).eval()

    @torch.inference_mode()
    def transcribe(sounds, sample_rate):
        for at in range(0, len(sounds), 10):
            batch = [resample_poly(each, 16_000, sample_rate) for each in sounds[at : at + 10]]
            features = processor(batch, sampling_rate=16_000, return_tensors="pt").input_features
            tokens = model.generate(features, language="en", task="transcribe", max_new_tokens=40)
            yield from processor.batch_decode(tokens, skip_special_tokens=True)

    return transcribe, processor.tokenizer.normalize


def word_error_rates(sentences, flat, expressive, sample_rate, whisper):
    """In percent, with a 95% interval of the rise from a bootstrap over the sentences."""
    import jiwer

    transcribe, normalize = whisper
    truths = [normalize(each.text) for each in sentences]
    words = np.array([len(each.split()) for each in truths])

    def mistakes(sounds):
        heard = map(normalize, transcribe(sounds, sample_rate))
        return words * [jiwer.wer(*pair) for pair in zip(truths, heard, strict=True)]

    before, after = mistakes(flat), mistakes(expressive)
    draws = np.random.default_rng(0).integers(len(words), size=(2000, len(words)))
    rises = 100 * (after - before)[draws].sum(1) / words[draws].sum(1)
    return {
        "flat": 100 * before.sum() / words.sum(),
        "expressive": 100 * after.sum() / words.sum(),
        "rise_interval": np.percentile(rises, [2.5, 97.5]).round(1).tolist(),
    }


def measure(data, engines=ENGINES, count=100, expressiveness=1.0, whisper=None):
    """The figures of each engine. `whisper` names a model, and takes minutes."""
    sentences = emotional_sentences(data, count, expressiveness)
    listener = transcriber(whisper) if whisper else None
    for name in engines:
        engine = load_engine(name)
        started = time.perf_counter()
        flat, expressive = recordings(sentences, engine)
        seconds = sum(map(len, flat + expressive)) / engine.sample_rate
        figures = {
            "times_real_time": seconds / (time.perf_counter() - started),
            "peak": max(np.abs(each).max() for each in flat + expressive),
            **fidelity(sentences, flat, expressive, engine.sample_rate),
        }
        if listener:
            figures["wer"] = word_error_rates(
                sentences, flat, expressive, engine.sample_rate, listener
            )
        yield name, figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--engines", nargs="+", default=ENGINES)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--expressiveness", type=float, default=1.0)
    parser.add_argument("--whisper", metavar="MODEL")
    for name, figures in measure(**vars(parser.parse_args())):
        print(f"{name}: {figures['times_real_time']:.0f}x real time, peak {figures['peak']:.2f}")
        for quantity, tolerance in TOLERANCES._asdict().items():
            median, worst, within = figures[quantity].values()
            print(f"  {quantity}: median error {median:.2f}, worst {worst:.2f}, ", end="")
            print(f"{within:.0%} within {tolerance}")
        if wer := figures.get("wer"):
            print(f"  word errors: flat {wer['flat']:.1f}%, expressive {wer['expressive']:.1f}%")
            print(f"  95% interval of the rise: {wer['rise_interval']}", flush=True)


if __name__ == "__main__":
    main()
