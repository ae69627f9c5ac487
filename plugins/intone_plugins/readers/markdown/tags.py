"""HTML inside Markdown, and what only looks like it."""

from markdown_it.common.html_blocks import block_names
from markdown_it.common.html_re import HTML_TAG_RE
from markdown_it.rules_inline.autolink import AUTOLINK_RE, EMAIL_RE

from intone_plugins.readers.asides import is_raised_note
from intone_plugins.readers.markdown.mathematics import power
from intone_plugins.readers.markdown.replacing import Replacing
from intone_plugins.readers.markdown.syntax import THOUGHTS
from intone_plugins.readers.scanning import REACH, compiled

_TAG = r"</?[^\s<>]*"
_NAME = r"</?([^\s<>/]*)"
_ATTRIBUTES = r"[^<>]*(>)?"
_ORDINAL_ENDINGS = r"st|nd|rd|th|[oaºª]s?|e[rs]?|re|ème|[ηο]ς?|TM|[®™*†]"

# Anything else between angle brackets is text, as in List<String> or <your name>.
_INLINE_TAGS = """a abbr audio b big button cite code del dfn em font i img input ins kbd mark
    picture q s samp script small source span strike strong style sub sup tt u var video wbr"""
_HTML = dict.fromkeys(_INLINE_TAGS.split(), "") | dict.fromkeys(
    [*block_names, *THOUGHTS, "br", "pre"], " "
)
_SILENT = ("del", "s", "strike", "script", "style")
_NO_PLACEHOLDERS = ("br", "hr", "wbr", "p", "li", "td", "tr")


class Tags(Replacing):
    """A tag is silent, and its text is spoken."""

    def _angle_bracket(self, index: int) -> int:
        end = self._match(_TAG, index).end()
        if self._text.startswith("<!--", index):
            closer, is_closed = self._up_to("-->", index + 2)
            return self._replace(index, closer + 3) if is_closed else index + 1
        named = compiled(_NAME).match(self._text, index, end)
        assert named is not None
        name, address = named[1].lower(), self._text[index + 1 : end]
        if name not in _HTML:
            if self._ahead(end) == ">" and EMAIL_RE.match(address):
                return self._replace(index, end + 1, address)
            if self._ahead(end) == ">" and "://" in address and AUTOLINK_RE.match(address):
                return self._say_address(index, end + 1, address)
            return index + 1
        rest = self._match(_ATTRIBUTES, end)
        is_prose = "=" not in rest[0] and rest[0].strip(" />") not in ("", "open")  # a <b or c> d
        tag = self._text[index : rest.end()]
        if is_prose or not HTML_TAG_RE.match(tag):
            return index + 1
        if tag[1] != "/" and (after := self._element(name, index, rest.end())):
            return after
        return self._replace(index, rest.end(), _HTML[name])

    def _element(self, name: str, start: int, end: int) -> int | None:
        """Where the text goes on, if there is more to an opening tag than its silence."""
        if end - start == len(name) + 2 and self._is_mentioned(name, start, end):
            return start + 1
        if name in THOUGHTS:
            return self._silence(f"(?i)</{name}>", self._replace(start, end, " "))
        if name not in (*_SILENT, "sup", "sub"):
            return None
        closer, is_closed = self._up_to(f"(?i)</{name}>", end, REACH if name in _SILENT else 200)
        if not is_closed:
            return None
        after = closer + len(name) + 3
        if name in _SILENT:
            return self._leave_out(start, after)
        if name == "sub":  # 101<sub>2</sub> is not 1012
            return self._replace(start, end, " " * self._text[start - 1].isdigit())
        return self._superscript(start, self._text[end:closer].strip(), after)

    def _is_mentioned(self, name: str, start: int, end: int) -> bool:
        """As in `Send <address> to <link>.`: a tag is set against the text that it marks."""
        following = self._ahead(end)
        if name in _NO_PLACEHOLDERS or not (following.isspace() or following in ".,;:!?)\"'”"):
            return False
        before = self._before(start).rstrip(" \t")[-1:]
        if name in THOUGHTS and before in (".", "!", "?", "…"):
            return False
        visible = self._next_visible(end)
        return before != ">" and not (before == "\n" and (visible.isupper() or visible in "<*"))

    def _superscript(self, start: int, raised: str, end: int) -> int | None:
        before = self._before(start)
        if compiled(r"\[[\d, –-]+\].*|<a .*").fullmatch(raised) or (
            compiled(r"[\d, –-]+").fullmatch(raised) and is_raised_note(before, self._ahead(end))
        ):
            return self._leave_out(start, end)
        has_base = before[-1].isalnum() or before[-1] == ")"
        if not has_base or "<" in raised or compiled(_ORDINAL_ENDINGS).fullmatch(raised):
            return None
        return self._replace(start, end, power(raised, self._language(start)))

    _handlers = Replacing._handlers | {"<": _angle_bracket}
