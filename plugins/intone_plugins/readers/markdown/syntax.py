"""What the start of a line can be. markdown-it's block parser needs the whole document."""

import re

from intone_plugins.readers.scanning import REACH

THOUGHTS = ("think", "thinking", "thought", "reasoning", "scratchpad")
"""Elements in which a chat model talks to itself."""

_HIDDEN = "|".join((*THOUGHTS, "script", "style"))
_LAYOUT = "details|div|center|section|figure|table|thead|tbody|blockquote|ul|ol"
_FILE = r"\S*\.(?:md|rst|txt|html?|pdf|png|jpe?g|gif|svg|webp)(?:\#\S*)?"

# In a paragraph, a line that starts with a letter goes on with it, so such lines pass in bulk.
NOTABLE_LINE_END = re.compile(r"\n(?:(?![^\W\d_])|(?<=[ \\]\n)|(?<=[ \\]\r\n))")
CONTAINERS = re.compile(
    r"""(?: [ \t]*+ (?: > (?![\d=])
                      | (?P<item> [-*+•] (?=\s|$) | (?P<number>[0-9]{1,3}) [.)] (?=[ \t]+\S) )
                        (?: [ \t]+ \[[ xX]\] (?=\s) )?
    ))* \s*""",
    re.VERBOSE,
)
_TITLE = r"""(?:"[^"]*"|'[^']*'|\([^()]*\))"""
LEAF = re.compile(
    rf"""(?P<blank> $ )
       | (?P<heading> \#{{1,6}} (?:\s+|$) )
       | (?P<fence> `{{3,}}+ (?!.*`) | ~{{3,}} )
       | (?P<underline> =+ \s* $ )
       | (?P<delimiters> (?=.*\|) [\s|:]*+ - [-\s|:]* $ )
       | (?P<row> \| )
       | (?P<footnote> \[\^[^\]]+\]: )
       | (?P<definition> \[[^\]]+\]: \s*
                         (?: <[^>]*> | (?:\w+://|mailto:|www\.|\.{{0,2}}/|\#(?!\d))\S* | {_FILE} )
                         (?:\s+{_TITLE})? \s* $ )
       | (?P<label> (?:!!!|\?\?\?\+?|:::+)\ ?(?=[a-z]) )
       | (?P<layout> (?: :::+ | </?(?:{_LAYOUT})(?:\ open)?> ) \s* $ )
       | (?P<hidden> <!-- | <(?i:{_HIDDEN})(?:\s[^<>]*)?> )""",
    re.VERBOSE,
)
# What follows the containers of a line that may yet become any of those.
UNDECIDED = re.compile(
    r"[-*_=+•·|:\s]*|[0-9]{1,3}[.)]?\s*|#+(?:\s.*)?|``?|~~?|(?:```|~~~).*|[!?]{1,3}\+? ?"
    r"|<!-?|</?(?:[a-zA-Z]{1,10}(?:\s[^<>]*)?(?:>\s*)?)?"
    r"|\[[^\]]*(?:\](?::\s*(?:<.*|\S*\s*(?:[\"'(].*)?))?)?"
)
FIRST_WORD = re.compile(r"[^\W\d_]*")
RULE = re.compile(r"[\s>]*+([-*_•·])(?:\s*+\1){2,}+\s*")
# The chain holds text until its first punctuation, so it may as well wait to become a heading.
NO_TITLE = re.compile(r"""[^\w\s*'’"()&/`:.-]|(?<![\dIVX]):\**\s+\S|\.(?<!^\*\*\d\.)""")
QUOTES = re.compile(r"[\s>]*")
LONE_TITLE = re.compile(rf"\s+{_TITLE}\s*")
LONE_LABEL = re.compile(r"\[[^\]^]+\]:\s*")
WRAPPED_DEFINITION = re.compile(r".*\n[ \t]*<?https?://.*")
CLOSING_HASHES = re.compile(r"(?<!\S)#++\s*+$")
_YAML_LINE = r"(?:[a-z_][\w-]*:|[ \t]|- )[^\n]*+\n"
_FRONT_MATTER = re.compile(rf"---[ \r]*\n(?=[a-z_][\w-]*:)(?:{_YAML_LINE})++(---[ \r]*\n)?")
_FRONT_MATTER_START = re.compile(r"--?|---[ \r]*(?:\n(?:[a-z_][^\n]*)?)?")


def indentation(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def after_front_matter(text: str, final: bool) -> int | None:
    """Where the text starts after a YAML header, or None if it is too soon to say."""
    found = _FRONT_MATTER.match(text, 0, REACH)
    if found and found[1]:
        return found.end()
    if final or len(text) >= REACH:
        return 0
    may_follow = "\n" not in text[found.end() :] if found else _FRONT_MATTER_START.fullmatch(text)
    return None if may_follow else 0
