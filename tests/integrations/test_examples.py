import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.integrations.vendors import words_of


@pytest.mark.parametrize("framework", ["pipecat", "livekit"])
def test_the_example_prints_two_requests(framework):
    if not find_spec(framework):
        pytest.skip(f"needs the extra {framework}")
    script = Path(__file__).parents[2] / "examples" / f"{framework}_agent.py"
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert list(map(words_of, done.stdout.splitlines())) == [
        "Good news, your refund is on its way!",
        "I am so sorry that you had to wait.",
    ]
