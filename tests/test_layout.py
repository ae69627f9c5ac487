"""Imports run one way, and built-in plugins use only what the manual offers to anyone."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGES = ["lexica/intone_lexica", "frontend/intone", "plugins/intone_plugins"]  # lowest first
SOURCES = {
    ".".join(path.relative_to((ROOT / package).parent).with_suffix("").parts).removesuffix(
        ".__init__"
    ): ast.parse(path.read_text("utf-8"))
    for package in PACKAGES
    for path in (ROOT / package).rglob("*.py")
}


def imports(node):
    """Our modules that it imports, at once or in a function, but not for types alone."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return set()
    if isinstance(node, ast.Import):
        return {alias.name for alias in node.names} & SOURCES.keys()
    if isinstance(node, ast.ImportFrom) and node.module in SOURCES:
        names = (f"{node.module}.{alias.name}" for alias in node.names)
        return {name if name in SOURCES else node.module for name in names}
    return set().union(*map(imports, ast.iter_child_nodes(node)))


IMPORTS = {name: imports(tree) - {name} for name, tree in SOURCES.items()}


def test_there_is_no_import_cycle():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(SOURCES)


def test_no_package_imports_one_above_it():
    def rank(module):
        return [Path(package).name for package in PACKAGES].index(module.partition(".")[0])

    upward = {(a, b) for a, used in IMPORTS.items() for b in used if rank(b) > rank(a)}
    assert upward == set()


def test_built_in_plugins_import_only_what_the_manual_offers():
    manual = (ROOT / "docs/plugins.md").read_text("utf-8")
    table = manual.partition("## What a plugin may import")[2].partition("\n## ")[0]
    offered = set(re.findall(r"`(intone[\w.]*)`", table))
    beyond = {
        (plugin, module)
        for plugin, used in IMPORTS.items()
        for module in used - offered
        if plugin.startswith("intone_plugins") and not module.startswith("intone_plugins")
    }
    assert beyond == set()
