"""Files from the Hugging Face hub, downloaded once and then found offline."""

from pathlib import Path

from intone import IntoneError


def fetch(repository: str, file: str, what: str, remedy: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(repository, file), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(repository, file))
    except Exception as error:  # the hub's own, its HTTP client's, or the disk's
        raise IntoneError(f"cannot download {what} ({type(error).__name__}): {remedy}") from error
