"""Checks on values that a user wrote. Each returns the value in its usual form, or says why not."""

from collections.abc import Callable, Mapping
from numbers import Real
from os import PathLike, fspath
from typing import Any, NoReturn

from intone.settings.toml_files import reject_unknown
from intone_lexica.errors import IntoneError

Check = Callable[[Any, str], Any]
"""Takes the value, and what a message calls it."""


def refuse(value: Any, name: str, wanted: str) -> NoReturn:
    shown = repr(value)
    raise IntoneError(f"{name} must be {wanted}, not {shown[:60]}{'...' * (len(shown) > 60)}")


def text(value: Any, name: str) -> str:
    if not isinstance(value, str) or not value.strip():
        refuse(value, name, "text")
    return value


def switch(value: Any, name: str) -> bool:
    if not isinstance(value, bool):
        refuse(value, name, "true or false")
    return value


def file(value: Any, name: str) -> Any:
    if not isinstance(value, str | PathLike) or not fspath(value) or "\0" in str(value):
        refuse(value, name, "a file's path")
    return value


def texts(value: Any, name: str) -> tuple[str, ...]:
    if isinstance(value, str):
        value = [value]
    if not isinstance(value, list | tuple | set | frozenset):
        refuse(value, name, "a list of texts")
    return tuple(text(each, f"each of {name}") for each in value)


def number(low: float, high: float, *, whole: bool = False) -> Check:
    wanted = f"a {'whole ' * whole}number from {low} to {high}"

    def check(value: Any, name: str) -> float:
        given: Any = value
        is_number = isinstance(value, float | int | Real) and not isinstance(value, bool)
        if not (is_number and low <= given <= high) or (whole and given % 1):
            refuse(value, name, wanted)
        return int(given) if whole else float(given)

    return check


def choice(*known: str) -> Check:
    def check(value: Any, name: str) -> str:
        if not isinstance(value, str) or value.lower() not in known:
            raise IntoneError(f"unknown {name} {value!r} (known: {', '.join(sorted(known))})")
        return value.lower()

    return check


def optional(check: Check) -> Check:
    return lambda value, name: None if value is None else check(value, name)


def anything(value: Any, name: str) -> Any:
    return value


def table_of(check: Check) -> Check:
    """A table whose keys are the user's own."""

    def check_table(value: Any, name: str) -> dict[str, Any]:
        if not isinstance(value, Mapping):
            refuse(value, name, "a table")
        return {
            text(key, f"a key of {name}"): check(each, f"{name}.{key}")
            for key, each in value.items()
        }

    return check_table


def record(**fields: Check) -> Check:
    """A table with some of these keys, in any case."""

    def check_record(value: Any, name: str) -> dict[str, Any]:
        if not isinstance(value, Mapping):
            refuse(value, name, f"a table with {' or '.join(fields)}")
        given = {str(key).lower(): each for key, each in value.items()}
        reject_unknown(given, fields, name)
        return {key: fields[key](each, f"{name}.{key}") for key, each in given.items()}

    return check_record


def text_or_empty(value: Any, name: str) -> str:
    return "" if value == "" else text(value, name)
