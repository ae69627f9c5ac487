"""Finds plugins, and what they register, by name."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import entry_points
from typing import Any

import pluggy

from intone import hookspecs
from intone_lexica.errors import IntoneError

KINDS = ("language", "reader", "classifier", "stage", "writer", "dialect", "engine")
_ENDED_BY_SIGNAL = range(129, 160)  # exit statuses that are no plugin's doing

logger = logging.getLogger("intone")


@dataclass(frozen=True)
class Entry:
    """One registered factory, and the plugin that it came from."""

    kind: str
    name: str
    factory: Callable[..., Any]
    origin: str


def describe(error: BaseException) -> str:
    """Someone else's exception, on one line."""
    return " ".join(f"{type(error).__name__}: {error}".split())


def failure(kind: str, name: str, error: BaseException, doing: str = "") -> IntoneError:
    """The one line for what a plugin raised. `doing` is what it was asked, as "to load".

    An `IntoneError` is its own word to the user, which needs its name only beside such a request.
    """
    if not isinstance(error, IntoneError):
        blamed = IntoneError(f"{kind} {name!r} failed {doing}".strip() + f": {describe(error)}")
    elif doing:
        blamed = IntoneError(f"{kind} {name!r}: {error}")
    else:
        return error
    blamed.__cause__ = error
    return blamed


@contextmanager
def blaming(
    kind: str, name: str, doing: str = "", but: type[Exception] | tuple[()] = ()
) -> Iterator[None]:
    """Whatever the block raises becomes an `IntoneError` that names the plugin."""
    try:
        yield
    except but:
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, SystemExit) and error.code in _ENDED_BY_SIGNAL:
            raise
        raise failure(kind, name, error, doing)  # noqa: B904 (it has its cause)


class Registry:
    """Everything that plugins offer. A broken plugin stops only those who ask for it."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.failures: list[str] = []

    def add(self, load: Callable[[], object], origin: str) -> None:
        """Call the hooks of the plugin that `load` returns."""
        found: list[Entry] = []

        def register(kind: str, name: str, factory: Callable[..., Any]) -> None:
            found.append(Entry(kind, name, factory, origin))

        # A manager for each plugin, so that a failure is pinned on it and leaves nothing behind.
        manager = pluggy.PluginManager("intone")
        manager.add_hookspecs(hookspecs)
        try:
            manager.register(load())
            manager.check_pending()
            for kind in KINDS:
                getattr(manager.hook, f"register_{kind}s")(register=partial(register, kind))
        except (Exception, SystemExit) as error:
            self.failures.append(f"plugin {origin} failed to load: {describe(error)}")
            logger.warning("%s", self.failures[-1])
        else:
            self.entries += found

    def names(self, kind: str) -> list[str]:
        return sorted({entry.name for entry in self.entries if entry.kind == kind})

    def get(self, kind: str, name: str) -> Callable[..., Any]:
        """The factory of that name, or an error that lists the known ones."""
        matches = [entry for entry in self.entries if entry.name == name and entry.kind == kind]
        if not matches:
            known = ", ".join(self.names(kind)) or "none"
            raise IntoneError(
                "; ".join([f"unknown {kind} {name!r} (known: {known})", *self.failures])
            )
        if len(matches) > 1:
            origins = " and ".join(sorted(entry.origin for entry in matches))
            raise IntoneError(f"{kind} {name!r} is registered by both {origins}; uninstall one")
        return matches[0].factory

    def build(self, kind: str, name: str, /, *arguments: Any, **options: Any) -> Any:
        """Call a factory. If it fails, the error names it."""
        factory = self.get(kind, name)
        with blaming(kind, name, "to start", but=IntoneError):
            return factory(*arguments, **options)


@cache
def installed() -> Registry:
    """The registry of this process: every `intone` entry point, the built-ins among them."""
    registry = Registry()
    for point in sorted(entry_points(group="intone"), key=lambda each: each.value):
        package = f" ({point.dist.name} {point.dist.version})" if point.dist else ""
        registry.add(point.load, point.value + package)
    return registry
