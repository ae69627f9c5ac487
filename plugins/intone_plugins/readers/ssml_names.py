"""Resolves the namespaces of SSML input, so that each element can be written again by itself."""

import re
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


def resolve(
    name: str, attributes: Mapping[str, str], outer: Mapping[str, str]
) -> tuple[Tag, Mapping[str, str]]:
    """An element without SSML's own namespace, and the prefixes in force in it.

    A ValueError names a fault.
    """
    declared = {key[6:]: value for key, value in attributes.items() if key.startswith("xmlns:")}
    namespaces = {**outer, **declared} if declared else outer
    prefix, _, local = name.rpartition(":")
    if prefix and namespaces.get(prefix) in _SSML:
        name = local
    kept = {
        key: value
        for key, value in attributes.items()
        if not (key.partition(":")[0] == "xmlns" and value in _SSML)
        and not (name == "speak" and key in _ROOT_ONLY)
    }
    if name == "speak" and not any(key.startswith("xsi:") for key in kept):
        kept.pop("xmlns:xsi", None)
    if lang := kept.get("xml:lang", "").strip().replace("_", "-"):
        if not _LANGUAGE_TAG.fullmatch(lang):
            raise ValueError(f"xml:lang must be a language tag such as en-US, not {lang[:40]!r}")
        kept["xml:lang"] = lang
    else:
        kept.pop("xml:lang", None)

    undeclared = {}
    for each in (name, *kept):
        prefix, colon, _ = each.partition(":")
        if colon and not _NAME.fullmatch(each):
            raise ValueError(f"{each[:40]!r} is not a valid name")
        if colon and prefix not in ("xml", "xmlns") and namespaces.get(prefix, "") in _SSML:
            undeclared[prefix] = _VENDORS.get(prefix) or f"urn:x-prefix:{quote(prefix)}"
    return Tag(name, kept, authored=True, undeclared=tuple(undeclared.items())), namespaces
