"""A real `intone serve` on a free loopback port."""

import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def serving(*arguments):
    """Yield the server's address."""
    with started(*arguments) as addresses:
        yield addresses[0]


@contextmanager
def started(*arguments):
    """Yield every address that it announces. An exception in its log is a failure."""
    command = [sys.executable, "-m", "intone", "serve", "--port", "0", *arguments]
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as file:
        server = subprocess.Popen(command, stderr=file)
        try:
            deadline = time.monotonic() + 120
            while not (greeting := log.read_text()).endswith("\n"):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            assert greeting.startswith("intone: serving on "), greeting
            yield [word for word in greeting.split() if "://" in word]
        finally:
            server.terminate()
            server.wait(30)
        assert "Traceback" not in log.read_text(), log.read_text()
