"""Finds a Piper voice's two files, by its name or by its path."""

import re
from pathlib import Path

from intone_lexica.errors import IntoneError

REPOSITORY = "rhasspy/piper-voices"
DEFAULT_VOICE = "en_US-ljspeech-medium"
WHERE = f"https://huggingface.co/{REPOSITORY} lists the voices"

_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")


def voice_files(voice: str) -> tuple[Path, Path]:
    """The model and its configuration. A named voice is downloaded once, and then found offline."""
    if named := _NAME.fullmatch(voice):
        locale, language, speaker, quality = named.groups()
        model = f"{language}/{locale}/{speaker}/{quality}/{voice}.onnx"
        configuration = _fetch(voice, f"{model}.json")
        return _fetch(voice, model), configuration
    path = Path(voice).expanduser()
    if not path.is_file():
        raise IntoneError(
            f"Piper voice {voice!r} is neither an .onnx file nor a name like {DEFAULT_VOICE}: "
            + WHERE
        )
    configuration = path.with_name(f"{path.name}.json")
    if not configuration.is_file():
        raise IntoneError(f"Piper voice {voice} needs its {configuration.name} beside it")
    return path, configuration


def _fetch(voice: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(REPOSITORY, file), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(REPOSITORY, file))
    except Exception as error:  # the hub's own, its HTTP client's, or the disk's
        raise IntoneError(
            f"cannot download Piper voice {voice} ({type(error).__name__}): check the name and the "
            f"network, or give the path of an .onnx file; {WHERE}"
        ) from error
