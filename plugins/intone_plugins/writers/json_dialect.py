"""What a vendor that takes JSON in place of SSML accepts, as data."""

import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from typing import Any, ClassVar

from intone.write import Limit, Scale, Style


@dataclass(frozen=True)
class Words:
    """What asks for less or more of a rate or volume that has no field, and from where on."""

    below: float
    less: str
    above: float
    more: str

    def of(self, planned: float) -> str | None:
        return self.less if planned <= self.below else self.more if planned >= self.above else None


@dataclass(frozen=True, eq=False)
class JsonDialect:
    """With only a name, a request is the spoken text alone."""

    writer: ClassVar[str] = "requests"

    name: str
    # The request. Its values $text, $voice, $language, $style, $degree, $rate and $volume are
    # filled in, and a field with nothing to say is left out.
    request: Mapping[str, Any] | None = None
    limit: Limit = field(default_factory=Limit)  # on $text, with its cues and pauses
    protected: str = ""  # characters of controls, which are taken out of users' text
    languages: Collection[str] = ()  # the only ones that $language may name; any, if empty

    styles: Sequence[Style] = ()  # each is written as its first name
    open_styles: bool = False  # a styles file may name any style
    normal_degree: float = 0.0  # $degree for a style of normal strength; at most twice that
    prosody: Mapping[str, Scale] = field(default_factory=dict)  # for $rate and $volume
    words: Mapping[str, Words] = field(default_factory=dict)  # by rate and volume
    cue: str = ""  # how the style and those words stand before a sentence, if not in $style
    cues_apart: bool = True  # each in a cue of its own
    emphasis: str = "{}"  # around one word

    # From so many milliseconds on, that control, with {seconds} or {milliseconds}. Ascending.
    pauses: Sequence[tuple[int, str]] = ()
    longest_pause_ms: float = inf
    characters_per_pause_second: int = 0  # what silence counts toward the limit

    @classmethod
    def load(cls, path: Path) -> "JsonDialect":
        """The dialect that a TOML file describes, under the names of this class's fields.

        `other_styles` lists the names of styles that only a styles file can ask for.
        """
        table = tomllib.loads(path.read_text(encoding="utf-8"))
        named = [Style(names=[name]) for name in table.pop("other_styles", ())]
        built: dict[str, Any] = {
            "name": path.stem,
            "limit": Limit(**table.get("limit", {})),
            "styles": [*(Style(**each) for each in table.get("styles", ())), *named],
            "prosody": {name: Scale(**each) for name, each in table.get("prosody", {}).items()},
            "words": {name: Words(**each) for name, each in table.get("words", {}).items()},
        }
        return cls(**(table | built))
