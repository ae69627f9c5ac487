"""Built-in speech engines. Each is imported only when it is asked for."""

from intone.hookspecs import Register, hookimpl
from intone.lazy import Lazy


@hookimpl
def register_engines(register: Register) -> None:
    register("espeak", Lazy(f"{__name__}.espeak:Espeak"))
    register("piper", Lazy(f"{__name__}.piper:Piper"))
    register("kokoro", Lazy(f"{__name__}.kokoro:Kokoro"))
