"""The project works outside its checkout. These tests fetch the build back end."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent

needs_index = pytest.mark.skipif(
    not os.environ.get("CI"), reason="builds with packages from an index: set CI=true"
)


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *map(str, arguments)], check=True)


def check_installed(source, folder):
    pip("install", "--no-deps", "--target", folder, source)
    program = (
        "import intone, intone_lexica, intone_plugins\n"
        "print(intone.__file__, intone_lexica.__file__, intone_plugins.__file__, sep='\\n')\n"
        "print(intone.Frontend(dialect='azure').ssml('Das ist ein wunderbarer Tag!'))"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", program],
        cwd=folder.parent,
        env={**os.environ, "PYTHONPATH": str(folder)},
        text=True,
    )
    *homes, ssml = output.split("\n", 3)
    assert all(Path(home).is_relative_to(folder) for home in homes)
    assert "<prosody" in ssml and 'xml:lang="de-DE"' in ssml


@needs_index
def test_a_built_wheel(tmp_path):
    pip("wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 30_000_000
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if "recipes" in name]
    check_installed(wheel, tmp_path / "site")


@needs_index
def test_a_git_url(tmp_path):
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        pytest.skip("needs a git checkout")
    check_installed(f"git+{ROOT.as_uri()}", tmp_path / "site")
