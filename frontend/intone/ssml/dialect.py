"""What one synthesizer accepts, as data."""

import re
import tomllib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from intone.data import Sentence
from intone.write import Limit, Scale, Style


@dataclass(frozen=True, eq=False)
class Dialect:
    """A synthesizer's SSML. With only a name, it is a bare `speak` with `p` and `s`."""

    name: str
    root: Mapping[str, str] = field(default_factory=dict)  # attributes of `speak`
    root_lang: bool = False  # `speak` takes xml:lang
    # Prefixes that the synthesizer knows with no declaration, or by one in `root`.
    prefixes: Collection[str] = ()

    # Which of p, s, break, mark, emphasis, sub, phoneme, lang and voice we may write.
    tags: Collection[str] = ("p", "s")
    # `tag`, `tag@attribute` or `tag@attribute=value`, taken out even of SSML input.
    refused: Collection[str] = ()
    mark: Sequence[str] = ("mark", "name")  # element and attribute
    word_emphasis: bool = True  # otherwise only a whole sentence is emphasised
    longest_break_ms: int | None = None
    inner_break: Mapping[str, str] | None = None  # a pause goes inside `s`, with these attributes

    prosody: Mapping[str, Scale] = field(default_factory=dict)  # pitch, rate, volume, range
    rate_per_semitone: float = 0.0  # added for each semitone planned, as where pitch is refused
    decibels_per_semitone: float = 0.0
    semitones_per_range: float = 0.0  # how far doubling the range lifts the median pitch
    after_prosody: str = ""  # final punctuation that stands after the end tag
    styles: Sequence[Style] = ()

    # How a sentence leaves the document's language: xml:lang on its `s` or on every `s`, a `lang`
    # element, xml:lang on a `voice` element, or the voice that `voices` names for its locale.
    switch: Literal["s", "every s", "lang", "voice", "voices", "none"] = "none"
    locales: Sequence[str] = ()  # the only ones known, a language's default first; any, if empty
    regions: Mapping[str, str] = field(default_factory=dict)  # or just what some bare codes become
    voices: Mapping[str, str] = field(default_factory=dict)  # by locale, and "*" for the rest
    multilingual: Collection[str] = ()  # parts of the names of voices that speak any language
    variants: Mapping[str, "Dialect"] = field(default_factory=dict)  # by a pattern in voices' names

    spells_out: bool = False  # it misreads numbers, dates and the like
    limit: Limit = field(default_factory=Limit)
    line_bytes: int | None = None  # the longest line that the synthesizer reads in one go
    prepare: Callable[[Sentence], Sentence] | None = None  # returns a copy, if it changes any

    writer: str = "ssml"  # `plain` for voices that take no SSML
    # The least that our `prosody` stands around: a part of a sentence, all of an `s`, or a whole
    # sentence, which an opening clause or a stretch of a long one is not.
    least_prosody: Literal["part", "s", "sentence"] = "part"
    outside_s: Sequence[str] = ()  # what `p`, `s` and `prosody` cannot hold, outermost first
    longest_s: int | None = None  # characters of text
    other_style: Style | None = None  # for a name that none of `styles` has
    voice_in_request: bool = False  # `voice` is written only for dialogue
    # The attributes of the `voice` elements that select a voice, where its name alone does not.
    select_voice: Callable[[str], Sequence[dict[str, str]]] | None = None
    replaced: Mapping[str, str] = field(default_factory=dict)  # a character for a character
    lone_s: bool = True  # a sentence that has a request to itself stands in `s` too

    @classmethod
    def load(cls, path: Path, **overrides: Any) -> "Dialect":
        """The dialect that a TOML file describes, under the names of this class's fields.

        `based_on` names a file beside it, whose keys stand unless this one replaces them.
        """
        return cls._from_table({"name": path.stem, **_read(path), **overrides})

    @classmethod
    def _from_table(cls, table: dict[str, Any]) -> "Dialect":
        variants = table.pop("variants", {})
        other_style = table.get("other_style")
        built: dict[str, Any] = {
            "prosody": {name: Scale(**each) for name, each in table.get("prosody", {}).items()},
            "styles": [Style(**each) for each in table.get("styles", ())],
            "other_style": Style(**other_style) if other_style else None,
            "limit": Limit(**table.get("limit", {})),
            "variants": {part: cls._from_table(table | each) for part, each in variants.items()},
        }
        return cls(**(table | built))

    def for_voice(self, voice: str | None) -> "Dialect":
        variants = self.variants.items()
        return next((each for pattern, each in variants if re.search(pattern, voice or "")), self)


def _read(path: Path) -> dict[str, Any]:
    table = tomllib.loads(path.read_text(encoding="utf-8"))
    base = table.pop("based_on", None)
    return _read(path.with_name(base)) | table if base else table
