"""Does each emotion and manner arrive in the sound as planned, and are the words still understood?

python -m tests.benchmarks.audio $DATA [--whisper openai/whisper-base]
"""

import argparse
import json
import os
import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from intone import Frontend
from intone.audio import load_engine
from intone.data import EMOTIONS, FLAT
from intone_lexica.files.tables import read_tsv
from tests.audio.measuring import TOLERANCES, errors, spoken

ENGINES = ("espeak", "piper", "kokoro")
WINDOW_SECONDS = 25
MANNERS = ("whisper", "shout")
DELIVERIES = (*(each for each in EMOTIONS if each != "neutral"), *MANNERS)


def tale_sentences(data, count):
    """Sentences of the fairy tales that people found emotional."""
    rows = read_tsv(Path(data) / "open/sentences/en-alm-tales.tsv")
    texts = sorted(
        {
            row["text"]
            for row in rows
            if row["label"] in ("negative", "positive")
            and 6 <= len(row["text"].split()) <= 20
            and re.fullmatch(r"[A-Za-z ,;']+[.!?]", row["text"])
        }
    )
    random.Random(0).shuffle(texts)
    return texts[:count]


def planned(text, delivery, expressiveness=1.0):
    """The sentence with that emotion at full intensity, or in that manner."""
    edits = {"emotion": delivery, "intensity": 1}
    if delivery in MANNERS:
        edits = {"parts": [{"from": 0, "to": len(text), "role": "speech", "manner": delivery}]}
    frontend = Frontend(lang="en", from_="jsonl", expressiveness=expressiveness)
    [sentence] = frontend.analyze(json.dumps({"text": text, **edits})).sentences
    assert sentence.prosody != FLAT
    return sentence


def recordings(sentences, engine):
    """Each sentence as `--expressiveness 0` reads it, and as planned."""
    flat = [spoken([replace(each, prosody=FLAT, parts=())], engine) for each in sentences]
    return flat, [spoken([each], engine) for each in sentences]


def transcriber(name):
    import torch
    from scipy.signal import resample_poly
    from transformers import WhisperForConditionalGeneration, WhisperProcessor, logging

    logging.set_verbosity_error()
    processor = WhisperProcessor.from_pretrained(name)
    model = WhisperForConditionalGeneration.from_pretrained(name).eval()

    @torch.inference_mode()
    def transcribe(sounds, sample_rate):
        for at in range(0, len(sounds), 8):
            batch = [resample_poly(each, 16_000, sample_rate) for each in sounds[at : at + 8]]
            features = processor(batch, sampling_rate=16_000, return_tensors="pt").input_features
            tokens = model.generate(features, language="en", task="transcribe", max_new_tokens=140)
            yield from processor.batch_decode(tokens, skip_special_tokens=True)

    return transcribe, processor.tokenizer.normalize


def word_error_rates(sentences, flat, expressive, sample_rate, whisper):
    """In percent, with a 95% interval of the rise from a bootstrap over Whisper's windows."""
    import jiwer

    transcribe, normalize = whisper
    # A window costs the same however little it holds, so each is filled with sentences.
    windows, room = [], 0
    for at, size in enumerate(map(max, map(len, flat), map(len, expressive))):
        if size > room:
            windows.append([])
            room = WINDOW_SECONDS * sample_rate
        windows[-1].append(at)
        room -= size
    truths = [normalize(" ".join(sentences[at].text for at in window)) for window in windows]
    words = np.array([len(each.split()) for each in truths])

    def mistakes(sounds):
        joined = [np.concatenate([sounds[at] for at in window]) for window in windows]
        heard = map(normalize, transcribe(joined, sample_rate))
        return words * [jiwer.wer(*pair) for pair in zip(truths, heard, strict=True)]

    before, after = mistakes(flat), mistakes(expressive)
    draws = np.random.default_rng(0).integers(len(words), size=(2000, len(words)))
    rises = 100 * (after - before)[draws].sum(1) / words[draws].sum(1)
    return {
        "flat": 100 * before.sum() / words.sum(),
        "expressive": 100 * after.sum() / words.sum(),
        "rise_interval": np.percentile(rises, [2.5, 97.5]).round(1).tolist(),
    }


def report(name, sentences, deliveries, listener):
    engine = load_engine(name)
    rate, started = engine.sample_rate, sum(os.times()[:4])
    flat, expressive = recordings(sentences, engine)
    speed = sum(map(len, flat + expressive)) / rate / (sum(os.times()[:4]) - started)
    peak = max(np.abs(each).max() for each in flat + expressive)
    print(f"{name}: {speed:.1f} s of sound for a second of CPU, peak {peak:.2f}")
    found = zip(flat, expressive, sentences, strict=True)
    sizes = np.abs([errors(*pair, rate, sentence.prosody) for *pair, sentence in found])
    print(f"  median and worst error, and the share within {TOLERANCES}")
    for delivery in (*DELIVERIES, "all"):
        own = sizes[[delivery in (each, "all") for each in deliveries]]
        cells = zip(np.median(own, 0), own.max(0), (own <= TOLERANCES).mean(0), strict=True)
        print(f"  {delivery:9}", *("{:6.2f} {:5.2f} {:5.0%} ".format(*cell) for cell in cells))
    if listener:
        wer = word_error_rates(sentences, flat, expressive, rate, listener)
        print(f"  word errors: flat {wer['flat']:.1f}%, expressive {wer['expressive']:.1f}%")
        print(f"  95% interval of the rise: {wer['rise_interval']}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--engines", nargs="+", default=ENGINES)
    parser.add_argument("--each", type=int, default=10, help="sentences for each delivery")
    parser.add_argument("--expressiveness", type=float, default=1.0)
    parser.add_argument("--whisper", metavar="MODEL", help="takes minutes")
    asked = parser.parse_args()
    deliveries = DELIVERIES * asked.each
    texts = tale_sentences(asked.data, len(deliveries))
    sentences = [
        planned(*pair, asked.expressiveness) for pair in zip(texts, deliveries, strict=True)
    ]
    listener = transcriber(asked.whisper) if asked.whisper else None
    for name in asked.engines:
        report(name, sentences, deliveries, listener)


if __name__ == "__main__":
    main()
