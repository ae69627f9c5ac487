"""Markdown, as chat models write it."""

from intone_plugins.readers.markdown.blocks import MarkdownReader

__all__ = ["MarkdownReader"]
