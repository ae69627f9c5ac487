"""Rates words: tokenizes sentences, looks their words up, and reads them in context."""

from intone.words.anonymity import anonymous_texts, whole_texts
from intone.words.in_context import read
from intone.words.word_table import Columns, Tokens, WordTable, table_of, tokens_of

__all__ = [
    "Columns",
    "Tokens",
    "WordTable",
    "anonymous_texts",
    "read",
    "table_of",
    "tokens_of",
    "whole_texts",
]
