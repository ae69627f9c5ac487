"""The hooks that a plugin may implement. Each calls `register(name, factory)`."""

from collections.abc import Callable
from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("intone")
hookimpl = pluggy.HookimplMarker("intone")

Register = Callable[[str, Callable[..., Any]], None]


@hookspec
def register_languages(register: Register) -> None:
    """`factory()` gives an `intone.Language`; the name is its code."""


@hookspec
def register_readers(register: Register) -> None:
    """`factory(settings)` gives an `intone.events.Reader`, for one input.

    Wrapped in an `intone.events.ReaderKind`, it names its files, and may take their bytes.
    """


@hookspec
def register_classifiers(register: Register) -> None:
    """`factory(**options)` gives an object with `predict(sentences)`."""


@hookspec
def register_stages(register: Register) -> None:
    """`factory(**options)` gives an object with `process(sentences)`, for one input."""


@hookspec
def register_dialects(register: Register) -> None:
    """`factory()` gives an `intone.ssml.Dialect`."""


@hookspec
def register_writers(register: Register) -> None:
    """`factory(settings)` gives an `intone.write.Writer`."""


@hookspec
def register_engines(register: Register) -> None:
    """`factory(voice=...)` gives an `intone.audio.Engine`."""
