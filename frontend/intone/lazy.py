"""A factory that is imported only when someone asks for it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import Any

_imported = cache(resolve_name)


@dataclass(frozen=True)
class Lazy:
    """Stands in for the class or function at `package.module:name`."""

    home: str

    def resolve(self) -> Callable[..., Any]:
        factory: Callable[..., Any] = _imported(self.home)
        return factory

    def __call__(self, *args: Any, **options: Any) -> Any:
        return self.resolve()(*args, **options)
