"""Which entries carry no feeling into a sentence."""

import tomllib

from intone_lexica import Kind, fold
from intone_lexica.entries import NAME_IF_CAPITALIZED
from intone_lexica.lexicon import DATA

# A word on several lists takes the kind of the last.
_LISTS = {
    "capitalized_names": NAME_IF_CAPITALIZED,
    "names": Kind.name,
    "gendered": Kind.group,
    "groups": Kind.group,
    "numbers": Kind.number,
    "function": Kind.function,
}


def listed_kinds(code: str) -> dict[str, int]:
    lists = tomllib.loads((DATA / code / "kinds.toml").read_text(encoding="utf-8"))
    return {
        fold(word): kind for name, kind in _LISTS.items() for word in lists.get(name, "").split()
    }
