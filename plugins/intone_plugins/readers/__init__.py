"""Built-in readers. Each is imported when it is first asked for."""

from functools import partial
from pkgutil import resolve_name

from intone.events import Reader
from intone.hookspecs import Register, hookimpl
from intone.settings import Settings

_READERS = {
    "text": "text:TextReader",
    "markdown": "markdown:MarkdownReader",
    "ssml": "ssml:SsmlReader",
    "jsonl": "jsonl:JsonLinesReader",
}


def _build(place: str, settings: Settings) -> Reader:
    reader: Reader = resolve_name(f"{__name__}.{place}")(settings)
    return reader


@hookimpl
def register_readers(register: Register) -> None:
    for name, place in _READERS.items():
        register(name, partial(_build, place))
