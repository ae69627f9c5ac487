"""Built-in classifiers. Each is imported only when it is asked for."""

from intone.hookspecs import Register, hookimpl
from intone.lazy import Lazy


@hookimpl
def register_classifiers(register: Register) -> None:
    register("maxent", Lazy(f"{__name__}.maxent:MaxEnt"))
    register("arnr", Lazy(f"{__name__}.arnr:ArnR"))
    register("nec", Lazy(f"{__name__}.nec:Nec"))
    register("neural", Lazy(f"{__name__}.neural:Neural"))
