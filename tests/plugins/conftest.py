import importlib
import os
import subprocess
import sys
from textwrap import dedent

import pytest

from intone.registry import installed


class Site:
    """A folder of real distributions, on the path of this process and of commands."""

    def __init__(self, folder):
        self.folder = folder
        self.modules = []

    def install(self, module, source):
        (self.folder / f"{module}.py").write_text(dedent(source), encoding="utf-8")
        info = self.folder / f"{module}_plugin-2.5.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(
            f"Metadata-Version: 2.1\nName: {module}-plugin\nVersion: 2.5\n"
        )
        (info / "entry_points.txt").write_text(f"[intone]\n{module} = {module}\n")
        self.modules.append(module)
        importlib.invalidate_caches()
        installed.cache_clear()

    def run(self, *arguments, text=""):
        return subprocess.run(
            [sys.executable, "-m", "intone", *map(str, arguments)],
            input=text,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"PYTHONPATH": str(self.folder)},
            check=False,
        )


@pytest.fixture
def site(tmp_path, monkeypatch):
    site = Site(tmp_path / "site")
    site.folder.mkdir()
    monkeypatch.syspath_prepend(site.folder)
    yield site
    for module in site.modules:
        sys.modules.pop(module, None)
    installed.cache_clear()
