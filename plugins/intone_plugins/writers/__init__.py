"""Built-in writers. Each is imported when it is first asked for."""

from intone.hookspecs import Register, hookimpl
from intone.lazy import Lazy


@hookimpl
def register_writers(register: Register) -> None:
    register("ssml", Lazy("intone.ssml:Renderer.for_settings"))
    register("requests", Lazy("intone_plugins.writers.requests:RequestWriter.for_json"))
    register("plain", Lazy("intone_plugins.writers.requests:RequestWriter.for_plain_text"))
    register("jsonl", Lazy("intone_plugins.writers.analysis:AnalysisWriter"))
