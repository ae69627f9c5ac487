import sys
from pathlib import Path

import pytest

from intone.cli import main


@pytest.fixture(scope="session")
def domains():
    return Path(__file__).parents[2] / "examples/domains"


@pytest.fixture
def intone(monkeypatch, capsys):
    """Runs the command in this process, and gives its status, output and errors."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["intone", *map(str, arguments)])
        monkeypatch.setattr(sys.stdout, "close", lambda: None)  # as the command does on an error
        with pytest.raises(SystemExit) as stopped:
            main()
        return (stopped.value.code or 0, *capsys.readouterr())

    return run
