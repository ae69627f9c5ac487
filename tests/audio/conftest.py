import os
import shutil

import pytest

from intone.audio import load_engine


@pytest.fixture(scope="session")
def espeak():
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
    return load_engine("espeak")


@pytest.fixture(scope="session")
def piper():
    pytest.importorskip("piper", reason="needs the piper extra")
    return load_engine("piper")


@pytest.fixture(scope="session")
def kokoro():
    for module in ("onnx", "piper"):
        pytest.importorskip(module, reason="needs the kokoro extra")
    if not os.environ.get("INTONE_KOKORO"):
        pytest.skip("needs Kokoro's voices: set INTONE_KOKORO to their folder")
    return load_engine("kokoro")


@pytest.fixture(scope="session")
def ffmpeg():
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")


@pytest.fixture(params=["espeak", "piper", "kokoro"])
def engine(request):
    return request.getfixturevalue(request.param)
