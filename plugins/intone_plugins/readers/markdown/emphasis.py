"""Which runs of `*` and `_` pair up. markdown-it decides, once for each constellation."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline.balance_pairs import processDelimiters
from markdown_it.rules_inline.state_inline import Delimiter, StateInline

LONGEST_RUN = 6

_PARSER = MarkdownIt("zero")


class Run(NamedTuple):
    """Markers of one kind in a row."""

    marker: str
    length: int
    unpaired: int
    opens: bool
    closes: bool


@lru_cache(maxsize=16_384)
def read_run(surrounded: str) -> Run | None:
    """The run between the first and the last character, unless it is ordinary text."""
    before, marker, after, length = *surrounded[:2], surrounded[-1], len(surrounded) - 2
    is_product = before.isdigit() and after.isdigit()  # 2*3*4 is not 234
    if is_product or length > LONGEST_RUN:
        return None
    opens, closes, _ = StateInline(surrounded, _PARSER, {}, []).scanDelims(1, marker != "_")
    # CommonMark leaves **Note:**text as it is, but its writer never meant that.
    closes = closes or (marker == "*" and length == 2 and before in ":.!?")
    return Run(marker, length, length, opens, closes) if opens or closes else None


@lru_cache(maxsize=4096)
def pair(runs: tuple[Run, ...]) -> tuple[tuple[int, int], ...]:
    """What the last run closes, innermost first: the index of a run, and how many markers."""
    delimiters: list[Delimiter] = []
    owners: list[int] = []
    for index, run in enumerate(runs):
        for _ in range(run.unpaired):
            token = len(delimiters) + index  # a gap between tokens parts the runs
            delimiters.append(
                Delimiter(ord(run.marker), run.length, token, -1, run.opens, run.closes)
            )
            owners.append(index)
    processDelimiters(StateInline("", _PARSER, {}, []), delimiters)
    closed = Counter(
        owner
        for owner, delimiter in zip(owners, delimiters, strict=True)
        if delimiter.end >= 0 and owners[delimiter.end] == len(runs) - 1
    )
    return tuple(sorted(closed.items(), reverse=True))
