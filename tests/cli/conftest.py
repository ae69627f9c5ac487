import os
import select
import subprocess
import sys
from types import SimpleNamespace

import click
import pytest
from click.testing import CliRunner

from intone import IntoneError
from intone.cli import commands, complaint


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def intone():
    """Runs the command in this process, which saves loading the models each time."""

    def run(*arguments, stdin=b""):
        result = CliRunner().invoke(commands, arguments, stdin, standalone_mode=False)
        status, errors = result.return_value or 0, result.stderr
        if isinstance(result.exception, click.ClickException | IntoneError | OSError):
            status, errors = 1, errors + complaint(result.exception) + "\n"
        elif result.exception:
            raise result.exception
        return SimpleNamespace(status=status, out=result.stdout, err=errors)

    return run


class Piped(subprocess.Popen):
    """The real command, between pipes."""

    def send(self, data):
        self.stdin.write(data)

    def answer(self):
        assert select.select([self.stdout], [], [], 60)[0], "no answer while the input is open"
        return self.stdout.readline().decode()


@pytest.fixture
def piped():
    started = []

    def start(*arguments, stderr=subprocess.PIPE, **environment):
        started.append(
            Piped(
                [sys.executable, "-m", "intone", *arguments],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
                env=os.environ | environment,
            )
        )
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()
