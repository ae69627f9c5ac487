import os
import stat
import subprocess
import sys

import numpy as np
import pytest

from intone_lexica import IntoneError
from intone_lexica.storage import atomic_write, load_arrays, save_arrays


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "model.bin"
    arrays = {"weights": np.arange(500, dtype=np.int16)}
    save_arrays(path, kind="model", version=2, metadata={"labels": ["χαρά"]}, arrays=arrays)
    return path


def test_arrays_come_back_with_their_metadata(model):
    metadata, arrays, version = load_arrays(model, kind="model", version=3)
    assert (metadata, version) == ({"labels": ["χαρά"]}, 2)
    assert arrays["weights"].tolist() == list(range(500))


def test_a_newer_or_other_file_is_refused_by_name(model, saved):
    with pytest.raises(IntoneError, match=r"model\.bin has format version 2.*upgrade"):
        load_arrays(model, kind="model", version=1)
    with pytest.raises(IntoneError, match="is an intone model, not an intone lexicon"):
        load_arrays(model, kind="lexicon", version=2)
    with pytest.raises(IntoneError, match=r"table\.csv is not an intone model"):
        load_arrays(saved("a,b\n"), kind="model", version=2)


@pytest.mark.parametrize("damage", [lambda b: b[:-40], lambda b: b[:900] + b"\xff" + b[901:]])
def test_a_damaged_file_is_refused(model, damage):
    model.write_bytes(damage(model.read_bytes()))
    with pytest.raises(IntoneError, match="is damaged"):
        load_arrays(model, kind="model", version=2)


def test_a_pickle_inside_is_never_loaded(model):
    with np.load(model) as archive:
        members = dict(archive) | {"weights": np.array([{}], object)}
    with model.open("wb") as file:
        np.savez(file, **members)
    with pytest.raises(IntoneError, match="is damaged"):
        load_arrays(model, kind="model", version=2)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(saved):
    path = saved("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]


def test_permissions_and_links_are_as_a_plain_write_leaves_them(tmp_path, saved):
    private, link, new = saved("old"), tmp_path / "link", tmp_path / "new"
    usual = private.stat().st_mode
    private.chmod(0o600)
    link.symlink_to(private)
    for path in (link, new):
        with atomic_write(path) as file:
            file.write(b"new")
    assert link.is_symlink()
    assert (private.read_text(), stat.S_IMODE(private.stat().st_mode)) == ("new", 0o600)
    assert new.stat().st_mode == usual


def test_a_missing_folder_is_reported_under_the_name_given(tmp_path):
    with pytest.raises(FileNotFoundError) as caught, atomic_write(tmp_path / "no" / "out"):
        pass
    assert caught.value.filename == os.fspath(tmp_path / "no" / "out")


def test_standard_output_is_appended_to(saved):
    path = saved("before ")
    code = (
        "from intone_lexica.storage import *\nwith atomic_write('/dev/stdout') as f: f.write(b'x')"
    )
    with path.open("ab") as file:
        subprocess.run([sys.executable, "-c", code], stdout=file, check=True)
    assert path.read_text() == "before x"
