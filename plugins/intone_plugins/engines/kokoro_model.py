"""Kokoro's graph, cut in three so that its timing and pitch can be changed on the way."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray

from intone import IntoneError, Prosody
from intone.audio import Samples

Array = NDArray[Any]

SAMPLE_RATE = 24_000
_VOICED_HZ = 50  # the curve falls toward 0 where the voice is silent
_VOICED_ENERGY = 4  # below the most. The curve runs on through weaker sounds that have no pitch.
_WIDEST_SEMITONES = 8  # further from the median, the curve is on its way there

_FRAMES = "/encoder/Gather_output_0"  # of each phoneme
_FOR_TUNE, _FOR_SOUND = "/encoder/Transpose_output_0", "/encoder/text_encoder/Transpose_2_output_0"
_PITCH = "/encoder/F0_proj/Conv_output_0"  # in hertz
_ENERGY = "/encoder/N_proj/Conv_output_0"
_TIMED = "/encoder/MatMul_1_output_0"


class Model:
    """Phonemes to their lengths, those to a tune, and that to sound."""

    def __init__(self, path: Path) -> None:
        try:
            model = onnx.load(path)
            _declare(model, (_FOR_TUNE, _FOR_SOUND, _PITCH, _ENERGY, _TIMED), np.float32)
            _declare(model, (_FRAMES,), np.int64)
            cut = onnx.utils.Extractor(model).extract_model
            self._timing = _session(
                cut(["input_ids", "style", "speed"], [_FRAMES, _FOR_TUNE, _FOR_SOUND])
            )
            self._tune = _session(
                cut([_FRAMES, _FOR_TUNE, _FOR_SOUND, "style"], [_PITCH, _ENERGY, _TIMED])
            )
            self._sound = _session(cut([_PITCH, _ENERGY, _TIMED, "style"], ["waveform"]))
        except Exception as error:  # from protobuf, ONNX or its runtime
            raise IntoneError(
                f"{path} is not Kokoro 1.0's model.onnx ({type(error).__name__})"
            ) from error

    def speak(self, phonemes: Sequence[int], style: Array, plan: Prosody) -> Samples:
        """With the plan's rate, pitch and range, and with silence at both ends."""
        ids, speed = np.array([[0, *phonemes, 0]]), np.ones(1, np.float32)
        frames, *features = self._timing.run(
            None, {"input_ids": ids, "style": style, "speed": speed}
        )
        given = dict(zip((_FOR_TUNE, _FOR_SOUND), features, strict=True)) | {"style": style}
        pitch, energy, timed = self._tune.run(None, given | {_FRAMES: frames})
        median = _median(pitch, energy)
        if plan.rate != 1:
            pitch, energy, timed = self._tune.run(None, given | {_FRAMES: paced(frames, plan.rate)})
        pitch = _retuned(pitch, energy, median * 2 ** (plan.pitch_st / 12), plan.range)
        given = {_PITCH: pitch, _ENERGY: energy, _TIMED: timed, "style": style}
        return np.ravel(self._sound.run(None, given)[0])


load_model = cache(Model)
"""Voices share it."""


def paced(frames: Array, rate: float) -> Array:
    """Whole frames that add up to the rate. The model's own `speed` rounds each by itself."""
    spare = frames[1:-1] - 1  # no phoneme is dropped, and the silent ends stay as they are
    wanted = max(frames[1:-1].sum() / rate - spare.size, 0)
    ends = np.round(np.cumsum(spare) * wanted / max(spare.sum(), 1)).astype(frames.dtype)
    return np.concatenate([frames[:1], 1 + np.diff(ends, prepend=0), frames[-1:]])


def _median(pitch: Array, energy: Array) -> float:
    voiced = pitch[(pitch > _VOICED_HZ) & (energy > energy.max() - _VOICED_ENERGY)]
    return float(np.median(voiced)) if voiced.size else _VOICED_HZ


def _retuned(pitch: Array, energy: Array, median: float, span: float) -> Array:
    own = _median(pitch, energy)
    octaves = np.log2(np.maximum(pitch, 1) / own).clip(
        -_WIDEST_SEMITONES / 12, _WIDEST_SEMITONES / 12
    )
    retuned = pitch * (median / own) * 2 ** (octaves * (span - 1))
    return np.where(pitch > _VOICED_HZ, retuned, pitch).astype(np.float32)


def _declare(model: onnx.ModelProto, names: Sequence[str], kind: type) -> None:
    """A graph can be cut only at tensors whose type it states."""
    known = {each.name for each in model.graph.value_info}
    element = onnx.helper.np_dtype_to_tensor_dtype(np.dtype(kind))
    model.graph.value_info.extend(
        onnx.helper.make_tensor_value_info(name, element, None) for name in set(names) - known
    )


def _session(model: onnx.ModelProto) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = False  # it would keep what the longest phrase needed
    # Three sessions have three pools of threads, and idle ones must leave the cores alone.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )
