"""A factory that is imported only when someone asks for it."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Lazy:
    """Stands in for the class or function at `package.module:name`."""

    home: str

    def resolve(self) -> Callable[..., Any]:
        factory: Callable[..., Any] = resolve_name(self.home)
        return factory

    def __call__(self, *args: Any, **options: Any) -> Any:
        return self.resolve()(*args, **options)
