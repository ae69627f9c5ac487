"""The file that holds a trained classifier: JSON and arrays, with the classifier's name."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from numpy.typing import NDArray

from intone.settings import File
from intone_lexica.errors import IntoneError
from intone_lexica.storage import Stored, is_container, load_arrays, save_arrays

FORMAT_VERSION = 1


def save_model(
    path: File, classifier: str, metadata: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> None:
    """Write a model that `--model FILE` opens with the classifier of that name."""
    save_arrays(
        path,
        kind="model",
        version=FORMAT_VERSION,
        metadata={**metadata, "classifier": classifier},
        arrays=arrays,
        compress=True,
    )


def load_model(path: File, classifier: str | None = None) -> Stored:
    """Read what `save_model` wrote. A damaged file, a newer one or another's is refused."""
    stored = load_arrays(path, kind="model", version=FORMAT_VERSION)
    owner = stored.metadata.get("classifier")
    if not isinstance(owner, str):
        raise IntoneError(f"{path} is damaged: it names no classifier")
    if classifier not in (None, owner):
        raise IntoneError(f"{path} is a model of classifier {owner!r}, not of {classifier!r}")
    return stored


def owner_of(path: File) -> str | None:
    """The classifier that saved a file, or None if the file is in a plugin's own format."""
    return load_model(path).metadata["classifier"] if is_container(path) else None


@contextmanager
def unpacking(path: File) -> Iterator[None]:
    """Blame the file if what it holds does not make a model."""
    try:
        yield
    except IntoneError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise IntoneError(f"{path} is damaged: its parts do not make a model") from error
