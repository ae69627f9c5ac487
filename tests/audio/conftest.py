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


@pytest.fixture(params=["espeak", "piper"])
def engine(request):
    return request.getfixturevalue(request.param)
