"""Writing files safely, and the container that holds every stored lexicon and model."""

import glob
import json
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from intone_lexica.errors import IntoneError

if TYPE_CHECKING:
    from numpy.typing import NDArray

_HEADER = "intone"


class Stored(NamedTuple):
    """What `load_arrays` found."""

    metadata: dict[str, Any]
    arrays: "dict[str, NDArray[Any]]"
    version: int


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a binary file that replaces `path` only if the block ends without an error.

    A replaced file keeps its permissions, and a link stays a link. Devices and pipes, such as
    /dev/stdout, cannot be replaced and are written directly.
    """
    named = Path(path)
    is_descriptor = named.absolute().as_posix().startswith(("/dev/std", "/dev/fd/"))
    if is_descriptor or (named.exists() and not named.is_file()):
        # Appending leaves alone what a shell has already redirected there.
        with named.open("ab") as device:
            yield device
        return
    target = named.resolve()
    temporary = target.with_name(f"{_hidden(target)}{os.urandom(6).hex()}.tmp")
    try:
        file = temporary.open("xb")
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        with file:
            if target.exists():
                temporary.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def discard_unfinished(path: str | os.PathLike[str]) -> None:
    """Remove what `atomic_write` left behind in a process that was killed."""
    target = Path(path).resolve()
    for temporary in target.parent.glob(f"{glob.escape(_hidden(target))}{'?' * 12}.tmp"):
        temporary.unlink(missing_ok=True)


def _hidden(target: Path) -> str:
    return f".{target.name.encode(errors='replace')[:200].decode(errors='ignore')}."


def save_arrays(
    path: str | os.PathLike[str],
    *,
    kind: str,
    version: int,
    metadata: Mapping[str, Any],
    arrays: "Mapping[str, NDArray[Any]]",
    compress: bool = False,
) -> None:
    """Write JSON metadata and NumPy arrays as one .npz file. `kind` is a noun, such as "model"."""
    import io

    import numpy as np

    header = json.dumps({"kind": kind, "version": version, "metadata": dict(metadata)})
    members = {_HEADER: np.frombuffer(header.encode(), np.uint8), **arrays}
    # A zip file is written by seeking back, which a pipe or an appended file does not allow.
    archive = io.BytesIO()
    (np.savez_compressed if compress else np.savez)(archive, allow_pickle=False, **members)
    with atomic_write(path) as file:
        file.write(archive.getbuffer())


def is_container(path: str | os.PathLike[str]) -> bool:
    """Whether the file begins as `save_arrays` begins one, whatever its name or its state."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        start = file.read(64)
    return start.startswith(b"PK") and f"{_HEADER}.npy".encode() in start


def load_arrays(path: str | os.PathLike[str], *, kind: str, version: int) -> Stored:
    """Read a file of this `kind`, whose format is `version` or older. Nothing is unpickled."""
    import numpy as np

    with Path(path).open("rb") as file:
        if not is_container(path):
            raise IntoneError(f"{path} is not an intone {kind}")
        try:
            with np.load(file, allow_pickle=False) as archive:
                arrays = dict(archive)
            header = json.loads(arrays.pop(_HEADER).tobytes())
            found = header["kind"]
            stored = Stored(dict(header["metadata"]), arrays, int(header["version"]))
        except Exception as error:  # zipfile, zlib, NumPy and json each have their own
            raise IntoneError(f"{path} is damaged: it cannot be read as a {kind}") from error
    if found != kind:
        raise IntoneError(f"{path} is an intone {found}, not an intone {kind}")
    if stored.version > version:
        raise IntoneError(
            f"{path} has format version {stored.version}, and this intone reads up to {version}: "
            "upgrade intone"
        )
    return stored
