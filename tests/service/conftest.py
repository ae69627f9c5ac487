import shutil

import pytest

from tests.service.running import serving


@pytest.fixture(scope="session")
def url():
    pytest.importorskip("fastapi", reason="needs the serve extra")
    with serving() as address:
        yield address


@pytest.fixture(scope="session")
def client(url):
    httpx = pytest.importorskip("httpx2")
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as session:
        yield session


@pytest.fixture(scope="session")
def audible():
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
