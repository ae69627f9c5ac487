"""What an adapter knows of a framework's speech service, and the requests that suit it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from intone.frontend import Frontend
from intone.settings import File, read_config
from intone.stream import Item

_DEFAULTS = {"from_": "markdown", "styles": "assistant"}
_AUDIO_TAG_MODELS = ("eleven_v3", "eleven_v4")
_INLINE_TAG = re.compile(r"<[^>]*> ?")
_AZURE_STYLE = re.compile(r"</?mstts:express-as\b[^>]*>")


class Service(NamedTuple):
    """A speech service as it is set at the moment. One that we do not know gets plain text."""

    dialect: str = "plain"
    voice: str | None = None
    lang: str | None = None
    fragments: bool = False  # it adds a root of its own


def vendor_of(service: object, package: str) -> str | None:
    """The subpackage of `package` that the service's class, or one of its bases, comes from."""
    for each in type(service).__mro__:
        if each.__module__.startswith(f"{package}."):
            return each.__module__.removeprefix(f"{package}.").partition(".")[0]
    return None


def polly_dialect(engine: str | None) -> str:
    return "polly" if engine in (None, "standard") else "polly-neural"


def elevenlabs_dialect(model: str | None) -> str:
    return "elevenlabs" if (model or "").startswith(_AUDIO_TAG_MODELS) else "elevenlabs-v2"


def without_azure_style(fragment: str) -> str:
    """For a service with a style or prosody of its own, inside which Azure allows no style."""
    return _AZURE_STYLE.sub("", fragment)


class Frontends:
    """A warm front end for the service, which an agent may set anew between turns."""

    def __init__(self, config: File | None, options: Mapping[str, Any]) -> None:
        named = {**(read_config(config) if config else {}), **options}
        self._chosen = named.keys()
        self._base = Frontend(config=config, **self._unchosen(_DEFAULTS), **options)
        self._base.warm_up()
        self._latest: tuple[Service, Frontend] | None = None

    def for_service(self, service: Service) -> Frontend:
        if self._latest is None or self._latest[0] != service:
            found = {name: value for name, value in service._asdict().items() if value}
            frontend = self._base.with_options(**self._unchosen(found))
            frontend.warm_up()
            self._latest = service, frontend
        return self._latest[1]

    def _unchosen(self, options: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in options.items() if name not in self._chosen}


@dataclass(frozen=True)
class Utterance:
    """A request taken apart, since a framework's service builds its own."""

    text: str  # with the vendor's inline markup
    fields: dict[str, Any] = field(default_factory=dict)  # the rest of a JSON request

    @classmethod
    def of(cls, item: Item, frontend: Frontend) -> "Utterance":
        if frontend.writer.extension != ".jsonl":
            return cls(item.request)
        fields = json.loads(item.request)
        if "contents" in fields:  # Gemini's, whose older models would speak a <short pause>
            part = fields["contents"][0]["parts"][0]
            return cls(_INLINE_TAG.sub("", part["text"]), part)
        return cls(fields.get("transcript") or fields["text"], fields)

    def generation_config(self, own: Mapping[str, Any]) -> dict[str, Any]:
        """Cartesia's controls, relative to the agent's own."""
        return _over(
            own, self.fields.get("generation_config", {}), speed=(0.6, 1.5), volume=(0.5, 2)
        )

    def voice_settings(self, own: Mapping[str, Any]) -> dict[str, Any]:
        """ElevenLabs' controls, relative to the agent's own."""
        return _over(own, self.fields.get("voice_settings", {}), speed=(0.7, 1.2))


def _over(
    own: Mapping[str, Any], ours: Mapping[str, Any], **factors: tuple[float, float]
) -> dict[str, Any]:
    merged = {**own, **ours}
    for name, (low, high) in factors.items():
        if name in ours and isinstance(own.get(name), int | float):
            merged[name] = round(min(max(own[name] * ours[name], low), high), 2)
    return merged
