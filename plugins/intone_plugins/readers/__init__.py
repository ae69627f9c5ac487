"""Built-in readers. Each is imported when it is first asked for."""

from intone.events import ReaderKind
from intone.hookspecs import Register, hookimpl
from intone.lazy import Lazy


@hookimpl
def register_readers(register: Register) -> None:
    register("text", ReaderKind(Lazy(f"{__name__}.text:TextReader"), (".txt",)))
    register(
        "markdown", ReaderKind(Lazy(f"{__name__}.markdown:MarkdownReader"), (".md", ".markdown"))
    )
    register("ssml", ReaderKind(Lazy(f"{__name__}.ssml:SsmlReader"), (".ssml", ".xml")))
    register("jsonl", ReaderKind(Lazy(f"{__name__}.jsonl:JsonLinesReader"), (".jsonl", ".ndjson")))
