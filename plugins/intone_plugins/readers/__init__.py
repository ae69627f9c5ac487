"""Built-in readers. Each is imported when it is first asked for."""

from intone.hookspecs import Register, hookimpl
from intone.lazy import Lazy


@hookimpl
def register_readers(register: Register) -> None:
    register("text", Lazy(f"{__name__}.text:TextReader"))
    register("markdown", Lazy(f"{__name__}.markdown:MarkdownReader"))
    register("ssml", Lazy(f"{__name__}.ssml:SsmlReader"))
    register("jsonl", Lazy(f"{__name__}.jsonl:JsonLinesReader"))
