import shutil

import pytest

from tests.service.running import started


@pytest.fixture(scope="session")
def addresses():
    """Of one real server, for HTTP and, if it can speak, for Wyoming."""
    pytest.importorskip("fastapi", reason="needs the serve extra")
    with started(*(["--wyoming", "0"] if shutil.which("espeak-ng") else [])) as announced:
        yield announced


@pytest.fixture(scope="session")
def url(addresses):
    return addresses[0]


@pytest.fixture(scope="session")
def client(url):
    httpx = pytest.importorskip("httpx2")
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as session:
        yield session


@pytest.fixture(scope="session")
def audible():
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
