"""Resolves the namespaces of SSML input, so that each element can be written again by itself."""

import re
from collections import ChainMap
from collections.abc import Mapping
from urllib.parse import quote

from intone.data import Tag

_SSML = ("http://www.w3.org/2001/10/synthesis", "https://www.w3.org/2001/10/synthesis", "")
_VENDORS = {
    "amazon": "https://amazon.com/ssml/2017-01-01/",
    "mstts": "https://www.w3.org/2001/mstts",
}
_NAME = re.compile(r"[^:]+(?::[^\W\d][^:]*)?")
_LANGUAGE_TAG = re.compile(r"[A-Za-z]{1,8}(?:-[A-Za-z0-9]{1,8})*")
# These describe the document that came in, and not the one that goes out.
_ROOT_ONLY = ("version", "xsi:schemaLocation")


class Scope:
    """The prefixes in force at one element."""

    def __init__(self, parent: "Scope | None" = None) -> None:
        self._namespaces: ChainMap[str, str] = ChainMap()
        self._written: frozenset[str] = frozenset()  # whose declarations reach the output
        if parent:
            self._namespaces, self._written = parent._namespaces, parent._written

    def tag(self, name: str, attributes: Mapping[str, str], keeps_declarations: bool = True) -> Tag:
        """The element, with SSML's own namespace left out. A ValueError names a fault."""
        declared = {key[6:]: value for key, value in attributes.items() if key.startswith("xmlns:")}
        if declared:
            self._namespaces = self._namespaces.new_child(declared)
            self._written = self._written.union(declared if keeps_declarations else ())
        prefix, _, local = name.rpartition(":")
        if prefix and self._namespaces.get(prefix) in _SSML:
            name = local
        kept = {
            key: value
            for key, value in attributes.items()
            if not (key.partition(":")[0] == "xmlns" and value in _SSML)
            and not (name == "speak" and key in _ROOT_ONLY)
        }
        if name == "speak" and not any(key.startswith("xsi:") for key in kept):
            kept.pop("xmlns:xsi", None)
        if "xml:lang" in kept:
            kept["xml:lang"] = lang = kept["xml:lang"].strip().replace("_", "-")
            if not lang:
                del kept["xml:lang"]
            elif not _LANGUAGE_TAG.fullmatch(lang):
                raise ValueError(
                    f"xml:lang must be a language tag such as en-US, not {lang[:40]!r}"
                )

        undeclared = {}
        for each in (name, *kept):
            if ":" not in each:
                continue
            if not _NAME.fullmatch(each):
                raise ValueError(f"{each[:40]!r} is not a valid name")
            prefix = each.partition(":")[0]
            if prefix not in ("xml", "xmlns", *declared) and prefix not in self._written:
                known = self._namespaces.get(prefix) or _VENDORS.get(prefix)
                undeclared[prefix] = known or f"urn:x-prefix:{quote(prefix)}"
        return Tag(name, kept, authored=True, undeclared=tuple(undeclared.items()))
