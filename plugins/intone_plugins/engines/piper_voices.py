"""Finds a Piper voice's two files, by its name or by its path."""

import re
from pathlib import Path

from intone import IntoneError
from intone_plugins.engines.hub import fetch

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
    remedy = f"check the name and the network, or give the path of an .onnx file; {WHERE}"
    return fetch(REPOSITORY, file, f"Piper voice {voice}", remedy)
